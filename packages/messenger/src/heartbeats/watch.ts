import type { PortStats, Transport } from '@verbline/core';
import { fetchPorts, risenCounters } from '@verbline/core/api/port-counters';
import type { Messenger, Session } from '../api.js';
import type { HeartbeatNetwork, HeartbeatReport, HeartbeatStatus } from './api.js';

/** Ceph's number for a ping between OSDs, though the payload is only padding. */
export const HEARTBEAT_TYPE = 70;

/** What the watches of one network share. Times are in milliseconds. */
export interface Network {
  name: HeartbeatNetwork;
  messenger: Messenger;
  padding: Buffer;
  interval: number;
  grace: number;
  /** The ports' counters, as read within the last interval unless `fresh`. */
  readPorts(fresh: boolean): PortStats[];
  report(event: 'down' | 'up', report: HeartbeatReport): void;
}

/**
 * One peer on one network. Its time passes only by `tick`, which the owner holds back when the event loop stalls, so
 * that a peer is not blamed for answers that we did not ask for or read.
 */
export class Watch {
  readonly #network: Network;
  readonly status: HeartbeatStatus;
  #session: Session | undefined;
  #error: Error | undefined;
  #now = 0;
  #heardAt = 0;
  #nextBeat = 0;
  #since = new Date();
  #ports: PortStats[];
  /** When each heartbeat that may still be answered in time was sent. */
  readonly #unanswered = new Set<{ sentAt: number }>();
  #isStopped = false;

  constructor(network: Network, peer: string, address: string) {
    this.#network = network;
    const counts = { sent: 0, answered: 0, missed: 0 };
    const unknown = { lastAnswer: undefined, roundTrip: undefined };
    this.status = { peer, network: network.name, address, state: 'waiting', ...unknown, ...counts };
    this.#ports = network.readPorts(false);
    void this.#beat();
  }

  /** `untilNext` is the time to the next tick, by which the grace may have passed. */
  tick(elapsed: number, untilNext: number): void {
    if (this.#isStopped) return;
    const { interval, grace } = this.#network;
    this.#now += elapsed;
    for (const beat of this.#unanswered) {
      if (this.#now - beat.sentAt <= interval) break;
      this.#unanswered.delete(beat);
      this.status.missed++;
    }
    if (this.#now >= this.#nextBeat) void this.#beat();
    if (this.status.state === 'down' || this.#now + untilNext - this.#heardAt < grace) return;
    this.status.state = 'down';
    this.#report('down');
  }

  stop(): void {
    this.#isStopped = true;
    this.#session?.destroy();
  }

  #connect(): Session {
    if (this.#session && this.#session.state !== 'closed') return this.#session;
    const { address, peer } = this.status;
    this.#session = this.#network.messenger.connect(address, { name: peer, policy: 'lossy_client', anonymous: true });
    return this.#session.on('state', ({ error }) => {
      this.#error = error ?? this.#error;
    });
  }

  async #beat(): Promise<void> {
    const { interval, grace, padding } = this.#network;
    // Spread out, so that daemons that started together do not beat together.
    this.#nextBeat = this.#now + interval * (0.5 + 0.4 * Math.random());
    const session = this.#connect();
    const beat = { sentAt: this.#now };
    const start = performance.now();
    this.#unanswered.add(beat);
    this.status.sent++;
    try {
      await session.request({ type: HEARTBEAT_TYPE, data: padding }, { timeout: grace });
    } catch {
      // A connection may be dead without knowing it. The next heartbeat dials anew, and may find another path.
      if (this.status.state === 'down' && session.state === 'open') session.destroy();
      return;
    }
    this.#unanswered.delete(beat);
    if (!this.#isStopped) this.#answered(performance.now() - start);
  }

  #answered(roundTrip: number): void {
    const status = this.status;
    const wasDown = status.state === 'down';
    const now = new Date();
    Object.assign(status, { state: 'up', lastAnswer: now, roundTrip, answered: status.answered + 1 });
    if (wasDown) this.#report('up');
    this.#heardAt = this.#now;
    this.#since = now;
    this.#error = undefined;
    this.#ports = this.#network.readPorts(false);
  }

  #report(event: 'down' | 'up'): void {
    const { peer, network, address } = this.status;
    const since = this.#since;
    const error = this.#error;
    const counters = risenCounters(this.#ports, this.#network.readPorts(true));
    const where = `on the ${network} network (${address})`;
    const what = event === 'down' ? `has not answered ${where} since` : `answers again ${where}, after a silence from`;
    const why = error ? `; last error: ${error.message}` : '';
    const faults = counters.filter(({ isError }) => isError);
    const rises = faults.map(({ device, port, counter, rise }) => `${device}/${port} ${counter} +${rise}`).join(', ');
    const message = `${peer} ${what} ${since.toISOString()}${rises && `; error counters rose: ${rises}`}${why}`;
    this.#network.report(event, { peer, network, address, since, counters, error, message });
  }
}

/** Counters are slow to read, so a network's watches share each reading, and only a report waits for one. */
export function portReader(transport: Transport, maxAge: number): Network['readPorts'] {
  const routine = { ports: [] as PortStats[], at: Number.NEGATIVE_INFINITY };
  const latest = { ...routine };
  return (fresh) => {
    const reading = fresh ? latest : routine;
    if (performance.now() - reading.at < (fresh ? 1 : maxAge)) return reading.ports;
    const ports = fresh ? structuredClone(transport.stats().ports) : [];
    if (!fresh) void fetchPorts(transport.stats().ports).then((fetched) => ports.push(...fetched));
    return Object.assign(reading, { ports, at: performance.now() }).ports;
  };
}
