import type { RdmaCounts } from '@verbline/core';
import type { PoolRegion, QueuePair } from '../device.js';
import type { VerbsSettings } from '../settings.js';
import type { Engine } from './engine.js';
import type { QueuePairLease } from './queue-pairs.js';

/** What one connection holds for life: a queue pair, and pinned memory of its own. */
export interface Holding extends QueuePairLease {
  readonly engine: Engine;
  readonly memory: PoolRegion;
}

/** The owner of one queue pair on an engine, from joining to release. Only `notify` may run a program's code. */
export abstract class Tenant {
  readonly engine: Engine;
  readonly qp: QueuePair;
  readonly port: number;
  readonly pollingMicroseconds: number;
  abstract readonly counts: RdmaCounts;
  /** The engine's marks that the tenant is in its lists. */
  awaitsNotify = false;
  awaitsFlush = false;
  /** Called whenever something may have changed. */
  notify: () => void = () => {};
  /** Called as it fails, which may be before its queue pair is destroyed. */
  onAbort: () => void = () => {};
  /** Why the queue pair is gone. */
  failure: Error | undefined;
  /** Lets a connector put off destroying the queue pair while that would block. */
  whenSafe: (release: () => void) => void = (release) => release();
  readonly #memory: PoolRegion;
  readonly #onRelease: ((failure: Error) => void)[];
  #cause: { error: Error; isVague: boolean } | undefined;
  #refed = false;

  constructor({ engine, qp, memory, release }: Holding, port: number, settings: VerbsSettings) {
    this.engine = engine;
    this.qp = qp;
    this.port = port;
    this.pollingMicroseconds = settings.ms_async_rdma_polling_us;
    this.#memory = memory;
    this.#onRelease = [release];
    engine.join(qp.id, this);
    this.setRef(true);
  }

  /** Must come before the peer can know of the queue pair. */
  abstract postReceives(): void;
  /** Gives the bytes that the completion moved. */
  abstract complete(tag: number, status: number, length: number): number;
  /** The side channel or the CM says that the peer is gone. */
  abstract disconnected(): void;
  /** The device reports that the queue pair is in the error state. */
  abstract queuePairFailed(reason: string): void;
  /** Queues all that should be sent now. */
  abstract flush(): void;
  abstract tick(): void;

  /** Follows the last `complete` of a poll, before any slot can be used again. */
  polled(): void {}

  /** What `flush` queued has been posted. */
  submitted(): void {}

  /** Runs after the queue pair is destroyed, and before its memory goes. */
  onRelease(action: (failure: Error) => void): void {
    this.#onRelease.push(action);
  }

  setRef(keepAlive: boolean): void {
    if (this.failure || keepAlive === this.#refed) return;
    this.#refed = keepAlive;
    this.engine.addRef(keepAlive ? 1 : -1);
  }

  /** Aborts once the completions that came before have been taken. A precise cause replaces a vague one meanwhile. */
  failSoon(error: Error, isVague = false): void {
    if (this.failure) return;
    const earlier = this.#cause;
    if (!earlier || (earlier.isVague && !isVague)) this.#cause = { error, isVague };
    if (!earlier) this.engine.afterDrain(() => this.abort(this.#cause?.error ?? error));
  }

  /** Releases the queue pair and leaves the engine. */
  abort(error: Error): void {
    if (this.failure) return;
    this.setRef(false);
    this.failure = error;
    this.whenSafe(() => {
      for (const action of this.#onRelease.splice(0)) action(error);
      this.engine.pool.releaseOwn(this.#memory);
      this.engine.leave(this.qp.id);
    });
    this.onAbort();
    this.engine.requestNotify(this);
  }

  /** False once it has failed, or is about to. */
  protected get isWorking(): boolean {
    return this.failure === undefined && this.#cause === undefined;
  }
}
