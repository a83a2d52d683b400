import type { Duplex } from 'node:stream';
import { type Connection, VerblineError } from '@verbline/core';
import { socketError, startDeadline } from '@verbline/core/internal';
import { asError, handshakeTimeout, ignore, protocolError } from '../errors.js';
import { Codec } from '../wire/codec.js';
import { type Control, decodeControl } from '../wire/control.js';
import { canonicalHost, type EntityAddress } from '../wire/entity-address.js';
import type { FrameReader, Step } from '../wire/frames.js';
import type { Output } from '../wire/output.js';

/** Whoever has a connection for the present stage. What a method throws fails the connection. */
export interface FrameHandler {
  handleBanner?(): void;
  handleControl(frame: Control): void;
  /** False stops reading, until `resume` offers the same step again. */
  handleMessage?(step: 'header' | 'message' | 'aborted', reader: FrameReader): boolean;
  /** Ends each run of reading. `isNewInput` says that a chunk began it, and not a call of `own` or `resume`. */
  handleIdle?(isNewInput: boolean): void;
  /** The connection can take more. */
  schedule?(): void;
  /** Comes once at most, and never after `destroy`. */
  handleFailure(error: Error): void;
}

/** One connection's frames. This is where the codec meets I/O. */
export class FramedConnection {
  readonly codec: Codec;
  /** For `connect` and `listen`, so that a large segment is read straight into its own memory. */
  readonly onread = {
    buffer: (): Buffer => this.codec.input.nextBuffer(),
    callback: (count: number, buffer: Uint8Array): boolean => this.#receive(buffer as Buffer, count),
  };
  type = '';
  #socket!: Connection;
  /** Read from the connection at once, since a closed socket forgets. */
  #remote = { host: '', port: 0 };
  /** The connection has more than it wants, so `schedule` will come. */
  isCongested = false;
  /** Frames are being handled, so `handleIdle` will come unless the connection closes. */
  isReading = false;
  /** Set by any input and any output, and cleared by whoever watches the connection. */
  hasRead = false;
  hasWritten = false;
  #stream!: Duplex;
  readonly #failureOdds: number;
  #owner: FrameHandler | undefined;
  #heldStep: Step | undefined;
  #isStreamPaused = true;
  /** The peer's end of the stream, which counts as a failure once all before it is handled. */
  #hasEnded = false;
  #isClosed = false;
  #error: Error | undefined;
  #cancelDeadline = ignore;

  /** About one operation in `failureOdds` fails on purpose. */
  constructor(output: Output, failureOdds: number) {
    this.codec = new Codec(output);
    this.#failureOdds = failureOdds;
  }

  /** `stream` is the socket, or TLS over it. Only `onread` may be used before this. */
  attach(socket: Connection, stream: Duplex): void {
    this.type = socket.type;
    this.#socket = socket;
    this.#remote = { host: socket.remoteAddress ?? '', port: socket.remotePort ?? 0 };
    this.#stream = stream;
    const ended = (): void => {
      this.#hasEnded = true;
      if (this.#heldStep === undefined) this.#read();
    };
    stream.on('data', (chunk: Buffer) => this.#receive(chunk, chunk.length));
    stream.on('error', (error) => this.fail(error));
    stream.on('end', ended).on('close', ended);
    stream.on('drain', () => {
      this.isCongested = false;
      this.#release();
      this.#owner?.schedule?.();
    });
    if (stream !== socket) socket.on('error', (error) => this.fail(error));
    if (stream.destroyed || stream.readableEnded) this.#hasEnded = true;
  }

  get isPaused(): boolean {
    return this.#heldStep !== undefined;
  }

  remoteAddress(nonce = 0): EntityAddress {
    return { kind: 'v2', nonce, host: canonicalHost(this.#remote.host), port: this.#remote.port };
  }

  /** Hands the connection on. With no owner it reads nothing, and keeps a failure for the next. */
  own(owner: FrameHandler | undefined): void {
    if (!this.#isClosed) this.#owner = owner;
    if (this.#error) owner?.handleFailure(this.#error);
    else this.#read();
  }

  resume(): void {
    this.#read();
  }

  /** Fails the connection unless `clearDeadline` comes first. */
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
    this.#release();
  }

  fail(error: Error): void {
    if (this.#isClosed) return;
    const owner = this.#owner;
    this.destroy();
    this.#error = error;
    owner?.handleFailure(error);
  }

  destroy(): void {
    this.#stop();
    this.#stream.destroy();
    this.#socket.destroy();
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
    this.#socket.destroy();
  }

  #release(): void {
    if (this.#stream.writableLength === 0) this.codec.release();
  }

  #stop(): void {
    this.#isClosed = true;
    this.#owner = undefined;
    this.#cancelDeadline();
  }

  #injectFailure(): boolean {
    if (Math.random() * this.#failureOdds >= 1) return false;
    const hint = 'Set ms_inject_socket_failures to 0 outside tests.';
    this.#stream.destroy(new VerblineError('ERR_VERBLINE_INJECTED', 'A socket failure was injected', { hint }));
    return true;
  }

  /** False if the connection should stop reading. */
  #receive(chunk: Buffer, length: number): boolean {
    // A closing connection reads on, to see the peer's end.
    if (this.#isClosed) return true;
    const isAttached = this.#stream !== undefined;
    if (isAttached && this.#failureOdds > 0 && this.#injectFailure()) return true;
    this.hasRead = true;
    this.codec.push(chunk, length);
    if (isAttached) this.#release();
    if (isAttached && this.#heldStep === undefined) this.#read(true);
    else this.codec.input.keep();
    return this.#isClosed || !this.#isStreamPaused;
  }

  #read(isNewInput = false): void {
    if (this.isReading || this.#isClosed) return;
    this.isReading = true;
    let needsInput = false;
    try {
      needsInput = this.#handleFrames();
    } catch (error) {
      this.fail(asError(error));
    }
    this.isReading = false;
    if (isNewInput) this.codec.input.keep();
    if (this.#isClosed) return;
    if (needsInput && this.#hasEnded) {
      this.fail(socketError('ECONNRESET', 'read', this.#remote, { detail: 'the peer closed the connection' }));
      return;
    }
    if (needsInput === this.#isStreamPaused) {
      this.#isStreamPaused = !needsInput;
      if (needsInput) this.#stream.resume();
      else this.#stream.pause();
    }
    this.#owner?.handleIdle?.(isNewInput);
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
