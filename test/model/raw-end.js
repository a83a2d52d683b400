import { REMOTE_READ, REMOTE_WRITE } from './region.js';
import { Wire } from './wire.js';

export const SIGNALLED = 1;
export const INLINE = 2;
const READ = 8;

/** Plain verbs on one model host, with no protocol, for the tests of the model itself. */
export class RawEnd {
  events = [];
  cmEvents = [];

  /** @param {import('./host.js').Host} host */
  constructor(host, { depth = 4, cqEntries = 8 } = {}) {
    const record = (name) => (first, second) =>
      void this.events.push(`${name} ${second?.code ?? second ?? first ?? ''}`.trim());
    const names = ['completion', 'postFailed', 'queuePairFailed', 'fatal'];
    this.host = host;
    this.device = host.provider.open(
      host.profile.device,
      Object.fromEntries(names.map((name) => [name, record(name)])),
    );
    this.cq = this.device.createCq(cqEntries, Infinity);
    const inline = Math.min(48, host.profile.maxInline);
    this.qp = this.device.createQueuePair({ cq: this.cq, sendDepth: depth, receiveDepth: depth, inline }, Infinity);
    this.qp.modify({ state: 'init', pkeyIndex: 0, port: 1, remoteAccess: true });
    this.pool = this.device.allocate(4096, Infinity);
    this.channel = host.provider.openCm((error) => this.cmEvents.push({ kind: error.code }));
  }

  /** Moves to RTS by hand, as set-up over TCP does. @param {RawEnd} peer */
  aimAt(peer, { sendPsn = 7, mtu = 1024, lid = peer.host.lid } = {}) {
    const path = { port: 1, lid, serviceLevel: 0 };
    const remoteQpNumber = peer.qp.number;
    this.qp.modify({ state: 'rtr', path, mtu, remoteQpNumber, receivePsn: 7, readsServed: 1, minRnrTimer: 1 });
    this.qp.modify({ state: 'rts', sendPsn, readsIssued: 1, ackTimeout: 14, retryCount: 7, rnrRetry: 0 });
  }

  createId() {
    return this.adopt(this.channel.createId());
  }

  adopt(id) {
    id.onEvent = (event) => this.cmEvents.push(event);
    return id;
  }

  cmParameters(data = Buffer.from('hi')) {
    return { qpNumber: this.qp.number, data, reads: 1, retryCount: 7, rnrRetry: 0 };
  }

  /** Slot `n` is 100 bytes of the pool, and its wrId is `n`. */
  receive(...slots) {
    for (const slot of slots) this.device.queueReceive(this.qp, slot, this.pool, slot * 100, 100);
    this.device.submit();
  }

  send(text, { flags = SIGNALLED, wrId = 99 } = {}) {
    this.device.queueSend(this.qp, wrId, this.pool, 2000, this.pool.bytes.write(text, 2000), flags);
    this.device.submit();
  }

  /** Memory that a READ may take from, or fill. */
  open(text) {
    const region = this.device.allocate(text.length, Infinity, REMOTE_READ | REMOTE_WRITE);
    region.bytes.write(text);
    return region;
  }

  read(target, { address, key, length }) {
    this.device.queueTransfer(this.qp, 77, READ | SIGNALLED, target, 0, length, key, address);
    this.device.submit();
  }

  /** Each completion as `wrId:status`. */
  poll() {
    const { completions } = this.device;
    return Array.from({ length: this.device.poll(0) }, (_, i) => `${completions[i * 4 + 1]}:${completions[i * 4 + 2]}`);
  }
}

/** Two hosts, not yet joined, on a wire that only records violations. */
export function twoEnds(profile, { seed = 1, ...options } = {}) {
  const wire = new Wire({ seed, onViolation() {} });
  const [a, b] = [0, 1].map(() => new RawEnd(wire.addHost({ profile, ...options }), options));
  return { wire, a, b, broken: () => wire.violations.map(({ rule }) => rule) };
}

export function joinedByHand(options) {
  const ends = twoEnds('connectx-ib', options);
  ends.a.aimAt(ends.b);
  ends.b.aimAt(ends.a);
  return ends;
}

/** Has `a` dial port 9, and gives its id. */
export async function dial({ wire, a }) {
  const id = a.createId();
  id.resolveAddress('127.0.0.1', 9, undefined, 1000);
  await wire.settle();
  id.resolveRoute(1000);
  await wire.settle();
  id.connect(a.cmParameters());
  await wire.settle();
  return id;
}

/** `a` dials and `b` accepts. */
export async function joinedByCm(profile, options) {
  const ends = twoEnds(profile, options);
  const { wire, a, b } = ends;
  const byHand = a.host.profile.kind !== 'iwarp';
  const ready = (end, id) => ['init', 'rtr', 'rts'].map((state) => end.qp.modify(id.attributesFor(state)));
  b.createId().listen('127.0.0.1', 9, 1);
  a.id = await dial(ends);
  b.id = b.adopt(b.cmEvents[0].requestId);
  if (byHand) ready(b, b.id);
  b.id.accept(b.cmParameters());
  await wire.settle();
  if (byHand) ready(a, a.id);
  if (byHand) a.id.establish();
  await wire.settle();
  return ends;
}
