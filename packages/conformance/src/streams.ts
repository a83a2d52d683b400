import assert from 'node:assert/strict';
import type { Connection } from '@verbline/core';
import { checkPattern } from './pattern.js';

export { setImmediate as nextTurn } from 'node:timers/promises';

/** Resolves at the write's callback. */
export function write(connection: Connection, bytes: Uint8Array | string): Promise<void> {
  return new Promise((resolve, reject) => connection.write(bytes, (error) => (error ? reject(error) : resolve())));
}

// A socket's `closed` turns true before its `close` event, so the event itself is remembered.
const closings = new WeakMap<Connection, Promise<void>>();

/** Resolves at `close`, and does not reject at an `error`. `Fixture.watch` makes the first call, in good time. */
export function closed(connection: Connection): Promise<void> {
  const closing = closings.get(connection) ?? new Promise((resolve) => connection.once('close', () => resolve()));
  closings.set(connection, closing);
  return closing;
}

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | null | undefined)?.code;
}

export async function failsWith(work: Promise<unknown>, ...codes: string[]): Promise<Error> {
  return checkError(await work.then(() => null).catch((error) => error), ...codes);
}

/** Checks that there is an error, with one of the codes and with a remedy. */
export function checkError(error: (Error & { hint?: unknown }) | null, ...codes: string[]): Error {
  assert.ok(error, `Expected ${codes.join(' or ')}, but there was no error`);
  assert.ok(codes.includes(codeOf(error) ?? ''), `Expected ${codes.join(' or ')}, but got ${error.stack}`);
  assert.ok(typeof error.hint === 'string' && error.hint !== '', `${codeOf(error)} comes with no hint`);
  return error;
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
  #ended = false;
  #closed = false;
  #wrongData: unknown;
  #wake: (() => void) | undefined;

  constructor(connection: Connection, offset = 0) {
    this.#connection = connection;
    this.#offset = offset;
    connection.on('data', (chunk: Buffer) => this.add(chunk));
    connection.once('end', () => {
      this.#ended = true;
      this.#wake?.();
    });
    void closed(connection).then(() => {
      this.#closed = true;
      this.#wake?.();
    });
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
    await this.#until(() => this.bytes >= bytes || this.#ended);
    assert.ok(this.bytes >= bytes, `The stream stopped at ${this.bytes} of ${bytes} bytes: ${this.#how()}`);
  }

  /** Expects exactly this many bytes, and then a clean end. */
  async endAt(bytes: number): Promise<void> {
    await this.#until(() => this.#ended);
    assert.ok(this.#ended, `No end of stream, after ${this.bytes} of ${bytes} bytes: ${this.#how()}`);
    assert.equal(this.bytes, bytes, `The stream ended at ${this.bytes} bytes, not ${bytes}`);
  }

  /** Waits for `close`, however it comes. */
  closed(): Promise<void> {
    return this.#until(() => false);
  }

  #how(): string {
    return this.#connection.errored?.message ?? (this.#ended ? 'it ended' : 'it closed');
  }

  async #until(done: () => boolean): Promise<void> {
    while (!this.#wrongData && !this.#closed && !done()) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    if (this.#wrongData) throw this.#wrongData;
  }
}
