import type { Session } from '../api.js';
import { CHUNK_SIZE, FRAME_OVERHEAD, INITIAL_CREDIT, KIND_MASK, Kind, NEXT_CHUNK } from '../dialect.js';
import { cancelledError, protocolError } from '../errors.js';
import type { Setup } from '../options.js';
import type { Receiver, SessionMachine } from '../session/machine.js';
import { FIRST_CHUNK, type Frame } from '../wire/layout.js';
import { Assembler, type PartialMessage } from './assembler.js';
import { Backlog } from './backlog.js';
import { ReceiveWindow } from './budget.js';
import { Calls } from './calls.js';
import { InjectedDelay } from './delay.js';
import type { Dispatcher } from './dispatcher.js';
import { Request } from './request.js';
import { Requests } from './requests.js';
import { Streams } from './streams.js';

const CHUNK = FIRST_CHUNK | NEXT_CHUNK;
/** A smaller reply is read into new memory even if it has an `into`, and copied from there. */
const STAGE_FROM = 256;
/** A session's first window, with the frame that may pass it, is its own. The rest comes from the budget. */
const WINDOW = { initial: INITIAL_CREDIT.session, max: 8 * 1024 * 1024, exempt: INITIAL_CREDIT.session + CHUNK_SIZE };

export type InboundOptions = Pick<Setup, 'ceph' | 'streamWindow' | 'delayedTypes' | 'drawDelay'>;

/** Takes each frame of one session to where it belongs: a handler, a request that waits, or a stream. */
export class Inbound implements Receiver {
  readonly requests: Requests;
  readonly written: () => void;
  readonly #machine: SessionMachine;
  readonly streams: Streams;
  readonly #dispatcher: Dispatcher;
  readonly #window: ReceiveWindow;
  readonly #assembler: Assembler;
  readonly #calls: Calls;
  readonly #backlog: Backlog;
  /** Whole messages since the peer's start. Chunks have seqs of their own on the wire, which users should not see. */
  #seq = 0;
  /** Whether the present frame is for a handler. */
  #isCall = false;
  #delay: InjectedDelay | undefined;
  readonly #resume = (): void => this.#machine.carrier?.connection.resume();

  constructor(machine: SessionMachine, session: Session, dispatcher: Dispatcher, options: InboundOptions) {
    const { outbox } = machine;
    const { budget, warnOfStream: onUnheard } = dispatcher;
    const window = new ReceiveWindow({ budget, outbox, ...WINDOW, onGrant: this.#resume });
    window.restart(WINDOW.initial);
    this.#machine = machine;
    this.#dispatcher = dispatcher;
    this.#window = window;
    this.requests = new Requests(machine, options.ceph?.replyTypes);
    this.streams = new Streams(machine, this.requests, { outbox, budget, max: options.streamWindow, onUnheard });
    this.#assembler = new Assembler(machine, this.requests, budget, window);
    this.#calls = new Calls(outbox, session, dispatcher, this.streams);
    this.#backlog = new Backlog(machine, this.#calls, dispatcher, window);
    this.written = this.#backlog.retry;
    machine.on('state', () => {
      const isDelayed = options.delayedTypes.includes(machine.peer.lastType ?? '');
      if (isDelayed) this.#delay ??= new InjectedDelay(options.drawDelay);
    });
    machine.on('reset', (error) => {
      this.abandon(error);
      this.#seq = 0;
      window.restart(WINDOW.initial);
    });
    machine.on('close', () => {
      this.abandon(machine.lastError as Error);
      this.requests.fail(machine.lastError as Error);
      window.close();
    });
  }

  get pending(): number {
    return this.requests.pending.size + this.streams.size;
  }

  /** A peer that knows nothing of credit, as Ceph, is stopped by not being read from. */
  admitHeader(frame: Frame): boolean {
    const { flags, type, size } = frame;
    const kind = flags & KIND_MASK;
    const isLarge = size > CHUNK_SIZE || (flags & CHUNK) !== 0;
    this.#isCall = kind <= Kind.open && !this.requests.isReply(type);
    if (kind > Kind.open && isLarge) throw protocolError(`a stream's frame of ${size} bytes, or in chunks`);
    if (this.#isCall && this.#window.credit <= 0) return false;
    if (kind > Kind.open || (size === 0 && !isLarge)) return true;
    const isBorrowed = this.#isCall && kind === Kind.message && this.#dispatcher.messages.get(type)?.borrow === true;
    const isStaged = !this.#isCall && size >= STAGE_FROM && this.requests.pending.get(frame.tid)?.into;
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
    if (isComplete && this.#delay) this.#hold(this.#delay, frame, whole);
    else if (isComplete) this.#route(frame, isCall, whole);
    if (isCall) this.#window.refill();
    return isComplete && (frame.flags & KIND_MASK) <= Kind.open;
  }

  discard(): void {
    this.#assembler.discard();
  }

  /** Plain messages have been acknowledged, and so are still delivered. */
  abandon(reason: Error): void {
    this.#assembler.cancel();
    this.#delay?.deliverUntil(Number.POSITIVE_INFINITY);
    this.#calls.cancelAll(reason);
    this.streams.failAll(reason);
    queueMicrotask(this.#backlog.retry);
  }

  tick(elapsed: number): void {
    this.#assembler.tick(elapsed);
    this.#backlog.tick(elapsed);
    this.streams.tick();
    this.requests.trim();
    if (this.#machine.carrier) this.#window.tick(this.#machine.outbox.credit);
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
      if (whole) this.#dispatcher.budget.release(whole);
      this.requests.answer({ type, priority, version, compatVersion, tid, seq: ++this.#seq, front, middle, data });
    }
  }

  #control(frame: Frame, kind: number): void {
    const { tid, credit } = frame;
    if (kind === Kind.cancel) {
      const reason = cancelledError('request');
      this.#calls.cancel(tid, reason);
      this.streams.cancel(tid, reason);
      this.#window.spend(credit, frame.wanted);
      this.#window.refill();
      this.#backlog.retry();
    } else if (tid !== 0 || kind !== Kind.credit) {
      this.streams.receive(frame);
    } else {
      this.#window.receiveCredit(frame, this.#machine.outbox.credit);
      this.#machine.outbox.wake();
    }
  }
}
