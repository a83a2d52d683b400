import { REMOTE_READ, REMOTE_WRITE } from './region.js';

export const Status = {
  success: 0,
  localLength: 1,
  localProtection: 4,
  flushed: 5,
  remoteInvalidRequest: 9,
  remoteAccess: 10,
  retriesExceeded: 12,
  rnrRetriesExceeded: 13,
};

const TCP_GIVES_UP = 15 * 60_000;

/** @typedef {import('./queue-pair.js').QueuePair} QueuePair @typedef {import('./queue-pair.js').Request} Request */

/** One queue pair's side of a reliable connection: its requests on their way out, and its answers to the peer's. */
export class Link {
  #qp;
  #host;
  #transmitLane;
  #requestLane;
  #answerLane;
  /** Sent, and not yet answered. @type {Set<Request>} */
  #unanswered = new Set();
  #readsInFlight = 0;
  #readsBeingServed = 0;
  /** @type {Request[]} */
  #toTransmit = [];
  #cancelRetries;
  #closing = false;
  /** @type {QueuePair | undefined} */
  #knownPeer;

  /** @param {QueuePair} qp */
  constructor(qp) {
    const { scheduler } = qp.host.wire;
    const readFits = () => this.#toTransmit[0].kind !== 'read' || this.#readsInFlight < qp.attributes.readsIssued;
    this.#qp = qp;
    this.#host = qp.host;
    this.isIwarp = qp.host.profile.kind === 'iwarp';
    this.#transmitLane = scheduler.lane('hardware', readFits);
    this.#requestLane = scheduler.lane('hardware', () => this.#pathIsUp());
    this.#answerLane = scheduler.lane('hardware', () => this.#pathIsUp());
  }

  /** The queue pair that this one's number and path lead to, even if it has been destroyed since. */
  get peer() {
    return this.#recognise(this.#host.wire.queuePairs.get(this.#qp.attributes.remoteQpNumber));
  }

  /** iWARP's kernel joins the two ends itself. @param {QueuePair} peer @param {number} reads */
  join(peer, reads) {
    this.#knownPeer = peer;
    if (this.#qp.state === 'error') return;
    Object.assign(this.#qp.attributes, { remoteQpNumber: peer.number, readsIssued: reads, readsServed: reads });
    this.#qp.state = 'rts';
  }

  /** @param {Request} request */
  transmit(request) {
    const { counts } = this.#host;
    const isRead = request.kind === 'read';
    counts[`${request.kind}s`]++;
    counts[isRead ? 'readBytes' : 'sentBytes'] += request.length;
    this.#toTransmit.push(request);
    this.#transmitLane.push(() => {
      this.#toTransmit.shift();
      this.#qp.checkUntouched(request);
      const { posted } = request;
      const bytes = posted && (this.#host.tamper?.(Buffer.from(posted), 'send', this.peer?.host) ?? posted);
      if (isRead) this.#readsInFlight++;
      // An iWARP SEND or WRITE completes once TCP has it, which says nothing of the peer.
      else if (this.isIwarp) this.#qp.finish(request);
      this.#unanswered.add(request);
      this.#requestLane.push(() => this.peer.link.#arrive(this, request, bytes));
      this.#watchForSilence();
    });
  }

  pathChanged() {
    if (this.#pathIsUp() && this.peer.state !== 'error') this.#stopRetrying();
    else this.#watchForSilence();
  }

  /** rdma_disconnect on iWARP: what TCP has already taken still arrives. */
  closeGracefully() {
    this.#closing = true;
    this.#qp.fail();
  }

  /** The queue pair is destroyed, or its process or device is gone. */
  abort() {
    const wasWorking = this.#qp.state !== 'error';
    this.#qp.halt();
    if (wasWorking) this.stopped();
  }

  /** The queue pair has stopped working. What was already on the wire may arrive, or not. */
  stopped() {
    const { random } = this.#host.wire;
    const { peer } = this;
    this.#transmitLane.clear();
    this.#unanswered.clear();
    this.#stopRetrying();
    if (!this.#closing && random.chance(0.5)) this.#requestLane.clear();
    if (random.chance(0.5)) this.#answerLane.clear();
    if (!this.isIwarp) return peer?.link.#watchForSilence();
    this.#qp.cmId?.disconnected();
    if (peer) this.#requestLane.push(() => peer.link.#connectionClosed());
  }

  /** @param {QueuePair | undefined} candidate */
  #recognise(candidate) {
    const { remoteQpNumber, path } = this.#qp.attributes;
    if (this.#knownPeer || !candidate || candidate.number !== remoteQpNumber) return this.#knownPeer;
    if (leadsTo(path, this.#host, candidate.host)) this.#knownPeer = candidate;
    return this.#knownPeer;
  }

  #connectionClosed() {
    if (this.#qp.state === 'error') return;
    if (this.#host.wire.random.chance(0.3)) this.#qp.device.reportFailure(this.#qp, 'the connection was closed');
    this.#qp.fail();
  }

  #pathIsUp() {
    return this.#host.linkUp && this.peer?.host.linkUp === true;
  }

  #watchForSilence() {
    if (this.#cancelRetries || this.#unanswered.size === 0) return;
    if (this.#pathIsUp() && this.peer.state !== 'error') return;
    const { ackTimeout, retryCount } = this.#qp.attributes;
    if (ackTimeout === 0) return;
    const patience = this.isIwarp ? TCP_GIVES_UP : 0.004096 * 2 ** ackTimeout * (retryCount + 1);
    this.#cancelRetries = this.#host.wire.clock.after(patience, () => {
      this.#cancelRetries = undefined;
      const [oldest] = this.#unanswered;
      if (oldest) this.#qp.fail(oldest, Status.retriesExceeded);
    });
  }

  #stopRetrying() {
    this.#cancelRetries?.();
    this.#cancelRetries = undefined;
  }

  /** @param {Link} from @param {Request} request @param {Buffer | undefined} bytes */
  #arrive(from, request, bytes) {
    const qp = this.#qp;
    const [mine, theirs] = [qp.attributes, from.#qp.attributes];
    if (qp.state === 'error') return from.#watchForSilence();
    if (qp.state !== 'rtr' && qp.state !== 'rts') return from.#lose(request, 'not-ready', `the peer is in ${qp.state}`);
    if (this.#recognise(from.#qp) !== from.#qp)
      return from.#lose(request, 'attributes', 'the peer is joined to another queue pair');
    if (mine.receivePsn !== theirs.sendPsn) return from.#lose(request, 'attributes', 'the PSNs differ');
    if (!mine.path?.global !== !theirs.path?.global)
      return from.#lose(request, 'attributes', 'only one end has a global routing header');
    if (!sharePartition(qp, from.#qp)) return from.#lose(request, 'partition', 'the P_Keys do not match');
    if (mine.mtu !== theirs.mtu) return from.#lose(request, 'attributes', 'the path MTUs differ');
    qp.mustListenFirst = false;
    if (request.kind === 'write') return this.#place(from, request, bytes);
    return bytes ? this.#receive(from, request, bytes) : this.#serve(from, request);
  }

  #lose(request, rule, detail) {
    this.#host.violate(rule, `a ${request.kind} was lost: ${detail}`);
    this.#qp.fail(request, Status.retriesExceeded);
  }

  #receive(from, request, bytes) {
    const qp = this.#qp;
    const [receive] = qp.receives;
    if (!receive) {
      from.#host.violate('no-receive', 'a SEND found no receive posted');
      if (this.isIwarp) qp.fail();
      from.#qp.fail(request, Status.rnrRetriesExceeded);
    } else if (bytes.length > receive.length) {
      from.#host.violate('receive-too-short', `a SEND of ${bytes.length} bytes met a receive of ${receive.length}`);
      qp.fail(receive, Status.localLength);
      from.#qp.fail(request, Status.remoteInvalidRequest);
    } else {
      qp.receives.shift();
      receive.region.bytes.set(bytes, receive.offset);
      qp.complete(receive, Status.success, bytes.length);
      this.#answerLane.push(() => from.#answered(request));
    }
  }

  #place(from, request, bytes) {
    if (bytes.length > 0) {
      const target = this.#qp.device.regions.get(request.key);
      const start = target?.reach(this.#qp, REMOTE_WRITE, request);
      if (start === undefined) return this.#deny(from, request);
      target.bytes.set(bytes, start);
    }
    this.#answerLane.push(() => from.#answered(request));
  }

  #deny(from, request) {
    this.#qp.device.reportFailure(this.#qp, 'access violation');
    this.#qp.fail();
    from.#qp.fail(request, Status.remoteAccess);
  }

  /** A READ's bytes are fetched late, so a SEND that was posted after it can be seen first. */
  #serve(from, request) {
    const qp = this.#qp;
    if (++this.#readsBeingServed > qp.attributes.readsServed) {
      from.#host.violate('limits', `more than the ${qp.attributes.readsServed} READs that the peer serves`);
    }
    this.#answerLane.push(() => {
      this.#readsBeingServed--;
      if (qp.state === 'error') return this.#answerLane.clear();
      if (from.#qp.state === 'error') return;
      const { region: target, offset, length, key } = request;
      if (length === 0) return from.#answered(request);
      const source = qp.device.regions.get(key);
      const start = source?.reach(qp, REMOTE_READ, request);
      if (start === undefined) return this.#deny(from, request);
      if (target.released) return from.#qp.fail(request, Status.localProtection);
      target.bytes.set(source.bytes.subarray(start, start + length), offset);
      from.#answered(request);
    });
  }

  #answered(request) {
    if (!this.#unanswered.delete(request)) return;
    if (request.kind === 'read') this.#readsInFlight--;
    if (!request.done) this.#qp.finish(request);
    this.#transmitLane.wake();
  }
}

/** The keys must name one partition, and at least one end must be a full member of it. */
function sharePartition(...queuePairs) {
  const [one, other] = queuePairs.map(({ host, attributes }) => host.pkeys[attributes.pkeyIndex ?? 0]);
  return ((one ^ other) & 0x7fff) === 0 && (one | other) >= 0x8000;
}

/** Whether packets sent along `path` from one host reach the other. */
function leadsTo(path, from, to) {
  if (from.profile.kind !== to.profile.kind) return false;
  const hasGid = path.global && to.gids.some(({ raw }) => raw.equals(path.global.gid));
  if (from.profile.kind === 'infiniband') return path.lid === to.lid && (!path.global || hasGid);
  // The hosts are a router apart, which neither RoCE v1 nor a link-local address crosses.
  const source = from.gids.find(({ index }) => index === path.global.sourceGidIndex);
  return hasGid && (from === to || (source.roceVersion === 2 && source.raw[0] !== 0xfe));
}
