import { inspect } from 'node:util';
import { isAnyArrayBuffer } from 'node:util/types';
import type { OnRead, Transport } from '../api/contract.js';
import { withoutBrackets } from './address.js';
import { abortError } from './errors.js';
import { nearest } from './text.js';

/** The longest delay that Node's timers can hold. */
export const MAX_TIMEOUT = 2 ** 31 - 1;

export function invalidArgument(name: string, expected: string, value: unknown): TypeError {
  const message = `${name} must be ${expected}, not ${inspect(value, { maxStringLength: 80, depth: 0 })}`;
  return Object.assign(new TypeError(message), { code: 'ERR_INVALID_ARG_TYPE', hint: `Pass ${expected}.` });
}

/** Names only the type of a wrong argument, since it may be a region's token or hold one. */
export function invalidSecretArgument(name: string, expected: string, value: unknown): TypeError {
  const error = invalidArgument(name, expected, undefined);
  error.message = `${name} must be ${expected}, not ${value === null ? 'null' : `of type ${typeof value}`}`;
  return error;
}

export function checkTransport(transport: Transport): void {
  if (typeof transport?.connect === 'function') return;
  throw invalidSecretArgument('transport', 'what createTransport resolved to', transport);
}

export function bytesOf(name: string, value: unknown): Uint8Array {
  if (value instanceof Uint8Array) return value;
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (isAnyArrayBuffer(value)) return new Uint8Array(value);
  throw invalidArgument(name, 'a Buffer, typed array, DataView or ArrayBuffer', value);
}

export function checkInteger(name: string, value: unknown, min: number, max: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value;
  const expected = `an integer from ${min} to ${max}`;
  if (typeof value !== 'number') throw invalidArgument(name, expected, value);
  const error = new RangeError(`${name} must be ${expected}, not ${value}`);
  throw Object.assign(error, { code: 'ERR_OUT_OF_RANGE', hint: `Pass ${expected}.` });
}

/** Milliseconds. A fraction, as in what is left of a deadline, is rounded up. */
export function checkTimeout(name: string, value: unknown): number {
  return checkInteger(name, typeof value === 'number' ? Math.ceil(value) : value, 1, MAX_TIMEOUT);
}

/** Takes a numeric string too, as `node:net` does, since ports often come from the environment. */
export function checkPort(value: unknown, min: 0 | 1): number {
  return checkInteger('port', typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value, min, 65535);
}

export function checkHost(name: string, value: unknown): string {
  if (typeof value !== 'string' || value === '') throw invalidArgument(name, 'an IP address or a host name', value);
  return withoutBrackets(value);
}

export function checkObject(name: string, value: unknown, expected = 'an object'): void {
  if (typeof value !== 'object' || value === null) throw invalidArgument(name, expected, value);
}

/**
 * The host in the options of `listen` or `connect`, if they name one. What `address()` gives has it under `address`.
 * Other modules' names for a place are refused, since loopback would be taken in silence.
 */
export function hostIn(name: string, options: object): string | undefined {
  checkObject(name, options, 'an object such as { host, port }');
  const { host, address, hostname, path } = options as Record<string, unknown>;
  const given = host ?? address;
  if (given !== undefined && given !== null) return checkHost('host', given);
  if (hostname || path)
    throw invalidArgument(name, 'an object such as { host, port }', hostname ? { hostname } : { path });
  return undefined;
}

/** `otherwise` gives the hint for a key that is no misspelling. */
export function checkKeys(
  what: string,
  options: object,
  known: readonly string[],
  otherwise = (_key: string): string => `Use one of ${known.join(', ')}.`,
): void {
  checkObject(what, options);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const likely = nearest(unknown, known);
  const hint = likely ? `Did you mean ${likely}?` : otherwise(unknown);
  const error = new TypeError(`${what} have no ${JSON.stringify(unknown)}. ${hint}`);
  throw Object.assign(error, { code: 'ERR_INVALID_ARG_VALUE', hint });
}

export function checkSignal(value: unknown): void {
  if (value === undefined || (typeof value === 'object' && value !== null && 'aborted' in value)) return;
  throw invalidArgument('signal', 'an AbortSignal', value);
}

/** The signal in a call's options. Throws if it has aborted. */
export function signalOf(options: { signal?: AbortSignal } | undefined, expected?: string): AbortSignal | undefined {
  if (options === undefined) return undefined;
  checkObject('options', options, expected);
  const { signal } = options;
  checkSignal(signal);
  if (signal?.aborted) throw abortError(signal);
  return signal;
}

export function checkOnRead(onread: OnRead): OnRead {
  checkObject('onread', onread, 'an object such as { buffer, callback }');
  if (typeof onread.callback !== 'function') throw invalidArgument('onread.callback', 'a function', onread.callback);
  if (typeof onread.buffer !== 'function') nextBuffer(onread);
  return onread;
}

export function nextBuffer({ buffer }: OnRead): Uint8Array {
  const next = typeof buffer === 'function' ? buffer() : buffer;
  if (next instanceof Uint8Array && next.length > 0) return next;
  if (ArrayBuffer.isView(next) && next.byteLength > 0) return bytesOf('onread.buffer', next);
  throw invalidArgument('onread.buffer', 'a typed array that is not empty, or a function that gives one', next);
}
