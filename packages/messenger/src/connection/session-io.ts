import { VerblineError } from '@verbline/core';
import { clearTimeout, setImmediate, setTimeout } from '@verbline/core/internal';
import { KIND_MASK, Kind, REPLY_TYPE } from '../dialect.js';
import { timeoutError } from '../errors.js';
import type { Settings } from '../options.js';
import type { Channel, SessionMachine } from '../session/machine.js';
import { CONTROL_PRIORITY, MESSAGE_OVERHEAD, Outgoing } from '../session/outgoing.js';
import { type Control, unexpectedFrame } from '../wire/control.js';
import type { FrameReader } from '../wire/frames.js';
import { FIRST_CHUNK } from '../wire/layout.js';
import type { FramedConnection, FrameHandler } from './framed-connection.js';

/** Bytes of one write, beyond its first message. A message of higher priority waits behind no more than this. */
const BATCH_BYTES = 96 * 1024;
/** Requests and replies in one write. A longer run is split, so that the peer works on one part while we do the next. */
const BATCH_CALLS = 64;
/** Bytes after which the event loop gets a turn, or a peer that reads as fast as we write would keep all else waiting. */
const BURST_BYTES = 1024 * 1024;
/** A request, reply or chunk waits this many milliseconds for a message to carry its acknowledgement. */
const ACK_DELAY = 5;
const MAX_UNACKED_BYTES = 512 * 1024;
/** While a higher priority is in use, lower ones keep no more than this in flight, since nothing can pass bytes in a socket. */
const YIELDING_WINDOW = 2 * 1024 * 1024;

const settled = Promise.resolve();

/** An open session's work on one connection: batches of messages, acknowledgements, keepalives and back-pressure. */
export class SessionIo implements FrameHandler, Channel {
  readonly type: string;
  wasUseful = false;
  readonly #connection: FramedConnection;
  readonly #session: SessionMachine;
  readonly #settings: Settings;
  #isStopped = false;
  #isWriteDue = false;
  /** Something called `schedule` while the connection was reading, and `handleIdle` has yet to see to it. */
  #isWriteWanted = false;
  /** Bytes received and not yet acknowledged, or infinity if the acknowledgement should not wait. */
  #unackedBytes = 0;
  /** The seq that frames acknowledge. */
  #ackSeq: number;
  #ackTimer: NodeJS.Timeout | undefined;
  #keepaliveId = 0;
  /** The one keepalive that is unanswered: the last seq written before it, and the pings that it stands for. */
  #keepalive: { seq: number; pings: number[] } | undefined;
  #isKeepaliveDue = false;
  #echo: Control<'KEEPALIVE2_ACK'> | undefined;
  /** Between a message's header and its end. */
  #isInMessage = false;
  #burst = 0;
  /** The highest priority written during this tick, and since the start of the one before. */
  #topThisTick = 0;
  #topPriority = 0;
  /** Messages wait for the peer's acknowledgements. */
  #isWindowFull = false;
  #silence = 0;
  #idleness = 0;

  /** Opens the session on a connection whose idents have been exchanged. */
  constructor(
    connection: FramedConnection,
    session: SessionMachine,
    settings: Settings,
    cause: 'dialled' | 'accepted',
  ) {
    this.type = connection.type;
    this.#connection = connection;
    this.#session = session;
    this.#settings = settings;
    this.#ackSeq = session.sequence.received;
    connection.clearDeadline();
    connection.codec.reader.isExtended = session.peer.extensions !== undefined;
    connection.codec.reader.maxMessageSize = settings.ms_max_message_size;
    session.open(this, cause);
    connection.own(this);
  }

  get isPaused(): boolean {
    return this.#connection.isPaused;
  }

  get bytesRead(): number {
    return this.#connection.codec.input.received;
  }

  /**
   * Acknowledgements are held back to make a backlogged peer stop sending. If we lack the peer's, it may be doing the
   * same, and one of us must go on.
   */
  get #holdsAcks(): boolean {
    return this.#session.receiver.isBacklogged && !this.#isWindowFull;
  }

  /** Writes once the present callback and all the promises that it settles have run, so that they share one write. */
  schedule(): void {
    if (this.#connection.isReading) this.#isWriteWanted = true;
    else this.#writeSoon();
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#ackTimer);
    this.#connection.own(undefined);
  }

  sendGoodbye(): void {
    if (!this.#session.queue.isExtended) return;
    this.#connection.codec.writeMessage(Outgoing.about(0, Kind.goodbye), this.#session.sequence.received);
    this.#connection.write();
  }

  destroy(): void {
    this.#connection.destroy();
  }

  close(timeout: number): Promise<void> {
    this.#unackedBytes &&= Number.POSITIVE_INFINITY;
    this.#ackSeq = this.#session.sequence.received;
    this.#writeAnswers();
    this.#connection.write();
    return this.#connection.close(timeout);
  }

  resume(): void {
    this.#connection.resume();
  }

  handleControl(frame: Control): void {
    this.#session.sequence.confirmed = true;
    if (frame.kind === 'ACK') this.#handleAck(frame.received);
    else if (frame.kind === 'KEEPALIVE2') this.#echo = { ...frame, kind: 'KEEPALIVE2_ACK' };
    else if (frame.kind === 'KEEPALIVE2_ACK') this.#handleEcho(frame.nanoseconds);
    else throw unexpectedFrame(frame);
    this.schedule();
  }

  handleMessage(step: 'header' | 'message' | 'aborted', reader: FrameReader): boolean {
    const { header } = reader;
    const cost = reader.size + MESSAGE_OVERHEAD;
    this.#isInMessage = step === 'header';
    if (step === 'header') return this.#handleHeader(reader);
    const session = this.#session;
    if (step === 'message' && (header.flags & KIND_MASK) === Kind.goodbye) session.receiver.peerClosed();
    if (step === 'aborted' || header.seq <= session.sequence.received) {
      session.receiver.discard();
      return true;
    }
    if (!session.receiver.admit(reader)) return false;
    session.sequence.received = header.seq;
    session.counts.bytesReceived += reader.size;
    this.wasUseful = true;
    this.#unackedBytes += cost;
    if (!session.receiver.deliver(reader)) return true;
    session.counts.messagesReceived++;
    // A sender may be waiting in `flush`. A request or reply is likely to be followed by a message of ours.
    if (!header.isRequest && header.type < REPLY_TYPE) this.#unackedBytes = Number.POSITIVE_INFINITY;
    return true;
  }

  handleIdle(isNewInput: boolean): void {
    const { hasUnwritten } = this.#session.queue;
    // What handlers have answered on the spot need not wait for promises.
    if (isNewInput && hasUnwritten && this.#unackedBytes > 0 && !this.#isWriteDue) this.#write();
    else if (hasUnwritten || this.#isWriteWanted || this.#unackedBytes > 0) this.#writeSoon();
  }

  handleFailure(error: Error): void {
    this.#session.fault(error);
  }

  /** Time is counted in ticks and not read from a clock, so a stall of our own event loop counts as one tick. */
  tick(elapsed: number): void {
    const connection = this.#connection;
    const settings = this.#settings;
    const { lossy, queue } = this.#session;
    this.wasUseful = true;
    this.#topPriority = this.#topThisTick;
    this.#topThisTick = 0;
    // Mocked timers can tick many times before a keepalive gets written, and the peer is not to blame for those.
    const waited = this.#isWriteDue ? 0 : elapsed;
    this.#silence = connection.hasRead || connection.isPaused ? 0 : this.#silence + waited;
    this.#idleness = this.#silence === 0 || connection.hasWritten ? 0 : this.#idleness + elapsed;
    connection.hasRead = connection.hasWritten = false;
    if (this.#isWindowFull) this.schedule();
    const idleLimit = settings.ms_connection_idle_timeout * 1000;
    const pathLimit = lossy ? 0 : settings.ms_path_timeout * 1000;
    const isWatched = pathLimit > 0 && (this.#session.needsConnection || this.#isInMessage || this.#keepalive);
    if (idleLimit > 0 && this.#idleness >= idleLimit) {
      const hint = 'Send a ping now and then, or raise ms_connection_idle_timeout.';
      connection.fail(new VerblineError('ERR_VERBLINE_IDLE', `The connection was idle for ${idleLimit} ms`, { hint }));
    } else if (isWatched && this.#silence >= pathLimit) {
      const hint = 'Check the link and the peer. If it may rightly freeze for so long, raise ms_path_timeout.';
      connection.fail(timeoutError(`Nothing came over ${connection.type} for ${pathLimit} ms`, hint));
    } else {
      if (!isWatched) this.#silence = Math.min(this.#silence, elapsed);
      // A peer that we do not read from, or whose long message is still arriving, must still see that we are alive.
      const owesSignOfLife = !lossy && (connection.isPaused || this.#isInMessage);
      const wantsSignOfLife = isWatched && this.#silence * 4 >= pathLimit;
      if (owesSignOfLife || wantsSignOfLife || (lossy && queue.unacknowledgedBytes > 0 && !this.#keepalive)) {
        this.#isKeepaliveDue = true;
        this.schedule();
      }
    }
  }

  #handleHeader(reader: FrameReader): boolean {
    const { header } = reader;
    const session = this.#session;
    session.sequence.confirmed = true;
    this.#handleAck(header.ackSeq);
    return header.seq <= session.sequence.received || session.receiver.admitHeader(reader);
  }

  #handleAck(seq: number): void {
    if (this.#session.queue.acknowledge(seq)) this.wasUseful = true;
  }

  /** The peer reads in order, so an answered keepalive acknowledges all before it. Lossy sessions have no other way. */
  #handleEcho(id: number): void {
    const keepalive = this.#keepalive;
    if (!keepalive || id !== this.#keepaliveId) return;
    this.#keepalive = undefined;
    if (this.#session.lossy) this.#handleAck(keepalive.seq);
    for (const tid of keepalive.pings) this.#session.receiver.pingAnswered(tid);
  }

  #writeSoon(): void {
    if (this.#isWriteDue) return;
    this.#isWriteDue = true;
    void settled.then(this.#afterPromises);
  }

  readonly #afterPromises = (): void => process.nextTick(this.#write);

  readonly #write = (): void => {
    this.#isWriteDue = this.#isWriteWanted = false;
    const connection = this.#connection;
    for (let hasMore = true; hasMore && !this.#isStopped && !connection.isCongested && this.#burst < BURST_BYTES; ) {
      if (!this.#holdsAcks) this.#ackSeq = this.#session.sequence.received;
      hasMore = this.#writeMessages();
      if (this.#isWindowFull) this.#ackSeq = this.#session.sequence.received;
      this.#writeAnswers();
      this.#writeKeepalive();
      connection.write();
      if (this.#burst >= BURST_BYTES) setImmediate(this.#nextBurst);
    }
    if (this.#isStopped) return;
    if (this.#unackedBytes > 0 && !this.#holdsAcks) this.#ackTimer ??= setTimeout(this.#ackLate, ACK_DELAY).unref();
    this.#session.receiver.written();
  };

  readonly #nextBurst = (): void => {
    this.#burst = 0;
    this.#write();
  };

  readonly #ackLate = (): void => {
    this.#ackTimer = undefined;
    this.#unackedBytes &&= Number.POSITIVE_INFINITY;
    this.schedule();
  };

  /** True if it stopped because the batch was full. */
  #writeMessages(): boolean {
    const { queue, counts, sequence } = this.#session;
    const replayLimit = this.#settings.ms_replay_buffer_bytes;
    for (let bytes = 0, calls = 0; bytes < BATCH_BYTES && calls < BATCH_CALLS; ) {
      let message: Outgoing | undefined = queue.nextReplay();
      if (message !== undefined) {
        counts.replayed++;
      } else {
        const inFlight = queue.unacknowledgedBytes;
        const mustYield = inFlight >= YIELDING_WINDOW && queue.isExtended;
        message = inFlight < replayLimit ? queue.next(mustYield ? this.#topPriority : 0) : undefined;
        this.#isWindowFull = message === undefined && queue.hasUnwritten;
        if (message === undefined) return false;
        if (message.priority > this.#topThisTick && message.priority < CONTROL_PRIORITY) {
          this.#topThisTick = message.priority;
          this.#topPriority = Math.max(this.#topPriority, message.priority);
        }
        if (message.whole ? message.flags & FIRST_CHUNK : message.kind <= Kind.open) counts.messagesSent++;
        counts.bytesSent += message.size;
      }
      this.#connection.codec.writeMessage(message, this.#ackSeq);
      if (this.#ackSeq === sequence.received) this.#unackedBytes = 0;
      this.#burst += message.cost;
      bytes += message.cost;
      if (!message.isPlain) calls++;
    }
    return true;
  }

  #writeAnswers(): void {
    const { codec } = this.#connection;
    const { sequence, lossy } = this.#session;
    const holdsAcks = this.#ackSeq < sequence.received;
    // On a lossy session the echo is the acknowledgement.
    if (holdsAcks && lossy) return;
    if (this.#echo) codec.writeControl(this.#echo);
    this.#echo = undefined;
    if (lossy) this.#unackedBytes = 0;
    if (holdsAcks || this.#unackedBytes < Math.min(MAX_UNACKED_BYTES, this.#settings.ms_replay_buffer_bytes / 8))
      return;
    codec.writeControl({ kind: 'ACK', received: sequence.received });
    this.#unackedBytes = 0;
  }

  #writeKeepalive(): void {
    const { queue, lossy } = this.#session;
    const { pings } = this.#session.receiver;
    const unacknowledged = lossy ? queue.unacknowledgedBytes : 0;
    const isHalfFull = unacknowledged * 2 >= this.#settings.ms_replay_buffer_bytes;
    const isNeeded = pings.size > 0 || (unacknowledged > 0 && (queue.isFlushing || isHalfFull || this.#isWindowFull));
    if (!this.#isKeepaliveDue && (this.#keepalive || !isNeeded)) return;
    this.#isKeepaliveDue = false;
    // Ceph answers only the last of several keepalives, so one that follows an unanswered one bears the same id.
    if (!this.#keepalive) {
      this.#keepalive = { seq: queue.lastSeq, pings: [...pings] };
      this.#keepaliveId = (this.#keepaliveId + 1) % 1e9;
    }
    const seconds = Math.floor(Date.now() / 1000);
    this.#connection.codec.writeControl({ kind: 'KEEPALIVE2', seconds, nanoseconds: this.#keepaliveId });
  }
}
