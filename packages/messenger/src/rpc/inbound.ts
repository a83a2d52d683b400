import { VerblineError } from '@verbline/core';
import type { Message, Session } from '../api.js';
import { CHUNK_SIZE, KIND_MASK, Kind, NEXT_CHUNK, REPLY_TYPE } from '../dialect.js';
import { cancelledError, protocolError, rethrowLater, sessionClosed } from '../errors.js';
import { delayedTypes, type Settings } from '../options.js';
import type { Receiver, SessionMachine } from '../session/machine.js';
import { MESSAGE_OVERHEAD, type Outgoing } from '../session/outgoing.js';
import type { FrameReader } from '../wire/frames.js';
import { FIRST_CHUNK } from '../wire/layout.js';
import { Assembler } from './assembler.js';
import { Backlog } from './backlog.js';
import { type Call, Calls } from './calls.js';
import { InjectedDelay } from './delay.js';
import type { Dispatcher } from './dispatcher.js';
import { Request } from './request.js';
import type { Requests } from './requests.js';
import type { Streams } from './streams.js';
import type { Throttle, Throttled } from './throttle.js';

const CHUNK = FIRST_CHUNK | NEXT_CHUNK;
/** A smaller reply is read into new memory even if it has an `into`, and copied from there. */
const STAGE_FROM = 16 * 1024;

/** Takes each frame of one session to where it belongs: a handler, a request that waits, or a stream. */
export class Inbound implements Receiver, Throttled {
  readonly #machine: SessionMachine;
  readonly #requests: Requests;
  readonly #streams: Streams;
  readonly #throttle: Throttle;
  readonly #assembler: Assembler;
  readonly #calls: Calls;
  readonly #backlog: Backlog;
  /** Whole messages since the peer's start. Chunks have seqs of their own on the wire, which users should not see. */
  #seq = 0;
  #delay: InjectedDelay | undefined;

  constructor(
    machine: SessionMachine,
    session: Session,
    requests: Requests,
    streams: Streams,
    dispatcher: Dispatcher,
    throttle: Throttle,
    settings: Settings,
  ) {
    this.#machine = machine;
    this.#requests = requests;
    this.#streams = streams;
    this.#throttle = throttle;
    this.#assembler = new Assembler(machine, requests, throttle.arriving);
    this.#calls = new Calls(machine, session, dispatcher, throttle, streams);
    this.#backlog = new Backlog(machine, this.#calls, throttle, settings);
    machine.on('state', ({ state }) => {
      const isDelayed = state === 'open' && delayedTypes(settings).includes(machine.peer.lastType ?? '');
      if (isDelayed) this.#delay ??= new InjectedDelay(settings, throttle);
    });
    machine.on('reset', (error) => {
      this.#seq = 0;
      this.#abandon(error);
    });
    machine.on('close', () => {
      this.#abandon(machine.lastError as Error);
      requests.fail(machine.lastError as Error, () => true);
    });
  }

  get pending(): number {
    return this.#requests.size + this.#streams.size;
  }

  get pings(): ReadonlySet<number> {
    return this.#requests.pings;
  }

  get isBacklogged(): boolean {
    return this.#backlog.isLong;
  }

  get expectsAnswer(): boolean {
    return this.#machine.waits > 0;
  }

  get hasHandlers(): boolean {
    return this.#calls.running > 0;
  }

  retry(): void {
    this.#machine.channel?.resume();
  }

  pingAnswered(tid: number): void {
    this.#requests.take(tid)?.resolve(undefined as never);
  }

  admitHeader(reader: FrameReader): boolean {
    const { flags, type, tid } = reader.header;
    if (this.#backlog.bytes > 0 && this.#backlog.isFull) return false;
    if (reader.size < STAGE_FROM && (flags & CHUNK) === 0) return true;
    const isLarge = reader.size > CHUNK_SIZE || (flags & CHUNK) !== 0;
    if ((flags & KIND_MASK) > Kind.open) {
      if (isLarge) throw protocolError(`a stream's frame of ${reader.size} bytes, or in chunks`);
      return true;
    }
    return isLarge || (type === REPLY_TYPE && this.#requests.hasInto(tid)) ? this.#assembler.begin(reader) : true;
  }

  admit(reader: FrameReader): boolean {
    const { flags, type } = reader.header;
    if (type >= REPLY_TYPE || (flags & KIND_MASK) > Kind.open) return true;
    if ((flags & CHUNK) === 0) return this.#throttle.admits(reader.size + MESSAGE_OVERHEAD, this);
    const size = this.#assembler.completes(reader);
    return size === 0 || this.#throttle.admits(size + MESSAGE_OVERHEAD, this);
  }

  deliver(reader: FrameReader): boolean {
    const { flags, credit, isRequest } = reader.header;
    const kind = flags & KIND_MASK;
    if (this.#assembler.isActive ? !this.#assembler.finish(reader) : (flags & CHUNK) !== 0) return false;
    if (kind > Kind.open) {
      const frame = new Request(reader, 0);
      if (kind === Kind.cancel) this.#assembler.cancel(frame.tid);
      if (this.#delay) this.#delay.add(reader.size, () => this.#control(flags, credit, frame));
      else this.#control(flags, credit, frame);
      return false;
    }
    const { type, priority, version, compatVersion, tid } = reader.header;
    const { front, middle, data } = reader;
    const cost = front.length + middle.length + data.length + MESSAGE_OVERHEAD;
    const seq = ++this.#seq;
    if (this.#requests.isReply(type)) {
      const reply: Message = { type, priority, version, compatVersion, tid, seq, front, middle, data };
      if (this.#delay) this.#delay.add(cost, () => this.#requests.answer(reply));
      else this.#requests.answer(reply);
      return true;
    }
    const mode = kind === Kind.open ? 'stream' : isRequest ? 'request' : 'send';
    const request = new Request(reader, seq);
    const call: Call = { request, mode, cost, isCancelled: false, key: 0, expected: 0, period: 0 };
    if (this.#delay) {
      this.#calls.track(call);
      this.#delay.add(cost, () => this.#backlog.add(call));
    } else {
      this.#backlog.add(call);
    }
    return true;
  }

  discard(): void {
    this.#assembler.discard();
    this.#throttle.forget(this);
  }

  drop(error: Error, shouldDrop: (message: Outgoing) => boolean): void {
    this.#requests.fail(error, ({ message }) => message !== undefined && shouldDrop(message));
  }

  written(): void {
    this.#backlog.retry();
  }

  peerClosed(): void {
    this.#abandon(sessionClosed(this.#machine.peer.label, 'closed at the other end'));
  }

  tick(elapsed: number): void {
    this.#assembler.tick(elapsed);
    this.#backlog.tick(elapsed);
    this.#streams.tick();
    this.#requests.trim();
  }

  #control(flags: number, credit: number, frame: Request): void {
    if ((flags & KIND_MASK) === Kind.cancel) {
      const reason = cancelledError('request');
      this.#calls.cancel(frame.tid, reason);
      this.#streams.cancel(frame.tid, reason);
      this.#backlog.retry();
      return;
    }
    try {
      this.#streams.receive(flags, credit, frame);
    } catch (error) {
      // A stream's listeners run within this call, and what they throw is no fault of the connection.
      if (error instanceof VerblineError && error.code === 'ERR_VERBLINE_PROTOCOL') throw error;
      rethrowLater(error);
    }
  }

  /** Gives up all that was begun for the peer. Plain messages have been acknowledged, and so are still delivered. */
  #abandon(reason: Error): void {
    this.#assembler.cancel();
    this.#calls.cancelAll(reason);
    this.#delay?.flush();
    this.#streams.failAll(reason);
    queueMicrotask(() => this.#backlog.retry());
  }
}
