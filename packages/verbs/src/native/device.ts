import { getSystemErrorName } from 'node:util';
import type { Addon, Handle } from '@verbline/native';
import {
  type AddressedRegion,
  type CompletionQueue,
  type Device,
  type DeviceEvents,
  type DeviceLimits,
  type PoolRegion,
  type PortAttributes,
  type ProtectionDomain,
  type QpAttributes,
  type QueuePair,
  type QueuePairOptions,
  type Region,
  SIGNALLED,
} from '../device/device.js';
import { REMOVED } from '../device/errors.js';
import { pinnedBy, type Quirks } from '../device/quirks.js';
import { watchNode } from './removal.js';
import { deviceOfNode, verbsNodeOf } from './sysfs.js';

const REQUEST_WORDS = 9;
const RECEIVE = 4;

// By ibv_event_type.
const FATAL_EVENTS = new Map([
  [0, 'a completion queue overran'],
  [8, 'the device failed or was removed'],
]);
const QP_EVENTS = new Map([
  [1, 'the queue pair failed'],
  [2, 'the peer sent an invalid request'],
  [3, 'the peer reached for memory that is not open to it'],
]);

interface Handled {
  handle: Handle;
}

interface NativeCq extends CompletionQueue, Handled {
  bytesPerEntry: number;
}

/** These calls go one at a time, so that silent peers cannot take all the threads that `fs` and `dns` need. */
let lastOffThread: Promise<unknown> = Promise.resolve();

function modifyOffThread(addon: Addon, qp: Handle, attributes: QpAttributes, signal: AbortSignal): Promise<void> {
  const done = lastOffThread.then(async () => {
    signal.throwIfAborted();
    const errno = await new Promise<number>((resolve) => addon.modifyQpOffThread(qp, attributes, resolve));
    if (errno === 0) return;
    const code = getSystemErrorName(errno);
    throw Object.assign(new Error(`ibv_modify_qp ${code}`), { code, errno, syscall: 'ibv_modify_qp' });
  });
  lastOffThread = done.catch(() => {});
  return done;
}

function words(bytes: Buffer): Uint32Array {
  return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

/** A device through the addon. */
export class NativeDevice implements Device {
  readonly limits: DeviceLimits;
  readonly pageBytes: number;
  readonly keepsName: () => boolean;
  readonly completions: Uint32Array;
  readonly #addon: Addon;
  readonly #handle: Handle;
  readonly #events: DeviceEvents;
  readonly #quirks: Quirks;
  readonly #requests: Uint32Array;
  readonly #stopWatching: () => void;
  #queuedWords = 0;

  constructor(addon: Addon, name: string, events: DeviceEvents, quirks: Quirks) {
    const node = verbsNodeOf(name);
    const opened = addon.openDevice(node ?? name, events.completion, (type, qp) => {
      const fatal = FATAL_EVENTS.get(type);
      if (fatal) events.fatal(fatal);
      else if (qp !== 0) events.queuePairFailed(qp, QP_EVENTS.get(type) as string);
    });
    this.#addon = addon;
    this.#handle = opened.handle;
    this.#events = events;
    this.#stopWatching = watchNode(node, () => events.fatal(REMOVED));
    this.#quirks = quirks;
    this.#requests = words(opened.requests);
    this.completions = words(opened.completions);
    this.limits = opened.limits;
    this.pageBytes = opened.pageBytes;
    this.keepsName = () => node === undefined || deviceOfNode(node) === name;
  }

  credentialsHold(): boolean {
    return this.#addon.credentialsHold(this.#handle);
  }

  port(port: number): PortAttributes {
    return this.#addon.queryPort(this.#handle, port);
  }

  createDomain(): ProtectionDomain & Handled {
    const handle = this.#addon.createDomain(this.#handle);
    return {
      handle,
      allocate: (length, ceiling, access) => this.#region(this.#addon.allocate(handle, length, ceiling, access)),
      register: (bytes, access, ceiling) => this.#region(this.#addon.registerBuffer(handle, bytes, access, ceiling)),
      destroy: () => this.#addon.close(handle),
    };
  }

  createCq(entries: number, ceiling: number): NativeCq {
    const pinned = pinnedBy(this.#quirks.queueBuffers.cq(entries), this.pageBytes);
    const handle = this.#addon.createCq(this.#handle, entries, pinned, ceiling);
    return { handle, bytesPerEntry: pinned / entries, destroy: () => this.#addon.close(handle) };
  }

  createQueuePair({ cq, protection, sendDepth, receiveDepth, inline }: QueuePairOptions, ceiling: number): QueuePair {
    const rings = pinnedBy(this.#quirks.queueBuffers.queuePair(sendDepth, receiveDepth, inline), this.pageBytes);
    const domain = (protection as Handled | undefined)?.handle;
    const made = this.#addon.createQp((cq as NativeCq).handle, sendDepth, receiveDepth, inline, rings, ceiling, domain);
    return {
      id: made.handle,
      number: made.number,
      outstanding: 0,
      maxInline: made.maxInline,
      pinnedBytes: rings + Math.ceil((sendDepth + receiveDepth) * (cq as NativeCq).bytesPerEntry),
      modify: (attributes) => this.#addon.modifyQp(made.handle, attributes),
      modifyOffThread: (attributes, signal) => modifyOffThread(this.#addon, made.handle, attributes, signal),
      destroy: () => this.#addon.close(made.handle),
    };
  }

  allocate(length: number, ceiling: number, access = 0): AddressedRegion {
    return this.#region(this.#addon.allocate(this.#handle, length, ceiling, access));
  }

  register(bytes: Uint8Array, ceiling?: number): Region & Handled {
    return this.#region(this.#addon.registerBuffer(this.#handle, bytes, 0, ceiling));
  }

  queueReceive(qp: QueuePair, wrId: number, region: PoolRegion, offset: number, length: number): void {
    this.#queue(qp, RECEIVE, wrId, region, offset, length);
  }

  queueSend(qp: QueuePair, wrId: number, region: Region, offset: number, length: number, flags: number): void {
    this.#queue(qp, flags, wrId, region, offset, length);
  }

  queueTransfer(
    qp: QueuePair,
    wrId: number,
    flags: number,
    region: Region,
    offset: number,
    length: number,
    key: number,
    address: number,
  ): void {
    const at = this.#queue(qp, flags, wrId, region, offset, length);
    this.#requests[at + 6] = key;
    // The array keeps the low 32 bits of the integer part.
    this.#requests[at + 7] = address;
    this.#requests[at + 8] = address / 2 ** 32;
  }

  submit(): void {
    if (this.#queuedWords === 0) return;
    const count = this.#queuedWords / REQUEST_WORDS;
    this.#queuedWords = 0;
    const failures = this.#addon.post(this.#handle, count);
    if (failures) for (const failure of failures) this.#events.postFailed(failure.qp, failure);
  }

  poll(spinMicroseconds: number, yields: boolean): number {
    return this.#addon.poll(this.#handle, spinMicroseconds, yields);
  }

  arm(): void {
    this.#addon.arm(this.#handle);
  }

  wake(): void {
    this.#addon.wake(this.#handle);
  }

  setRef(keepAlive: boolean): void {
    this.#addon.setRef(this.#handle, keepAlive);
  }

  close(): void {
    this.#stopWatching();
    this.#addon.close(this.#handle);
  }

  #region<Made extends Handled>(made: Made): Made & Region {
    return Object.assign(made, { release: () => this.#addon.close(made.handle) });
  }

  #queue(qp: QueuePair, kind: number, wrId: number, region: Region, offset: number, length: number): number {
    const requests = this.#requests;
    if (this.#queuedWords === requests.length) this.submit();
    const at = this.#queuedWords;
    this.#queuedWords += REQUEST_WORDS;
    if (kind & (RECEIVE | SIGNALLED)) qp.outstanding++;
    requests[at] = qp.id;
    requests[at + 1] = offset < 2 ** 32 ? kind : kind | ((offset / 2 ** 32) << 16);
    requests[at + 2] = wrId;
    requests[at + 3] = (region as Region & Handled).handle;
    requests[at + 4] = offset;
    requests[at + 5] = length;
    return at;
  }
}
