import type { Duplex } from 'node:stream';
import type { Connection } from '@verbline/core/api/contract';
import { canonicalAddress, remoteOf } from '@verbline/core/util/address';
import { startDeadline } from '@verbline/core/util/deadline';
import { ignore, socketError } from '@verbline/core/util/errors';
import { noteAllocation } from '@verbline/core/util/garbage';
import { asError, handshakeTimeout, injectedError, protocolError } from '../errors.js';
import type { Setup } from '../options.js';
import { BANNER } from '../wire/banner.js';
import { type Control, decodeControl, type Exchange, encodeControl } from '../wire/control.js';
import { crcWriter, readCrcFrames } from '../wire/crc-frames.js';
import type { EntityAddress } from '../wire/entity-address.js';
import type { Link } from '../wire/handshake.js';
import { Input } from '../wire/input.js';
import { Frame, type Reader, type Step, type WireMessage } from '../wire/layout.js';
import type { Block } from '../wire/memory.js';
import { Output } from '../wire/output.js';
import { secureFrames } from '../wire/secure-frames.js';

/** That either end takes from the other in one exchange. */
const MAX_FRAMES = 32;
const DESTROYED = new Error('The connection is no longer wanted');

/** All connections frame their messages in the same memory. */
const output = new Output();

/** Whoever has a connection for the present stage. What a method throws fails the connection. */
export interface FrameHandler {
  handleControl(frame: Control): void;
  /** False stops reading, until `resume` offers the same step again. */
  handleMessage?(step: 'header' | 'message' | 'aborted', frame: Frame): boolean;
  /** Ends each run of reading. `isNewInput` says that a chunk began it, and not a call of `own` or `resume`. */
  handleIdle?(isNewInput: boolean): void;
  /** The connection can take more. */
  schedule?(): void;
  /** Comes once at most, and never after `destroy`. */
  handleFailure?(error: Error): void;
}

export type FramingOptions = Pick<Setup, 'readyTimeout' | 'failureOdds' | 'ceph'>;

/** One connection's frames, from before its socket is open. This is where the wire's code meets I/O. */
export class FramedConnection implements Link {
  readonly input = new Input();
  readonly frame = new Frame();
  /** For `connect` and `listen`, so that a large segment is read straight into its own memory. */
  readonly onread = {
    buffer: this.input.nextBuffer,
    callback: (count: number, buffer: Uint8Array): boolean => this.#receive(buffer as Buffer, count),
  };
  type = '';
  wasDialled = false;
  /** Read from the socket at once, since a closed one forgets. */
  remote = { host: '', port: 0 };
  /** The connection has more than it wants, so `schedule` will come. */
  isCongested = false;
  /** Frames are being handled, so `handleIdle` will come unless the connection closes. */
  isReading = false;
  /** Set by any input and any output, and cleared by whoever watches the connection. */
  hasRead = false;
  hasWritten = false;
  /** The step that the owner has refused for now. */
  heldStep: Step | undefined;
  clearDeadline = ignore;
  readonly #options: FramingOptions;
  readonly #ended = new AbortController();
  readonly signal: AbortSignal = this.#ended.signal;
  #reader!: Reader;
  #writer = crcWriter;
  #transcript: { sent: Buffer[]; received: Buffer[] } | undefined = { sent: [], received: [] };
  /** The memory of writes that are still pending. */
  readonly #held: Block[] = [];
  #socket: Connection | undefined;
  #stream!: Duplex;
  #owner: FrameHandler | undefined;
  #isStreamPaused = true;
  /** The peer's end of the stream, which counts as a failure once all before it is handled. */
  #hasEnded = false;
  #isClosed = false;

  constructor(options: FramingOptions) {
    this.#options = options;
    this.frame.allowsZeroCrc = options.ceph?.crcData === false;
  }

  adopt(socket: Connection): void {
    this.type = socket.type;
    this.remote = remoteOf(socket);
    this.#socket = socket.on('error', (error) => this.#stream && this.fail(error));
    if (this.#isClosed) socket.destroy();
    else this.#restartDeadline();
  }

  /**
   * `stream` is the socket, or TLS over it. `hello` waits for the peer's banner, since a Ceph daemon on RoCE reads any 65
   * bytes as a GID, and aborts. The banner alone is too short for that.
   */
  start(stream: Duplex, hello: Control<'HELLO'>): void {
    this.#reader = readCrcFrames(this.input, this.frame, () => this.send(hello));
    this.#stream = stream;
    const ended = (): void => {
      this.#hasEnded = true;
      if (this.heldStep === undefined) this.resume();
    };
    stream.on('data', (chunk: Buffer) => {
      noteAllocation(chunk.length);
      this.#receive(chunk, chunk.length);
    });
    stream.on('error', (error) => this.fail(error));
    stream.on('end', ended).on('close', ended);
    stream.on('drain', () => {
      this.isCongested = false;
      this.#release();
      this.#owner?.schedule?.();
    });
    if (stream.destroyed || stream.readableEnded) this.#hasEnded = true;
    output.append(BANNER);
    this.write();
  }

  remoteAddress(nonce = 0): EntityAddress {
    return { kind: 'v2', nonce, host: canonicalAddress(this.remote.host), port: this.remote.port };
  }

  /** Hands the connection on. With no owner it reads nothing. */
  own(owner: FrameHandler | undefined): void {
    if (!this.#isClosed) this.#owner = owner;
    this.resume();
  }

  /** Owns the connection until the exchange has returned. The deadline starts again with each of the peer's frames. */
  run<Result>(exchange: Exchange<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      let frames = 0;
      const handleControl = (frame: Control): void => {
        if (++frames > MAX_FRAMES) throw protocolError('a handshake that does not end');
        this.#restartDeadline();
        const step = exchange.next(frame);
        if (!step.done) return;
        if (this.#owner?.handleControl === handleControl) this.#owner = undefined;
        resolve(step.value);
      };
      this.signal.throwIfAborted();
      this.signal.addEventListener('abort', () => reject(this.signal.reason));
      exchange.next();
      this.own({ handleControl });
    });
  }

  endTranscript(): { sent: Buffer; received: Buffer } {
    const { sent = [], received = [] } = this.#transcript ?? {};
    this.#transcript = undefined;
    return { sent: Buffer.concat(sent), received: Buffer.concat(received, this.input.received - this.input.unread) };
  }

  secure(secret: Buffer): void {
    [this.#reader, this.#writer] = secureFrames(secret, this.input, this.frame);
  }

  /** `write` must follow this and `putMessage` before any other connection is used. */
  putControl(frame: Control): void {
    const { tag, payload } = encodeControl(frame);
    this.#writer.control(output, tag, payload);
  }

  putMessage(message: WireMessage, ackSeq: number): void {
    this.#writer.message(output, message, ackSeq, this.frame.isExtended);
  }

  send(frame: Control): void {
    this.putControl(frame);
    this.write();
  }

  /** A failure is reported later, never from within this call. */
  write(): void {
    const pieces = output.take(this.#held);
    const stream = this.#stream;
    if (pieces.length === 0) return;
    this.#transcript?.sent.push(Buffer.concat(pieces));
    if (this.#isClosed || !stream.writable || (this.#options.failureOdds > 0 && this.#injectFailure())) {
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
    if (this.#held.length > 0) this.#release();
  }

  fail(error: Error): void {
    const owner = this.#owner;
    this.#stop(error);
    this.destroy();
    owner?.handleFailure?.(error);
  }

  destroy(): void {
    this.#stop();
    this.#stream?.destroy();
    this.#socket?.destroy();
  }

  /** Ends the stream, and waits for the peer's end: closing on unread input could reset it before it has read ours. */
  async close(timeout: number): Promise<void> {
    if (this.#isClosed) return;
    this.#stop();
    const stream = this.#stream;
    this.clearDeadline = startDeadline(timeout, () => stream.destroy());
    if (!stream.destroyed) await new Promise((resolve) => stream.once('close', resolve).resume().end());
    this.destroy();
  }

  resume(isNewInput = false): void {
    if (this.isReading || this.#isClosed) return;
    this.isReading = true;
    let needsInput = false;
    try {
      needsInput = this.#handleFrames();
    } catch (error) {
      this.fail(asError(error));
    }
    this.isReading = false;
    if (isNewInput) this.input.keep();
    if (this.#isClosed) return;
    if (needsInput && this.#hasEnded) {
      this.fail(socketError('ECONNRESET', 'read', this.remote, { detail: 'the peer closed the connection' }));
      return;
    }
    if (needsInput === this.#isStreamPaused) {
      this.#isStreamPaused = !needsInput;
      if (needsInput) this.#stream.resume();
      else this.#stream.pause();
    }
    this.#owner?.handleIdle?.(isNewInput);
  }

  #restartDeadline(): void {
    const { readyTimeout } = this.#options;
    this.clearDeadline();
    this.clearDeadline = startDeadline(readyTimeout, () => this.fail(handshakeTimeout(readyTimeout)));
  }

  #release(): void {
    while (this.#held.length > 0 && this.#stream.writableLength === 0) this.#held.pop()?.release();
  }

  #stop(reason = DESTROYED): void {
    this.#isClosed = true;
    this.#owner = undefined;
    this.clearDeadline();
    this.#ended.abort(reason);
  }

  #injectFailure(): boolean {
    if (Math.random() * this.#options.failureOdds >= 1) return false;
    this.#stream.destroy(injectedError());
    return true;
  }

  /** False if the connection should stop reading. */
  #receive(chunk: Buffer, length: number): boolean {
    // A closing connection reads on, to see the peer's end.
    if (this.#isClosed) return true;
    const hasStarted = this.#stream !== undefined;
    if (hasStarted && this.#options.failureOdds > 0 && this.#injectFailure()) return true;
    this.hasRead = true;
    this.#transcript?.received.push(Buffer.from(chunk.subarray(0, length)));
    this.input.push(chunk, length);
    if (this.#held.length > 0) this.#release();
    if (hasStarted && this.heldStep === undefined) this.resume(true);
    else this.input.keep();
    return this.#isClosed || !this.#isStreamPaused;
  }

  /** True if it stopped for want of input. */
  #handleFrames(): boolean {
    const { frame } = this;
    for (let owner = this.#owner; owner !== undefined; owner = this.#owner) {
      const step = this.heldStep ?? this.#reader.next().value;
      this.heldStep = undefined;
      if (step === 'more') return true;
      if (step === 'control') {
        owner.handleControl(decodeControl(frame.tag, frame.payload));
      } else if (!owner.handleMessage?.(step, frame)) {
        this.heldStep = step;
        return false;
      }
    }
    return false;
  }
}
