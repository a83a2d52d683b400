import type { Addon, Handle, RawCmEvent } from '@verbline/native';
import type { CmBinding, CmChannel, CmEvent, CmEventKind, CmId, CmParameters } from '../device/cm.js';
import type { QpAttributes } from '../device/device.js';
import { checkEachSecond } from './removal.js';
import { deviceOfNode, tryRead } from './sysfs.js';

// By rdma_cm_event_type.
const EVENT_KINDS: readonly CmEventKind[] = [
  'address-resolved',
  'address-error',
  'route-resolved',
  'route-error',
  'connect-request',
  'connect-response',
  'connect-error',
  'unreachable',
  'rejected',
  'established',
  'disconnected',
  'device-removal',
  'other',
  'other',
  'address-change',
];

/** The descriptor stays readable while events are left, so the loop comes back for the rest. */
const MAX_EVENTS_EACH_TURN = 32;

let openChannels = 0;
let stopReleasing: (() => void) | undefined;

/** librdmacm holds a device long after its last id has gone, so this goes on for as long as it holds one. */
function releaseRemovedDevices(addon: Addon): void {
  stopReleasing ??= checkEachSecond(() => {
    if (addon.cmReleaseRemoved() > 0 || openChannels > 0) return;
    stopReleasing?.();
    stopReleasing = undefined;
  });
}

export class NativeCmChannel implements CmChannel {
  readonly #addon: Addon;
  readonly #handle: Handle;
  readonly #ids = new Map<Handle, NativeCmId>();
  readonly #onFailure: (error: Error) => void;
  #closed = false;

  constructor(addon: Addon, onFailure: (error: Error) => void) {
    this.#addon = addon;
    this.#onFailure = onFailure;
    this.#handle = addon.cmOpen(() => this.#fetchEvents());
    openChannels++;
    releaseRemovedDevices(addon);
  }

  createId(): CmId {
    return this.#adopt(this.#addon.cmCreateId(this.#handle));
  }

  credentialsHold(): boolean {
    return this.#addon.credentialsHold(this.#handle);
  }

  close(): void {
    if (!this.#closed) openChannels--;
    this.#closed = true;
    this.#ids.clear();
    this.#addon.close(this.#handle);
  }

  #adopt(handle: Handle): CmId {
    const id = new NativeCmId(this.#addon, handle, this.#ids);
    this.#ids.set(handle, id);
    return id;
  }

  #fetchEvents(): void {
    for (let count = 0; count < MAX_EVENTS_EACH_TURN && !this.#closed; count++) {
      let raw: RawCmEvent | undefined;
      try {
        raw = this.#addon.cmNextEvent(this.#handle);
      } catch (error) {
        this.#onFailure(error as Error);
      }
      if (!raw) return;
      const requestId = raw.requestId === undefined ? undefined : this.#adopt(raw.requestId);
      const subject = this.#ids.get(raw.id);
      if (subject)
        subject.deliver({ kind: EVENT_KINDS[raw.type] ?? 'other', status: raw.status, data: raw.data, requestId });
      else requestId?.destroy();
    }
  }
}

class NativeCmId implements CmId {
  onEvent: (event: CmEvent) => void = () => {};
  readonly #addon: Addon;
  readonly #handle: Handle;
  readonly #live: Map<Handle, NativeCmId>;
  #awaitsAnswer = false;
  #onAnswer: (() => void) | undefined;

  constructor(addon: Addon, handle: Handle, live: Map<Handle, NativeCmId>) {
    this.#addon = addon;
    this.#handle = handle;
    this.#live = live;
  }

  binding(): CmBinding {
    const { device, node, port, local, remote } = this.#addon.cmBinding(this.#handle);
    const presentName = node && tryRead(() => deviceOfNode(node));
    return { device: presentName ?? device, port, local, remote };
  }

  setTrafficClass(trafficClass: number): void {
    this.#addon.cmSetTrafficClass(this.#handle, trafficClass);
  }

  listen(host: string, port: number, backlog: number): void {
    this.#addon.cmListen(this.#handle, host, port, backlog);
  }

  resolveAddress(host: string, port: number, localAddress: string | undefined, timeout: number): void {
    this.#addon.cmResolveAddress(this.#handle, host, port, localAddress, timeout);
  }

  resolveRoute(timeout: number): void {
    this.#addon.cmResolveRoute(this.#handle, timeout);
  }

  attributesFor(state: QpAttributes['state']): QpAttributes {
    return this.#addon.cmAttributes(this.#handle, state) as QpAttributes;
  }

  connect(parameters: CmParameters, onThread: boolean): void {
    this.#addon.cmConnect(this.#handle, parameters, onThread);
    this.#awaitsAnswer = onThread;
  }

  whenAnswered(then: () => void): boolean {
    if (this.#awaitsAnswer) this.#onAnswer = then;
    else then();
    return this.#awaitsAnswer;
  }

  cancelConnect(): void {
    if (this.#awaitsAnswer) this.#addon.cmCancelConnect(this.#handle);
  }

  deliver(event: CmEvent): void {
    this.#awaitsAnswer = false;
    this.onEvent(event);
    this.#answered();
  }

  establish(): void {
    this.#addon.cmEstablish(this.#handle);
  }

  accept(parameters: CmParameters): void {
    this.#addon.cmAccept(this.#handle, parameters);
  }

  reject(data: Uint8Array): void {
    this.#addon.cmReject(this.#handle, data);
  }

  disconnect(): void {
    if (this.#live.has(this.#handle)) this.#addon.cmDisconnect(this.#handle);
  }

  destroy(): void {
    if (this.#live.delete(this.#handle)) this.#addon.close(this.#handle);
    this.#answered();
  }

  #answered(): void {
    const then = this.#onAnswer;
    this.#awaitsAnswer = false;
    this.#onAnswer = undefined;
    then?.();
  }
}
