import type {
  Connection,
  ConnectOptions,
  DialOptions,
  Listener,
  ListenOptions,
  Transport,
  TransportAddress,
  TransportStats,
  Warning,
} from '@verbline/core';
import {
  ALLOCATE,
  allocateOwn,
  checkDial,
  checkPort,
  closedError,
  type Dial,
  diagnostic,
  errorCode,
  hostIn,
  LOOPBACK,
  noCommonType,
  OtherHostError,
  REGION_SETTINGS,
  type RegionSettings,
  regionSettingsOf,
  socketError,
} from '@verbline/core/internal';
import { hintOf, joinFailures } from './failures.js';
import { joinListeners } from './joined-listener.js';
import { sumStats } from './sum-stats.js';

export interface Member {
  type: string;
  portOffset: number;
  hostOnly: boolean;
  /** Or why it cannot run here. */
  transport: Transport | Error;
}

export interface ListOptions {
  /** Milliseconds. */
  readyTimeout: number;
  fallbackHosts(): string[] | undefined;
  warn(warning: Warning): void;
}

/** What the channel `verbline:fallback` carries. */
interface FallbackEvent {
  /** `probe`: it cannot run here. `listen`: it cannot listen, or no longer. `connect`: a dial failed. */
  stage: 'probe' | 'listen' | 'connect';
  from: string;
  /** What carries the traffic instead. */
  to: string;
  error: Error;
}

type Running = Member & { transport: Transport };
type Failure = { type: string; error: Error };

const publishFallback = diagnostic<FallbackEvent>(
  'fallback',
  ({ stage, from, to, error }) => `${stage} ${from} -> ${to}: ${error.message}`,
);

/** Tries at a free port whose neighbours are free too. */
const MAX_PORT_DRAWS = 32;
/** Failures that concern the whole call, and so are no reason to go on without a member. */
const FINAL_FOR_LISTEN = new Set(['EADDRINUSE', 'ERR_VERBLINE_CLOSED', 'ENOTFOUND']);
const FINAL_FOR_DIAL = new Set(['ABORT_ERR', 'ERR_VERBLINE_CLOSED', 'ENOTFOUND']);

/** The transport of an `ms_type` with several backends: listens on all that can, and dials them in order. */
export class ListTransport implements Transport {
  readonly type: string;
  readonly #members: Member[];
  readonly #running: Running[];
  readonly #options: ListOptions;
  readonly #listeners = new Set<Listener>();
  readonly #totals = { failedDials: 0, fallbacks: 0 };
  #closing: Promise<void> | undefined;

  constructor(members: Member[], options: ListOptions) {
    this.type = typesOf(members);
    this.#members = members;
    this.#running = members.filter((member): member is Running => !(member.transport instanceof Error));
    this.#options = options;
    for (const { type, transport } of members) {
      if (transport instanceof Error) this.#report('probe', { type, error: transport }, typesOf(this.#running));
    }
  }

  async listen(options: ListenOptions = {}): Promise<Listener> {
    const host = hostIn("listen's options", options) ?? LOOPBACK;
    const port = checkPort(options.port ?? 0, 0);
    for (let draw = 1; ; draw++) {
      try {
        return await this.#listenOnAll(host, port, { ...options, exclusive: options.exclusive ?? port === 0 });
      } catch (error) {
        if (port !== 0 || draw === MAX_PORT_DRAWS || errorCode(error) !== 'EADDRINUSE') throw error;
      }
    }
  }

  async connect(target: ConnectOptions | readonly TransportAddress[], options?: DialOptions): Promise<Connection> {
    const dial = checkDial(target, options);
    if (this.#closing) throw closedError('transport');
    const { targets: _targets, type: _type, timeout = this.#options.readyTimeout, ...common } = dial;
    const routes = this.#routes(dial);
    const deadline = performance.now() + timeout;
    const failures: Failure[] = [];
    let passedOver: Error | undefined;
    for (const [index, { type, transport, host, port, inList }] of routes.entries()) {
      try {
        if (transport instanceof Error) throw transport;
        // An even share of what is left, so that a member whose packets vanish leaves time for the next.
        const left = routes.slice(index).filter((route) => !(route.transport instanceof Error)).length;
        const share = Math.max(1, Math.ceil((deadline - performance.now()) / left));
        const connection = await transport.connect({ ...common, host, port, inList, timeout: share } as ConnectOptions);
        this.#countFallback(failures, type);
        return connection;
      } catch (error) {
        if (error instanceof OtherHostError) passedOver = error;
        else failures.push({ type, error: error as Error });
        if (FINAL_FOR_DIAL.has(errorCode(error) ?? '')) break;
      }
    }
    if (failures.length === 0) throw passedOver;
    this.#totals.failedDials++;
    throw this.#combine(failures, FINAL_FOR_DIAL);
  }

  stats(): TransportStats {
    const members = this.#running.map(({ transport }) => transport.stats());
    return { type: this.type, listeners: this.#listeners.size, ...sumStats(members), ...this.#totals, members };
  }

  [ALLOCATE](size: number): Buffer | undefined {
    let buffer: Buffer | undefined;
    for (const { transport } of this.#running) buffer ??= allocateOwn(transport, size);
    return buffer;
  }

  get [REGION_SETTINGS](): RegionSettings {
    return regionSettingsOf((this.#running[0] as Running).transport);
  }

  close(): Promise<void> {
    if (this.#closing) return this.#closing.catch(() => {});
    this.#closing = this.#close();
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #listenOnAll(host: string, port: number, options: ListenOptions): Promise<Listener> {
    const elsewhere = this.#options.fallbackHosts();
    const bound = new Map<Member, Listener>();
    const failures: Failure[] = [];
    let base = port;
    // Lowest offset first, so that a drawn port is one from which the others can be counted.
    const rank = ({ hostOnly, portOffset }: Member): number => (hostOnly ? 65536 : portOffset);
    const first = this.#members.find(({ hostOnly }) => !hostOnly);
    for (const member of this.#running.toSorted((one, other) => rank(one) - rank(other))) {
      const hosts = (member !== first && !member.hostOnly && elsewhere) || [host];
      try {
        const listener = await listenOnFirst(member, hosts, base && base + member.portOffset, options);
        bound.set(member, listener);
        base ||= listener.address().port - member.portOffset;
      } catch (error) {
        failures.push({ type: member.type, error: error as Error });
        if (!FINAL_FOR_LISTEN.has(errorCode(error) ?? '')) continue;
        await Promise.all([...bound.values()].map((listener) => listener.close()));
        throw error;
      }
    }
    if (this.#closing) throw closedError('transport');
    if (bound.size === 0) throw this.#combine(failures, FINAL_FOR_LISTEN);
    const listener = this.#join(
      this.#running.flatMap((member) => bound.get(member) ?? []),
      base,
    );
    for (const failure of failures) this.#report('listen', failure, typesOf(listener.addresses()));
    return listener;
  }

  #join(parts: Listener[], base: number): Listener {
    const addresses = parts.flatMap((part) => part.addresses());
    const plain = parts.find((part) => part.address().port === base) ?? (parts[0] as Listener);
    const listener = joinListeners(parts, { ...plain.address(), port: base }, addresses, (part, error) =>
      this.#report('listen', { type: typesOf(part.addresses()), error }, typesOf(listener.addresses())),
    );
    this.#listeners.add(listener);
    return listener.once('close', () => this.#listeners.delete(listener));
  }

  /** An address with a type is taken as it is. One with none is a list's single port, to which offsets are added. */
  #routes(dial: Dial): (Member & TransportAddress & { inList: boolean })[] {
    const routes = this.#members.flatMap((member) => {
      if (dial.type !== undefined && !dial.type.split(',').includes(member.type)) return [];
      const exact = dial.targets.find(({ type }) => type === member.type);
      const single = dial.targets.find(({ type }) => type === undefined || type.split(',').includes(member.type));
      const peer = exact ?? (single && { host: single.host, port: single.port + member.portOffset });
      const inList = !exact && member.portOffset > 0;
      return peer && peer.port <= 65535 ? [{ ...member, host: peer.host, port: peer.port, inList }] : [];
    });
    if (routes.length === 0) throw noCommonType(this.type, dial);
    return routes;
  }

  #countFallback(failures: Failure[], to: string): void {
    if (failures.length > 0) this.#totals.fallbacks++;
    for (const failure of failures) {
      if (this.#wasTried(failure)) this.#report('connect', failure, to);
      else publishFallback({ stage: 'connect', from: failure.type, to, error: failure.error });
    }
  }

  /** The code is that of the last member that was tried, which is what a program without the others would see. */
  #combine(failures: Failure[], final: Set<string>): Error {
    const chief = (failures.findLast((failure) => this.#wasTried(failure)) ?? (failures[0] as Failure)).error;
    if (failures.length === 1 || final.has(errorCode(chief) ?? '')) return chief;
    const lines = failures.map(({ type, error }) => `${type}: ${error.message}`);
    const errors = failures.map(({ error }) => error);
    return joinFailures(errors, lines, chief);
  }

  #wasTried({ type }: Failure): boolean {
    return this.#running.some((member) => member.type === type);
  }

  #report(stage: FallbackEvent['stage'], { type, error }: Failure, to: string): void {
    publishFallback({ stage, from: type, to, error });
    const message = `Falling back from ${type} to ${to}: ${error.message}`;
    this.#options.warn({ code: 'VERBLINE_FALLBACK', message, hint: hintOf(error) });
  }

  async #close(): Promise<void> {
    const listeners = [...this.#listeners].map((listener) => listener.close());
    const closes = [...listeners, ...this.#running.map(({ transport }) => transport.close())];
    await Promise.allSettled(closes);
    await Promise.all(closes);
  }
}

function typesOf(members: { type: string }[]): string {
  return members.map(({ type }) => type).join(',');
}

async function listenOnFirst(
  member: Running,
  hosts: string[],
  port: number,
  options: ListenOptions,
): Promise<Listener> {
  const [host = LOOPBACK, ...others] = hosts;
  if (port > 65535) {
    const detail = `${member.type} adds ${member.portOffset} to the port, which is then above 65535`;
    throw socketError('EADDRINUSE', 'listen', { host, port }, { detail, hint: 'Choose a lower port.' });
  }
  try {
    return await member.transport.listen({ ...options, host, port, inList: member.portOffset > 0 } as ListenOptions);
  } catch (error) {
    if (others.length === 0 || FINAL_FOR_LISTEN.has(errorCode(error) ?? '')) throw error;
    return listenOnFirst(member, others, port, options);
  }
}
