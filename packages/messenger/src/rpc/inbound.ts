import type { Message, Session } from '../api.js';
import { REPLY_TYPE } from '../dialect.js';
import { delayedTypes, type Settings } from '../options.js';
import type { Receiver, SessionMachine } from '../session/machine.js';
import { MESSAGE_OVERHEAD, type Outgoing } from '../session/outgoing.js';
import type { FrameReader } from '../wire/frames.js';
import { InjectedDelay } from './delay.js';
import type { Dispatcher } from './dispatcher.js';
import type { Requests } from './requests.js';
import type { Throttle, Throttled } from './throttle.js';

/** A message from this size up gets its room in the throttle before it is read. */
const RESERVE_FROM = 64 * 1024;

/** Takes one session's messages through the throttle, to a handler or to the request that they answer. */
export class Inbound implements Receiver, Throttled {
  readonly #machine: SessionMachine;
  readonly #session: Session;
  readonly #requests: Requests;
  readonly #dispatcher: Dispatcher;
  readonly #throttle: Throttle;
  #reserved = 0;
  #delay: InjectedDelay | undefined;

  constructor(
    machine: SessionMachine,
    session: Session,
    requests: Requests,
    dispatcher: Dispatcher,
    settings: Settings,
  ) {
    this.#machine = machine;
    this.#session = session;
    this.#requests = requests;
    this.#dispatcher = dispatcher;
    this.#throttle = dispatcher.throttle;
    machine.on('state', ({ state }) => {
      const isDelayed = state === 'open' && delayedTypes(settings).includes(machine.peer.lastType ?? '');
      if (isDelayed) this.#delay ??= new InjectedDelay(settings, this.#throttle);
    });
    machine.on('close', () => {
      this.#delay?.flush();
      requests.fail(machine.lastError as Error, () => true);
    });
  }

  get pending(): number {
    return this.#requests.size;
  }

  get pings(): ReadonlySet<number> {
    return this.#requests.pings;
  }

  get expectsAnswer(): boolean {
    return this.#machine.waits > 0;
  }

  retry(): void {
    this.#machine.channel?.resume();
  }

  pingAnswered(tid: number): void {
    this.#requests.take(tid)?.resolve(undefined as never);
  }

  admitHeader({ header, size }: FrameReader): boolean {
    if (header.type >= REPLY_TYPE || size < RESERVE_FROM) return true;
    if (!this.#throttle.reserve(size, this)) return false;
    this.#reserved = size;
    return true;
  }

  admit({ header, size }: FrameReader): boolean {
    return header.type >= REPLY_TYPE || this.#throttle.admits(size + MESSAGE_OVERHEAD, this, this.#reserved > 0);
  }

  deliver({ header, size, front, middle, data }: FrameReader): void {
    if (this.#reserved > 0) this.discard();
    const { type, priority, version, compatVersion, tid, seq } = header;
    const message: Message = { type, priority, version, compatVersion, tid, seq, front, middle, data };
    const cost = size + MESSAGE_OVERHEAD;
    const epoch = header.isRequest ? this.#machine.epoch : 0;
    if (this.#delay) this.#delay.add(cost, () => this.#route(message, cost, epoch));
    else this.#route(message, cost, epoch);
  }

  discard(): void {
    this.#throttle.unreserve(this.#reserved, this);
    this.#reserved = 0;
  }

  drop(error: Error, shouldDrop: (message: Outgoing) => boolean): void {
    this.#requests.fail(error, ({ message }) => message !== undefined && shouldDrop(message));
  }

  #route(message: Message, cost: number, epoch: number): void {
    if (!this.#requests.answer(message)) this.#dispatcher.dispatch(this.#machine, this.#session, message, cost, epoch);
  }
}
