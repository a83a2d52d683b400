import assert from 'node:assert/strict';
import type { Connection } from '@verbline/core/api/contract';
import { errorCode } from '@verbline/core/util/errors';
import { checkPattern, pattern } from './pattern.js';

export { setImmediate as nextTurn } from 'node:timers/promises';

/** Resolves at the write's callback. */
export function write(connection: Connection, bytes: Uint8Array | string): Promise<void> {
  return new Promise((resolve, reject) => connection.write(bytes, (error) => (error ? reject(error) : resolve())));
}

/** Writes pieces of the pattern with no regard for back-pressure, and gives their total. */
export function writePieces(connection: Connection, lengths: number[], onWritten?: (index: number) => void): number {
  return lengths.reduce((offset, length, index) => {
    connection.write(pattern(length, offset), onWritten && (() => onWritten(index)));
    return offset + length;
  }, 0);
}

// A socket's `closed` turns true before its `close` event, so the event itself is remembered.
const closings = new WeakMap<Connection, Promise<void>>();

/** Resolves at `close`, and does not reject at an `error`. `Fixture.watch` makes the first call, in good time. */
export function closed(connection: Connection): Promise<void> {
  const closing = closings.get(connection) ?? new Promise((resolve) => connection.once('close', () => resolve()));
  closings.set(connection, closing);
  return closing;
}

export async function failsWith(work: Promise<unknown>, ...codes: string[]): Promise<Error> {
  return checkError(await work.then(() => null).catch((error) => error), ...codes);
}

/** Checks that there is an error, with one of the codes and with a remedy. */
export function checkError(error: (Error & { hint?: unknown }) | null, ...codes: string[]): Error {
  assert.ok(error, `Expected ${codes.join(' or ')}, but there was no error`);
  assert.ok(codes.includes(errorCode(error) ?? ''), `Expected ${codes.join(' or ')}, but got ${error.stack}`);
  assert.ok(typeof error.hint === 'string' && error.hint !== '', `${errorCode(error)} comes with no hint`);
  return error;
}

export function assertHas(actual: object, expected: object): void {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, Reflect.get(actual, key)])), expected);
}

/** Everything up to the end of the stream. Leaves the writing side open, which `for await` would not. */
export function readAll(connection: Connection): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    connection.on('data', (chunk: Buffer) => chunks.push(chunk));
    connection.once('end', () => resolve(Buffer.concat(chunks)));
    connection.once('close', () => reject(connection.errored ?? new Error('Closed with no end of stream')));
  });
}

/** Reads a connection in flowing mode, and checks each byte against the pattern. */
export class PatternReader {
  bytes = 0;
  readonly #connection: Connection;
  readonly #offset: number;
  readonly #seen = { ended: false, closed: false };
  #wrongData: unknown;
  #wake: (() => void) | undefined;

  constructor(connection: Connection, offset = 0) {
    this.#connection = connection;
    this.#offset = offset;
    connection.on('data', (chunk: Buffer) => this.add(chunk));
    connection.once('end', () => this.#note('ended'));
    void closed(connection).then(() => this.#note('closed'));
  }

  #note(event: 'ended' | 'closed'): void {
    this.#seen[event] = true;
    this.#wake?.();
  }

  add(chunk: Buffer): void {
    try {
      checkPattern(chunk, this.#offset + this.bytes);
    } catch (error) {
      this.#wrongData ??= error;
    }
    this.bytes += chunk.length;
    this.#wake?.();
  }

  async reach(bytes: number): Promise<void> {
    await this.#until(() => this.bytes >= bytes || this.#seen.ended);
    assert.ok(this.bytes >= bytes, `The stream stopped at ${this.bytes} of ${bytes} bytes: ${this.#how()}`);
  }

  /** Expects exactly this many bytes, and then a clean end. */
  async endAt(bytes: number): Promise<void> {
    await this.#until(() => this.#seen.ended);
    assert.ok(this.#seen.ended, `No end of stream, after ${this.bytes} of ${bytes} bytes: ${this.#how()}`);
    assert.equal(this.bytes, bytes, `The stream ended at ${this.bytes} bytes, not ${bytes}`);
  }

  /** Waits for `close`, however it comes. */
  closed(): Promise<void> {
    return this.#until(() => false);
  }

  #how(): string {
    return this.#connection.errored?.message ?? (this.#seen.ended ? 'it ended' : 'it closed');
  }

  async #until(done: () => boolean): Promise<void> {
    while (!this.#wrongData && !this.#seen.closed && !done()) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    if (this.#wrongData) throw this.#wrongData;
  }
}
