import { type Connection, type ConnectRequest, type Driver, VerblineError } from '@verbline/core';
import type { PortInfo } from '../fabric.js';
import { type Ends, portIsDown, type Site } from '../setup/site.js';
import { CephConnection } from './connection.js';
import { CephWire, layoutFor, type WireOptions } from './wire.js';

/** Ceph never grants credits, so a SEND that finds no receive is tried again without limit. */
export const CEPH_RNR_RETRY = 7;

/** What both ways of dialling Ceph have in common. */
export abstract class CephDriver implements Driver {
  readonly timeoutHint =
    "Check that Ceph's daemon has the same ms_type, ms_async_rdma_type and ms_async_rdma_cm, and that no firewall drops the traffic.";
  protected readonly site: Site;

  constructor(site: Site) {
    this.site = site;
  }

  abstract connect(request: ConnectRequest): Promise<Connection>;

  async listen(): Promise<never> {
    throw new VerblineError('ERR_VERBLINE_DIAL_ONLY', 'With ms_async_rdma_wire = ceph, a transport can only dial', {
      hint: "Remove the setting. verbline/ceph chooses Ceph's wire by itself, for its own connections alone.",
    });
  }

  stats(): ReturnType<Site['stats']> {
    return this.site.stats();
  }

  close(): Promise<void> {
    return this.site.close();
  }

  protected open(port: PortInfo, { remote }: Ends, farewell: WireOptions['farewell']): CephWire {
    const { site } = this;
    const { settings } = site;
    const peer = { host: remote.address, port: remote.port };
    return site.onEngine(port, layoutFor(settings).total, (engine) => {
      if (!engine.device.port(port.port).active) throw portIsDown(port);
      return site.enrol(new CephWire(engine, { settings, port: port.port, peer, farewell }), port);
    });
  }

  protected connectionOn(wire: CephWire, ends: Ends, { allowHalfOpen }: ConnectRequest): Connection {
    return new CephConnection(wire, { type: this.site.type, ...ends, allowHalfOpen });
  }
}
