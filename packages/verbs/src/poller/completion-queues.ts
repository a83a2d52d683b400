import { errorCode } from '@verbline/core/util/errors';
import type { CompletionQueue, Device, ProtectionDomain, QueuePair } from '../device/device.js';

const FIRST_CQ_ENTRIES = 2047;
const MAX_CQ_ENTRIES = 2 ** 18 - 1;

interface SharedCq {
  readonly cq: CompletionQueue;
  readonly size: number;
  reserved: number;
  /** Of destroyed queue pairs, whose last completions may still be in the queue. */
  draining: number;
}

export interface QueuePairLease {
  readonly qp: QueuePair;
  readonly inline: number;
  release(): void;
}

/** Makes queue pairs, each with room for all its completions in a shared queue, so that none overruns. */
export class CompletionQueues {
  readonly #device: Device;
  readonly #cqEntries: number;
  readonly #queues: SharedCq[] = [];
  readonly #inlineSteps: readonly number[];
  #refusedInline = Number.POSITIVE_INFINITY;
  #anyDraining = false;

  constructor(device: Device, inlineSteps: readonly number[]) {
    this.#inlineSteps = inlineSteps;
    if (inlineSteps[0] === 0) this.#refusedInline = 1;
    this.#device = device;
    this.#cqEntries = Math.min(FIRST_CQ_ENTRIES, device.limits.maxCqEntries);
  }

  get maxDepth(): number {
    return Math.min(this.#device.limits.maxQueueDepth, Math.floor(this.#cqEntries / 2));
  }

  create(depth: number, inline: number, ceiling: number, protection?: ProtectionDomain): QueuePairLease {
    const entries = 2 * depth;
    const shared = this.#withRoom(entries, ceiling);
    shared.reserved += entries;
    try {
      const made = this.#createWithInline(shared.cq, protection, depth, inline, ceiling);
      const release = (): void => {
        made.qp.destroy();
        shared.draining += entries;
        this.#anyDraining = true;
        this.#unreserve(shared, entries);
      };
      return { ...made, release };
    } catch (error) {
      this.#unreserve(shared, entries);
      throw error;
    }
  }

  /** A poll found every queue empty. */
  drained(): void {
    if (!this.#anyDraining) return;
    this.#anyDraining = false;
    for (const shared of this.#queues) shared.draining = 0;
  }

  #withRoom(entries: number, ceiling: number): SharedCq {
    const roomy = this.#queues.find(({ size, reserved, draining }) => reserved + draining + entries <= size);
    if (roomy) return roomy;
    const shared = { ...this.#createCq(ceiling), reserved: 0, draining: 0 };
    this.#queues.push(shared);
    this.#device.arm();
    return shared;
  }

  /** A new queue is up to a quarter as large as all before it, so that few must be polled and little lies unused. */
  #createCq(ceiling: number): Pick<SharedCq, 'cq' | 'size'> {
    const total = this.#queues.reduce((sum, { size }) => sum + size + 1, 0);
    const size = Math.min(2 ** Math.floor(Math.log2(total / 4)) - 1, MAX_CQ_ENTRIES, this.#device.limits.maxCqEntries);
    try {
      if (size > this.#cqEntries) return { cq: this.#device.createCq(size, ceiling), size };
    } catch {
      // erdma reports every refusal as EIO. If the cause is not the size, the smaller one fails too.
    }
    return { cq: this.#device.createCq(this.#cqEntries, ceiling), size: this.#cqEntries };
  }

  #unreserve(shared: SharedCq, entries: number): void {
    shared.reserved -= entries;
    if (shared.reserved > 0) return;
    this.#queues.splice(this.#queues.indexOf(shared), 1);
    shared.cq.destroy();
  }

  #createWithInline(
    cq: CompletionQueue,
    protection: ProtectionDomain | undefined,
    depth: number,
    wanted: number,
    ceiling: number,
  ): Omit<QueuePairLease, 'release'> {
    let refused = this.#refusedInline;
    for (;;) {
      const inline = wanted < refused ? wanted : (this.#inlineSteps.find((step) => step < refused) as number);
      try {
        const qp = this.#device.createQueuePair(
          { cq, protection, sendDepth: depth, receiveDepth: depth, inline },
          ceiling,
        );
        this.#refusedInline = refused;
        return { qp, inline: Math.min(inline, qp.maxInline) };
      } catch (error) {
        if (inline === 0 || errorCode(error) !== 'EINVAL') throw error;
        refused = inline;
      }
    }
  }
}
