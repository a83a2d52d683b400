import type { AsyncResource } from 'node:async_hooks';
import { Duplex } from 'node:stream';
import { onAbort } from '@verbline/core/util/deadline';
import { abortError, ignore, VerblineError } from '@verbline/core/util/errors';
import { clearTimeout, setImmediate, setTimeout } from '@verbline/core/util/timers';
import { CHUNK_SIZE, encodeFailure, FRAME_OVERHEAD, INITIAL_CREDIT, KIND_MASK, Kind } from '../dialect.js';
import { asError, detachedError, protocolError } from '../errors.js';
import { CONTROL_PRIORITY, type FrameObserver, Outgoing } from '../session/outgoing.js';
import { SendCredit } from '../session/send-credit.js';
import type { Frame } from '../wire/layout.js';
import { asBuffer, Block } from '../wire/memory.js';
import { ReceiveWindow, type WindowOptions } from './budget.js';

const HIGH_WATER_MARK = 64 * 1024;
/** Milliseconds for which the failure of a write waits for a reader that takes nothing of the peer's last bytes. */
const READER_PATIENCE = 500;

/** A program may drop a stream that it has not read to the end. */
const forgotten = new FinalizationRegistry((window: ReceiveWindow) => window.release());

type Callback = (error?: Error | null) => void;

export interface StreamOptions extends Pick<WindowOptions, 'outbox' | 'budget' | 'max'> {
  tid: number;
  direction: number;
  priority: number;
  /** That of whoever opened it, or of its handler. */
  scope: AsyncResource;
  /** Says whether the other end is still to be told. */
  onDestroy(error: Error | null): boolean;
  /** For a failure that came from the peer or the session, and that nothing listens for. */
  onUnheard(error: Error): void;
}

function closedByPeer(code: 'ECONNRESET' | 'EPIPE'): Error {
  const hint = "The other end destroyed it, or its handler was done with it. Look at the peer's log.";
  return new VerblineError(code, 'The peer has closed the stream', { hint });
}

function destroyed(): Error {
  const hint = 'Call `end` instead, to let what is written arrive.';
  return new VerblineError('ECANCELED', 'The stream was destroyed during a write', { hint });
}

/** Node 20's streams take no typed array but a Uint8Array. */
function toChunk(chunk: unknown): unknown {
  return chunk instanceof Uint8Array || !ArrayBuffer.isView(chunk) ? chunk : asBuffer('chunk', chunk);
}

/** One stream of a session. Each frame takes its cost from the peer's credit, which its reader grants again. */
export class SessionStream extends Duplex implements FrameObserver {
  readonly window: ReceiveWindow;
  readonly credit = new SendCredit(0);
  readonly #options: StreamOptions;
  /** Its unwritten frames: two of data at most, so that streams take turns, and small writes gather meanwhile. */
  readonly #queued: Outgoing[] = [];
  #lastData: Outgoing | undefined;
  /** The write that is under way: its buffers from the last to the first, and how many bytes are left, or -1 for the end. */
  #buffers: Buffer[] = [];
  #left = 0;
  #callback: Callback | undefined;
  /** Bytes that have been pushed, and that the window still holds. */
  #unread = 0;
  #hasReceivedEnd = false;
  /** What a write fails with, once the other end is gone. */
  #peerGone: Error | undefined;
  /** The stream fails even if nothing is being written. */
  #isBroken = false;
  #timer: NodeJS.Timeout | undefined;
  #forgetSignal = ignore;

  constructor(options: StreamOptions) {
    // With `autoDestroy`, a `for await` that reached the end would destroy the half that is still open.
    // The window is the read buffer, so Node is to ask for more only when it has none.
    super({ autoDestroy: false, readableHighWaterMark: 0, writableHighWaterMark: HIGH_WATER_MARK });
    this.#options = options;
    const { budget, outbox, tid, direction, max } = options;
    this.window = new ReceiveWindow({ budget, outbox, tid, direction, max, initial: INITIAL_CREDIT.stream });
    // This listener also keeps a peer's error from ending the process.
    this.on('error', (error) => {
      if (error === this.#peerGone && this.listenerCount('error') === 1) options.onUnheard(error);
      this.destroy(error);
    });
    this.on('end', this.#closeIfDone).on('finish', this.#closeIfDone);
    this.on('newListener', () => this.#hasReceivedEnd && process.nextTick(this.#closeIfDone));
  }

  get isComplete(): boolean {
    return this.writableEnded && !this.errored;
  }

  /** Runs a handler, and then closes the direction that it had no use for, so that its stream does not stay for ever. */
  async serve(handler: () => unknown): Promise<void> {
    let sources = 0;
    this.on('pipe', () => sources++).on('unpipe', () => sources--);
    try {
      await handler();
    } catch (error) {
      this.destroy(asError(error));
    }
    const closeIfUnread = (): void => {
      if (this.readableFlowing === null && !this.readableDidRead) this.destroy();
    };
    const hasOnlyEnd = this.#hasReceivedEnd && this.readableLength === 0 && this.readableFlowing === null;
    if (this.writableFinished) closeIfUnread();
    else if ((this.readableEnded || hasOnlyEnd) && this.writable && sources === 0) this.end();
    else this.once('finish', closeIfUnread);
  }

  destroyOn(signal: AbortSignal): this {
    const abort = (): unknown => this.#options.scope.runInAsyncScope(this.destroy, this, abortError(signal));
    if (signal.aborted) abort();
    else if (!this.#peerGone || this.readableLength > 0) this.#forgetSignal = onAbort(signal, abort);
    return this;
  }

  readonly receive = (frame: Frame): void => {
    if (!this.destroyed) this.#options.scope.runInAsyncScope(this.#receive, this, frame);
  };

  /**
   * The other end is gone. `failure` is its own error, and `cause` is the session's. What it had ended can still be read.
   * Events wait for an immediate, so that whoever has only just opened the stream can listen first.
   */
  disconnect(failure?: Error, cause?: Error): void {
    if (this.#peerGone) return;
    this.#peerGone = failure ?? cause ?? closedByPeer(this.#hasReceivedEnd ? 'EPIPE' : 'ECONNRESET');
    this.#isBroken = Boolean(failure || !this.#hasReceivedEnd || (cause && this.#lastData?.isAcknowledged === false));
    this.window.close();
    if (this.readableLength > 0) forgotten.register(this, this.window);
    else this.#release();
    this.#options.scope.runInAsyncScope(setImmediate, undefined, () => {
      if (this.#isBroken) this.destroy(this.#peerGone);
      else if (this.#left > 0) this.#failWrite();
      else this.#finishWrite();
      this.#closeIfDone();
    });
  }

  /** Credits what a slow reader has taken, and gives up what a writer has not used. */
  tick(): void {
    if (this.destroyed || this.#peerGone) return;
    const taken = Math.max(0, this.#unread - this.readableLength);
    this.#unread -= taken;
    this.window.hold(-taken);
    this.window.tick(this.credit);
  }

  written(): void {
    this.#queued.shift();
    if (this.#callback) this.#options.scope.runInAsyncScope(process.nextTick, process, this.#pump);
  }

  override write(chunk: unknown, encoding?: BufferEncoding | Callback, callback?: Callback): boolean {
    return super.write(toChunk(chunk), encoding as BufferEncoding, callback);
  }

  override end(chunk?: unknown, encoding?: BufferEncoding | (() => void), callback?: () => void): this {
    return super.end(toChunk(chunk), encoding as BufferEncoding, callback);
  }

  override _read(): void {
    this.#unread = 0;
    this.window.isAwaited = true;
    this.window.release();
  }

  override _writev(writes: { chunk: Buffer }[], callback: Callback): void {
    this.#buffers = writes.map(({ chunk }) => chunk).reverse();
    this.#left = writes.reduce((total, { chunk }) => total + chunk.length, 0);
    this.#callback = callback;
    if (this.#peerGone) this.#failWrite();
    else this.#pump();
  }

  /** Waits until the end has been written, so that the close, which goes first in the outbox, cannot pass any data. */
  override _final(callback: Callback): void {
    this.#callback = callback;
    this.#left = -1;
    if (this.#isBroken) this.destroy(this.#peerGone);
    else if (this.#peerGone) this.#finishWrite();
    else this.#send(this.#frame(Kind.end));
  }

  override _destroy(error: Error | null, callback: Callback): void {
    for (const frame of this.#queued.splice(0)) this.#options.outbox.withdraw(frame);
    clearTimeout(this.#timer);
    this.#release();
    const failure = error && !this.#peerGone ? Buffer.from(encodeFailure(error).front) : undefined;
    if (this.#options.onDestroy(error)) this.#options.outbox.add(this.#frame(Kind.close, failure, CONTROL_PRIORITY));
    // Later, since the session may be in the middle of a change.
    process.nextTick(() => this.#finishWrite(error ?? destroyed()));
    callback(error);
  }

  #release(): void {
    this.#forgetSignal();
    this.window.close();
    this.window.release();
  }

  #receive(frame: Frame): void {
    const { flags, wanted, size, segments } = frame;
    const { window } = this;
    const kind = flags & KIND_MASK;
    if (kind === Kind.credit) {
      window.receiveCredit(frame, this.credit);
      if (this.#left > 0) this.#pump();
    } else if (this.#hasReceivedEnd || (kind === Kind.data && window.credit <= 0)) {
      this.destroy(protocolError("data beyond a stream's end or window"));
    } else if (kind === Kind.end) {
      this.#hasReceivedEnd = true;
      window.close();
      this.push(null);
      this.#closeIfDone();
    } else {
      window.spend(size + FRAME_OVERHEAD, wanted);
      window.hold(size + FRAME_OVERHEAD);
      window.isAwaited = false;
      this.#unread += size;
      if (this.push(segments[2])) this._read();
      else window.refill();
    }
  }

  /** An end with nothing before it is emitted without a reader, but only once something listens, or it would be missed. */
  readonly #closeIfDone = (): void => {
    if (this.destroyed || !this.#hasReceivedEnd) return;
    const isHeard = this.listenerCount('end') > 1 || this.listenerCount('close') > 0;
    if (isHeard || (this.writableFinished && this.#options.direction === 0)) this.read(0);
    if (!this.readableEnded) return;
    this._read();
    if (this.#peerGone && (this.#isBroken || this.#left > 0)) this.destroy(this.#peerGone);
    else if (this.writableFinished || (this.#peerGone && !this.writableEnded)) this.destroy();
  };

  /** The failure would discard the peer's last bytes, such as its reason for not reading, so a reader gets those first. */
  #failWrite(before = Number.POSITIVE_INFINITY): void {
    const unread = this.readableLength;
    clearTimeout(this.#timer);
    if (this.destroyed || this.readableFlowing === null || unread >= before) this.destroy(this.#peerGone);
    else this.#timer = setTimeout(() => this.#failWrite(unread), READER_PATIENCE);
  }

  #frame(kind: number, data?: Uint8Array, priority = this.#options.priority): Outgoing {
    return Outgoing.about(this.#options.tid, kind | this.#options.direction, priority, data);
  }

  #send(frame: Outgoing): void {
    frame.observer = this;
    this.#queued.push(frame);
    this.#options.outbox.add(frame);
  }

  /** Bytes are copied, since a writer may reuse its buffer after the callback, and they may be replayed later. */
  readonly #pump = (): void => {
    if (this.destroyed || this.#peerGone) return;
    while (this.#left > 0 && this.credit.bytes > 0 && this.#queued.length < 2) {
      const length = Math.min(this.#left, CHUNK_SIZE, this.credit.bytes);
      const block = Block.take(length);
      const data = block.view(0, length);
      for (let at = 0; at < length; ) {
        const next = this.#buffers.pop();
        if (next === undefined) return void this.destroy(detachedError());
        const count = next.length === 0 ? 0 : next.copy(data, at);
        if (count < next.length) this.#buffers.push(next.subarray(count));
        at += count;
      }
      const frame = this.#frame(Kind.data, data);
      frame.block = block;
      this.#lastData = frame;
      this.#left -= length;
      this.credit.spend(frame, this.writableLength);
      this.#send(frame);
    }
    if (this.#left === 0 || (this.#left < 0 && this.#queued.length === 0)) this.#finishWrite();
  };

  #finishWrite(error?: Error): void {
    const callback = this.#callback;
    this.#callback = undefined;
    this.#buffers = [];
    this.#left = 0;
    callback?.(error);
  }
}
