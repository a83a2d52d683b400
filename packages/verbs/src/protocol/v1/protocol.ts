import { ReceiveBuffer } from '@verbline/core/internal';
import { protocolError } from '../../device/errors.js';
import {
  type HandshakeKind,
  type Protocol,
  type QpParameters,
  type SharedMemory,
  type WorkQueues,
  WR_NUMBER,
  WrKind,
  zeroCounts,
} from '../protocol.js';
import { Advertisements } from './advertisements.js';
import { Credits } from './credits.js';
import { decodeHandshake, encodeHandshake, type Limits, negotiate } from './handshake.js';
import { Keepalive, type KeepaliveTimes } from './keepalive.js';
import {
  ADVERTISEMENT_BYTES,
  END_BYTES,
  Field,
  Flag,
  HEADER_BYTES,
  type NegotiatedLimits,
  PAGE_BYTES,
  Type,
} from './message.js';
import { MessageBuilder } from './message-builder.js';
import { Reads } from './reads.js';
import { ReceiveWindow } from './receive-window.js';
import { SendBuffer } from './send-buffer.js';
import { SendQueue } from './send-queue.js';
import { Sender } from './sender.js';
import type { WindowShares } from './window-shares.js';

export interface V1Options {
  limits: Limits;
  keepalive: KeepaliveTimes;
  /** Unread bytes from which the peer is told to stop: on this connection, and on all of this thread. They bound the send buffers too. */
  unreadLimit: number;
  totalUnreadLimit: number;
}

/** verbline's own wire: what each message from the peer means, and what to send next. */
export class ProtocolV1 implements Protocol {
  readonly received = new ReceiveBuffer();
  readonly counts = zeroCounts();
  readonly parameters: QpParameters;
  readonly endsByReset = false;
  isClosing = false;
  /** Once any message has come, which at the dialling end completes a round trip. */
  isEstablished = false;
  peerEnded = false;
  readonly #options: V1Options;
  readonly #queues: WorkQueues;
  readonly #memory: SharedMemory;
  /** Our own, until the peer's are known. */
  readonly #limits: NegotiatedLimits;
  readonly #credits = new Credits();
  readonly #sendQueue: SendQueue;
  readonly #builder: MessageBuilder;
  readonly #advertisements: Advertisements;
  readonly #sendBuffer: SendBuffer;
  readonly #sender: Sender;
  readonly #window: ReceiveWindow;
  readonly #reads: Reads;
  readonly #keepalive: Keepalive;
  /** The dialler sends first, as iWARP demands. */
  #maySend = false;
  /** Whether the next flush must send a message, even one that has only a header. */
  #mustSend = true;
  #end: 'open' | 'due' | 'sent' | 'acked' = 'open';
  #closeMessage: typeof Type.close | typeof Type.reset | 'sent' | undefined;
  /** The peer has gone, and its last message said that it had every byte. */
  #isConfirmed = false;
  #heardPeer = false;
  /** Messages still to come that have no header, and the flags of the one that announced them. */
  #directLeft = 0;
  #directFlags = 0;
  /** All bytes that have arrived, and all that the peer last said had, modulo 2^32. */
  #receivedCount = 0;
  #confirmedCount = 0;
  #isFull = false;
  /** Data messages that the peer may still send after it was told to stop. */
  #messagesUntilStop: number | undefined;

  constructor(queues: WorkQueues, memory: SharedMemory, shares: WindowShares, options: V1Options) {
    const { limits } = options;
    this.#options = options;
    this.#queues = queues;
    this.#memory = memory;
    this.#limits = negotiate(limits, limits);
    // A receive is always waiting, so a SEND that finds none is a bug to report, not a delay to hide.
    this.parameters = { reads: limits.reads, rnrRetry: 0, maxMtu: limits.mtu };
    this.#sendQueue = new SendQueue(queues, memory, this.counts);
    this.#builder = new MessageBuilder(this.#credits, this.#sendQueue, this.counts, (header, at) =>
      this.#writeHeader(header, at),
    );
    this.#advertisements = new Advertisements(this.#builder, memory, this.#limits, this.counts);
    this.#sendBuffer = new SendBuffer(options.unreadLimit, options.totalUnreadLimit);
    this.#sender = new Sender({
      builder: this.#builder,
      queue: this.#sendQueue,
      advertisements: this.#advertisements,
      buffer: this.#sendBuffer,
      memory,
      limits: this.#limits,
    });
    this.#window = new ReceiveWindow(queues, memory, shares, this.#limits);
    this.#reads = new Reads(this.#sendQueue, this.#limits, (length, inFlight) =>
      !this.isClosing && this.#hasRoomBeyond(inFlight) ? memory.createReadTarget(length) : undefined,
    );
    this.#keepalive = new Keepalive(options.keepalive);
  }

  get pendingWrites(): number {
    return this.#sender.pending;
  }

  get hasUnsent(): boolean {
    return this.#sender.pending + this.#sendBuffer.bytes > 0;
  }

  get waitsForPeer(): boolean {
    return this.#sender.waitsForPeer;
  }

  get progress(): number {
    return this.#sender.sent;
  }

  get isShutDown(): boolean {
    return this.#end === 'acked' || this.#isConfirmed;
  }

  get holdsBuffers(): boolean {
    return this.#sender.holdsBuffers;
  }

  handshake(kind: HandshakeKind, suffix?: Uint8Array): Buffer {
    return encodeHandshake(kind, this.#options.limits, suffix);
  }

  agree(kind: HandshakeKind, record: Buffer): void {
    const [ours, theirs] = [this.#options.limits, decodeHandshake(kind, record)];
    Object.assign(this.#limits, negotiate(ours, theirs));
    Object.assign(this.parameters, { reads: Math.min(ours.reads, theirs.reads), mtu: Math.min(ours.mtu, theirs.mtu) });
    this.#credits.begin(this.#limits);
  }

  postReceives(): void {
    this.#window.postBase();
  }

  start(): void {
    this.#maySend = true;
    this.#queues.requestFlush();
  }

  tryWrite(chunk: Buffer): boolean {
    return this.#sender.tryWrite(chunk);
  }

  write(chunk: Buffer): void {
    this.#sender.write(chunk);
  }

  advance(): void {
    this.#sender.advance();
  }

  shutdown(): void {
    this.#end = 'due';
  }

  close(): void {
    this.isClosing = true;
    // As on TCP, dropping bytes that were not read is not a clean end.
    this.#closeMessage = this.received.bytes > 0 || this.#reads.busy ? Type.reset : Type.close;
    this.received.clear();
    this.#sender.drop();
  }

  setKeepAliveInterval(seconds?: number): void {
    this.#keepalive.setInterval(seconds);
  }

  complete(wrId: number, length: number): number {
    if (wrId === WrKind.receive) {
      this.#receive(length);
      return length;
    }
    this.#sendQueue.complete(wrId);
    if (this.#sender.pending > 0) this.#sender.sendsCompleted();
    const kind = wrId & ~WR_NUMBER;
    // On iWARP a SEND completes before the peer has it, so only a READ proves that the peer is there.
    if (kind !== WrKind.send) this.#keepalive.deviceAnswered();
    if (kind !== WrKind.read) return 0;
    const chunk = this.#reads.complete();
    this.counts.zeroCopyBytesIn += chunk.length;
    if (this.isClosing) return 0;
    this.#receivedCount = (this.#receivedCount + chunk.length) | 0;
    this.received.add(chunk);
    return chunk.length;
  }

  flush(): void {
    const builder = this.#builder;
    if (this.received.borrowed > 0) this.received.retain();
    this.#window.freeAllBut(0);
    if (!this.#maySend || this.#closeMessage === 'sent') return;
    if (!this.#reads.isIdle) this.#reads.start();
    if (this.#keepalive.wantsProbe && this.#sendQueue.hasRoom(true)) {
      this.#keepalive.wantsProbe = false;
      this.#sendQueue.probe();
    }
    if (this.#closeMessage !== undefined) {
      if (this.#advertisements.bytes === 0 && this.#sendCount(this.#closeMessage)) this.#closeMessage = 'sent';
    } else {
      if (this.#end === 'due' && this.#sendCount(Type.end)) this.#end = 'sent';
      while (this.#credits.reclaimed > 0 && builder.hasCredit && builder.control(Type.creditUpdate, 0));
    }
    if (!builder.isOpen && this.#updateIsDue() && this.#mayUpdate()) builder.control(Type.creditUpdate, 0);
    builder.post(true);
  }

  submitted(): boolean {
    if (!this.#sendQueue.submitted() || !this.#builder.lackedRoom) return false;
    this.#builder.lackedRoom = false;
    return true;
  }

  checkPeer(): boolean {
    this.#sender.peerIsBusy = !this.#heardPeer && this.#sender.waitsForPeer;
    this.#heardPeer = false;
    return this.#sender.peerIsBusy;
  }

  tick(): string | undefined {
    const keepalive = this.#keepalive;
    const silence = keepalive.tick();
    this.#window.tick();
    if (keepalive.wantsProbe || keepalive.wantsPing) this.#queues.requestFlush();
    return silence;
  }

  release(): void {
    this.#isConfirmed = this.peerEnded && this.#confirmedCount === this.#sender.sent && this.#sendBuffer.bytes === 0;
    if (this.#isConfirmed) this.#sender.sendsCompleted(true);
    this.#sendBuffer.clear();
    this.received.retain();
    for (const part of [this.#window, this.#builder, this.#advertisements, this.#reads]) part.release();
  }

  window(): ReturnType<Protocol['window']> {
    const pinnedBytes = PAGE_BYTES + this.#memory.sendBytes + this.#memory.receiveBytes;
    return { windowBytes: this.#window.bytes, peakWindowBytes: this.#window.peakBytes, pinnedBytes };
  }

  /** Whether more may come after `coming` bytes. An empty buffer always has room, so that no reader is starved. */
  #hasRoomBeyond(coming: number): boolean {
    const { bytes } = this.received;
    const { unreadLimit, totalUnreadLimit } = this.#options;
    return bytes === 0 || (bytes + coming <= unreadLimit && ReceiveBuffer.total < totalUnreadLimit);
  }

  /** Whether the peer should stop. Once it has, it goes on at half the limit. */
  #checkFull(): boolean {
    const { bytes } = this.received;
    this.#isFull = bytes > 0 && !this.#hasRoomBeyond(this.#isFull ? bytes : 0);
    return this.#isFull;
  }

  #updateIsDue(): boolean {
    if (this.#mustSend || this.#window.due || this.#keepalive.wantsPing) return true;
    if (!this.#reads.isIdle && this.#reads.due) return true;
    return this.#messagesUntilStop !== undefined && !this.#checkFull();
  }

  #mayUpdate(): boolean {
    return this.#builder.hasCredit || (this.#credits.count === 1 && this.#window.lowOnCredits);
  }

  /** Nothing follows a close message, so it may have the last credit. */
  #sendCount(type: number): boolean {
    if (this.#sendBuffer.bytes > 0) return false;
    if (type === Type.end ? !this.#builder.hasCredit : this.#credits.count === 0) return false;
    const slot = this.#builder.control(type, END_BYTES);
    slot?.region.bytes.writeInt32LE(this.#receivedCount, slot.offset + HEADER_BYTES);
    return slot !== undefined;
  }

  #writeHeader(header: Buffer, at: number): number {
    const isFull = this.#checkFull();
    this.#messagesUntilStop = isFull ? (this.#messagesUntilStop ?? this.#window.count) : undefined;
    if (this.#reads.isIdle) header[at + Field.readsCompleted] = header[at + Field.readsRejected] = 0;
    else this.#reads.answer(header, at);
    const ping = this.#keepalive.wantsPing ? Flag.ping : 0;
    this.#mustSend = this.#keepalive.wantsPing = false;
    this.#window.freeAllBut(this.received.borrowed);
    return this.#window.grant(header, at) | ping | (isFull ? Flag.full : 0) | (this.peerEnded ? Flag.endAcked : 0);
  }

  #receive(length: number): void {
    const { region, offset: at } = this.#window.oldest;
    const { bytes } = region;
    this.#keepalive.processAnswered();
    this.#heardPeer = true;
    this.#sender.peerIsBusy = false;
    if (this.#directLeft > 0) {
      this.#directLeft--;
      this.#receivePayload(Type.data, bytes, at, length);
      this.#window.consume(length, this.#directFlags, !this.isClosing, true);
      return;
    }
    if (length < HEADER_BYTES) throw protocolError(`it sent a message of ${length} bytes`);
    const type = bytes[at + Field.type] as number;
    const flags = bytes[at + Field.flags] as number;
    const completed = bytes[at + Field.readsCompleted] as number;
    const rejected = bytes[at + Field.readsRejected] as number;
    this.#credits.read(bytes, at, this.#limits);
    if (completed + rejected > 0) this.#sender.answered(completed, rejected);
    this.#sender.peerIsFull = (flags & Flag.full) !== 0;
    if (flags & Flag.ping) this.#mustSend = true;
    if (flags & Flag.endAcked && this.#end === 'sent') this.#end = 'acked';
    this.#receivePayload(type, bytes, at + HEADER_BYTES, length - HEADER_BYTES);
    this.isEstablished = this.#maySend = true;
    this.#directLeft = this.#limits.directSends ? (bytes[at + Field.directCount] as number) : 0;
    this.#directFlags = flags;
    this.#window.consume(length, flags, type === Type.data && !this.isClosing);
  }

  #receivePayload(type: number, bytes: Buffer, at: number, length: number): void {
    if (type === Type.data && length > 0) {
      this.#admit();
      if (!this.#reads.isIdle) this.#reads.expectNone();
      if (this.isClosing) return;
      this.received.borrow(bytes, at, at + length);
      this.#receivedCount = (this.#receivedCount + length) | 0;
      this.counts.copiedBytesIn += length;
    } else if (type === Type.advertisement && length === ADVERTISEMENT_BYTES) {
      this.#admit();
      this.#reads.advertised(bytes, at);
    } else if (type >= Type.end && type <= Type.reset && length === END_BYTES) {
      this.#reads.expectNone();
      this.#confirmedCount = bytes.readInt32LE(at);
      this.peerEnded ||= type !== Type.reset;
      this.#mustSend = true;
      if (type !== Type.end) this.#queues.disconnect();
    } else if (type !== Type.creditUpdate || length !== 0) {
      throw protocolError(`it sent a message of type ${type} with ${length} bytes`);
    }
  }

  #admit(): void {
    if (this.peerEnded) throw protocolError('it wrote after its end');
    if (this.#messagesUntilStop !== undefined && this.#messagesUntilStop-- === 0) {
      throw protocolError('it went on writing after it was told to stop');
    }
  }
}
