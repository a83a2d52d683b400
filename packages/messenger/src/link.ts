import type { Duplex } from 'node:stream';
import { type Connection, VerblineError } from '@verbline/core';
import { socketError, startDeadline } from '@verbline/core/internal';
import { asError, handshakeTimeout, ignore, protocolError } from './errors.js';
import { Codec } from './wire/codec.js';
import { type Control, decodeControl } from './wire/control.js';
import type { FrameReader, Step } from './wire/frames.js';

/** Whoever has a link for the present stage. What a method throws fails the link. */
export interface LinkOwner {
  handleBanner?(): void;
  handleControl(frame: Control): void;
  /** False stops reading, until `resume` offers the same step again. */
  handleMessage?(step: 'header' | 'message' | 'aborted', reader: FrameReader): boolean;
  /** Ends each spell of reading. `isNewInput` says that a chunk began it, and not a call of `own` or `resume`. */
  handleQuiet?(isNewInput: boolean): void;
  handleDrain?(): void;
  /** Comes once at most, and never after `destroy`. */
  handleFailure(error: Error): void;
}

/** One connection's frames. This is where the codec meets I/O. */
export class Link {
  readonly codec = new Codec();
  readonly connection: Connection;
  /** Read from the connection at once, since a closed socket forgets. */
  readonly remote: { host: string; port: number };
  /** The connection has more than it wants, so `handleDrain` will come. */
  isCongested = false;
  /** Frames are being handled, so `handleQuiet` will come unless the link closes. */
  isReading = false;
  /** Set by any input and any output, and cleared by whoever watches the link. */
  hasRead = false;
  hasWritten = false;
  readonly #stream: Duplex;
  readonly #failureOdds: number;
  #owner: LinkOwner | undefined;
  #heldStep: Step | undefined;
  #isStreamPaused = false;
  /** The peer's end of the stream, which counts as a failure once all before it is handled. */
  #hasEnded = false;
  #isClosed = false;
  #error: Error | undefined;
  #cancelDeadline = ignore;

  /** `stream` is the connection, or TLS over it. About one operation in `failureOdds` fails on purpose. */
  constructor(connection: Connection, stream: Duplex, failureOdds: number) {
    this.connection = connection;
    this.remote = { host: connection.remoteAddress ?? '', port: connection.remotePort ?? 0 };
    this.#stream = stream;
    this.#failureOdds = failureOdds;
    const ended = (): void => {
      this.#hasEnded = true;
      if (this.#heldStep === undefined) this.#read();
    };
    stream.on('data', (chunk: Buffer) => this.#receive(chunk));
    stream.on('error', (error) => this.fail(error));
    stream.on('end', ended).on('close', ended);
    stream.on('drain', () => {
      this.isCongested = false;
      this.#owner?.handleDrain?.();
    });
    if (stream !== connection) connection.on('error', (error) => this.fail(error));
    if (stream.destroyed) this.#hasEnded = true;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  get isPaused(): boolean {
    return this.#heldStep !== undefined;
  }

  /** Hands the link on. With no owner it reads nothing, and keeps a failure for the next. */
  own(owner: LinkOwner | undefined): void {
    this.#owner = owner;
    if (this.#error) this.#report(this.#error);
    else this.#read();
  }

  resume(): void {
    this.#read();
  }

  /** Fails the link unless `clearDeadline` comes first. */
  setDeadline(milliseconds: number): void {
    this.#cancelDeadline();
    if (this.#isClosed) return;
    this.#cancelDeadline = startDeadline(milliseconds, () => this.fail(handshakeTimeout(milliseconds)));
  }

  clearDeadline(): void {
    this.#cancelDeadline();
  }

  send(frame: Control): void {
    this.codec.writeControl(frame);
    this.write();
  }

  /** Writes what the codec holds. A failure is reported later, never from within this call. */
  write(): void {
    const pieces = this.codec.take();
    const stream = this.#stream;
    if (pieces.length === 0) return;
    if (this.#isClosed || !stream.writable || (this.#failureOdds > 0 && this.#injectFailure())) {
      // Or the writer would go on to frame its whole queue for nothing.
      this.isCongested = true;
      return;
    }
    this.hasWritten = true;
    if (pieces.length > 1) stream.cork();
    let hasRoom = true;
    for (const piece of pieces) hasRoom = stream.write(piece);
    if (pieces.length > 1) stream.uncork();
    if (!hasRoom) this.isCongested = true;
    // Most writes are done by the time that they return.
    if (stream.writableLength === 0) this.codec.giveBack();
  }

  fail(error: Error): void {
    if (this.#isClosed) return;
    const owner = this.#owner;
    this.destroy();
    this.#owner = owner;
    this.#error = error;
    this.#report(error);
  }

  destroy(): void {
    this.#stop();
    this.#stream.destroy();
    this.connection.destroy();
  }

  /** Ends the stream, and waits for the peer's end: closing on unread input could reset it before it has read ours. */
  async close(timeout: number): Promise<void> {
    if (this.#isClosed) return;
    this.#stop();
    const stream = this.#stream;
    if (!stream.destroyed) {
      const cancelDeadline = startDeadline(timeout, () => stream.destroy());
      await new Promise((resolve) => stream.once('close', resolve).resume().end());
      cancelDeadline();
    }
    this.connection.destroy();
  }

  #stop(): void {
    this.#isClosed = true;
    this.#owner = undefined;
    this.#cancelDeadline();
  }

  #report(error: Error): void {
    const owner = this.#owner;
    this.#owner = undefined;
    owner?.handleFailure(error);
  }

  #injectFailure(): boolean {
    if (Math.random() * this.#failureOdds >= 1) return false;
    const hint = 'Set ms_inject_socket_failures to 0 outside tests.';
    this.#stream.destroy(new VerblineError('ERR_VERBLINE_INJECTED', 'A socket failure was injected', { hint }));
    return true;
  }

  #receive(chunk: Buffer): void {
    if (this.#isClosed || (this.#failureOdds > 0 && this.#injectFailure())) return;
    this.hasRead = true;
    this.codec.push(chunk);
    if (this.#heldStep === undefined) this.#read(true);
  }

  #read(isNewInput = false): void {
    if (this.isReading || this.#isClosed) return;
    this.isReading = true;
    let isHungry = false;
    try {
      isHungry = this.#handleFrames();
    } catch (error) {
      this.fail(asError(error));
    }
    this.isReading = false;
    if (this.#isClosed) return;
    if (isHungry && this.#hasEnded) {
      this.fail(socketError('ECONNRESET', 'read', this.remote, { detail: 'the peer closed the connection' }));
      return;
    }
    if (isHungry === this.#isStreamPaused) {
      this.#isStreamPaused = !isHungry;
      if (isHungry) this.#stream.resume();
      else this.#stream.pause();
    }
    this.#owner?.handleQuiet?.(isNewInput);
  }

  /** True if it stopped for want of input. */
  #handleFrames(): boolean {
    const { codec } = this;
    for (let owner = this.#owner; owner !== undefined; owner = this.#owner) {
      const step = this.#heldStep ?? codec.read();
      this.#heldStep = undefined;
      if (step === 'more') return true;
      if (step === 'control') owner.handleControl(decodeControl(codec.reader.tag, codec.reader.payload));
      else if (step === 'banner') owner.handleBanner?.();
      else if (!owner.handleMessage) throw protocolError('a message before the session was open');
      else if (!owner.handleMessage(step, codec.reader)) {
        this.#heldStep = step;
        return false;
      }
    }
    return false;
  }
}
