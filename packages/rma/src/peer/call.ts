import type { Transfer } from '@verbline/core/backend/one-sided';
import { VerblineError } from '@verbline/core/util/errors';

const NO_BYTES = new Uint8Array(0);

export interface CallWatcher {
  /** Its bytes have all arrived, and it has not failed. */
  moved(call: Call): void;
  settled(call: Call): void;
}

/** One read or write, of one piece or many. */
export class Call {
  readonly promise: Promise<void>;
  notify: number | undefined;
  /** The tick of its remote region in which it began. Infinity if it has a deadline of its own. */
  startTick = Number.POSITIVE_INFINITY;
  /** Cancels its timer and its watch on a signal. */
  cleanUp: (() => void) | undefined;
  error: Error | undefined;
  isSettled = false;
  /** Parts that were taken and have not finished, and requests for which a device has a caller's buffer. */
  inFlight = 0;
  lent = 0;
  /** Its neighbours among the calls that have not settled. */
  older: Call | undefined;
  newer: Call | undefined;
  readonly parts: Part[] = [];
  #taken = 0;
  #resolve!: () => void;
  #reject!: (error: Error) => void;

  constructor(
    readonly isWrite: boolean,
    readonly watcher: CallWatcher,
  ) {
    this.promise = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
  }

  /** The next part, cut to at most `limit` bytes. */
  take(limit: number): Part | undefined {
    const part = this.#taken < this.parts.length ? this.parts[this.#taken] : undefined;
    if (!part?.isWanted()) return undefined;
    this.inFlight++;
    const { buffer, position, length } = part;
    if (length <= limit) return this.parts[this.#taken++];
    this.parts[this.#taken] = new Part(this, buffer.subarray(limit, length), position + limit);
    return new Part(this, buffer.subarray(0, limit), position);
  }

  finishPart(): void {
    if (--this.inFlight === 0 && this.#taken === this.parts.length && !this.error) this.watcher.moved(this);
  }

  /** Rejects as soon as no device uses its buffers. */
  fail(error: Error): void {
    this.error ??= error;
    if (this.lent === 0) this.settle();
  }

  settle(): void {
    if (this.isSettled) return;
    this.isSettled = true;
    this.cleanUp?.();
    if (this.error) {
      // A link may wait long for an answer to them.
      for (const part of this.parts) part.buffer = NO_BYTES;
      this.#reject(this.error);
    } else this.#resolve();
    this.watcher.settled(this);
  }
}

/** What one link moves of a call. */
export class Part implements Transfer {
  readonly isWrite: boolean;
  readonly length: number;
  /** Bytes that have yet to arrive. */
  left = 0;
  link!: { advanced(part: Part, length: number): void };

  constructor(
    readonly call: Call,
    public buffer: Uint8Array,
    readonly position: number,
  ) {
    this.isWrite = call.isWrite;
    this.length = buffer.length;
  }

  isWanted(): boolean {
    const { call } = this;
    if (call.error === undefined && this.buffer.length < this.length) call.fail(bufferGone());
    return call.error === undefined;
  }

  lend(): void {
    this.call.lent++;
  }

  takeBack(): void {
    if (--this.call.lent === 0 && this.call.error) this.call.settle();
  }

  advance(length: number): void {
    this.left -= length;
    this.link.advanced(this, length);
  }
}

function bufferGone(): VerblineError {
  return new VerblineError('ERR_INVALID_STATE', 'The buffer was transferred away or shrunk during the call', {
    hint: 'Leave a buffer alone until its read or write has settled.',
  });
}
