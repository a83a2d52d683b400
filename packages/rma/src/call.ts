import { VerblineError } from '@verbline/core';
import type { Transfer } from '@verbline/core/internal';

/** One `read` or `write`. It alone touches the caller's buffer, and never once it has failed. */
export class Call implements Transfer {
  readonly isWrite: boolean;
  readonly buffer: Uint8Array;
  readonly position: number;
  readonly length: number;
  readonly promise: Promise<void>;
  /** The tick of its remote region in which it began. Infinity if it has a deadline of its own. */
  startTick = Number.POSITIVE_INFINITY;
  isSettled = false;
  /** Cancels its timer and its watch on a signal. */
  cleanUp: (() => void) | undefined;
  readonly #onSettled: () => void;
  #resolve!: () => void;
  #reject!: (error: Error) => void;
  #error: Error | undefined;
  #remaining: number;
  #lent = 0;

  constructor(isWrite: boolean, buffer: Uint8Array, position: number, onSettled: () => void) {
    this.isWrite = isWrite;
    this.buffer = buffer;
    this.position = position;
    this.length = this.#remaining = buffer.length;
    this.#onSettled = onSettled;
    this.promise = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
  }

  isWanted(): boolean {
    if (this.#error === undefined && this.buffer.length < this.length) this.fail(bufferGone());
    return this.#error === undefined;
  }

  copyTo(target: Buffer, at: number, offset: number, length: number): void {
    target.set(length === this.buffer.length ? this.buffer : this.buffer.subarray(offset, offset + length), at);
  }

  copyFrom(source: Buffer, at: number, offset: number, length: number): void {
    if (this.isWanted()) source.copy(this.buffer, offset, at, at + length);
  }

  lend(): void {
    this.#lent++;
  }

  takeBack(): void {
    if (--this.#lent === 0 && this.#error) this.#settle();
  }

  advance(length: number): void {
    this.#remaining -= length;
    if (this.#remaining === 0) this.#settle();
  }

  /** Rejects as soon as no device uses the buffer. */
  fail(error: Error): void {
    this.#error ??= error;
    if (this.#lent === 0) this.#settle();
  }

  /** The connection has closed, so no device uses the buffer. */
  abandon(error: Error): void {
    this.#lent = 0;
    this.fail(error);
  }

  #settle(): void {
    if (this.isSettled) return;
    this.isSettled = true;
    this.cleanUp?.();
    if (this.#error) this.#reject(this.#error);
    else this.#resolve();
    this.#onSettled();
  }
}

function bufferGone(): VerblineError {
  return new VerblineError('ERR_INVALID_STATE', 'The buffer was transferred away or shrunk during the call', {
    hint: 'Leave a buffer alone until its read or write has settled.',
  });
}
