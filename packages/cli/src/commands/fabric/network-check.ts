// The coordinator's check of one network.
import { setTimeout as delay } from 'node:timers/promises';
import type { NetworkName } from '@verbline/config/internal';
import { risenCounters } from '@verbline/core/api/port-counters';
import { formatRate, round } from '../../shared/format.js';
import type { Limits } from '../../shared/health.js';
import { toWarning } from '../../shared/report.js';
import { rise } from '../../shared/retransmissions.js';
import { findCauses } from './causes.js';
import { compareFacts, groupByValue } from './compare.js';
import type { ControlConnection } from './control.js';
import { assess, baselineOf, type Expectation, isLossy, needsConfirming } from './faults.js';
import type { HostInfo, Measurement, NetworkInfo, ReplyOf } from './messages.js';
import type { FabricFinding, Incast, Link, NetworkReport } from './report.js';
import { intoRounds, roundRobin } from './schedule.js';

/** Times that a doubtful result must come again before it is a finding. */
const CONFIRMATIONS = 2;
/** Many senders together have collapsed below this share of what one reaches alone. */
const COLLAPSE_SHARE = 0.3;
/** The counters that only a port's own cable or hardware raises. Retries and drops rise on the victims of a fault too. */
const PHYSICAL =
  /symbol_error|link_error_recovery|link_downed|port_rcv_errors|link_integrity|crc|^[rt]x_errors|carrier/i;

/** A host that has joined, with what it has said of itself or of one network. */
export interface Member<Info = NetworkInfo> {
  name: string;
  /** In the list. */
  index: number;
  control: ControlConnection;
  info: Info;
}

export interface CheckOptions extends Limits {
  duration: number;
  onProgress(text: string): void;
}

type Counters = Map<Member, ReplyOf<'counters'> | undefined>;

const hasDied = ({ control }: Member): boolean => control.failure !== undefined;

export class NetworkCheck {
  readonly #network: NetworkName;
  readonly #options: CheckOptions;
  readonly #findings: FabricFinding[] = [];
  readonly #everyone: Member[];
  readonly #type: string;
  readonly #progress = (text: string): void => this.#options.onProgress(`${this.#network} network: ${text}`);
  /** Those that listen, with the usual type. */
  readonly #members: Member[];

  constructor(network: NetworkName, hosts: Member<HostInfo>[], options: CheckOptions) {
    this.#network = network;
    this.#everyone = hosts.map((host) => ({ ...host, info: host.info[network] }));
    this.#options = options;
    const typed = this.#everyone.filter(({ info }) => info.type !== '');
    this.#type = groupByValue(typed.map(({ name, info }) => [name, info.type]))[0]?.[0] ?? '';
    this.#members = typed.filter(({ info }) => info.type === this.#type && info.addresses.length > 0);
    this.#findings.push(...compareFacts(typed, ({ info }) => ({ ms_type: info.type }), network));
    for (const { name, info } of this.#everyone) {
      // A host with the wrong type is named for that alone.
      if (!info.failure || !['', this.#type].includes(info.type)) continue;
      const { message, hint = 'Run `verbline doctor` there.' } = info.failure;
      this.#add('setup', name, `${name} cannot use it: ${message}`, hint);
    }
    this.#findings.push(...compareFacts(this.#members, ({ info }) => info.facts, network));
  }

  async run(): Promise<{ report: NetworkReport; findings: FabricFinding[] }> {
    const network = this.#network;
    const before = await this.#readCounters(this.#members);
    const measured: Link[] = [];
    const rounds = roundRobin(this.#members);
    for (const [index, pairs] of rounds.entries()) {
      this.#progress(`round ${index + 1} of ${rounds.length}`);
      const testBothWays = async ([a, b]: [Member, Member]) => [await this.#test(a, b), await this.#test(b, a)];
      measured.push(...(await Promise.all(pairs.map(testBothWays))).flat().filter((link) => link !== undefined));
    }
    const expected = this.#expectation(measured);
    const confirmed = await this.#confirm(measured, expected);
    // A host that freezes fails a link before its silence is noticed, and is reported by itself.
    const links = confirmed.filter((link) => !link.fault || !this.#endsOf(link).some(hasDied));
    this.#findings.push(...findCauses(network, links, (name) => this.#named(name).info.port));
    const incast = await this.#incast(new Set(this.#findings.flatMap(({ hosts }) => hosts)), expected);
    const after = await this.#readCounters(this.#members);
    const ports = this.#everyone.map((member) => {
      const { addresses, port, facts } = member.info;
      const errors = this.#risenErrors(member, before, after);
      return { host: member.name, address: addresses[0]?.host, port, facts, errors };
    });
    return { report: { network, type: this.#type, ports, links, incast }, findings: this.#findings };
  }

  #named(name: string): Member {
    return this.#members.find((member) => member.name === name) as Member;
  }

  #endsOf({ from, to }: Link): [Member, Member] {
    return [this.#named(from), this.#named(to)];
  }

  #add(kind: FabricFinding['kind'], host: string, message: string, remedy: string): void {
    const scope = kind === 'incast' ? 'network' : 'host';
    this.#findings.push({ kind, scope, network: this.#network, hosts: [host], message, remedy });
  }

  #expectation(links: Link[]): Expectation {
    return {
      ...baselineOf(links),
      type: this.#type.split(',')[0] as string,
      // Loopback's 64 KiB would make a handful of retransmissions look like a large share.
      mtu: Math.min(9000, ...this.#members.map(({ info }) => info.mtu)),
      isLossless: this.#members.some(({ info }) => info.isLossless),
      limits: this.#options,
    };
  }

  async #readCounters(members: Member[]): Promise<Counters> {
    const read = ({ control }: Member) => control.call('counters', { network: this.#network }).catch(() => undefined);
    return new Map(await Promise.all(members.map(async (member) => [member, await read(member)] as const)));
  }

  /** Both ends count, since the receiver sends answers too. */
  async #counting<Result>(members: Member[], work: () => Promise<Result>): Promise<[Result, number | null]> {
    const before = await this.#readCounters(members);
    const result = await work();
    const after = await this.#readCounters(members);
    const rises = members.map((member) =>
      rise(before.get(member)?.retransmissions ?? null, after.get(member)?.retransmissions ?? null),
    );
    const known = rises.filter((count) => count !== null);
    return [result, known.length > 0 ? known.reduce((sum, count) => sum + count) : null];
  }

  #send(from: Member, to: Member, onlyThroughput: boolean, duration = this.#options.duration): Promise<Measurement> {
    const request = { network: this.#network, to: to.index, addresses: to.info.addresses, duration, onlyThroughput };
    return from.control
      .call('measure', request)
      .catch((error) => ({ bytes: 0, failure: { step: 'connect', ...toWarning(error) } }));
  }

  /** Undefined if either host has died. */
  async #test(from: Member, to: Member, duration?: number): Promise<Link | undefined> {
    const ends = [from, to];
    if (ends.some(hasDied)) return undefined;
    const [measurement, retransmissions] = await this.#counting(ends, () => this.#send(from, to, false, duration));
    return ends.some(hasDied) ? undefined : { from: from.name, to: to.name, ...measurement, retransmissions };
  }

  /**
   * Tests doubtful links again, beside a sound one that shows whether the hosts have just become busy. Each test is
   * twice as long as the one before, so that a short stall counts for less.
   */
  async #confirm(measured: Link[], expected: Expectation): Promise<Link[]> {
    const assessed = measured.map((link) => assess(link, expected));
    const links = new Map(assessed.map((link) => [`${link.from} ${link.to}`, link]));
    let { duration } = this.#options;
    const retest = async (earlier: Link): Promise<Link | undefined> => {
      const link = await this.#test(...this.#endsOf(earlier), duration);
      if (!link?.retransmissions || !earlier.retransmissions) return link;
      // The counters include the hosts' other traffic, whose share shows while ours is idle.
      const [, others] = await this.#counting(this.#endsOf(link), () => delay(duration * 1000));
      return { ...link, retransmissions: Math.max(0, link.retransmissions - 2 * (others ?? 0)) };
    };
    const control = assessed.find((link) => !link.fault && link.megabytesPerSecond === expected.megabytesPerSecond);
    for (let pass = 0; pass < CONFIRMATIONS; pass++) {
      duration *= 2;
      const rounds = intoRounds([...links.values()].filter(needsConfirming));
      for (const [index, suspects] of rounds.entries()) {
        this.#progress(`doubtful links again, round ${index + 1} of ${rounds.length}`);
        const results = await Promise.all(suspects.map(retest));
        const controlRate = (control && (await retest(control))?.megabytesPerSecond) ?? Infinity;
        const now = { ...expected, megabytesPerSecond: Math.min(expected.megabytesPerSecond, controlRate) };
        for (const link of results) if (link) links.set(`${link.from} ${link.to}`, assess(link, now));
      }
    }
    return [...links.values()];
  }

  /** All send to one. Hosts that already have a finding stay out, since their fault would show here again. */
  async #incast(excluded: Set<string>, expected: Expectation): Promise<Incast | undefined> {
    const [target, ...senders] = this.#members.filter((member) => !excluded.has(member.name) && !hasDied(member));
    if (!target || senders.length < 2) return undefined;
    for (let attempt = 0; ; attempt++) {
      this.#progress(`${senders.length} hosts send to ${target.name}`);
      const everyone = [target, ...senders];
      const [results, retransmissions] = await this.#counting(everyone, () =>
        Promise.all(senders.map((from) => this.#send(from, target, true))),
      );
      const alone = (await this.#send(senders[0] as Member, target, true)).megabytesPerSecond ?? 0;
      if (everyone.some(hasDied)) return undefined;
      const total = (key: 'bytes' | 'megabytesPerSecond'): number =>
        results.reduce((sum, each) => sum + (each[key] ?? 0), 0);
      const rate = round(total('megabytesPerSecond'), 3);
      const failure = results.find((result) => result.failure)?.failure;
      const symptom = [
        failure && `a transfer broke off (${failure.message})`,
        // TCP, and so iWARP, is meant to lose packets here.
        expected.isLossless &&
          isLossy(retransmissions, total('bytes'), expected) &&
          `packets are lost, with ${retransmissions} retransmissions`,
        rate < alone * COLLAPSE_SHARE &&
          `the total falls to ${formatRate(rate)}, where one sender reaches ${formatRate(alone)}`,
      ].find(Boolean);
      if (symptom && attempt < CONFIRMATIONS) continue;
      if (symptom) {
        const message = `when ${senders.length} hosts send to ${target.name} at once, ${symptom}`;
        const remedy = expected.isLossless
          ? 'Flow control is missing. Enable PFC, or ECN, for the RoCE priority on every host and switch port.'
          : "Check the switches' buffers, and enable ECN or pause frames.";
        this.#add('incast', target.name, message, remedy);
      }
      return { to: target.name, senders: senders.length, megabytesPerSecond: rate, retransmissions };
    }
  }

  /** Adds a finding for those that blame the port itself. */
  #risenErrors(member: Member, before: Counters, after: Counters): Record<string, number> {
    const { name, info } = member;
    const reading = (all: Counters) => [{ device: name, port: 1, counters: all.get(member)?.errors ?? {} }];
    const risen = risenCounters(reading(before), reading(after));
    const physical = risen
      .filter(({ counter }) => PHYSICAL.test(counter))
      .map(({ counter, rise }) => `${counter} +${rise}`);
    if (physical.length > 0) {
      const message = `${name}'s ${this.#network} port, ${info.port}, counted errors: ${physical.join(', ')}`;
      const remedy = 'Reseat or replace its cable and optics, and check the MTU and FEC mode of its switch port.';
      this.#add('errors', name, message, remedy);
    }
    return Object.fromEntries(risen.map(({ counter, rise }) => [counter, rise]));
  }
}
