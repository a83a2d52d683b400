import { ignore } from '@verbline/core/util/errors';
import { every } from '@verbline/core/util/timers';
import type { Handle, RawCmEvent } from '@verbline/native';
import { CM_EVENT_KINDS, type CmChannel, type CmEvent, type CmId } from '../device/cm.js';
import type { QpAttributes } from '../device/device.js';
import { addon } from './addon.js';
import { CHECK_MILLISECONDS } from './removal.js';
import { deviceOfNode, tryRead } from './sysfs.js';

/** The descriptor stays readable while events are left, so the loop comes back for the rest. */
const MAX_EVENTS_EACH_TURN = 32;

let openChannels = 0;
let stopReleasing: (() => void) | undefined;

/** librdmacm holds a device long after its last id has gone, so this goes on for as long as it holds one. */
function releaseRemovedDevices(): void {
  stopReleasing ??= every(CHECK_MILLISECONDS, () => {
    if (addon().cmReleaseRemoved() > 0 || openChannels > 0) return;
    stopReleasing?.();
    stopReleasing = undefined;
  });
}

export class NativeCmChannel implements CmChannel {
  readonly #handle: Handle;
  readonly #ids = new Map<Handle, CmId & { deliver(event: CmEvent): void }>();
  readonly #onFailure: (error: Error) => void;
  #closed = false;

  constructor(onFailure: (error: Error) => void) {
    this.#onFailure = onFailure;
    this.#handle = addon().cmOpen(() => this.#fetchEvents());
    openChannels++;
    releaseRemovedDevices();
  }

  createId(): CmId {
    return this.#adopt(addon().cmCreateId(this.#handle));
  }

  credentialsHold(): boolean {
    return addon().credentialsHold(this.#handle);
  }

  close(): void {
    if (!this.#closed) openChannels--;
    this.#closed = true;
    this.#ids.clear();
    addon().close(this.#handle);
  }

  #adopt(handle: Handle): CmId {
    const [native, ids] = [addon(), this.#ids];
    /** Set while a connect on a thread has had no answer. */
    let waiting: (() => void)[] | undefined;
    const answer = (first: () => void): void => {
      const callbacks = waiting ?? [];
      waiting = undefined;
      for (const callback of [first, ...callbacks]) callback();
    };
    const id: CmId & { deliver(event: CmEvent): void } = {
      onEvent: ignore,
      deliver: (event) => answer(() => id.onEvent(event)),
      binding() {
        const { device, node, port, local, remote } = native.cmBinding(handle);
        const presentName = node && tryRead(() => deviceOfNode(node));
        return { device: presentName ?? device, port, local, remote };
      },
      setTrafficClass: native.cmSetTrafficClass.bind(native, handle),
      listen: native.cmListen.bind(native, handle),
      resolveAddress: native.cmResolveAddress.bind(native, handle),
      resolveRoute: native.cmResolveRoute.bind(native, handle),
      attributesFor: (state) => native.cmAttributes(handle, state) as QpAttributes,
      connect(parameters, onThread) {
        native.cmConnect(handle, parameters, onThread);
        waiting = onThread ? [] : undefined;
      },
      whenAnswered(then) {
        if (!waiting?.push(then)) then();
        return waiting !== undefined;
      },
      cancelConnect: () => waiting && native.cmCancelConnect(handle),
      establish: native.cmEstablish.bind(native, handle),
      accept: native.cmAccept.bind(native, handle),
      reject: native.cmReject.bind(native, handle),
      disconnect: () => ids.has(handle) && native.cmDisconnect(handle),
      destroy: () => answer(() => ids.delete(handle) && native.close(handle)),
    };
    ids.set(handle, id);
    return id;
  }

  #fetchEvents(): void {
    for (let count = 0; count < MAX_EVENTS_EACH_TURN && !this.#closed; count++) {
      let raw: RawCmEvent | undefined;
      try {
        raw = addon().cmNextEvent(this.#handle);
      } catch (error) {
        this.#onFailure(error as Error);
      }
      if (!raw) return;
      const requestId = raw.requestId === undefined ? undefined : this.#adopt(raw.requestId);
      const subject = this.#ids.get(raw.id);
      if (subject)
        subject.deliver({ kind: CM_EVENT_KINDS[raw.type] ?? 'other', status: raw.status, data: raw.data, requestId });
      else requestId?.destroy();
    }
  }
}
