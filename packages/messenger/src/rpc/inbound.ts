import type { Session } from '../api.js';
import { CHUNK_SIZE, FRAME_OVERHEAD, INITIAL_CREDIT, KIND_MASK, Kind, NEXT_CHUNK, UNUSED } from '../dialect.js';
import { cancelledError, protocolError } from '../errors.js';
import type { Receiver, SessionMachine } from '../session/machine.js';
import type { Outgoing } from '../session/outgoing.js';
import { FIRST_CHUNK, type Frame } from '../wire/layout.js';
import { Assembler, type PartialMessage } from './assembler.js';
import { Backlog } from './backlog.js';
import { ReceiveWindow } from './budget.js';
import { Calls } from './calls.js';
import type { InjectedDelay } from './delay.js';
import type { Dispatcher } from './dispatcher.js';
import { Request } from './request.js';
import type { Requests } from './requests.js';
import type { Streams } from './streams.js';

const CHUNK = FIRST_CHUNK | NEXT_CHUNK;
/** A smaller reply is read into new memory even if it has an `into`, and copied from there. */
const STAGE_FROM = 256;
/** A session's first window, with the frame that may pass it, is its own. The rest comes from the budget. */
const WINDOW = { initial: INITIAL_CREDIT.session, max: 8 * 1024 * 1024, exempt: INITIAL_CREDIT.session + CHUNK_SIZE };

/** Takes each frame of one session to where it belongs: a handler, a request that waits, or a stream. */
export class Inbound implements Receiver {
  readonly pings: ReadonlySet<() => void>;
  readonly written: () => void;
  delay: InjectedDelay | undefined;
  readonly #machine: SessionMachine;
  readonly #requests: Requests;
  readonly #streams: Streams;
  readonly #dispatcher: Dispatcher;
  readonly #window: ReceiveWindow;
  readonly #assembler: Assembler;
  readonly #calls: Calls;
  readonly #backlog: Backlog;
  /** Whole messages since the peer's start. Chunks have seqs of their own on the wire, which users should not see. */
  #seq = 0;
  /** Whether the present frame is for a handler. */
  #isCall = false;
  readonly #resume = (): void => this.#machine.carrier?.resume();

  constructor(machine: SessionMachine, session: Session, requests: Requests, streams: Streams, dispatcher: Dispatcher) {
    const { outbox } = machine;
    const { budget } = dispatcher;
    const window = new ReceiveWindow({ budget, outbox, tid: 0, direction: 0, ...WINDOW, onGrant: this.#resume });
    window.isAwaited = true;
    window.restart(WINDOW.initial);
    this.#machine = machine;
    this.#requests = requests;
    this.#streams = streams;
    this.#dispatcher = dispatcher;
    this.#window = window;
    this.#assembler = new Assembler(machine, requests, budget, window);
    this.#calls = new Calls(outbox, session, dispatcher, streams);
    this.#backlog = new Backlog(outbox, this.#calls, dispatcher, window, () => machine.waits);
    this.pings = requests.pings;
    this.written = this.#backlog.retry;
    machine.on('reset', (error) => {
      this.abandon(error);
      this.#seq = 0;
      window.restart(WINDOW.initial);
    });
    machine.on('close', () => {
      this.abandon(machine.lastError as Error);
      requests.fail(machine.lastError as Error, () => true);
      window.close();
    });
  }

  get pending(): number {
    return this.#requests.size + this.#streams.size;
  }

  /** A peer that knows nothing of credit, as Ceph, is stopped by not being read from. */
  admitHeader(frame: Frame): boolean {
    const { flags, type, size } = frame;
    const kind = flags & KIND_MASK;
    const isLarge = size > CHUNK_SIZE || (flags & CHUNK) !== 0;
    this.#isCall = kind <= Kind.open && !this.#requests.isReply(type);
    if (kind > Kind.open && isLarge) throw protocolError(`a stream's frame of ${size} bytes, or in chunks`);
    if (this.#isCall && this.#window.credit <= 0) return false;
    if (kind > Kind.open || (size === 0 && !isLarge)) return true;
    const isBorrowed = this.#isCall && kind === Kind.message && this.#dispatcher.messages.get(type)?.borrow === true;
    const isStaged = !this.#isCall && size >= STAGE_FROM && this.#requests.hasInto(frame.tid);
    return isLarge || isBorrowed || isStaged ? this.#assembler.begin(frame, isBorrowed) : true;
  }

  admit(): boolean {
    return !this.#isCall || this.#dispatcher.mayStartHandler(this.#resume);
  }

  deliver(frame: Frame): boolean {
    const isCall = this.#isCall;
    if (isCall) this.#window.spend(frame.size + FRAME_OVERHEAD, frame.wanted);
    const isAssembled = this.#assembler.current !== undefined || (frame.flags & CHUNK) !== 0;
    const whole = this.#assembler.current && this.#assembler.finish(frame);
    const isComplete = !isAssembled || whole !== undefined;
    if ((frame.flags & KIND_MASK) === Kind.cancel) this.#assembler.cancel(frame.tid);
    if (isComplete && this.delay) this.#hold(this.delay, frame, whole);
    else if (isComplete) this.#route(frame, isCall, whole);
    if (isCall) this.#window.refill();
    return isComplete && (frame.flags & KIND_MASK) <= Kind.open;
  }

  discard(): void {
    this.#assembler.discard();
  }

  drop(error: Error, shouldDrop: (message: Outgoing) => boolean): void {
    this.#requests.fail(error, ({ message }) => message !== undefined && shouldDrop(message));
  }

  /** Plain messages have been acknowledged, and so are still delivered. */
  abandon(reason: Error): void {
    this.#assembler.cancel();
    this.delay?.deliverUntil(Number.POSITIVE_INFINITY);
    this.#calls.cancelAll(reason);
    this.#streams.failAll(reason);
    queueMicrotask(this.#backlog.retry);
  }

  tick(elapsed: number): void {
    this.#assembler.tick(elapsed);
    this.#backlog.tick(elapsed);
    this.#streams.tick();
    this.#requests.trim();
    // A peer that is closing must see that slow handlers still take its messages.
    if (this.#window.credit <= 0 || this.#window.held > 0) this.#window.refill(true);
  }

  #hold(delay: InjectedDelay, frame: Frame, whole: PartialMessage | undefined): void {
    const [copy, isCall] = [{ ...frame, segments: [...frame.segments] } as Frame, this.#isCall];
    const cost = isCall ? (whole ?? frame).size + FRAME_OVERHEAD : 0;
    this.#window.hold(cost);
    delay.add(() => {
      this.#route(copy, isCall, whole);
      this.#window.release(cost);
    });
  }

  #route(frame: Frame, isCall: boolean, whole: PartialMessage | undefined): void {
    const { type, priority, version, compatVersion, tid, flags, credit, segments } = frame;
    const kind = flags & KIND_MASK;
    if (kind > Kind.open) {
      this.#control(frame, kind);
    } else if (isCall) {
      const request = new Request(frame, segments, ++this.#seq);
      const mode = kind === Kind.open ? 'stream' : frame.isRequest ? 'request' : 'send';
      const order = ++this.#dispatcher.received;
      const cost = (whole ?? frame).size + FRAME_OVERHEAD;
      const block = whole?.block;
      const reserved = whole?.reserved ?? 0;
      this.#backlog.add({ request, mode, priority, order, cost, credit, block, reserved, isCancelled: false, key: 0 });
    } else {
      const { 0: front, 1: middle, 2: data } = segments;
      if (whole?.reserved) this.#dispatcher.budget.release(whole.reserved);
      this.#requests.answer({ type, priority, version, compatVersion, tid, seq: ++this.#seq, front, middle, data });
    }
  }

  #control(frame: Frame, kind: number): void {
    const { tid, flags, credit } = frame;
    if (kind === Kind.cancel) {
      const reason = cancelledError('request');
      this.#calls.cancel(tid, reason);
      this.#streams.cancel(tid, reason);
      this.#window.spend(credit, frame.wanted);
      this.#window.refill();
      this.#backlog.retry();
    } else if (tid !== 0 || kind !== Kind.credit) {
      this.#streams.receive(frame);
    } else if (flags & UNUSED) {
      this.#window.takeBack(credit);
    } else {
      this.#machine.outbox.credit.add(credit);
      this.#machine.outbox.wake();
    }
  }
}
