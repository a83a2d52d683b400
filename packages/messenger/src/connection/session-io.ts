import { VerblineError } from '@verbline/core';
import { REPLY_TYPE } from '../dialect.js';
import { timeoutError } from '../errors.js';
import type { Settings } from '../options.js';
import type { Channel, SessionMachine } from '../session/machine.js';
import { MESSAGE_OVERHEAD, type Outgoing } from '../session/outgoing.js';
import { type Control, unexpectedFrame } from '../wire/control.js';
import type { FrameReader } from '../wire/frames.js';
import type { FramedConnection, FrameHandler } from './framed-connection.js';

/** Bytes of one write, beyond its first message. A message of higher priority waits behind no more than this. */
const BATCH_BYTES = 96 * 1024;
/** Requests and replies in one write. A longer run is split, so that the peer works on one part while we do the next. */
const BATCH_CALLS = 64;
/** A request or reply waits this many milliseconds, or bytes, for a message to carry its acknowledgement. */
const LAZY_ACK = { delay: 5, bytes: 256 * 1024 };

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
  #ackTimer: NodeJS.Timeout | undefined;
  #keepaliveId = 0;
  /** The one keepalive that is unanswered: the last seq written before it, and the pings that it stands for. */
  #keepalive: { seq: number; pings: number[] } | undefined;
  #isKeepaliveDue = false;
  #echo: Control<'KEEPALIVE2_ACK'> | undefined;
  /** Between a message's header and its end. */
  #isInMessage = false;
  #isAwaitingRoomForReplies = false;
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
    connection.clearDeadline();
    connection.codec.reader.maxMessageSize = settings.ms_max_message_size;
    session.open(this, cause);
    connection.own(this);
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

  destroy(): void {
    this.#connection.destroy();
  }

  close(timeout: number): Promise<void> {
    this.#unackedBytes &&= Number.POSITIVE_INFINITY;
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
    if (step === 'aborted' || header.seq <= session.sequence.received) {
      session.receiver.discard();
      return true;
    }
    if (!session.receiver.admit(reader)) return false;
    session.sequence.received = header.seq;
    session.counts.messagesReceived++;
    session.counts.bytesReceived += reader.size;
    this.wasUseful = true;
    // A sender may be waiting in `flush`. A request or reply is likely to be followed by a message of ours.
    this.#unackedBytes += header.isRequest || header.type >= REPLY_TYPE ? cost : Number.POSITIVE_INFINITY;
    session.receiver.deliver(reader);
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
    this.#silence = connection.hasRead || connection.isPaused ? 0 : this.#silence + elapsed;
    this.#idleness = this.#silence === 0 || connection.hasWritten ? 0 : this.#idleness + elapsed;
    connection.hasRead = connection.hasWritten = false;
    const idleLimit = settings.ms_connection_idle_timeout * 1000;
    const pathLimit = lossy ? 0 : settings.ms_path_timeout * 1000;
    const isWatched = pathLimit > 0 && (this.#session.needsConnection || this.#isInMessage || this.#keepalive);
    if (idleLimit > 0 && this.#idleness >= idleLimit) {
      const hint = 'Send a ping now and then, or raise ms_connection_idle_timeout.';
      connection.fail(new VerblineError('ERR_VERBLINE_IDLE', `The connection was idle for ${idleLimit} ms`, { hint }));
    } else if (isWatched && this.#silence >= pathLimit) {
      const hint = 'Check the connection and the peer. If it may rightly freeze for so long, raise ms_path_timeout.';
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
    // A peer that leaves its replies unread gets no more of them. Only its own connection stops for that.
    this.#isAwaitingRoomForReplies = header.isRequest && this.#mustStopForReplies();
    if (this.#isAwaitingRoomForReplies) {
      this.schedule();
      return false;
    }
    return session.receiver.admitHeader(reader);
  }

  /** If we have requests out too, the peer may have stopped for the same reason, and one of us must go on. */
  #mustStopForReplies(): boolean {
    const { queue, receiver } = this.#session;
    return queue.blockedReplyBytes > (receiver.pending === 0 ? 0 : this.#settings.ms_dispatch_overdraft_bytes);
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
    for (let hasMore = true; hasMore && !this.#isStopped && !connection.isCongested; ) {
      hasMore = this.#writeMessages();
      this.#writeAnswers();
      this.#writeKeepalive();
      connection.write();
    }
    if (this.#isStopped) return;
    if (this.#unackedBytes > 0) this.#ackTimer ??= setTimeout(this.#ackLate, LAZY_ACK.delay).unref();
    if (this.#isAwaitingRoomForReplies) this.#reconsiderReplies();
  };

  readonly #ackLate = (): void => {
    this.#ackTimer = undefined;
    this.#unackedBytes &&= Number.POSITIVE_INFINITY;
    this.schedule();
  };

  #reconsiderReplies(): void {
    if (!this.#mustStopForReplies()) {
      this.#connection.resume();
    } else if (!this.#connection.isCongested) {
      const hint = 'Keep fewer requests in flight, or raise ms_replay_buffer_bytes on the end that replies.';
      const message = 'The acknowledgements of replies are stuck behind further requests';
      this.#connection.fail(new VerblineError('ERR_VERBLINE_BACKLOG', message, { hint }));
    }
  }

  /** True if it stopped because the batch was full. */
  #writeMessages(): boolean {
    const { queue, counts, sequence } = this.#session;
    const settings = this.#settings;
    // While we do not read, we see no acknowledgements.
    const overdraft = this.#isAwaitingRoomForReplies ? settings.ms_dispatch_overdraft_bytes : 0;
    const replayLimit = settings.ms_replay_buffer_bytes + overdraft;
    for (let bytes = 0, calls = 0; bytes < BATCH_BYTES && calls < BATCH_CALLS; ) {
      let message: Outgoing | undefined = queue.nextReplay();
      if (message !== undefined) {
        counts.replayed++;
      } else {
        message = queue.unacknowledgedBytes < replayLimit ? queue.next() : undefined;
        if (message === undefined) return false;
        counts.messagesSent++;
        counts.bytesSent += message.size;
      }
      this.#connection.codec.writeMessage(message, sequence.received);
      this.#unackedBytes = 0;
      bytes += message.cost;
      if (!message.isPlain) calls++;
    }
    return true;
  }

  #writeAnswers(): void {
    const { codec } = this.#connection;
    const { sequence, lossy } = this.#session;
    if (this.#echo) codec.writeControl(this.#echo);
    this.#echo = undefined;
    if (lossy) this.#unackedBytes = 0;
    if (this.#unackedBytes < LAZY_ACK.bytes) return;
    codec.writeControl({ kind: 'ACK', received: sequence.received });
    this.#unackedBytes = 0;
  }

  #writeKeepalive(): void {
    const { queue, lossy } = this.#session;
    const { pings } = this.#session.receiver;
    const unacknowledged = lossy ? queue.unacknowledgedBytes : 0;
    const isHalfFull = unacknowledged * 2 >= this.#settings.ms_replay_buffer_bytes;
    const isNeeded = pings.size > 0 || (unacknowledged > 0 && (queue.isFlushing || isHalfFull));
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
