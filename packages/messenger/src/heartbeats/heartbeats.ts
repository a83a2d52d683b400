import { type Transport, VerblineError, type Warning } from '@verbline/core';
import { checkKeys, checkObject } from '@verbline/core/util/arguments';
import { diagnostic, warningSink } from '@verbline/core/util/diagnostics';
import { ClosableEmitter } from '@verbline/core/util/emitter';
import { closedError } from '@verbline/core/util/errors';
import { setImmediate } from '@verbline/core/util/timers';
import { parseAddresses } from '../address.js';
import type { BindOptions, Messenger } from '../api.js';
import { guarded } from '../errors.js';
import { createMessenger } from '../messenger.js';
import { milliseconds, readSettings, type Settings } from '../options.js';
import { checkEntityName } from '../wire/entity.js';
import type * as api from './api.js';
import { HEARTBEAT_TYPE, type Network, portReader, Watch } from './watch.js';

const NETWORKS = ['front', 'back'] as const;
const LONGEST_TICK = 200;
const TICKS_PER_INTERVAL = 10;
/** A tick may be this many ticks late before the rest of its delay is put down to a stall of our own. */
const TOLERATED_TICKS = 3;

const describe = ({ message }: { name: string } & api.HeartbeatReport): string => message;
const publish = { down: diagnostic('heartbeat:down', describe), up: diagnostic('heartbeat:up', describe) };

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
  const watcher = new Watcher(settings, warningSink(onWarning));
  try {
    for (const network of options.back === undefined ? (['front'] as const) : NETWORKS) {
      const transport = options[network] as Transport;
      await watcher.listen(network, transport, await createMessenger(transport, shared), bind[network]);
    }
  } catch (error) {
    await watcher.close();
    throw error;
  }
  return watcher;
}

class Watcher extends ClosableEmitter<api.HeartbeatEvents> implements api.Heartbeats {
  readonly addresses: api.HeartbeatAddresses = { front: '' };
  readonly #networks: Network[] = [];
  readonly #beats: Pick<Network, 'interval' | 'grace' | 'padding'>;
  readonly #watches = new Map<string, Watch[]>();
  readonly #warn: (warning: Warning) => void;
  readonly #tick: number;
  #lastTick = performance.now();
  /** Milliseconds that the watches have yet to be told of. */
  #elapsed = 0;
  readonly #timer: NodeJS.Timeout;

  constructor(settings: Settings, warn: (warning: Warning) => void) {
    super();
    const interval = milliseconds(settings.osd_heartbeat_interval);
    const grace = milliseconds(settings.osd_heartbeat_grace);
    this.#warn = warn;
    this.#beats = { interval, grace, padding: Buffer.alloc(settings.osd_heartbeat_min_size) };
    this.#tick = Math.min(LONGEST_TICK, Math.ceil(Math.min(interval, grace - interval) / TICKS_PER_INTERVAL));
    this.#timer = setInterval(() => this.#countTick(), this.#tick).unref();
  }

  async listen(name: api.HeartbeatNetwork, transport: Transport, messenger: Messenger, bind?: BindOptions) {
    const report: Network['report'] = (event, what) => this.#report(messenger.name, event, what);
    const readPorts = portReader(transport, this.#beats.interval);
    this.#networks.push({ name, messenger, ...this.#beats, readPorts, report });
    messenger.on('error', (error) => this.emit('error', error)).handle(HEARTBEAT_TYPE, ({ data }) => ({ data }));
    this.addresses[name] = await messenger.bind(bind);
  }

  watch(peer: string, addresses: api.HeartbeatAddresses): void {
    checkEntityName(peer);
    checkObject("a peer's addresses", addresses);
    parseAddresses(addresses.front);
    if (addresses.back !== undefined) parseAddresses(addresses.back);
    if (this.isClosing) throw closedError('set of heartbeats');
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
    return [...this.#watches.values()].flat().map(({ status }) => ({ ...status }));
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

  protected async shutDown(): Promise<void> {
    clearInterval(this.#timer);
    for (const peer of this.#watches.keys()) this.unwatch(peer);
    await Promise.all(this.#networks.map(({ messenger }) => messenger.close()));
  }
}
