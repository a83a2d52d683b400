import { type Connection, type ConnectRequest, type Driver, VerblineError } from '@verbline/core';
import type { PortInfo } from '../fabric.js';
import { addCounts, type Ends, portIsDown, type Site } from '../setup/site.js';
import { zeroCounts } from '../stream/link.js';
import { CephConnection } from './connection.js';
import { CephWire, layoutFor, type WireOptions } from './wire.js';

/** Ceph never grants credits, so a SEND that finds no receive is tried again without limit. */
export const CEPH_RNR_RETRY = 7;

/** What both ways of dialling Ceph have in common. */
export abstract class CephDriver implements Driver {
  readonly timeoutHint =
    "Check that Ceph's daemon has the same ms_type, ms_async_rdma_type and ms_async_rdma_cm, and that no firewall drops the traffic.";
  protected readonly site: Site;
  readonly #wires = new Set<CephWire>();
  readonly #closedCounts = zeroCounts();
  #onIdle: (() => void) | undefined;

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
    const stats = this.site.stats();
    const all = [this.#closedCounts, ...[...this.#wires].map(({ counts }) => counts)];
    const total = zeroCounts();
    for (const counts of all) addCounts(total, counts);
    return { ...stats, rdma: stats.rdma && { ...stats.rdma, ...total } };
  }

  /** Waits for the wires that linger, each of which has its own deadline. */
  async close(): Promise<void> {
    if (this.#wires.size === 0) return;
    await new Promise<void>((resolve) => {
      this.#onIdle = resolve;
    });
  }

  protected open(port: PortInfo, { remote }: Ends, farewell: WireOptions['farewell']): CephWire {
    const { site } = this;
    const { settings } = site;
    const peer = { host: remote.address, port: remote.port };
    const wire = site.onEngine(port, layoutFor(settings).total, (engine) => {
      if (!engine.device.port(port.port).active) throw portIsDown(port);
      return new CephWire(engine, { settings, port: port.port, peer, farewell });
    });
    site.noteUse(port);
    this.#wires.add(wire);
    wire.onRelease(() => {
      addCounts(this.#closedCounts, wire.counts);
      this.#wires.delete(wire);
      if (this.#wires.size === 0) this.#onIdle?.();
    });
    return wire;
  }

  protected connectionOn(wire: CephWire, ends: Ends, { allowHalfOpen }: ConnectRequest): Connection {
    return new CephConnection(wire, { type: this.site.type, ...ends, allowHalfOpen });
  }
}
