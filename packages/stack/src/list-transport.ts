import type {
  Connection,
  DialOptions,
  Listener,
  ListenOptions,
  Transport,
  TransportAddress,
} from '@verbline/core/api/contract';
import type { TransportStats } from '@verbline/core/api/stats';
import type { Warning } from '@verbline/core/backend/backend';
import type { FromList, Member } from '@verbline/core/move/contract';
import type { GroupDriver } from '@verbline/core/move/group-driver';
import { BACKING, type Backing, backingOf } from '@verbline/core/transport/allocate';
import { checkDial, type Dial, type DialTarget, noCommonType } from '@verbline/core/transport/dial';
import type { DriverTransport } from '@verbline/core/transport/driver-transport';
import { POSIX_TYPE } from '@verbline/core/transport/tcp';
import { isWildcard, LOOPBACK } from '@verbline/core/util/address';
import { checkPort, hostIn } from '@verbline/core/util/arguments';
import { Closable } from '@verbline/core/util/closable';
import { diagnostic } from '@verbline/core/util/diagnostics';
import { closedError, errorCode, OtherHostError, socketError } from '@verbline/core/util/errors';
import { hintOf, joinFailures } from './failures.js';
import { joinListeners } from './joined-listener.js';
import { sumStats } from './sum-stats.js';

export interface ListMember {
  type: string;
  portOffset?: number;
  hostOnly?: boolean;
  /** Or why it cannot run here. */
  transport: Transport | Error;
  /** Set if the transport is that of all built-in members. */
  builtIn?: Member;
}

export interface Group {
  transport: DriverTransport;
  driver: GroupDriver;
}

export interface ListOptions {
  /** Milliseconds. */
  readyTimeout: number;
  fallbackHosts(): string[] | undefined;
  /** `isFault` is false for a fallback that only a peer's or an address's lack of a member has caused. */
  warn(warning: Warning, isFault?: boolean): void;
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

type Running = ListMember & { transport: Transport };
type MemberListenOptions = ListenOptions & { port: number; list: unknown };
type Failure = { type: string; error: Error; isFault?: boolean };
/** Members that are dialled as one. */
type Candidate = { members: ListMember[]; host: string; port: number; isAnnounced: boolean };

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
export class ListTransport extends Closable implements Transport {
  readonly type: string;
  readonly group: Group;
  readonly [BACKING]: Backing;
  readonly #members: ListMember[];
  readonly #running: Running[];
  readonly #options: ListOptions;
  readonly #listeners = new Set<Listener>();
  readonly #totals = { failedDials: 0, fallbacks: 0 };

  constructor(members: ListMember[], group: Group, options: ListOptions) {
    super();
    this.group = group;
    this.type = typesOf(members);
    this.#members = members;
    this.#running = members.filter((member): member is Running => !(member.transport instanceof Error));
    this.#options = options;
    const drivers = this.#running.flatMap(({ transport, builtIn }) => builtIn ?? backingOf(transport).drivers);
    this[BACKING] = { ...backingOf(group.transport), drivers };
    for (const { type, transport } of members) {
      if (transport instanceof Error)
        this.report('probe', { type, error: transport, isFault: true }, typesOf(this.#running));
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

  async connect(target: DialTarget, options?: DialOptions): Promise<Connection> {
    const dial = checkDial(target, options);
    if (this.closing) throw closedError('transport');
    const { targets: _targets, type: _type, timeout = this.#options.readyTimeout, ...common } = dial;
    const candidates = this.#candidates(dial);
    const deadline = performance.now() + timeout;
    const failures: Failure[] = [];
    let passedOver: Error | undefined;
    for (const [index, { members, host, port, isAnnounced }] of candidates.entries()) {
      const { type, transport, builtIn } = members.at(-1) as ListMember;
      try {
        const isRunning = (member: ListMember): boolean => !(member.transport instanceof Error);
        for (const member of members)
          if (!isRunning(member)) failures.push({ type: member.type, error: member.transport as Error });
        if (transport instanceof Error) continue;
        // An even share of what is left, so that a member whose packets vanish leaves time for the next.
        const left = candidates.slice(index).filter((candidate) => candidate.members.some(isRunning)).length;
        const share = Math.max(1, Math.ceil((deadline - performance.now()) / left));
        const list: FromList | undefined = builtIn && {
          types: members.filter(isRunning).map((member) => member.type),
          isAnnounced,
          moveTimeout: share / 2,
          timeoutHint: builtIn.driver.timeoutHint,
          onFallback: (type, error, isFault) => failures.push({ type, error, isFault }),
        };
        const connection = await transport.connect({ ...common, host, port, list, timeout: share } as DialTarget);
        this.countFallback(failures, connection.type);
        return connection;
      } catch (error) {
        if (error instanceof OtherHostError) passedOver = error;
        else failures.push({ type, error: error as Error, isFault: true });
        if (FINAL_FOR_DIAL.has(errorCode(error) ?? '')) break;
      }
    }
    if (failures.length === 0) throw passedOver;
    this.#totals.failedDials++;
    throw this.#combine(failures, FINAL_FOR_DIAL);
  }

  stats(): TransportStats {
    const members = this.#running.map(({ transport, builtIn }) => (transport as DriverTransport).stats(builtIn));
    return { type: this.type, listeners: this.#listeners.size, ...sumStats(members), ...this.#totals, members };
  }

  protected async shutDown(): Promise<void> {
    const closes = [...this.#listeners, ...this.#running.map(({ transport }) => transport)].map((each) => each.close());
    await Promise.allSettled(closes);
    await Promise.all(closes);
  }

  async #listenOnAll(host: string, port: number, options: ListenOptions): Promise<Listener> {
    const elsewhere = this.#options.fallbackHosts();
    const bound: Listener[] = [];
    const failures: Failure[] = [];
    let listener: Listener | undefined;
    const onFallback: FromList['onFallback'] = (type, error, isFault) =>
      listener
        ? this.report('listen', { type, error, isFault }, typesOf(listener.addresses()))
        : failures.push({ type, error, isFault });
    let base = port;
    const first = this.#members.find(({ hostOnly }) => !hostOnly);
    const isElsewhere = (member: ListMember): boolean => Boolean(member !== first && !member.hostOnly && elsewhere);
    // Lowest offset first, so that a drawn port is one from which the others can be counted.
    const rank = ({ hostOnly, portOffset = 0 }: ListMember): number => (hostOnly ? 65536 : portOffset);
    const left = new Set(this.#running.toSorted((one, other) => rank(one) - rank(other)));
    const hostsOf = (member: ListMember): string[] =>
      isElsewhere(member) && !isWildcard(host) ? (elsewhere as string[]) : [host];
    for (const member of left) {
      const hosts = hostsOf(member);
      const sharing = [...left].filter((each) => each.transport === member.transport && hostsOf(each)[0] === hosts[0]);
      for (const each of sharing) left.delete(each);
      const list = member.builtIn && { types: sharing.map(({ type }) => type), onFallback };
      const { portOffset = 0 } = member;
      try {
        const part = await listenOnFirst(member, hosts, { ...options, list, port: base && base + portOffset });
        bound.push(part);
        base ||= part.address().port - portOffset;
      } catch (error) {
        failures.push({ type: member.type, error: error as Error, isFault: true });
        if (!FINAL_FOR_LISTEN.has(errorCode(error) ?? '')) continue;
        await Promise.all(bound.map((each) => each.close()));
        throw error;
      }
    }
    if (this.closing) throw closedError('transport');
    if (bound.length === 0) throw this.#combine(failures, FINAL_FOR_LISTEN);
    listener = this.#join(bound, base);
    for (const failure of failures) this.report('listen', failure, typesOf(listener.addresses()));
    return listener;
  }

  #join(parts: Listener[], base: number): Listener {
    const rank = ({ type }: TransportAddress): number => this.#members.findIndex((member) => member.type === type);
    const inOrder = (addresses: TransportAddress[]) => addresses.sort((one, other) => rank(one) - rank(other));
    const plain = parts.find((part) => part.address().port === base) ?? (parts[0] as Listener);
    const listener = joinListeners(parts, { ...plain.address(), port: base }, inOrder, (part, error) =>
      this.report('listen', { type: typesOf(part.addresses()), error, isFault: true }, typesOf(listener.addresses())),
    );
    this.#listeners.add(listener);
    return listener.once('close', () => this.#listeners.delete(listener));
  }

  /**
   * An address with a type is taken as it is, and one with none is the list's own port. The built-in members that come before
   * TCP at one address are one candidate, which begins as TCP.
   */
  #candidates(dial: Dial): Candidate[] {
    const candidates: Candidate[] = [];
    for (const member of this.#members) {
      if (dial.type !== undefined && !dial.type.split(',').includes(member.type)) continue;
      const exact = dial.targets.find(({ type }) => type === member.type);
      const single = dial.targets.find(({ type }) => type === undefined || type.split(',').includes(member.type));
      const peer = exact ?? (single && { host: single.host, port: single.port + (member.portOffset ?? 0) });
      if (!peer || peer.port > 65535) continue;
      const { host, port } = peer;
      const canMove = ({ members: [each], ...at }: Candidate): boolean =>
        at.host === host &&
        at.port === port &&
        Boolean(each?.builtIn?.driver.inBand ?? each?.builtIn?.driver.onHost ?? each?.transport instanceof Error);
      const from =
        member.type === POSIX_TYPE
          ? candidates.findLastIndex((candidate) => !canMove(candidate)) + 1
          : candidates.length;
      const members = [...candidates.splice(from).flatMap((candidate) => candidate.members), member];
      candidates.push({ members, host, port, isAnnounced: exact !== undefined });
    }
    if (candidates.length === 0) throw noCommonType(this.type, dial);
    return candidates;
  }

  countFallback(failures: Failure[], to: string): void {
    if (failures.length > 0) this.#totals.fallbacks++;
    for (const failure of failures) this.report('connect', failure, to);
  }

  /** The code is that of the last member that was tried, which is what a program without the others would see. */
  #combine(failures: Failure[], final: Set<string>): Error {
    const wasTried = ({ type }: Failure): boolean => this.#running.some((member) => member.type === type);
    const chief = (failures.findLast(wasTried) ?? (failures[0] as Failure)).error;
    if (failures.length === 1 || final.has(errorCode(chief) ?? '')) return chief;
    const lines = failures.map(({ type, error }) => `${type}: ${error.message}`);
    const errors = failures.map(({ error }) => error);
    return joinFailures(errors, lines, chief);
  }

  /** A failure that says nothing of a fault has been warned of before. */
  report(stage: FallbackEvent['stage'], { type, error, isFault }: Failure, to: string): void {
    publishFallback({ stage, from: type, to, error });
    if (isFault === undefined) return;
    const message = `Falling back from ${type} to ${to}: ${error.message}`;
    this.#options.warn({ code: 'VERBLINE_FALLBACK', message, hint: hintOf(error) }, isFault);
  }
}

function typesOf(members: { type: string }[]): string {
  return members.map(({ type }) => type).join(',');
}

async function listenOnFirst(member: Running, hosts: string[], options: MemberListenOptions): Promise<Listener> {
  const [[host = LOOPBACK, ...others], { port }] = [hosts, options];
  if (port > 65535) {
    const detail = `${member.type} adds ${member.portOffset} to the port, which is then above 65535`;
    throw socketError('EADDRINUSE', 'listen', { host, port }, { detail, hint: 'Choose a lower port.' });
  }
  try {
    return await member.transport.listen({ ...options, host });
  } catch (error) {
    if (others.length === 0 || FINAL_FOR_LISTEN.has(errorCode(error) ?? '')) throw error;
    return listenOnFirst(member, others, options);
  }
}
