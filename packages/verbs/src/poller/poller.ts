import { availableParallelism } from 'node:os';
import { BYTES_EACH_WORK_UNIT_LOG2, PollLoop, type PollTarget } from '@verbline/core/poll/poll-loop';
import {
  COMPLETION_WORDS,
  type Device,
  type DeviceEvents,
  type QueuePair,
  type Region,
  Status,
} from '../device/device.js';
import { callFailed, deviceFailed } from '../device/errors.js';
import type { Quirks } from '../device/quirks.js';
import { WR_NUMBER, WrKind } from '../protocol/protocol.js';
import { CompletionQueues } from './completion-queues.js';

const MAX_DRAIN_POLLS = 4096;

/** The owner of one queue pair, as the poller sees it. */
export interface CompletionTarget extends PollTarget {
  readonly qp: QueuePair;
  readonly pollingMicroseconds: number;
  readonly failure: Error | undefined;
  /** The poller's mark that the target waits for a flush. */
  awaitsFlush: boolean;
  /** Takes a successful completion. Throws if the peer broke the rules. */
  complete(wrId: number, length: number): void;
  completeWithError(status: number): void;
  /** Queues all that should be sent now. */
  flush(): void;
  /** What `flush` queued has been posted. */
  submitted?(): void;
  /** Whether a posted request has this registration of a program's memory. */
  uses?(region: Region): boolean;
  tick(): void;
  postFailed(error: Error): void;
  queuePairFailed(reason: string): void;
  abort(error: Error): void;
}

/** Posts for one open device, and hands its completions to their owners. */
export class Poller extends PollLoop {
  readonly name: string;
  readonly device: Device;
  readonly queues: CompletionQueues;
  /** By the id of their queue pairs. */
  readonly targets = new Map<number, CompletionTarget>();
  hasFailed = false;
  readonly #afterDrain: (() => void)[] = [];
  #toFlush: CompletionTarget[] = [];
  #refs = 0;

  constructor(name: string, open: (events: DeviceEvents) => Device, quirks: Quirks) {
    super(quirks.isSoftware || availableParallelism() === 1);
    this.name = name;
    this.device = open({
      completion: this.step,
      postFailed: (qpId, error) => this.targets.get(qpId)?.postFailed(error),
      queuePairFailed: (qpId, reason) => this.targets.get(qpId)?.queuePairFailed(reason),
      fatal: (reason) => this.#fail(deviceFailed(name, reason)),
    });
    this.queues = new CompletionQueues(this.device, quirks.inlineSteps);
  }

  close(): void {
    this.stop();
    this.device.close();
  }

  /** Counts the targets that keep the process alive. */
  addRef(change: 1 | -1): void {
    this.#refs += change;
    if (this.#refs === (change > 0 ? 1 : 0)) this.device.setRef(change > 0);
  }

  requestFlush(target: CompletionTarget): void {
    if (target.awaitsFlush) return;
    target.awaitsFlush = this.needsFlush = true;
    this.#toFlush.push(target);
    if (this.mode !== 'polling') this.schedule();
  }

  /** A disconnect or an error can overtake the last data, so it is acted on only once the queues are empty. */
  afterDrain(action: () => void): void {
    this.#afterDrain.push(action);
    this.needsFlush = true;
    if (this.mode !== 'polling') this.schedule();
  }

  /** Moves a queue pair to the error state, and says whether the device will now give its requests back. */
  stopQueuePair(qp: QueuePair): boolean {
    if (this.hasFailed) return false;
    try {
      this.device.submit();
      qp.modify({ state: 'error' });
      return true;
    } catch {
      return false;
    }
  }

  override flush(): void {
    const targets = this.#toFlush;
    this.#toFlush = [];
    this.needsFlush = this.hasWrites = false;
    try {
      for (let index = 0; index < targets.length; index++) {
        const target = targets[index] as CompletionTarget;
        target.awaitsFlush = false;
        target.flush();
      }
      if (this.mode !== 'closed') this.device.submit();
      for (let index = 0; index < targets.length; index++) targets[index]?.submitted?.();
    } catch (error) {
      this.#fail(callFailed(this.name, error));
    }
    if (this.#afterDrain.length === 0) return;
    const actions = this.#afterDrain.splice(0);
    this.drain();
    for (const action of actions) action();
  }

  /** Says whether there were completions. */
  drain(): boolean {
    let polls = 0;
    while (polls < MAX_DRAIN_POLLS && this.poll(0) > 0) polls++;
    return polls > 0;
  }

  tick(): void {
    this.drain();
    for (const target of this.targets.values()) target.tick();
  }

  protected poll(spinMicroseconds: number): number {
    if (this.mode === 'closed' || this.hasFailed) return 0;
    let count = 0;
    try {
      count = this.device.poll(spinMicroseconds, this.yields);
    } catch (error) {
      this.#fail(callFailed(this.name, error));
    }
    if (count === 0 && spinMicroseconds === 0) this.queues.drained();
    if (count <= 0) return count;
    const entries = this.device.completions;
    let bytes = 0;
    for (let at = 0; at < count * COMPLETION_WORDS; at += COMPLETION_WORDS) {
      const target = this.targets.get(entries[at] as number);
      if (!target) continue;
      const wrId = entries[at + 1] as number;
      const status = entries[at + 2] as number;
      // Only a good receive has a byte count.
      const length = wrId === WrKind.receive && status === Status.success ? (entries[at + 3] as number) : 0;
      this.spinMicroseconds = target.pollingMicroseconds;
      if ((wrId & ~WR_NUMBER) !== WrKind.unsignalledSend) target.qp.outstanding--;
      try {
        if (status !== Status.success || target.failure) target.completeWithError(status);
        else target.complete(wrId, entries[at + 3] as number);
      } catch (error) {
        target.abort(callFailed(this.name, error));
      }
      bytes += length;
    }
    return 1 + (count >> 2) + (bytes >> BYTES_EACH_WORK_UNIT_LOG2);
  }

  protected arm(): number {
    if (this.mode === 'closed' || this.hasFailed) return 0;
    try {
      this.device.arm();
    } catch (error) {
      this.#fail(callFailed(this.name, error));
    }
    return this.poll(0);
  }

  protected wake(): void {
    this.device.wake();
  }

  #fail(error: Error): void {
    this.hasFailed = true;
    for (const target of [...this.targets.values()]) target.abort(error);
  }
}
