import { VerblineError } from '@verbline/core';
import type { Message } from '../api.js';
import { timeoutError } from '../errors.js';
import type { Host } from '../host.js';
import type { Link, LinkOwner } from '../link.js';
import type { Throttled } from '../throttle.js';
import { type Control, unexpectedFrame } from '../wire/control.js';
import type { FrameReader } from '../wire/frames.js';
import type { SessionCore } from './core.js';
import { MESSAGE_OVERHEAD, type Outgoing, REPLY_TYPE } from './outgoing.js';

/** Bytes of one write, beyond its first message. A message of higher priority waits behind no more than this. */
const BATCH_BYTES = 96 * 1024;
/** Requests and replies in one write. A longer run is split, so that the peer works on one part while we do the next. */
const BATCH_CALLS = 64;
/** A message from this size up gets its room in the throttle before it is read. */
const RESERVE_FROM = 64 * 1024;
/** A request or reply waits this many milliseconds, or bytes, for a message to carry its acknowledgement. */
const LAZY_ACK = { delay: 5, bytes: 256 * 1024 };

const settled = Promise.resolve();

/** An open session's work on one link: batches of messages, acknowledgements, keepalives and back-pressure. */
export class Traffic implements LinkOwner, Throttled {
  readonly link: Link;
  /** Whether any message has got through on this link, in either direction. */
  hasProgressed = false;
  /** Milliseconds since it opened, counted by `tick`. */
  age = 0;
  readonly #session: SessionCore;
  readonly #host: Host;
  #isStopped = false;
  #isWriteDue = false;
  /** Something called `schedule` while the link was reading, and `handleQuiet` has yet to see to it. */
  #isWriteWanted = false;
  #acknowledged: number;
  /** Bytes received and not yet acknowledged, or infinity if the acknowledgement should not wait. */
  #ackDebt = 0;
  #ackTimer: NodeJS.Timeout | undefined;
  #keepaliveId = 0;
  /** The one keepalive that is unanswered: the last seq written before it, and the pings that it stands for. */
  #keepalive: { seq: number; pings: number[] } | undefined;
  #isKeepaliveDue = false;
  #echo: Control<'KEEPALIVE2_ACK'> | undefined;
  #reserved = 0;
  /** Between a message's header and its end. */
  #isInMessage = false;
  #isAwaitingRoomForReplies = false;
  #silence = 0;
  #idleness = 0;

  constructor(link: Link, session: SessionCore, host: Host) {
    this.link = link;
    this.#session = session;
    this.#host = host;
    this.#acknowledged = session.ledger.received;
    link.codec.reader.maxMessageSize = host.settings.ms_max_message_size;
  }

  get expectsAnswer(): boolean {
    return this.#session.waits > 0;
  }

  /** Writes once the present callback and all the promises that it settles have run, so that they share one write. */
  schedule(): void {
    if (this.link.isReading) this.#isWriteWanted = true;
    else this.#writeSoon();
  }

  /** Leaves the link with no owner. */
  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#ackTimer);
    this.#unreserve();
    this.#host.throttle.forget(this);
    this.link.own(undefined);
  }

  /** Tells the peer what has arrived, so that a session that closes leaves nothing for it to replay. */
  acknowledgeNow(): void {
    this.#ackDebt = Number.POSITIVE_INFINITY;
    this.#writeAnswers();
    this.link.write();
  }

  retry(): void {
    this.link.resume();
  }

  handleControl(frame: Control): void {
    this.#session.ledger.confirmed = true;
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
    if (step === 'header') return this.#handleHeader(reader, cost);
    const session = this.#session;
    const isWanted = step === 'message' && header.seq > session.ledger.received;
    if (isWanted && header.type < REPLY_TYPE) {
      const { throttle } = this.#host;
      if (!(this.#reserved > 0 ? throttle.admitsReserved(cost, this) : throttle.admits(cost, this))) return false;
    }
    if (this.#reserved > 0) this.#unreserve();
    if (!isWanted) return true;
    session.ledger.received = header.seq;
    session.counts.messagesReceived++;
    session.counts.bytesReceived += reader.size;
    this.hasProgressed = true;
    // A sender may be waiting in `flush`. A request or reply is likely to be followed by a message of ours.
    this.#ackDebt += header.isRequest || header.type >= REPLY_TYPE ? cost : Number.POSITIVE_INFINITY;
    const { type, priority, version, compatVersion, tid, seq } = header;
    const { front, middle, data } = reader;
    const message: Message = { type, priority, version, compatVersion, tid, seq, front, middle, data };
    session.deliver(message, cost, header.isRequest);
    return true;
  }

  handleQuiet(isNewInput: boolean): void {
    const { hasUnwritten } = this.#session.outbox;
    // What handlers have answered on the spot need not wait for promises.
    if (isNewInput && hasUnwritten && this.#ackDebt > 0 && !this.#isWriteDue) this.#write();
    else if (hasUnwritten || this.#isWriteWanted || this.#ackDebt > 0) this.#writeSoon();
  }

  handleDrain(): void {
    this.schedule();
  }

  handleFailure(error: Error): void {
    this.#session.fault(error);
  }

  /** Time is counted in ticks and not read from a clock, so a stall of our own event loop counts as one tick. */
  tick(elapsed: number): void {
    const { link } = this;
    const { settings } = this.#host;
    const { lossy, outbox } = this.#session;
    this.age += elapsed;
    this.#silence = link.hasRead || link.isPaused ? 0 : this.#silence + elapsed;
    this.#idleness = this.#silence === 0 || link.hasWritten ? 0 : this.#idleness + elapsed;
    link.hasRead = link.hasWritten = false;
    const idleLimit = settings.ms_connection_idle_timeout * 1000;
    const pathLimit = lossy ? 0 : settings.ms_path_timeout * 1000;
    const isWatched = pathLimit > 0 && (this.#session.needsConnection || this.#isInMessage || this.#keepalive);
    if (idleLimit > 0 && this.#idleness >= idleLimit) {
      const hint = 'Send a ping now and then, or raise ms_connection_idle_timeout.';
      link.fail(new VerblineError('ERR_VERBLINE_IDLE', `The connection was idle for ${idleLimit} ms`, { hint }));
    } else if (isWatched && this.#silence >= pathLimit) {
      const hint = 'Check the link and the peer. If it may rightly freeze for so long, raise ms_path_timeout.';
      link.fail(timeoutError(`Nothing came over ${link.connection.type} for ${pathLimit} ms`, hint));
    } else {
      if (!isWatched) this.#silence = Math.min(this.#silence, elapsed);
      // A peer that we do not read from, or whose long message is still arriving, must still hear that we are alive.
      const owesSignOfLife = !lossy && (link.isPaused || this.#isInMessage);
      const wantsSignOfLife = isWatched && this.#silence * 4 >= pathLimit;
      if (owesSignOfLife || wantsSignOfLife || (lossy && outbox.unacknowledgedBytes > 0 && !this.#keepalive)) {
        this.#isKeepaliveDue = true;
        this.schedule();
      }
    }
  }

  #handleHeader({ header }: FrameReader, cost: number): boolean {
    const session = this.#session;
    session.ledger.confirmed = true;
    this.#handleAck(header.ackSeq);
    if (header.type >= REPLY_TYPE) return true;
    // A peer that leaves its replies unread gets no more of them. Only its own connection stops for that.
    this.#isAwaitingRoomForReplies = header.isRequest && this.#mustStopForReplies();
    if (this.#isAwaitingRoomForReplies) {
      this.schedule();
      return false;
    }
    if (cost < RESERVE_FROM) return true;
    if (!this.#host.throttle.reserve(cost, this)) return false;
    this.#reserved = cost;
    return true;
  }

  /** If we have requests out too, the peer may have stopped for the same reason, and one of us must go on. */
  #mustStopForReplies(): boolean {
    const { outbox, requests } = this.#session;
    return outbox.blockedReplyBytes > (requests.size === 0 ? 0 : this.#host.settings.ms_dispatch_overdraft_bytes);
  }

  #unreserve(): void {
    if (this.#reserved > 0) this.#host.throttle.unreserve(this.#reserved);
    this.#reserved = 0;
  }

  #handleAck(seq: number): void {
    const { outbox } = this.#session;
    const before = outbox.unacknowledgedBytes;
    outbox.acknowledge(seq);
    if (outbox.unacknowledgedBytes < before) this.hasProgressed = true;
  }

  /** The peer reads in order, so an answered keepalive acknowledges all before it. Lossy sessions have no other way. */
  #handleEcho(id: number): void {
    const keepalive = this.#keepalive;
    if (!keepalive || id !== this.#keepaliveId) return;
    this.#keepalive = undefined;
    if (this.#session.lossy) this.#handleAck(keepalive.seq);
    for (const tid of keepalive.pings) this.#session.pingAnswered(tid);
  }

  #writeSoon(): void {
    if (this.#isWriteDue) return;
    this.#isWriteDue = true;
    void settled.then(this.#afterPromises);
  }

  readonly #afterPromises = (): void => process.nextTick(this.#write);

  readonly #write = (): void => {
    this.#isWriteDue = this.#isWriteWanted = false;
    const { link } = this;
    for (let hasMore = true; hasMore && !this.#isStopped && !link.isCongested; ) {
      hasMore = this.#writeMessages();
      this.#writeAnswers();
      this.#writeKeepalive();
      link.write();
    }
    if (this.#isStopped) return;
    if (this.#ackDebt > 0) this.#ackTimer ??= setTimeout(this.#ackLate, LAZY_ACK.delay).unref();
    if (this.#isAwaitingRoomForReplies) this.#reconsiderReplies();
  };

  readonly #ackLate = (): void => {
    this.#ackTimer = undefined;
    if (this.#ackDebt === 0) return;
    this.#ackDebt = Number.POSITIVE_INFINITY;
    this.schedule();
  };

  #reconsiderReplies(): void {
    if (!this.#mustStopForReplies()) {
      this.link.resume();
    } else if (!this.link.isCongested) {
      const hint = 'Keep fewer requests in flight, or raise ms_replay_buffer_bytes on the end that replies.';
      const message = 'The acknowledgements of replies are stuck behind further requests';
      this.link.fail(new VerblineError('ERR_VERBLINE_BACKLOG', message, { hint }));
    }
  }

  /** True if it stopped because the batch was full. */
  #writeMessages(): boolean {
    const { outbox, counts, ledger } = this.#session;
    const { settings } = this.#host;
    // While we do not read, we see no acknowledgements.
    const overdraft = this.#isAwaitingRoomForReplies ? settings.ms_dispatch_overdraft_bytes : 0;
    const replayLimit = settings.ms_replay_buffer_bytes + overdraft;
    for (let bytes = 0, calls = 0; bytes < BATCH_BYTES && calls < BATCH_CALLS; ) {
      let message: Outgoing | undefined = outbox.nextReplay();
      if (message !== undefined) {
        counts.replayed++;
      } else {
        message = outbox.unacknowledgedBytes < replayLimit ? outbox.next() : undefined;
        if (message === undefined) return false;
        counts.messagesSent++;
        counts.bytesSent += message.size;
      }
      this.link.codec.writeMessage(message, ledger.received);
      this.#acknowledged = ledger.received;
      this.#ackDebt = 0;
      bytes += message.cost;
      if (!message.isPlain) calls++;
    }
    return true;
  }

  #writeAnswers(): void {
    const { codec } = this.link;
    const { ledger, lossy } = this.#session;
    if (this.#echo) codec.writeControl(this.#echo);
    this.#echo = undefined;
    if (lossy || this.#acknowledged === ledger.received) this.#ackDebt = 0;
    if (this.#ackDebt < LAZY_ACK.bytes) return;
    codec.writeControl({ kind: 'ACK', received: ledger.received });
    this.#acknowledged = ledger.received;
    this.#ackDebt = 0;
  }

  #writeKeepalive(): void {
    const { outbox, lossy, pings } = this.#session;
    const unacknowledged = lossy ? outbox.unacknowledgedBytes : 0;
    const isHalfFull = unacknowledged * 2 >= this.#host.settings.ms_replay_buffer_bytes;
    const isNeeded = pings.size > 0 || (unacknowledged > 0 && (outbox.isFlushing || isHalfFull));
    if (!this.#isKeepaliveDue && (this.#keepalive || !isNeeded)) return;
    this.#isKeepaliveDue = false;
    // Ceph answers only the last of several keepalives, so one that follows an unanswered one bears the same id.
    if (!this.#keepalive) {
      this.#keepalive = { seq: outbox.lastSeq, pings: [...pings] };
      this.#keepaliveId = (this.#keepaliveId + 1) % 1e9;
    }
    const seconds = Math.floor(Date.now() / 1000);
    this.link.codec.writeControl({ kind: 'KEEPALIVE2', seconds, nanoseconds: this.#keepaliveId });
  }
}
