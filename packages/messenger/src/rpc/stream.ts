import { Duplex } from 'node:stream';
import { VerblineError } from '@verbline/core';
import { CHUNK_SIZE, encodeFailure, Kind } from '../dialect.js';
import { asError, protocolError } from '../errors.js';
import type { SessionMachine } from '../session/machine.js';
import { CONTROL_PRIORITY, type FrameObserver, MESSAGE_OVERHEAD, NO_PAYLOAD, Outgoing } from '../session/outgoing.js';
import type { BlockCache } from './block-cache.js';

/** What a stream may have in its session's queue, so that streams of one priority take turns. */
const MAX_QUEUED = 2 * CHUNK_SIZE;
const HIGH_WATER_MARK = 64 * 1024;

type Callback = (error?: Error | null) => void;

export interface StreamOptions {
  tid: number;
  priority: number;
  /** `FROM_OPENER` or 0. */
  direction: number;
  sendWindow: number;
  receiveWindow: number;
  onDestroy(error: Error | null): void;
}

function closedByPeer(code: 'ECONNRESET' | 'EPIPE'): Error {
  const hint = "The other end destroyed it, or its handler was done with it. Look at the peer's log.";
  return new VerblineError(code, 'The peer has closed the stream', { hint });
}

function destroyed(): Error {
  const hint = 'Call `end` instead, to let what is written arrive.';
  return new VerblineError('ECANCELED', 'The stream was destroyed during a write', { hint });
}

/** One stream of a session. Each frame takes its cost from a window, which the reader's credits open again. */
export class SessionStream extends Duplex implements FrameObserver {
  readonly #session: SessionMachine;
  readonly #blocks: BlockCache;
  readonly #options: StreamOptions;
  #sendCredit: number;
  /** What the peer has used of our window, and not been credited for. */
  #used = 0;
  readonly #queued = new Set<Outgoing>();
  #queuedBytes = 0;
  /** The write that is under way: its buffers from the last to the first, and how many bytes are left. */
  #buffers: Uint8Array[] = [];
  #left = 0;
  #callback: Callback | undefined;
  #hasReceivedEnd = false;
  /** What a write fails with, once the other end is gone. */
  #peerGone: Error | undefined;

  constructor(session: SessionMachine, blocks: BlockCache, options: StreamOptions) {
    // With `autoDestroy`, a `for await` that reached the end would destroy the half that is still open.
    super({ autoDestroy: false, highWaterMark: HIGH_WATER_MARK });
    this.#session = session;
    this.#blocks = blocks;
    this.#options = options;
    this.#sendCredit = options.sendWindow;
    // This listener also keeps a peer's error from ending the process.
    this.on('error', (error) => this.destroy(error));
    this.on('end', () => this.#closeIfDone()).on('finish', () => this.#closeIfDone());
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
      if (this.readableFlowing === null && !this.readableDidRead && this.readableLength === 0) this.destroy();
    };
    if (this.writableFinished) closeIfUnread();
    else if (this.readableEnded && this.writable && sources === 0) this.end();
    else this.once('finish', closeIfUnread);
  }

  receiveData(data: Buffer): void {
    if (this.#hasReceivedEnd) throw protocolError("data after a stream's end");
    if (this.#used >= this.#options.receiveWindow) throw protocolError("data beyond a stream's window");
    this.#used += data.length + MESSAGE_OVERHEAD;
    if (data.length > 0 && this.push(data)) this._read();
  }

  receiveEnd(): void {
    this.#hasReceivedEnd = true;
    this.push(null);
    // Or `end` would wait for a reader, though there is nothing to read.
    this.read(0);
  }

  receiveCredit(bytes: number): void {
    this.#sendCredit += bytes;
    this.#pump();
  }

  /** The other end is gone. `failure` is its own error, and `cause` is the session's. What it had ended can still be read. */
  disconnect(failure?: Error, cause?: Error): void {
    this.#peerGone ??= failure ?? cause ?? closedByPeer(this.#hasReceivedEnd ? 'EPIPE' : 'ECONNRESET');
    if (failure || !this.#hasReceivedEnd || this.#left > 0) this.destroy(this.#peerGone);
    else if (cause && this.#queued.size > 0) this.destroy(cause);
    else this.#closeIfDone();
  }

  written(frame: Outgoing): void {
    this.#queued.delete(frame);
    this.#queuedBytes -= frame.cost;
    if (this.#callback) process.nextTick(this.#pump);
  }

  acknowledged({ data }: Outgoing): void {
    this.#blocks.give(data);
  }

  override _read(): void {
    if (this.#used * 4 < this.#options.receiveWindow || this.#hasReceivedEnd) return;
    this.#send(Kind.credit, CONTROL_PRIORITY).credit = this.#used;
    this.#used = 0;
  }

  override _writev(writes: { chunk: Buffer }[], callback: Callback): void {
    this.#buffers = writes.map(({ chunk }) => chunk).reverse();
    this.#left = writes.reduce((total, { chunk }) => total + chunk.length, 0);
    this.#callback = callback;
    if (this.#peerGone) this.destroy(this.#peerGone);
    else this.#pump();
  }

  /** Waits until the end has been written, so that the close, which goes first in the queue, cannot pass any data. */
  override _final(callback: Callback): void {
    this.#callback = callback;
    this.#left = -1;
    if (this.#peerGone) this.#finishWrite();
    else this.#enqueue(this.#send(Kind.end, this.#options.priority));
  }

  override _destroy(error: Error | null, callback: Callback): void {
    for (const frame of this.#queued) if (this.#session.state !== 'closed') this.#session.queue.withdraw(frame);
    this.#queued.clear();
    this.#options.onDestroy(error);
    // Later, since the session may be in the middle of a change.
    process.nextTick(() => this.#finishWrite(error ?? destroyed()));
    callback(error);
  }

  /** Tells the other end that this one is gone. */
  sendClose(error: Error | null): void {
    this.#send(Kind.close, CONTROL_PRIORITY, error && !this.#peerGone ? encodeFailure(error) : NO_PAYLOAD);
  }

  #closeIfDone(): void {
    if (this.readableEnded && (this.writableFinished || (this.#peerGone && !this.writableEnded))) this.destroy();
  }

  #send(kind: number, priority: number, payload = NO_PAYLOAD): Outgoing {
    const frame = Outgoing.about(this.#options.tid, kind | this.#options.direction, priority, payload);
    if (this.#session.state !== 'closed') this.#session.queue.add(frame);
    this.#session.wake();
    return frame;
  }

  #enqueue(frame: Outgoing): void {
    frame.observer = this;
    this.#queued.add(frame);
    this.#queuedBytes += frame.cost;
  }

  /** Bytes are copied, since a writer may reuse its buffer after the callback, and they may be replayed later. */
  readonly #pump = (): void => {
    if (this.destroyed) return;
    while (this.#left > 0 && this.#sendCredit > 0 && this.#queuedBytes < MAX_QUEUED) {
      const data = this.#blocks.take(Math.min(this.#left, CHUNK_SIZE));
      for (let at = 0; at < data.length; ) {
        const next = this.#buffers.pop() as Uint8Array;
        const room = data.length - at;
        if (next.length > room) this.#buffers.push(next.subarray(room));
        data.set(next.length > room ? next.subarray(0, room) : next, at);
        at += next.length;
      }
      this.#left -= data.length;
      this.#sendCredit -= data.length + MESSAGE_OVERHEAD;
      this.#enqueue(this.#send(Kind.data, this.#options.priority, { data }));
    }
    if (this.#left === 0 || (this.#left < 0 && this.#queued.size === 0)) this.#finishWrite();
  };

  #finishWrite(error?: Error): void {
    const callback = this.#callback;
    this.#callback = undefined;
    this.#buffers = [];
    this.#left = 0;
    callback?.(error);
  }
}
