import { VerblineError } from '@verbline/core';
import { clearInterval, Queue, setInterval } from '@verbline/core/internal';
import type { Settings } from '../options.js';
import type { SessionMachine } from '../session/machine.js';
import type { Call, Calls } from './calls.js';
import type { Throttle, Throttled } from './throttle.js';

/**
 * Running handlers may be waiting for those that they hold back. So they stop counting after twice their usual time,
 * within these bounds in milliseconds.
 */
const SLOW_HANDLER = { least: 100, most: 3000 };
/** Milliseconds without any write, after which a peer is taken not to be reading. */
const NOT_READING = 2000;
/** Room for all that a peer with default settings sends after our acknowledgements stop. */
const HEADROOM = 64 * 1024 * 1024;

/**
 * Holds back one session's requests while their replies would have to wait, so that small requests cannot pile up
 * large replies. Reading goes on meanwhile, since the acknowledgements that replies need come behind the requests.
 */
export class Backlog implements Throttled {
  /** Of the calls that wait here. */
  bytes = 0;
  readonly #machine: SessionMachine;
  readonly #calls: Calls;
  readonly #throttle: Throttle;
  readonly #settings: Settings;
  /** The most that queued and expected replies may come to. */
  readonly #replyLimit: number;
  /** By priority. Other messages wait behind a request, so that handlers start in order. */
  readonly #waiting = new Map<number, Queue<Call>>();
  #timer: NodeJS.Timeout | undefined;
  #isStarting = false;
  /** Milliseconds since running handlers last stopped counting. */
  #counted = 0;
  /** Our part of the throttle's `replyOverdraft`. */
  #overdraft = 0;
  #lastSeq = 0;
  #unread = 0;

  constructor(machine: SessionMachine, calls: Calls, throttle: Throttle, settings: Settings) {
    this.#machine = machine;
    this.#calls = calls;
    this.#throttle = throttle;
    this.#settings = settings;
    this.#replyLimit = settings.ms_send_queue_bytes + settings.ms_dispatch_overdraft_bytes;
    calls.onFinished = () => this.retry();
  }

  get expectsAnswer(): boolean {
    return this.#machine.waits > 0;
  }

  get hasHandlers(): boolean {
    return this.#calls.running > 0;
  }

  /** The peer should send no more for now. */
  get isLong(): boolean {
    return this.bytes > this.#settings.ms_send_queue_bytes;
  }

  get isFull(): boolean {
    return this.bytes > this.#settings.ms_send_queue_bytes + this.#settings.ms_replay_buffer_bytes + HEADROOM;
  }

  add(call: Call): void {
    const { priority } = call.request;
    let queue = this.bytes > 0 ? this.#waiting.get(priority) : undefined;
    if (queue === undefined && this.#mayStart(call)) {
      this.#calls.start(call);
      this.#countOverdraft();
      return;
    }
    if (queue === undefined) {
      queue = new Queue();
      this.#waiting.set(priority, queue);
    }
    queue.push(call);
    this.#calls.track(call);
    this.#count(call.cost);
    this.#timer ??= setInterval(() => this.#discountSlowHandlers(SLOW_HANDLER.least), SLOW_HANDLER.least).unref();
  }

  /** Starts what may start now. */
  retry(): void {
    if (this.bytes > 0 && !this.#isStarting) this.#drain();
    this.#countOverdraft();
  }

  #drain(): void {
    const { isLong, isFull } = this;
    this.#isStarting = true;
    const isThrottled = !this.#startCalls();
    this.#isStarting = false;
    if (!isThrottled) this.#throttle.forget(this);
    if (isLong && !this.isLong) this.#machine.channel?.schedule();
    if (isFull && !this.isFull) this.#machine.channel?.resume();
    if (this.bytes > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  /** The last resort, against a peer that has left more unread than pacing could foresee. */
  tick(elapsed: number): void {
    if (this.bytes === 0) this.#discountSlowHandlers(elapsed);
    const { queue } = this.#machine;
    this.#unread = queue.lastSeq === this.#lastSeq && queue.replyBytes > 0 ? this.#unread + elapsed : 0;
    this.#lastSeq = queue.lastSeq;
    if (this.#unread < NOT_READING || (queue.replyBytes <= this.#replyLimit && !this.isFull)) return;
    this.#unread = 0;
    const error = new VerblineError('ERR_VERBLINE_BACKLOG', 'The requester has left too many replies unread', {
      hint: 'Keep fewer requests in flight, or raise ms_dispatch_overdraft_bytes on the end that replies.',
    });
    this.#calls.shedReplies(this.#replyLimit, error);
    this.#countOverdraft();
    // We have stopped reading, so only a new connection can bring acknowledgements.
    if (this.isFull && queue.unacknowledgedBytes >= this.#settings.ms_replay_buffer_bytes) this.#machine.fault(error);
  }

  /** False if the throttle stopped it. */
  #startCalls(): boolean {
    for (const [priority, queue] of [...this.#waiting].sort(([one], [other]) => other - one)) {
      while (queue.length > 0 && this.#mayStart(queue.at(0))) {
        const { cost, isCancelled } = queue.at(0);
        if (!isCancelled && !this.#throttle.admits(cost, this)) return false;
        this.#count(-cost);
        this.#calls.start(queue.shift());
      }
      if (queue.length === 0) this.#waiting.delete(priority);
    }
    return true;
  }

  #count(bytes: number): void {
    this.bytes += bytes;
    // If both ends queue requests ahead of their replies, neither backlog would ever shrink.
    this.#machine.queue.repliesFirst = this.isLong;
  }

  #countOverdraft(): void {
    const owed = this.#machine.state === 'closed' ? 0 : this.#machine.queue.replyBytes + this.#calls.expectedBytes;
    const overdraft = Math.max(0, owed - this.#settings.ms_send_queue_bytes);
    this.#throttle.replyOverdraft += overdraft - this.#overdraft;
    this.#overdraft = overdraft;
  }

  #mayStart(call: Call): boolean {
    const { queue } = this.#machine;
    const { expectedBytes } = this.#calls;
    if (call.mode === 'send' || call.isCancelled || queue.replyBytes + expectedBytes === 0) return true;
    const ahead = queue.levels.replyBytesFrom(call.request.priority);
    if (ahead > this.#settings.ms_send_queue_bytes) return false;
    const owed = queue.replyBytes + expectedBytes;
    // A request that outranks every queued reply is not kept waiting by them.
    if (ahead === 0 && queue.replyBytes > 0) return owed <= 2 * this.#replyLimit;
    const others = Math.min(
      this.#throttle.replyOverdraft - this.#overdraft,
      this.#settings.ms_dispatch_overdraft_bytes,
    );
    return owed + (this.#calls.routeOf(call)?.replySize ?? 0) <= this.#replyLimit - others;
  }

  #discountSlowHandlers(elapsed: number): void {
    const { expectedBytes, expectedTime } = this.#calls;
    this.#counted = expectedBytes > 0 ? this.#counted + elapsed : 0;
    if (this.#counted <= Math.min(2 * expectedTime, SLOW_HANDLER.most)) return;
    this.#counted = 0;
    this.#calls.forgetExpected();
    for (const [priority, queue] of this.#waiting) {
      const route = this.#calls.routeOf(queue.at(0));
      const isWriting = this.#machine.queue.levels.replyBytesFrom(priority) > 0;
      if (route && !isWriting) route.replySize >>>= 1;
    }
    this.retry();
  }
}
