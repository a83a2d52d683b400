import { Kind, UNUSED } from '../dialect.js';
import type { Outbox } from '../session/outbox.js';
import { Outgoing } from '../session/outgoing.js';
import type { SendCredit } from '../session/send-credit.js';
import type { Header } from '../wire/layout.js';

/** A window may have this part of what the others leave, so that some is always left for a newcomer. */
const SHARE = 1 / 4;
/** A new one starts with this part of what is left of half the budget. The other half goes only to those that run out. */
const FIRST_SHARE = 1 / 16;
/** What a window has however full the budget is, if its reader is waiting. */
const LEAST_WINDOW = 64 * 1024;

/**
 * Bounds what a messenger holds that no handler or reader has taken. Windows may come to the limit, and so may the
 * large messages that are being put together.
 */
export class Budget {
  /** What windows hold or have granted. */
  committed = 0;
  /** What they hold. */
  held = 0;
  /** What has arrived of messages that have given up their reservation. */
  parked = 0;
  #reserved = 0;
  readonly waiting = new Set<() => void>();

  constructor(readonly limit: number) {}

  /**
   * Messages get room in order, and one that is larger than the limit goes alone. If there is none, `retry` is called
   * when there may be. Without `retry` the room is given regardless.
   */
  reserve(size: number, retry: (() => void) | undefined): boolean {
    if (retry) {
      const [first] = this.waiting.add(retry);
      if (first !== retry || (this.#reserved > 0 && this.#reserved + size > this.limit)) return false;
      this.forget(retry);
    }
    this.#reserved += size;
    return true;
  }

  release(holder: { reserved: number }): void {
    this.#reserved -= holder.reserved;
    holder.reserved = 0;
    if (this.waiting.size > 0) queueMicrotask(() => this.waiting.values().next().value?.());
  }

  forget(retry: () => void): void {
    if (this.waiting.delete(retry)) this.release({ reserved: 0 });
  }
}

export interface WindowOptions {
  budget: Budget;
  outbox: Outbox;
  /** What a stream's credit frames bear: its tid, and `FROM_OPENER` or 0. */
  tid?: number;
  direction?: number;
  initial: number;
  max: number;
  /** Bytes that it may have without taking them from the budget. */
  exempt?: number;
  onGrant?(): void;
}

/** What the peer may send to one session's handlers, or on one stream. It grows while the peer runs out of credit. */
export class ReceiveWindow {
  /** What the peer has left, as far as its frames have arrived. */
  credit = 0;
  /** What has arrived, and waits for a handler or reader. */
  held = 0;
  /** Nothing more would be taken until more has come, so the peer gets credit even if the budget has none. */
  isAwaited = false;
  isClosed = false;
  readonly #options: WindowOptions;
  #wanted: number;
  #committed = 0;
  /** The last credit frame. While it is unwritten, further grants join it. */
  #frame: Outgoing | undefined;

  constructor(options: WindowOptions) {
    this.#options = options;
    const { budget, initial, max } = options;
    this.#wanted = Math.min(max, Math.max(initial, (budget.limit / 2 - budget.committed) * FIRST_SHARE));
  }

  /** `wanted` is the field of the frame's header. */
  spend(cost: number, wanted: number): void {
    this.credit -= cost;
    if (wanted > 0) this.#wanted = Math.min(this.#options.max, this.#wanted + Math.max(this.#wanted, wanted * 1024));
  }

  /** A credit frame either hands our grant back, or adds to what we may send, which is `own`. */
  receiveCredit({ flags, credit }: Header, own: SendCredit): void {
    if ((flags & UNUSED) === 0) return void own.add(credit);
    this.credit -= credit;
    this.#wanted = Math.min(this.#options.initial, this.#options.max);
    this.refill();
  }

  /** Grants any amount to a peer that waits, which may be closing and must see progress, and hands back unused credit. */
  tick(own: SendCredit): void {
    const { outbox, tid = 0, direction = 0, initial } = this.#options;
    const credit = own.takeUnused(initial);
    if (credit > 0) outbox.add(Object.assign(Outgoing.about(tid, Kind.credit | UNUSED | direction), { credit }));
    if (this.credit <= 0) this.refill(true);
  }

  hold(bytes: number): void {
    this.held += bytes;
    this.#options.budget.held += bytes;
  }

  release(bytes = this.held): void {
    this.hold(-bytes);
    this.refill();
  }

  /** For a session's new peer, which starts with that much. */
  restart(credit: number): void {
    this.credit = credit;
    this.isAwaited = true;
    this.#frame = undefined;
  }

  close(): void {
    this.isClosed = true;
    this.refill();
  }

  /** Raises `credit` if that is worth a frame, or with `anyAmount` if it can, and says by how much. */
  grant(anyAmount = false): number {
    const { budget, exempt = 0 } = this.#options;
    const share = (budget.limit - budget.committed + this.#committed) * SHARE;
    const size = Math.floor(Math.min(this.#wanted, Math.max(share, this.isAwaited ? LEAST_WINDOW : 0)));
    const more = size - this.held - this.credit;
    const isWorthwhile = size > this.held && more > 0 && (anyAmount || more * 4 >= size);
    const granted = isWorthwhile && !this.isClosed ? more : 0;
    this.credit += granted;
    const committed = Math.max(0, this.held + (this.isClosed ? 0 : Math.max(0, this.credit)) - exempt);
    budget.committed += committed - this.#committed;
    this.#committed = committed;
    return granted;
  }

  /** Sends what `grant` gives. A session that has run out and gets nothing is told so once, by a grant of 0. */
  refill(anyAmount = false): void {
    const granted = this.grant(anyAmount);
    const { outbox, tid = 0, direction = 0, onGrant } = this.#options;
    if (granted === 0 && (this.credit > 0 || tid !== 0 || this.#frame?.credit === 0)) return;
    if (this.#frame?.stage !== 'queued' && outbox.isExtended) {
      this.#frame = Outgoing.about(tid, Kind.credit | direction);
      outbox.add(this.#frame);
    }
    if (this.#frame) this.#frame.credit += granted;
    if (granted > 0) onGrant?.();
  }
}
