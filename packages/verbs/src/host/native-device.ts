import type { Addon, Handle } from '@verbline/native';
import {
  type CompletionQueue,
  type Device,
  type DeviceEvents,
  type DeviceLimits,
  type ExposedRegion,
  type PoolRegion,
  type PortAttributes,
  type QueuePair,
  type QueuePairOptions,
  type Region,
  type RemoteRange,
  SIGNALLED,
  type SinkRegion,
} from '../device.js';
import { REMOVED } from '../failures.js';
import { paceCollection, stopPacing } from './gc-pacing.js';
import { watchRemoval } from './removal.js';

const REQUEST_WORDS = 9;
const RECEIVE = 4;
const READ = 8;
const PAGE = 4096;
/**
 * siw's library takes the mapping offset 0x90000 for "invalid", though the kernel hands it out like any other, and
 * from then on every new queue fails with EINVAL. A first, unused queue of this size lies across that offset.
 */
const SIW_SPACER_ENTRIES = 16384;
/**
 * From this size up, siw lends an unsignalled SEND's pages to TCP, which may still send them after a later SEND has
 * completed and the buffer has been used again. It copies a signalled one.
 */
const SIW_LENDS_FROM_BYTES = 4096;

// By ibv_event_type.
const FATAL_EVENTS = new Map([
  [0, 'a completion queue overran'],
  [8, 'the device failed or was removed'],
]);
const QP_EVENTS = new Map([
  [1, 'the queue pair failed'],
  [2, 'the peer sent an invalid request'],
  [3, 'the peer reached for memory that was not offered'],
]);

interface Handled {
  handle: Handle;
}

function words(bytes: Buffer): Uint32Array {
  return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

/** A device through the addon. */
export class NativeDevice implements Device {
  readonly limits: DeviceLimits;
  readonly canExpose: boolean;
  readonly completions: Uint32Array;
  readonly #addon: Addon;
  readonly #handle: Handle;
  readonly #events: DeviceEvents;
  readonly #pinsRings: boolean;
  readonly #requests: Uint32Array;
  readonly #stopWatching: () => void;
  readonly #signalFromBytes: number;
  #queuedWords = 0;

  constructor(addon: Addon, name: string, events: DeviceEvents, softwareDriver: 'rxe' | 'siw' | undefined) {
    const opened = addon.openDevice(name, events.completion, (type, qp) => {
      const fatal = FATAL_EVENTS.get(type);
      if (fatal) events.fatal(fatal);
      else if (qp !== 0) events.queuePairFailed(qp, QP_EVENTS.get(type) as string);
    });
    this.#addon = addon;
    this.#handle = opened.handle;
    this.#events = events;
    this.#stopWatching = watchRemoval(name, () => events.fatal(REMOVED));
    // A software device keeps its queues in the kernel's memory.
    this.#pinsRings = softwareDriver === undefined;
    this.#signalFromBytes = softwareDriver === 'siw' ? SIW_LENDS_FROM_BYTES : Number.POSITIVE_INFINITY;
    this.#requests = words(opened.requests);
    this.completions = words(opened.completions);
    this.limits = opened.limits;
    this.canExpose = !opened.forkHidesPages;
    try {
      if (softwareDriver === 'siw') this.createCq(SIW_SPACER_ENTRIES, 0);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  credentialsHold(): boolean {
    return this.#addon.credentialsHold(this.#handle);
  }

  port(port: number): PortAttributes {
    return this.#addon.queryPort(this.#handle, port);
  }

  createCq(entries: number, ceiling: number): CompletionQueue & Handled {
    const handle = this.#addon.createCq(this.#handle, entries, this.#ringBytes(entries + 1, 64), ceiling);
    return { handle, destroy: () => this.#addon.close(handle) };
  }

  createQueuePair({ cq, sendDepth, receiveDepth, inline }: QueuePairOptions, ceiling: number): QueuePair {
    const rings = this.#ringBytes(sendDepth, 64 + inline) + this.#ringBytes(receiveDepth, 32);
    const made = this.#addon.createQp(
      (cq as CompletionQueue & Handled).handle,
      sendDepth,
      receiveDepth,
      inline,
      rings,
      ceiling,
    );
    return {
      id: made.handle,
      number: made.number,
      maxInline: made.maxInline,
      modify: (attributes) => this.#addon.modifyQp(made.handle, attributes),
      destroy: () => this.#addon.close(made.handle),
    };
  }

  allocate(length: number, ceiling: number): PoolRegion & Handled {
    const { handle, bytes } = this.#addon.allocate(this.#handle, length, ceiling);
    return { handle, bytes, release: () => this.#addon.close(handle) };
  }

  expose(bytes: Uint8Array, ceiling: number): ExposedRegion {
    const { handle, address, key } = this.#addon.expose(this.#handle, bytes, ceiling);
    return { address, key, length: bytes.length, release: () => this.#addon.close(handle) };
  }

  createSink(length: number, ceiling: number): SinkRegion & Handled {
    const handle = this.#addon.createSink(this.#handle, length, ceiling);
    return {
      handle,
      take: () => paceCollection(this.#addon, this.#addon.takeSink(handle)),
      release: () => this.#addon.close(handle),
    };
  }

  createChunk(length: number): Buffer {
    return paceCollection(this.#addon, this.#addon.createChunk(this.#handle, length));
  }

  trim(): void {
    stopPacing(this.#addon);
    this.#addon.trim(this.#handle);
  }

  queueReceive(qp: QueuePair, tag: number, region: PoolRegion, offset: number, length: number): void {
    this.#queue(qp, RECEIVE, tag, region, offset, length);
  }

  queueSend(qp: QueuePair, tag: number, region: PoolRegion, offset: number, length: number, flags: number): void {
    this.#queue(qp, length >= this.#signalFromBytes ? flags | SIGNALLED : flags, tag, region, offset, length);
  }

  queueRead(qp: QueuePair, tag: number, target: Region, from: RemoteRange): void {
    const at = this.#queue(qp, READ | SIGNALLED, tag, target, 0, from.length);
    this.#requests[at + 6] = from.key;
    this.#requests[at + 7] = Number(from.address & 0xffffffffn);
    this.#requests[at + 8] = Number(from.address >> 32n);
  }

  submit(): void {
    if (this.#queuedWords === 0) return;
    const count = this.#queuedWords / REQUEST_WORDS;
    this.#queuedWords = 0;
    const failures = this.#addon.post(this.#handle, count);
    if (failures) for (const failure of failures) this.#events.postFailed(failure.qp, failure);
  }

  poll(spinMicroseconds: number): number {
    return this.#addon.poll(this.#handle, spinMicroseconds);
  }

  arm(): void {
    this.#addon.arm(this.#handle);
  }

  setRef(keepAlive: boolean): void {
    this.#addon.setRef(this.#handle, keepAlive);
  }

  close(): void {
    this.#stopWatching();
    stopPacing(this.#addon);
    this.#addon.close(this.#handle);
  }

  #queue(qp: QueuePair, kind: number, tag: number, region: Region, offset: number, length: number): number {
    const requests = this.#requests;
    if (this.#queuedWords === requests.length) this.submit();
    const at = this.#queuedWords;
    this.#queuedWords += REQUEST_WORDS;
    requests[at] = qp.id;
    requests[at + 1] = kind;
    requests[at + 2] = tag;
    requests[at + 3] = (region as Region & Handled).handle;
    requests[at + 4] = offset;
    requests[at + 5] = length;
    return at;
  }

  /** No call reports it, so this estimates: cards round a ring up to a power of two, and add a doorbell page. */
  #ringBytes(entries: number, entryBytes: number): number {
    return this.#pinsRings ? Math.max(PAGE, 2 ** Math.ceil(Math.log2(entries * entryBytes))) + PAGE : 0;
  }
}
