import { randomInt } from 'node:crypto';
import type { Connection, ConnectRequest } from '@verbline/core';
import {
  ACK_TIMEOUT,
  CEPH_RNR_RETRY,
  CephDriver,
  type CephWire,
  callFailed,
  inOurClass,
  type PortGid,
  RETRY_COUNT,
  type Site,
} from '@verbline/verbs';
import { type CephRecord, decodeRecord, encodeRecord, recordLength } from './ceph-record.js';
import type { GidChooser } from './gid-chooser.js';
import { describePath, noPath, pathTo } from './path.js';
import { dialForSetup, endsOf, SideChannel } from './side-channel.js';

/** Fixed in Ceph, and not negotiated. */
const MTU = 1024;
/** 0.64 ms, after which Ceph tries again a SEND that found no receive. */
const MIN_RNR_TIMER = 12;

/** Dials Ceph on InfiniBand and RoCE, with its text handshake over TCP. */
export class CephTcpDriver extends CephDriver {
  readonly #gids: GidChooser;

  constructor(site: Site, gids: GidChooser) {
    super(site);
    this.#gids = gids;
  }

  async connect(request: ConnectRequest): Promise<Connection> {
    const socket = await dialForSetup(request, this.#gids);
    const channel = new SideChannel(socket, recordLength);
    let opened: CephWire | undefined;
    try {
      const ends = endsOf(socket);
      const source = this.#gids.choose(ends.local.address);
      const wire = this.open(source.port, ends, 'empty-send');
      opened = wire;
      wire.onRelease(() => channel.close());
      wire.qp.modify({ state: 'init', pkeyIndex: 0, port: source.port.port, remoteAccess: false });
      wire.postReceives();
      const { lid } = wire.engine.device.port(source.port.port);
      const ours = { lid, qpNumber: wire.qp.number, psn: randomInt(2 ** 24), peerQpNumber: 0, gid: source.gid.raw };
      channel.send(encodeRecord(ours));
      const theirs = decodeRecord(await channel.receive(request.signal));
      if (wire.failure) throw wire.failure;
      this.#join(wire, source, ours, theirs);
      // Ceph neither sends nor delivers until it has our record again, with its own number in it.
      channel.send(encodeRecord({ ...ours, peerQpNumber: theirs.qpNumber }));
      channel.watch(() => wire.disconnected());
      return this.connectionOn(wire, ends, request);
    } catch (cause) {
      const error = request.signal.aborted ? request.signal.reason : callFailed(opened?.engine.name ?? 'set-up', cause);
      opened?.abort(error);
      channel.close();
      throw error;
    }
  }

  #join({ qp }: CephWire, source: PortGid, ours: CephRecord, theirs: CephRecord): void {
    const receiving = {
      path: pathTo(source, theirs),
      mtu: MTU,
      remoteQpNumber: theirs.qpNumber,
      receivePsn: theirs.psn,
      readsServed: 0,
      minRnrTimer: MIN_RNR_TIMER,
    };
    try {
      qp.modify(inOurClass({ state: 'rtr', ...receiving }, this.site.settings));
    } catch (cause) {
      throw noPath(describePath(source, theirs.gid), cause);
    }
    const retries = { ackTimeout: ACK_TIMEOUT, retryCount: RETRY_COUNT, rnrRetry: CEPH_RNR_RETRY };
    qp.modify({ state: 'rts', sendPsn: ours.psn, readsIssued: 0, ...retries });
  }
}
