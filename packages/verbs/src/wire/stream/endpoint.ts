import type { Socket } from 'node:net';
import { ReceiveBuffer } from '@verbline/core/socket/receive-buffer';
import { errorCode } from '@verbline/core/util/errors';
import type { AddressedRegion, Region, RemoteByte, Slot } from '../../device/device.js';
import { protocolError } from '../../device/errors.js';
import { ticksOf } from '../../device/provider.js';
import { Endpoint, type EndpointOptions, type WindowStats } from '../../endpoint.js';
import type { MemoryAccount } from '../../memory/account.js';
import { Keepalive } from '../../protocol/keepalive.js';
import { type HandshakeKind, type QpParameters, WrKind } from '../../protocol/protocol.js';
import type { VerbsSettings } from '../../settings.js';
import { decodeHandshake, encodeHandshake, type Limits } from './handshake.js';
import { KernelSocket, type StreamSink } from './kernel-socket.js';
import { Field, Flag, HEADER_BYTES, PAGE_BYTES } from './message.js';
import { LOW_CREDITS, ReceiveWindow } from './receive-window.js';
import { type HeaderWriter, SendQueue } from './send-queue.js';
import { DIRECT_FROM_BYTES, Sender } from './sender.js';

/** How long the socket may be silent, once the queue pair has failed, before the peer counts as not having closed it. */
const SOCKET_SILENCE_TICKS = ticksOf(2);
const MOST_PATIENCE = 32;
/** More than a kernel holds for a process that has gone. */
const MAX_LAST_BYTES = 64 * 2 ** 20;

/** verbline's own wire: a byte stream in SENDs under credits, with a kernel socket for what cannot be posted. */
export class StreamEndpoint extends Endpoint implements HeaderWriter, StreamSink {
  readonly parameters: QpParameters;
  readonly confirmations: SendQueue;
  receivedCount = 0;
  readonly #settings: VerbsSettings;
  readonly #memory: MemoryAccount;
  /** Our own, until the peer's are known. */
  readonly #limits: Limits;
  readonly #queue: SendQueue;
  readonly #sender: Sender;
  readonly #window: ReceiveWindow;
  readonly #keepalive: Keepalive;
  readonly #probeTarget: AddressedRegion;
  #probeSource!: RemoteByte;
  #socket: KernelSocket | undefined;
  /** The dialer sends first, as iWARP demands. */
  #maySend = false;
  /** Whether the next flush must send a message, even one that has only a header. */
  #mustSend = true;
  #end: 'open' | 'due' | 'sent' = 'open';
  #closing: { leavesUnread: boolean; ticks: number; confirmed: number } | undefined;
  #lost: { error: Error; ticks: number } | undefined;
  /** What the peer has said that it received, and what it must say before the queue pair carries data again. */
  #acknowledged = 0;
  #resumesAt = 0;
  #peerIsFull = false;
  /** Checks in a row that found the peer's process silent. From `#patience` of them on, it counts as busy. */
  #silentChecks = 0;
  #patience = 1;
  #heardSinceCheck = false;
  #socketIsPaused = false;
  /** Messages still to come that have no header, and the flags of the one that announced them. */
  #directLeft = 0;
  #directFlags = 0;
  #isFull = false;
  /** Data messages that the peer may still send after it was told to stop. */
  #messagesUntilStop: number | undefined;

  constructor(options: EndpointOptions, memory: MemoryAccount, limits: Limits) {
    super(options);
    const { context, resources, settings } = options;
    this.#settings = settings;
    this.#memory = memory;
    this.#limits = limits;
    this.#probeTarget = context.probeByte as AddressedRegion;
    // A receive is always waiting, so a SEND that finds none is a bug to report, not a delay to hide.
    this.parameters = { reads: 1, rnrRetry: 0, maxMtu: limits.mtu };
    this.confirmations = this.#queue = new SendQueue(resources, memory, this.counts, context.quirks, this);
    this.#sender = new Sender(this.#queue, memory, this.counts);
    this.#window = new ReceiveWindow(resources, memory, context.windows, limits, () => this.consumed());
    this.#keepalive = new Keepalive(settings, this.host, settings.ms_async_rdma_frozen_timeout);
  }

  /** The offset in the stream of the next byte to be sent. */
  get progress(): number {
    return this.#queue.sent + this.#sender.diverted;
  }

  get holdsBuffers(): boolean {
    return this.#queue.directPosted > this.#queue.directDone;
  }

  handshake(kind: HandshakeKind): Buffer {
    return encodeHandshake(kind, { ...this.#limits, probe: this.#probeTarget });
  }

  agree(kind: HandshakeKind, record: Buffer): void {
    const theirs = decodeHandshake(kind, record);
    for (const key of ['depth', 'slotBytes', 'mtu'] as const)
      this.#limits[key] = Math.min(this.#limits[key], theirs[key]);
    this.parameters.mtu = this.#limits.mtu;
    this.#probeSource = theirs.probe;
  }

  override adopt(socket: Socket): void {
    const changed = (): void => {
      this.#readSocket();
      this.wake();
    };
    this.#socket = new KernelSocket(socket, { changed, closed: () => this.#socketClosed() });
    this.#keepalive.askKernel = (isOn) => this.context.provider.probeSocket(socket, isOn);
  }

  start(): void {
    this.#maySend = true;
    this.poller.requestFlush(this);
  }

  setKeepAliveInterval(seconds?: number): void {
    this.#keepalive.setInterval(seconds);
  }

  write(chunk: Buffer): void {
    const { length } = chunk;
    const isNext = this.pendingWrites === 0 && this.isWorking && !this.#peerIsFull && this.#resumesAt === 0;
    const copied = isNext && length < DIRECT_FROM_BYTES ? this.#queue.append(chunk, 0) : 0;
    if (copied < length || length === 0) {
      this.#sender.add(chunk, copied);
      // It is diverted only after a poll. A writer that never had to wait would not hear that a busy peer is back.
      this.#advance(false);
      if (this.#silentChecks > 0) this.poller.afterDrain(() => this.wake());
    }
    this.poller.hasWrites = true;
    if (!this.awaitsFlush) this.poller.requestFlush(this);
    if (this.context.isExiting) this.context.settle([this]);
  }

  uses(region: Region): boolean {
    return this.#sender.uses(region);
  }

  shutdown(): void {
    this.#end = 'due';
    this.#queue.mustConfirm = true;
    this.#advance();
  }

  close(resets: boolean): void {
    const leavesUnread = this.received.bytes > 0;
    this.received.clear();
    // As libuv would have done when it was written, the kernel gets what it has room for.
    if (!resets) this.#advance(true);
    this.#sender.drop();
    this.#closing = { leavesUnread, ticks: 0, confirmed: 0 };
    this.#queue.mustConfirm = true;
    if (resets) this.abort(this.resetError('this end reset the connection'));
    else this.poller.requestFlush(this);
  }

  /** The process is exiting. Says whether all that was written will arrive without it. */
  settle(): boolean {
    this.#advance(true);
    this.#queue.mustConfirm = true;
    return !this.isWorking || this.#queue.confirmed === this.#queue.sent;
  }

  /** After `settle`, since the process's exit alone would read as a clean end. */
  exit(): void {
    const socket = this.#socket;
    if (this.#queue.confirmed < this.#queue.sent) socket?.reset();
    else if (this.received.bytes > 0 || this.#closing?.leavesUnread) socket?.close(this.progress, true);
  }

  override abort(error: Error): void {
    this.#socket?.reset();
    super.abort(error);
  }

  override tick(): void {
    const lost = this.#lost;
    if (lost && ++lost.ticks > SOCKET_SILENCE_TICKS) this.abort(lost.error);
    super.tick();
  }

  complete(wrId: number, length: number): void {
    if (wrId === WrKind.receive) this.#receive(length);
    else {
      this.#queue.complete(wrId);
      // On iWARP a SEND completes before the peer has it.
      this.#keepalive.heardDevice ||= wrId === WrKind.probe;
      // Otherwise it only frees a buffer, which the program need not hear of.
      if (this.pendingWrites + this.#queue.awaited === 0 && !this.#queue.mustConfirm) {
        if (!this.awaitsFlush && !this.awaitsNotify) this.poller.requestFlush(this);
        return;
      }
    }
    this.poller.requestNotify(this);
  }

  override notify(): void {
    if (this.pendingWrites > 0 || this.#end !== 'open') this.#advance();
    if (!this.awaitsFlush) this.poller.requestFlush(this);
    this.onChange();
  }

  flush(): void {
    const queue = this.#queue;
    const keepalive = this.#keepalive;
    if (this.received.borrowed > 0) this.received.retain();
    if (this.#window.borrowed.length > 0) this.#window.freeAllBut(0);
    if (this.#socketIsPaused) this.#readSocket();
    if (!this.isWorking || !this.#maySend) return;
    while (queue.reclaimed > 0 && queue.credits.length > 1 && queue.begin());
    if (!queue.slot) this.#offerUpdate();
    if (queue.slot) queue.post(true);
    if (keepalive.wantsProbe || ((queue.mustConfirm || queue.awaited > 0) && queue.needsProbe)) {
      queue.probe(this.#probeTarget, this.#probeSource);
    }
    keepalive.wantsProbe = false;
    if (!queue.mustConfirm || queue.confirmed < queue.sent) return;
    queue.mustConfirm = this.#end === 'due';
    if (this.#closing) this.#finishClosing(this.#closing.leavesUnread);
  }

  submitted(): void {
    const queue = this.#queue;
    if (queue.inlined.length === 0) return;
    while (queue.inlined.length > 0) queue.giveBack(queue.inlined.pop() as Slot);
    if (this.pendingWrites > 0 || this.#end === 'due' || this.#mustSend || this.#window.isDue) this.wake();
  }

  writeHeader(header: Buffer, at: number): number {
    const isFull = (this.#isFull || this.received.bytes > 0) && this.#checkFull();
    this.#messagesUntilStop = isFull ? (this.#messagesUntilStop ?? this.#window.posted.length) : undefined;
    const ping = this.#keepalive.wantsPing ? Flag.ping : 0;
    this.#mustSend = this.#keepalive.wantsPing = false;
    const count = this.receivedCount;
    header[at + Field.received] = count;
    header[at + Field.received + 1] = count >> 8;
    header[at + Field.received + 2] = count >> 16;
    header[at + Field.received + 3] = count >> 24;
    return this.#window.grant(header, at, this.received.borrowed) | ping | (isFull ? Flag.full : 0);
  }

  receiveData(bytes: Buffer, start: number, end: number): void {
    if (this.peerEnded) throw protocolError('it wrote after its end');
    this.receivedCount = (this.receivedCount + end - start) | 0;
    this.counts.copiedBytesIn += end - start;
    if (!this.#closing) this.received.borrow(bytes, start, end);
  }

  receiveEnd(): void {
    if (this.peerEnded) throw protocolError('it ended its stream twice');
    this.receivedCount = (this.receivedCount + 1) | 0;
    this.peerEnded = true;
  }

  protected postReceives(): void {
    this.#window.postBase();
  }

  protected age(): void {
    const [closing, keepalive] = [this.#closing, this.#keepalive];
    if (!this.isWorking) return;
    if (closing && closing.confirmed < this.#queue.confirmed) closing.ticks = 0;
    if (closing) closing.confirmed = this.#queue.confirmed;
    const hasLingered = closing && closing.ticks++ >= ticksOf(this.#settings.ms_async_rdma_linger);
    if (this.context.quirks.writesCompleteEarly) keepalive.noteMoved(this.progress + this.receivedCount);
    const bytesAhead = this.#queue.sent - this.#queue.confirmed + (this.#window.posted[0]?.size ?? 0);
    const silence = hasLingered ? 'its device did not take the last bytes' : keepalive.tick(bytesAhead);
    if (silence) this.abort(this.timeoutError(silence));
    this.#window.tick();
    if (keepalive.wantsProbe || keepalive.wantsPing) this.poller.requestFlush(this);
  }

  /** A peer that has gone takes its queue pair with it, while its kernel may still have bytes for us, and says how it went. */
  protected override lose(error: Error): void {
    const mayHaveGone = errorCode(error) === 'ECONNRESET' || (this.isEstablished && errorCode(error) === 'ETIMEDOUT');
    if (!this.#socket || !(mayHaveGone || this.#socket.peerClosed)) this.abort(error);
    this.#lost = { error, ticks: 0 };
    this.#readSocket();
  }

  protected release(): void {
    this.#window.release();
    this.#queue.release();
  }

  protected window(): WindowStats {
    const pinnedBytes = PAGE_BYTES + this.#memory.sendBytes + this.#memory.receiveBytes;
    return { windowBytes: this.#window.bytes, peakWindowBytes: this.#window.peakBytes, pinnedBytes };
  }

  /** Moves waiting writes, and then the end, to the queue pair or else to the socket. */
  #advance(diverts = this.#silentChecks >= this.#patience && !this.#peerIsFull): void {
    const queue = this.#queue;
    const sender = this.#sender;
    const socket = this.#socket;
    if (!socket) return;
    const mayPost = this.isWorking && this.#resumesAt === 0;
    try {
      if (mayPost && !this.#peerIsFull) sender.send();
      if (diverts && this.isWorking && sender.writes.length > 0) {
        sender.divert(socket);
        this.#resumesAt = this.progress;
      }
    } catch (error) {
      this.abort(error as Error);
    }
    this.pendingWrites = sender.countPending() + (socket.isFlushed ? 0 : 1);
    if (this.#end === 'due' && this.isWorking) this.#sendEnd(socket);
    if (this.#end === 'sent') this.isShutDown ||= socket.isFlushed && queue.confirmed === queue.sent;
    this.isShutDown ||= this.#end !== 'open' && socket.peerClosed === 'cleanly' && this.failure !== undefined;
    this.poller.requestFlush(this);
    if (sender.writes.length > 0 && this.isWorking && !this.#peerIsFull && !diverts)
      this.context.watch(this.#checkPeer);
  }

  /** Bytes on a closed socket would make its kernel drop what it still has for us, so the queue pair comes first. */
  #sendEnd(socket: KernelSocket): void {
    const queue = this.#queue;
    if (this.#resumesAt > 0 || (!queue.slot && queue.credits.length <= 1)) {
      socket.sendEnd(this.progress);
      this.#sender.diverted++;
    } else if (queue.slot || queue.begin()) {
      queue.flags |= Flag.end;
      queue.sent++;
    } else return;
    this.#end = 'sent';
  }

  /** The peer's process is busy if its device has all that we sent, and still nothing has come of it. */
  readonly #checkPeer = (): boolean => {
    if (!this.isWorking || this.#sender.writes.length === 0 || this.#peerIsFull) return false;
    if (this.#queue.confirmed === this.#queue.sent && !this.#heardSinceCheck) this.#silentChecks++;
    this.#heardSinceCheck = false;
    this.#queue.mustConfirm = true;
    this.wake();
    return this.#silentChecks < this.#patience;
  };

  #finishClosing(leavesUnread: boolean): void {
    this.#socket?.close(this.progress, leavesUnread);
    this.abort(this.resetError('this end closed the connection'));
  }

  /** Whether the peer should stop. Once it has, it goes on at half the limit. An empty buffer always has room. */
  #checkFull(): boolean {
    const { bytes } = this.received;
    const { ms_async_rdma_allowance: limit, ms_async_rdma_allowance_total: total } = this.#settings;
    this.#isFull = bytes > 0 && ((this.#isFull ? 2 * bytes : bytes) > limit || ReceiveBuffer.total >= total);
    return this.#isFull;
  }

  /** The last credit is only for a message that grants some back; otherwise both ends could wait for ever. */
  #offerUpdate(): void {
    const { credits } = this.#queue;
    const window = this.#window;
    this.#mustSend ||= this.#messagesUntilStop !== undefined && !this.#checkFull();
    if (!this.#mustSend && !this.#keepalive.wantsPing && !window.isDue) return;
    if (credits.length > 1 || (credits.length === 1 && window.posted.length <= LOW_CREDITS)) this.#queue.begin();
  }

  #receive(length: number): void {
    const window = this.#window;
    const { region, offset } = window.posted[0] as Slot;
    const { bytes } = region;
    const isDirect = this.#directLeft > 0;
    const start = isDirect ? offset : offset + HEADER_BYTES;
    const end = offset + length;
    if (end < start + (isDirect ? 1 : 0)) throw protocolError(`it sent a message of ${length} bytes`);
    this.#keepalive.heardProcess = this.#heardSinceCheck = this.isEstablished = this.#maySend = true;
    if (isDirect) this.#directLeft--;
    else this.#readHeader(bytes, offset);
    this.#silentChecks = 0;
    if (end > start) {
      if (this.#messagesUntilStop !== undefined && this.#messagesUntilStop-- === 0) {
        throw protocolError('it went on writing after it was told to stop');
      }
      this.receiveData(bytes, start, end);
    }
    if (this.#directFlags & Flag.end) this.receiveEnd();
    window.consume(length, this.#directFlags, end > start && !this.#closing, isDirect);
  }

  #readHeader(bytes: Buffer, at: number): void {
    const queue = this.#queue;
    const flags = bytes[at + Field.flags] as number;
    const from = at + Field.received;
    const count =
      (bytes[from] as number) |
      ((bytes[from + 1] as number) << 8) |
      ((bytes[from + 2] as number) << 16) |
      ((bytes[from + 3] as number) << 24);
    const { diverted } = this.#sender;
    const acknowledged = this.#acknowledged + ((count - this.#acknowledged) >>> 0);
    if (acknowledged > queue.sent + diverted) throw protocolError('it acknowledged bytes that were not sent');
    queue.grant(bytes, at, this.#limits);
    if (acknowledged - diverted > queue.confirmed) queue.confirmed = acknowledged - diverted;
    if (this.#resumesAt > 0) {
      // Where the socket's round trip is long, more patience lets its bytes be acknowledged before others follow them.
      if (this.#silentChecks >= this.#patience) this.#patience = Math.min(MOST_PATIENCE, 2 * this.#patience);
      if (acknowledged >= this.#resumesAt) [this.#resumesAt, this.#patience] = [0, 1];
    }
    this.#acknowledged = acknowledged;
    this.#peerIsFull = (flags & Flag.full) !== 0;
    if (flags & Flag.ping) this.#mustSend = true;
    this.#directLeft = bytes[at + Field.directCount] as number;
    this.#directFlags = flags;
  }

  #readSocket(): void {
    const socket = this.#socket;
    if (!socket || this.failure) return;
    try {
      if (socket.readInto(this)) {
        // A slot that is borrowed is found by its place among the last ranges, so no other range may be among them.
        this.received.retain();
        this.#keepalive.heardProcess = this.#mustSend = true;
        if (this.#lost) this.#lost.ticks = 0;
        this.wake();
      }
    } catch (error) {
      this.abort(error as Error);
    }
    const lastLimit = this.#settings.ms_async_rdma_allowance + MAX_LAST_BYTES;
    this.#socketIsPaused = socket.isAhead || (this.#lost ? this.received.bytes > lastLimit : this.#checkFull());
    if (this.#socketIsPaused) socket.socket.pause();
    else socket.socket.resume();
  }

  /** As on TCP, a peer that goes with nothing lost and nothing unread has ended its stream, however it went. */
  #socketClosed(): void {
    this.poller.afterDrain(() => {
      const socket = this.#socket as KernelSocket;
      this.#readSocket();
      if (this.failure) return;
      // On TCP, a write that still waits here would have lain unread in the peer's kernel.
      const isClean = socket.peerClosed === 'cleanly' && !socket.isAhead && this.#sender.writes.length === 0;
      // A listener answers before it hands a connection over, but may close before its answer has arrived.
      this.isEstablished ||= isClean && this.#maySend;
      if (isClean) {
        this.peerEnded = true;
        this.#queue.confirmed = this.#queue.sent;
        socket.socket.destroy();
      }
      this.abort(this.resetError(`the peer ${isClean ? 'closed' : 'reset'} the connection`));
    });
  }
}
