import type { Socket } from 'node:net';
import { unreportedError } from '@verbline/core/transport/tcp';
import { protocolError } from '../../device/errors.js';

/** A record: u8 kind, u32 offset in the stream modulo 2^32, u32 length of the bytes that follow. */
const HEADER_BYTES = 9;
const MAX_RECORD_BYTES = 256 * 1024;
const Kind = { data: 1, end: 2, reset: 3 } as const;

export interface SocketEvents {
  /** More has come, or the kernel has taken what was written. */
  changed(): void;
  /** The peer's end of the socket is closed. */
  closed(): void;
}

export interface StreamSink {
  /** The bytes of the stream that have arrived by either path, modulo 2^32. */
  readonly receivedCount: number;
  receiveData(bytes: Buffer, start: number, end: number): void;
  receiveEnd(): void;
}

/**
 * The TCP connection beside a queue pair. It takes what cannot be posted, since a kernel goes on sending after its process
 * has gone, and its close says how the peer went.
 */
export class KernelSocket {
  readonly socket: Socket;
  /** How the peer has closed its end, once it has. */
  peerClosed: 'cleanly' | 'by reset' | undefined;
  readonly #events: SocketEvents;
  /** What has come and is not yet in the stream, since it follows bytes that the queue pair has yet to deliver. */
  #unread: Buffer = Buffer.alloc(0);
  #leftInRecord = 0;

  constructor(socket: Socket, events: SocketEvents) {
    this.socket = socket;
    this.#events = events;
    const close = (how: 'cleanly' | 'by reset'): void => {
      this.peerClosed ??= how;
      events.closed();
    };
    socket
      .on('error', () => close('by reset'))
      .on('end', () => close(unreportedError(socket) ? 'by reset' : 'cleanly'));
    socket.on('data', (chunk: Buffer) => {
      this.#unread = this.#unread.length > 0 ? Buffer.concat([this.#unread, chunk]) : chunk;
      events.changed();
    });
  }

  /** Whether the kernel has all that was written. */
  get isFlushed(): boolean {
    return this.socket.writableLength === 0;
  }

  /** Whether a record waits for bytes that come before it. */
  get isAhead(): boolean {
    return this.#unread.length >= HEADER_BYTES;
  }

  /** Copies the first of these bytes into a record, and says how many. */
  sendData(offset: number, bytes: Buffer): number {
    return this.#send(Kind.data, offset, bytes.subarray(0, MAX_RECORD_BYTES));
  }

  sendEnd(offset: number): void {
    this.#send(Kind.end, offset);
  }

  /** As on TCP, bytes that were not read make it no clean end. A record says so behind what the kernel still has. */
  close(offset: number, leavesUnread: boolean): void {
    if (leavesUnread && this.isFlushed) this.#send(Kind.reset, offset);
    if (leavesUnread && !this.isFlushed) this.reset();
    else this.socket.destroy();
  }

  reset(): void {
    if (!this.socket.destroyed) this.socket.resetAndDestroy();
  }

  /** Moves what is next in the stream into it, and says whether there was any. Throws if the peer broke the rules. */
  readInto(sink: StreamSink): boolean {
    const bytes = this.#unread;
    let at = 0;
    while (bytes.length - at >= (this.#leftInRecord > 0 ? 1 : HEADER_BYTES)) {
      if (this.#leftInRecord > 0) {
        const end = Math.min(bytes.length, at + this.#leftInRecord);
        sink.receiveData(bytes, at, end);
        this.#leftInRecord -= end - at;
        at = end;
        continue;
      }
      const [kind, length] = [bytes[at], bytes.readUInt32LE(at + 5)];
      const gap = (bytes.readInt32LE(at + 1) - sink.receivedCount) | 0;
      const isKnown = kind === Kind.data ? length > 0 : length === 0 && (kind === Kind.end || kind === Kind.reset);
      if (!isKnown || gap < 0) throw protocolError('it sent a bad record on its socket');
      if (gap > 0) break;
      at += HEADER_BYTES;
      this.#leftInRecord = length;
      if (kind === Kind.end) sink.receiveEnd();
      if (kind === Kind.reset) this.peerClosed = 'by reset';
    }
    this.#unread = bytes.subarray(at);
    return at > 0;
  }

  #send(kind: number, offset: number, bytes?: Buffer): number {
    const length = bytes?.length ?? 0;
    const record = Buffer.allocUnsafe(HEADER_BYTES + length);
    record[0] = kind;
    record.writeUInt32LE(offset >>> 0, 1);
    record.writeUInt32LE(length, 5);
    bytes?.copy(record, HEADER_BYTES);
    if (this.socket.writable) this.socket.write(record, () => this.#events.changed());
    return length;
  }
}
