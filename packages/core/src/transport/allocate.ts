// Memory that a transport's devices use with no copy.
import { constants } from 'node:buffer';
import { isSharedArrayBuffer } from 'node:util/types';
import type { Transport } from '../api/contract.js';
import type { BackendContext } from '../backend/backend.js';
import type { Member } from '../move/contract.js';
import { checkInteger, checkTransport, invalidArgument } from '../util/arguments.js';
import { warningSink } from '../util/diagnostics.js';

/** The settings that hold for every backend. Times are in milliseconds. */
export interface CommonSettings extends BackendContext {
  closeTimeout: number;
  /** These two are for regions. */
  maxPeers: number;
  callTimeout: number;
}

export const DEFAULT_SETTINGS: CommonSettings = {
  readyTimeout: 10_000,
  closeTimeout: 3000,
  maxPeers: 1024,
  callTimeout: 20_000,
  warn: warningSink(undefined),
};

/** What lies beneath a transport of ours. */
export interface Backing {
  /** By preference. */
  drivers: Member[];
  settings: CommonSettings;
}

export const BACKING = Symbol('backing');

export function backingOf(transport: Transport): Backing {
  return (transport as { [BACKING]?: Backing })[BACKING] ?? { drivers: [], settings: DEFAULT_SETTINGS };
}

/**
 * A zeroed buffer that the transport can send with no copy and no new registration. It is freed by garbage collection.
 * On TCP it is an ordinary buffer, and so it is at the limit on pinned memory, which `stats()` counts.
 */
export function allocate(transport: Transport, size: number): Buffer {
  checkTransport(transport);
  checkInteger('size', size, 0, constants.MAX_LENGTH);
  let buffer: Buffer | undefined;
  if (size > 0) for (const { driver } of backingOf(transport).drivers) buffer ??= driver.allocate?.(size);
  return buffer ?? Buffer.alloc(size);
}

export interface Registration extends Disposable {
  /** Unpins the memory once the calls that use it have settled. Later calls copy. May be called twice. */
  close(): void;
}

/** Lets views of a program's own memory work as buffers from `allocate` do. Throws if it cannot be pinned. */
export function register(transport: Transport, memory: SharedArrayBuffer | ArrayBufferView): Registration {
  checkTransport(transport);
  const bytes = sharedBytes('memory', memory);
  const { driver } = backingOf(transport).drivers.find(({ driver }) => driver.register) ?? {};
  const close = driver?.register?.(bytes) ?? ((): void => {});
  return { close, [Symbol.dispose]: close };
}

/** Only a `SharedArrayBuffer` of fixed length is sure to stay as it is under a device. */
export function sharedBytes(name: string, memory: unknown): Buffer {
  const view = ArrayBuffer.isView(memory) ? memory : undefined;
  const whole = view?.buffer ?? memory;
  if (!isSharedArrayBuffer(whole)) {
    throw invalidArgument(name, 'a SharedArrayBuffer or a view of one, since other memory can be detached', whole);
  }
  if ((whole as { growable?: boolean }).growable) {
    throw invalidArgument(name, 'a SharedArrayBuffer with no maxByteLength, since one with it can be resized', whole);
  }
  const length = checkInteger(`The byteLength of ${name}`, (view ?? whole).byteLength, 1, constants.MAX_LENGTH);
  return Buffer.from(whole, view?.byteOffset, length);
}
