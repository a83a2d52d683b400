import { isIPv6 } from 'node:net';
import { errno } from './errno.js';

const PRIVATE_DATA = { connect: 56, accept: 196, reject: 148 };
const [ENODEV, ECONNRESET, ETIMEDOUT, ECONNREFUSED, EHOSTUNREACH] = [-19, -104, -110, -111, -113];
const [NO_LISTENER, BY_APPLICATION] = [8, 28];
const CM_GIVES_UP = 70_000;

const isWildcard = (address) => address === '0.0.0.0' || address === '::';
const addressInfo = (address, port) => ({ address, family: isIPv6(address) ? 'IPv6' : 'IPv4', port });

/** @implements {import('../../packages/verbs/src/device/cm.js').CmId} */
export class CmId {
  onEvent = () => {};
  /** @type {'idle' | 'listening' | 'resolving' | 'resolved' | 'routed' | 'dialling' | 'asked' | 'accepted' | 'answered' | 'connected' | 'over'} */
  #state = 'idle';
  #channel;
  #host;
  #isIwarp;
  #destroyed = false;
  #local;
  #remote;
  #remoteHost;
  #trafficClass = 0;
  #backlog = 0;
  #failoversAtBind = 0;
  #psn;
  #parameters;
  /** @type {CmId | undefined} */
  #peer;
  /** @type {import('./queue-pair.js').QueuePair | undefined} */
  #qp;
  #cancelTimeout;
  #onAnswer;
  /** Messages to the peer's CM. They have no order with the queue pair's traffic. */
  #outbox;

  /** @param {import('./cm-channel.js').CmChannel} channel */
  constructor(channel) {
    const { host } = channel;
    this.#channel = channel;
    this.#host = host;
    this.#isIwarp = host.profile.kind === 'iwarp';
    this.#psn = host.wire.random.below(2 ** 24);
    this.#outbox = host.wire.scheduler.lane('hardware', () => host.linkUp && this.#remoteHost.linkUp);
    channel.ids.add(this);
    host.wire.cmIds.add(this);
  }

  binding() {
    const bound = this.#local !== undefined && !isWildcard(this.#local.address);
    const device = bound ? this.#host.profile.device : undefined;
    return { device, port: bound ? 1 : 0, local: this.#local, remote: this.#remote };
  }

  setTrafficClass(trafficClass) {
    this.#enter('setTrafficClass', 'idle', 'listening', 'resolving', 'resolved', 'asked');
    this.#trafficClass = trafficClass;
  }

  listen(address, port, backlog) {
    this.#enter('listen', 'idle');
    if (!isWildcard(address)) this.#checkOwn(address, 'listen');
    if (this.#listenerOn(this.#host, address, port)) throw errno('EADDRINUSE', 'listen');
    this.#local = addressInfo(address, port || this.#freePort());
    this.#backlog = backlog || 1024;
    this.#failoversAtBind = this.#host.failovers;
    this.#state = 'listening';
  }

  resolveAddress(address, port, localAddress) {
    this.#enter('resolveAddress', 'idle');
    if (localAddress !== undefined) this.#checkOwn(localAddress, 'resolveAddress');
    const { addresses, hasCm, wire } = this.#host;
    const sameFamily = addresses.find((own) => isIPv6(own) === isIPv6(address));
    const source = localAddress ?? (addresses.includes(address) ? address : sameFamily);
    const owners = [this.#host, ...wire.hosts].filter((host) => host.addresses.includes(address));
    this.#remoteHost = owners.find((host) => this.#listenerOn(host, address, port)) ?? owners[0];
    this.#state = 'resolving';
    if (!source || !hasCm || this.#host.removed) return this.#end('address-error', ENODEV);
    if (!this.#remoteHost) return this.#end('address-error', EHOSTUNREACH);
    this.#local = addressInfo(source, this.#freePort());
    this.#remote = addressInfo(address, port);
    this.#emit({ kind: 'address-resolved' }, 'resolved');
  }

  resolveRoute() {
    this.#enter('resolveRoute', 'resolved');
    this.#state = 'resolving';
    this.#emit({ kind: 'route-resolved' }, 'routed');
  }

  attributesFor(state) {
    this.#enter('attributesFor', 'resolved', 'routed', 'dialling', 'asked', 'answered');
    if (this.#isIwarp) throw this.#host.violate('cm-order', 'attributesFor on iWARP');
    const peer = this.#state === 'asked' || this.#state === 'answered' ? this.#peer : undefined;
    // As in the kernel, remote access is granted only once the number of READs is known.
    const pkeyIndex = this.#host.pkeys.indexOf(this.#host.pkey);
    if (state === 'init') return { state, pkeyIndex, port: 1, remoteAccess: peer?.#parameters.reads > 0 };
    if (!peer) throw this.#host.violate('cm-order', `attributes for ${state} before the peer has answered`);
    const { qpNumber, reads, retryCount, rnrRetry } = peer.#parameters;
    const { maxReadsIssued, maxReadsServed } = this.#host.profile.limits;
    if (state === 'rts') {
      const readsIssued = Math.min(reads, maxReadsIssued);
      return { state, sendPsn: this.#psn, readsIssued, ackTimeout: 17, retryCount, rnrRetry };
    }
    return {
      state,
      path: this.#pathTo(peer),
      mtu: Math.min(this.#host.profile.mtu, peer.#host.profile.mtu),
      remoteQpNumber: qpNumber,
      receivePsn: peer.#psn,
      readsServed: Math.min(reads, maxReadsServed),
      minRnrTimer: 0,
    };
  }

  connect(parameters) {
    this.#enter('connect', 'routed');
    const data = this.#take(parameters, 'connect', ['init']);
    this.#state = 'dialling';
    this.#cancelTimeout = this.#host.wire.clock.after(CM_GIVES_UP, () => this.#end('unreachable', ETIMEDOUT));
    this.#outbox.push(() => {
      const listener = this.#listenerOn(this.#remoteHost, this.#remote.address, this.#remote.port);
      const isStranded = listener?.binding().device && listener.#failoversAtBind !== listener.#host.failovers;
      if (listener?.#host.profile.kind === this.#host.profile.kind && !isStranded) listener.#asked(this, data);
      else this.#end('rejected', this.#isIwarp ? ECONNREFUSED : NO_LISTENER);
    });
  }

  /** An iWARP request cannot be withdrawn, so this waits for its answer. */
  whenAnswered(then) {
    const waits = this.#isIwarp && this.#state === 'dialling' && !this.#destroyed;
    if (waits) this.#onAnswer = then;
    else then();
    return waits;
  }

  /** Unlike siw, a card does not block within the call, so there is nothing to cancel. */
  cancelConnect() {}

  accept(parameters) {
    this.#enter('accept', 'asked');
    const dialer = this.#peer;
    const data = this.#take(parameters, 'accept', this.#isIwarp ? ['init'] : ['rtr', 'rts']);
    this.#qp.mustListenFirst = true;
    this.#state = 'accepted';
    if (this.#isIwarp) this.#join({});
    this.#outbox.push(() => {
      if (dialer.#state !== 'dialling') return this.#refused();
      dialer.#cancelTimeout();
      if (this.#isIwarp) dialer.#join({ data });
      else dialer.#emit({ kind: 'connect-response', data }, 'answered');
    });
  }

  establish() {
    this.#enter('establish', 'answered');
    if (this.#qp.state !== 'rts') throw this.#host.violate('not-ready', `establish with a QP in ${this.#qp.state}`);
    const acceptor = this.#peer;
    this.#state = 'connected';
    this.#outbox.push(() => acceptor.#state === 'accepted' && acceptor.#emit({ kind: 'established' }, 'connected'));
  }

  reject(data) {
    this.#enter('reject', 'asked', 'answered');
    this.#sendRejection(this.#padded(data, 'reject'));
  }

  disconnect() {
    if (!this.#channel.credentialsHold() || this.#destroyed) return;
    // On InfiniBand and RoCE the CM does not know our queue pair, and so leaves it as it is.
    if (this.#isIwarp && this.#state === 'connected') this.#qp.link.closeGracefully();
    else if (this.#state === 'connected' || this.#state === 'accepted') this.hangUp();
  }

  destroy() {
    if (this.#destroyed) return;
    if (this.#qp?.destroyed === false) this.#host.violate('destroy-order', 'an id was destroyed before its queue pair');
    if (this.#isIwarp && this.#state === 'dialling' && this.#channel.credentialsHold()) {
      this.#host.violate('blocking', 'destroying an id waits for the answer to its connect');
    }
    this.#destroyed = true;
    // Under other credentials the kernel refuses, and only closing the channel frees the id and its port.
    if (this.#channel.credentialsHold()) this.free();
    this.#answered();
  }

  free() {
    this.#destroyed = true;
    this.hangUp();
    this.#channel.ids.delete(this);
    this.#host.wire.cmIds.delete(this);
  }

  /** Tells the peer, as the kernel does for an id that goes away. */
  hangUp() {
    const state = this.#state;
    this.#cancelTimeout?.();
    this.#state = 'over';
    if (state === 'asked' || state === 'answered') this.#sendRejection();
    else if (state === 'dialling') this.#outbox.push(() => this.#peer?.#refused());
    else if (state === 'connected' && this.#isIwarp) this.#qp.fail();
    else if (state === 'connected' || state === 'accepted') this.#outbox.push(() => this.#peer.#peerHungUp());
  }

  disconnected() {
    if (this.#state === 'connected') this.#end('disconnected', 0);
  }

  deviceRemoved() {
    if (this.binding().device) this.#emit({ kind: 'device-removal' });
    if (this.binding().device) this.hangUp();
  }

  addressChanged() {
    if (this.binding().device) this.#emit({ kind: 'address-change' });
  }

  #pathTo(peer) {
    const { ipoib, serviceLevel } = this.#host;
    const gidOf = (id) => id.#host.gids[ipoib ? 0 : 2 * (id.#host.addresses.indexOf(id.#local.address) + 1) + 1];
    const global = {
      gid: gidOf(peer).raw,
      sourceGidIndex: gidOf(this).index,
      hopLimit: 64,
      trafficClass: this.#trafficClass,
      flowLabel: 0,
    };
    const isGlobal = !ipoib || [this, peer].some((id) => id.#host.profile.needsGrh);
    return { port: 1, lid: ipoib ? peer.#host.lid : 0, serviceLevel, global: isGlobal ? global : undefined };
  }

  #peerHungUp() {
    if (this.#state === 'connected') this.disconnected();
    else this.#refused();
  }

  /** The peer has given up before the connection was complete. */
  #refused(data) {
    if (this.#isIwarp && this.#state === 'connected') this.#qp.fail();
    // iWARP tells the accepting end nothing until it has accepted.
    else if (this.#isIwarp && this.#state === 'asked') return;
    else this.#end('rejected', this.#isIwarp ? ECONNRESET : BY_APPLICATION, data);
  }

  #sendRejection(data) {
    this.#state = 'over';
    this.#outbox.push(() => this.#peer.#refused(data));
  }

  #asked(dialer, data) {
    // A request beyond the backlog is dropped, and so runs into the dialer's timeout.
    if (this.#backlog === 0) return;
    const requestId = new CmId(this.#channel);
    requestId.#state = 'asked';
    requestId.#peer = dialer;
    requestId.#local = dialer.#remote;
    requestId.#remote = dialer.#local;
    requestId.#remoteHost = dialer.#host;
    requestId.#trafficClass = dialer.#trafficClass;
    dialer.#peer = requestId;
    this.#backlog--;
    this.#channel.deliver(() => {
      this.#backlog++;
      if (this.#destroyed) requestId.free();
      else this.onEvent({ kind: 'connect-request', status: 0, data, requestId });
    });
  }

  #join(event) {
    this.#state = 'connected';
    this.#qp.link.join(this.#peer.#qp, Math.min(this.#parameters.reads, this.#peer.#parameters.reads));
    this.#emit({ kind: 'established', ...event });
    if (this.#qp.state === 'error') this.disconnected();
  }

  #take(parameters, call, qpStates) {
    const host = this.#host;
    const { qpNumber, reads } = parameters;
    const { maxReadsIssued, maxReadsServed } = host.profile.limits;
    const qp = host.wire.queuePairs.get(qpNumber);
    if (qp?.host !== host) throw host.violate('use-after-free', `${call} with no such queue pair`);
    if (!qpStates.includes(qp.state)) throw host.violate('not-ready', `${call} with a queue pair in ${qp.state}`);
    if (reads > Math.min(maxReadsIssued, maxReadsServed) || (this.#isIwarp && reads < 1)) {
      throw host.violate('limits', `${call} with ${reads} READs`);
    }
    const data = this.#padded(parameters.data, call);
    this.#parameters = { ...parameters };
    this.#qp = qp;
    qp.cmId = this;
    return data;
  }

  #padded(data, call) {
    const room = PRIVATE_DATA[call];
    if (data.length > room) throw this.#host.violate('limits', `${call} with ${data.length} bytes of private data`);
    const sent = this.#host.tamper?.(Buffer.from(data), call, this.#remoteHost) ?? Buffer.from(data);
    return this.#isIwarp ? sent : Buffer.concat([sent], room);
  }

  /** A peer can end an id at any moment, so a call on one that is over fails without being a fault. */
  #enter(call, ...states) {
    if (this.#destroyed) throw this.#host.violate('use-after-free', `${call} on a destroyed id`);
    this.#channel.enter(call);
    if (this.#state === 'over') throw errno('EINVAL', call);
    if (!states.includes(this.#state)) throw this.#host.violate('cm-order', `${call} while ${this.#state}`);
  }

  #checkOwn(address, call) {
    if (!this.#host.addresses.includes(address)) throw errno('EADDRNOTAVAIL', call);
    if (!this.#host.hasCm || this.#host.removed) throw errno('ENODEV', call);
  }

  #listenerOn(host, address, port) {
    const matches = ({ address: bound, port: boundPort }) =>
      boundPort === port &&
      isIPv6(bound) === isIPv6(address) &&
      (bound === address || isWildcard(bound) || isWildcard(address));
    return [...host.wire.cmIds].find((id) => id.#state === 'listening' && id.#host === host && matches(id.#local));
  }

  #freePort() {
    return 32768 + (this.#host.wire.freshNumber() % 28000);
  }

  #end(kind, status, data) {
    if (this.#state === 'over') return;
    this.#cancelTimeout?.();
    this.#emit({ kind, status, data }, 'over');
  }

  #emit({ kind, status = 0, data = Buffer.alloc(0) }, state = this.#state) {
    this.#state = state;
    this.#channel.deliver(() => this.#answered() || this.#destroyed || this.onEvent({ kind, status, data }));
  }

  #answered() {
    const then = this.#onAnswer;
    this.#onAnswer = undefined;
    then?.();
    return then !== undefined;
  }
}
