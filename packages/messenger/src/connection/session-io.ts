import { VerblineError } from '@verbline/core/util/errors';
import { clearTimeout, setImmediate, setTimeout } from '@verbline/core/util/timers';
import { FRAME_OVERHEAD, KIND_MASK, Kind, REPLY_TYPE } from '../dialect.js';
import { detachedError, sessionClosed, timeoutError } from '../errors.js';
import type { Setup } from '../options.js';
import type { Carrier, SessionMachine } from '../session/machine.js';
import { CONTROL_PRIORITY, Outgoing } from '../session/outgoing.js';
import { type Control, unexpectedFrame } from '../wire/control.js';
import { FIRST_CHUNK, type Frame } from '../wire/layout.js';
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
const AT_ONCE = MAX_UNACKED_BYTES;
/** While a higher priority is in use, lower ones keep no more than this in flight, since nothing can pass bytes in a socket. */
const YIELDING_WINDOW = 2 * 1024 * 1024;

const settled = Promise.resolve();

export type IoLimits = Pick<Setup, 'replayBytes' | 'idleTimeout' | 'pathTimeout'>;

/** An open session's work on one connection: batches of messages, acknowledgements and keepalives. */
export class SessionIo implements FrameHandler, Carrier {
  readonly rank: number;
  wasUseful = false;
  readonly connection: FramedConnection;
  readonly #session: SessionMachine;
  readonly #limits: IoLimits;
  /** Ceph acknowledges nothing on a lossy session, but it reads in order, so its answer to a keepalive serves. */
  readonly #echoesAcknowledge: boolean;
  #isStopped = false;
  #isWriteDue = false;
  /** Something called `schedule` while the connection was reading, and `handleIdle` has yet to see to it. */
  #isWriteWanted = false;
  /** Bytes received and not yet acknowledged, or `AT_ONCE`. */
  #unackedBytes = 0;
  #ackTimer: NodeJS.Timeout | undefined;
  #keepaliveId = 0;
  /** The one keepalive that is unanswered: the last seq written before it, and the pings that it stands for. */
  #keepalive: { seq: number; pings: (() => void)[] } | undefined;
  #isKeepaliveDue = false;
  #echo: Control<'KEEPALIVE2_ACK'> | undefined;
  /** Between a message's header and its end. */
  #isInMessage = false;
  #burst = 0;
  /** The highest priority of late, and the ticks since it was last written. */
  readonly #top = { priority: 0, age: 0 };
  #silence = 0;
  #idleness = 0;

  /** Opens the session on a connection whose idents have been exchanged. */
  constructor(connection: FramedConnection, session: SessionMachine, limits: IoLimits, rank: number) {
    const { greeting, local } = session.peer;
    this.rank = rank;
    this.connection = connection;
    this.#session = session;
    this.#limits = limits;
    this.#echoesAcknowledge = session.lossy && !greeting;
    connection.clearDeadline();
    connection.frame.isExtended = greeting !== undefined;
    connection.frame.maxMessageSize = local.maxMessageSize;
    session.open(this, connection.wasDialled ? 'dialled' : 'accepted');
    connection.own(this);
  }

  /** Writes once the present callback and all the promises that it settles have run, so that they share one write. */
  schedule(): void {
    if (this.connection.isReading) this.#isWriteWanted = true;
    else this.#writeSoon();
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#ackTimer);
    this.connection.own(undefined);
  }

  sendGoodbye(): void {
    const { outbox, sequence } = this.#session;
    if (outbox.isExtended) this.connection.putMessage(Outgoing.about(0, Kind.goodbye), sequence.received);
    else this.#unackedBytes &&= AT_ONCE;
    this.#writeAnswers();
    this.connection.write();
  }

  handleControl(frame: Control): void {
    const { sequence, outbox } = this.#session;
    sequence.confirmed = true;
    if (frame.kind === 'KEEPALIVE2') this.#echo = { ...frame, kind: 'KEEPALIVE2_ACK' };
    else if (frame.kind === 'KEEPALIVE2_ACK') this.#handleEcho(frame.nanoseconds);
    else if (frame.kind !== 'ACK') throw unexpectedFrame(frame);
    else if (outbox.acknowledge(frame.received)) this.wasUseful = true;
    // A repeated acknowledgement says that a long frame is still arriving.
    else outbox.progress++;
    this.schedule();
  }

  handleMessage(step: 'header' | 'message' | 'aborted', frame: Frame): boolean {
    const { sequence, outbox, receiver, counts } = this.#session;
    const isNew = frame.seq > sequence.received;
    this.#isInMessage = step === 'header';
    if (step === 'header') {
      sequence.confirmed = true;
      if (outbox.acknowledge(frame.ackSeq)) this.wasUseful = true;
      return !isNew || receiver.admitHeader(frame);
    }
    if (step === 'aborted' || !isNew) {
      receiver.discard();
      if ((frame.flags & KIND_MASK) === Kind.goodbye)
        receiver.abandon(sessionClosed(this.#session.peer.label, 'closed at the other end'));
      return true;
    }
    if (!receiver.admit(frame)) return false;
    sequence.received = frame.seq;
    counts.bytesReceived += frame.size;
    this.wasUseful = true;
    this.#unackedBytes += frame.size + FRAME_OVERHEAD;
    if (!receiver.deliver(frame)) return true;
    counts.messagesReceived++;
    // A sender may be waiting in `flush`. A request or reply is likely to be followed by a message of ours.
    if (!frame.isRequest && frame.type < REPLY_TYPE) this.#unackedBytes = AT_ONCE;
    return true;
  }

  handleIdle(isNewInput: boolean): void {
    const { hasUnwritten } = this.#session.outbox;
    // Input shows that the loop is turning, and an immediate may be late while a poller spins.
    if (isNewInput) this.#burst = 0;
    // What handlers have answered on the spot need not wait for promises.
    if (isNewInput && hasUnwritten && this.#unackedBytes > 0 && !this.#isWriteDue) this.#write();
    else if (hasUnwritten || this.#isWriteWanted || this.#unackedBytes > 0) this.#writeSoon();
  }

  handleFailure(error: Error): void {
    this.#session.fault(error);
  }

  /** Time is counted in ticks and not read from a clock, so a stall of our own event loop counts as one tick. */
  tick(elapsed: number): void {
    const { connection } = this;
    const { lossy, outbox } = this.#session;
    const { idleTimeout } = this.#limits;
    const pathTimeout = lossy ? 0 : this.#limits.pathTimeout;
    const isPaused = connection.heldStep !== undefined;
    this.wasUseful = true;
    if (++this.#top.age > 1) this.#top.priority = 0;
    // Mocked timers can tick many times before a keepalive gets written, and the peer is not to blame for those.
    const waited = this.#isWriteDue ? 0 : elapsed;
    this.#silence = connection.hasRead || isPaused ? 0 : this.#silence + waited;
    this.#idleness = this.#silence === 0 || connection.hasWritten ? 0 : this.#idleness + elapsed;
    // A peer whose long frame is still arriving, or that we do not read from, must see that we are alive.
    if (this.#isInMessage && connection.hasRead) this.#unackedBytes = AT_ONCE;
    connection.hasRead = connection.hasWritten = false;
    const isWatched = pathTimeout > 0 && (this.#session.needsConnection || this.#isInMessage || this.#keepalive);
    if (idleTimeout > 0 && this.#idleness >= idleTimeout) {
      const hint = 'Send a ping now and then, or raise ms_connection_idle_timeout.';
      connection.fail(new VerblineError('ERR_VERBLINE_IDLE', `No traffic for ${idleTimeout} ms`, { hint }));
    } else if (isWatched && this.#silence >= pathTimeout) {
      const hint = 'Check the link and the peer. If it may rightly freeze for so long, raise ms_path_timeout.';
      connection.fail(timeoutError(`Nothing came over ${connection.type} for ${pathTimeout} ms`, hint));
    } else {
      if (!isWatched) this.#silence = Math.min(this.#silence, elapsed);
      const needsAck = this.#echoesAcknowledge && outbox.unacknowledgedBytes > 0 && !this.#keepalive;
      if (needsAck || (isPaused && !lossy) || (isWatched && this.#silence * 4 >= pathTimeout))
        this.#isKeepaliveDue = true;
      if (this.#isKeepaliveDue || this.#unackedBytes > 0 || outbox.hasUnwritten) this.schedule();
    }
  }

  #handleEcho(id: number): void {
    const keepalive = this.#keepalive;
    if (!keepalive || id !== this.#keepaliveId) return;
    this.#keepalive = undefined;
    if (this.#echoesAcknowledge) this.#session.outbox.acknowledge(keepalive.seq);
    for (const answer of keepalive.pings) answer();
  }

  #writeSoon(): void {
    if (this.#isWriteDue) return;
    this.#isWriteDue = true;
    void settled.then(this.#afterPromises);
  }

  readonly #afterPromises = (): void => process.nextTick(this.#write);

  readonly #write = (): void => {
    this.#isWriteDue = this.#isWriteWanted = false;
    const { connection } = this;
    for (let hasMore = true; hasMore && !this.#isStopped && !connection.isCongested && this.#burst < BURST_BYTES; ) {
      hasMore = this.#writeMessages();
      if (this.#echo || this.#unackedBytes > 0) this.#writeAnswers();
      this.#writeKeepalive();
      connection.write();
      if (this.#burst >= BURST_BYTES) setImmediate(this.#nextBurst);
    }
    if (this.#isStopped) return;
    if (this.#unackedBytes > 0) this.#ackTimer ??= setTimeout(this.#ackLate, ACK_DELAY).unref();
    this.#session.receiver.written();
  };

  readonly #nextBurst = (): void => {
    this.#burst = 0;
    this.#write();
  };

  readonly #ackLate = (): void => {
    this.#ackTimer = undefined;
    this.#unackedBytes &&= AT_ONCE;
    if (!this.connection.isCongested) this.schedule();
  };

  /** True if it stopped because the batch was full. */
  #writeMessages(): boolean {
    const { outbox, counts, sequence } = this.#session;
    for (let bytes = 0, calls = 0; bytes < BATCH_BYTES && calls < BATCH_CALLS; ) {
      const { lastSeq, unacknowledgedBytes: inFlight } = outbox;
      const mustYield = inFlight >= YIELDING_WINDOW && outbox.isExtended;
      const minPriority = mustYield ? this.#top.priority : 0;
      const message = outbox.next(inFlight < this.#limits.replayBytes ? minPriority : CONTROL_PRIORITY + 1);
      if (message === undefined) return false;
      if (message.seq <= lastSeq) {
        counts.replayed++;
      } else {
        if (message.priority >= this.#top.priority && message.priority < CONTROL_PRIORITY) {
          this.#top.priority = message.priority;
          this.#top.age = 0;
        }
        if (message.whole ? message.flags & FIRST_CHUNK : message.role !== 'frame') counts.messagesSent++;
        counts.bytesSent += message.size;
      }
      const { front, middle, data, size } = message.whole ?? message;
      if (front.length + middle.length + data.length !== size) {
        this.connection.write();
        this.#session.end('fault', detachedError());
        return false;
      }
      this.connection.putMessage(message, sequence.received);
      this.#unackedBytes = 0;
      this.#burst += message.cost;
      bytes += message.cost;
      if (message.role !== 'send') calls++;
    }
    return true;
  }

  #writeAnswers(): void {
    if (this.#echo) this.connection.putControl(this.#echo);
    this.#echo = undefined;
    if (this.#echoesAcknowledge) this.#unackedBytes = 0;
    if (this.#unackedBytes < Math.min(MAX_UNACKED_BYTES, this.#limits.replayBytes / 8)) return;
    this.connection.putControl({ kind: 'ACK', received: this.#session.sequence.received });
    this.#unackedBytes = 0;
  }

  #writeKeepalive(): void {
    const { outbox, receiver } = this.#session;
    const unacknowledged = this.#echoesAcknowledge ? outbox.unacknowledgedBytes : 0;
    const needsAck = unacknowledged > 0 && (outbox.isFlushing || unacknowledged * 2 >= this.#limits.replayBytes);
    if (!this.#isKeepaliveDue && (this.#keepalive || !(needsAck || receiver.requests.pings.size > 0))) return;
    this.#isKeepaliveDue = false;
    // Ceph answers only the last of several keepalives, so one that follows an unanswered one bears the same id.
    if (!this.#keepalive) {
      this.#keepalive = { seq: outbox.lastSeq, pings: [...receiver.requests.pings] };
      this.#keepaliveId = (this.#keepaliveId + 1) % 1e9;
    }
    const seconds = Math.floor(Date.now() / 1000);
    this.connection.putControl({ kind: 'KEEPALIVE2', seconds, nanoseconds: this.#keepaliveId });
  }
}
