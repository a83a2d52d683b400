import { type PortStats, type Transport, VerblineError, type Warning } from '@verbline/core';
import {
  checkObject,
  closedError,
  diagnostic,
  Emitter,
  fetchPorts,
  setImmediate,
  warningSink,
} from '@verbline/core/internal';
import { parseAddresses } from '../address.js';
import type { Messenger } from '../api.js';
import { guarded } from '../errors.js';
import { createMessenger } from '../messenger.js';
import { checkKeys, milliseconds, readSettings, type Settings } from '../options.js';
import { parseEntityName } from '../wire/entity.js';
import type * as api from './api.js';
import { HEARTBEAT_TYPE, type Network, Watch } from './watch.js';

const NETWORKS = ['front', 'back'] as const;
const LONGEST_TICK = 200;
const TICKS_PER_INTERVAL = 10;
/** A tick may be this many ticks late before the rest of its delay is put down to a stall of our own. */
const TOLERATED_TICKS = 3;

const describe = ({ message }: { name: string } & api.HeartbeatReport): string => message;
const publish = { down: diagnostic('heartbeat:down', describe), up: diagnostic('heartbeat:up', describe) };

interface Side {
  name: api.HeartbeatNetwork;
  transport: Transport;
  messenger: Messenger;
}

/** Listens for heartbeats on each network, with connections of their own, so that bulk data cannot starve them. */
export async function createHeartbeats(options: api.HeartbeatOptions): Promise<api.Heartbeats> {
  const settings = readSettings('The options of heartbeats', options, ['front', 'back', 'bind']);
  const { name, tls, onWarning, bind = {} } = options;
  checkKeys('The options of `bind`', bind, NETWORKS);
  const { osd_heartbeat_interval: interval, osd_heartbeat_grace: grace } = settings;
  if (grace <= interval) {
    const message = `osd_heartbeat_grace (${grace} s) is not above osd_heartbeat_interval (${interval} s)`;
    const hint = 'Make the grace about three times the interval, or healthy peers will be reported.';
    throw new VerblineError('ERR_VERBLINE_CONFIG', message, { hint });
  }
  const own = { ...settings, ms_max_backoff: Math.min(settings.ms_max_backoff, interval) };
  const shared = { name, tls, onWarning, policy: 'stateless_server', settings: own } as const;
  const sides: Side[] = [];
  try {
    for (const network of options.back === undefined ? (['front'] as const) : NETWORKS) {
      const transport = options[network] as Transport;
      const messenger = await createMessenger(transport, shared);
      sides.push({ name: network, transport, messenger });
      messenger.handle(HEARTBEAT_TYPE, ({ data }) => ({ data }));
      await messenger.bind(bind[network]);
    }
  } catch (error) {
    await Promise.all(sides.map(({ messenger }) => messenger.close()));
    throw error;
  }
  return new Watcher(sides, settings, warningSink(onWarning));
}

/** Counters are slow to read, so a network's watches share each reading, and only a report waits for one. */
function portReader(transport: Transport, maxAge: number): Network['readPorts'] {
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

class Watcher extends Emitter<api.HeartbeatEvents> implements api.Heartbeats {
  readonly addresses: api.HeartbeatAddresses;
  readonly #networks: Network[];
  readonly #watches = new Map<string, Watch[]>();
  readonly #warn: (warning: Warning) => void;
  readonly #tick: number;
  #lastTick = performance.now();
  /** Milliseconds that the watches have yet to be told of. */
  #elapsed = 0;
  readonly #timer: NodeJS.Timeout;
  #closing: Promise<void> | undefined;

  constructor(sides: Side[], settings: Settings, warn: (warning: Warning) => void) {
    super();
    const interval = milliseconds(settings.osd_heartbeat_interval);
    const grace = milliseconds(settings.osd_heartbeat_grace);
    const padding = Buffer.alloc(settings.osd_heartbeat_min_size);
    this.#warn = warn;
    this.#networks = sides.map(({ name, transport, messenger }) => {
      messenger.on('error', (error) => this.emit('error', error));
      const report: Network['report'] = (event, what) => this.#report(messenger.name, event, what);
      return { name, messenger, padding, interval, grace, readPorts: portReader(transport, interval), report };
    });
    const [front, back] = sides.map(({ messenger }) => messenger.address as string);
    this.addresses = back === undefined ? { front: front as string } : { front: front as string, back };
    this.#tick = Math.min(LONGEST_TICK, Math.ceil(Math.min(interval, grace - interval) / TICKS_PER_INTERVAL));
    this.#timer = setInterval(() => this.#countTick(), this.#tick).unref();
  }

  watch(peer: string, addresses: api.HeartbeatAddresses): void {
    parseEntityName(peer);
    checkObject("a peer's addresses", addresses);
    parseAddresses(addresses.front);
    if (addresses.back !== undefined) parseAddresses(addresses.back);
    if (this.#closing) throw closedError('set of heartbeats');
    this.unwatch(peer);
    const shared = this.#networks.filter(({ name }) => addresses[name] !== undefined);
    const watches = shared.map((network) => new Watch(network, peer, addresses[network.name] as string));
    this.#watches.set(peer, watches);
  }

  unwatch(peer: string): void {
    for (const watch of this.#watches.get(peer) ?? []) watch.stop();
    this.#watches.delete(peer);
  }

  status(): api.HeartbeatStatus[] {
    return [...this.#watches.values()].flat().map((watch) => watch.status);
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** A tick counts in full whatever the clock says, since a unit test may mock the timers and not the clock. */
  #countTick(): void {
    const now = performance.now();
    // By way of an immediate, so that answers which are already here are read first.
    if (this.#elapsed === 0) setImmediate(() => this.#advance());
    this.#elapsed += Math.max(this.#tick, now - this.#lastTick);
    this.#lastTick = now;
  }

  #advance(): void {
    const elapsed = Math.min(this.#elapsed, this.#tick * TOLERATED_TICKS);
    this.#elapsed = 0;
    for (const watches of this.#watches.values()) for (const watch of watches) watch.tick(elapsed, this.#tick);
  }

  #report(name: string, event: 'down' | 'up', report: api.HeartbeatReport): void {
    publish[event]({ name, ...report });
    if (guarded(() => this.emit(event, report)) !== false || event === 'up') return;
    const hint = 'If the other network answers, look at this link: `verbline counters --watch` on both hosts.';
    this.#warn({ code: 'VERBLINE_PEER_SILENT', message: report.message, hint });
  }

  async #close(): Promise<void> {
    clearInterval(this.#timer);
    for (const peer of this.#watches.keys()) this.unwatch(peer);
    await Promise.all(this.#networks.map(({ messenger }) => messenger.close()));
  }
}
