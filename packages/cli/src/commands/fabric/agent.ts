// What every host runs: it serves one coordinator at a time, and decides when to be the coordinator itself.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, isIP, type Socket } from 'node:net';
import { release } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import type { NetworkName } from '@verbline/config/internal';
import { formatAddress, isLoopback, unmapped } from '@verbline/core/util/address';
import { startDeadline } from '@verbline/core/util/deadline';
import { addHint, VerblineError } from '@verbline/core/util/errors';
import type { Context } from '../../shared/context.js';
import { isOwnAddress } from '../../shared/this-host.js';
import { version } from '../../shared/version.js';
import { ControlConnection } from './control.js';
import { addressesOf, type Host, MAX_HOSTS } from './hosts.js';
import { LocalNetwork } from './local-network.js';
import { measureLink } from './measure.js';
import { type Handlers, type HostInfo, PROTOCOL } from './messages.js';

const POLL_MS = 250;
/** A busy host answers a keepalive late, so the control connection has longer than a link under test. */
const CONTROL_TIMEOUT_FACTOR = 3;

type Networks = Record<NetworkName, LocalNetwork>;
type Outcome = { coordinator: string; findings: number };

export class Agent implements AsyncDisposable {
  readonly hosts: Host[];
  readonly self: number;
  readonly #context: Context;
  /** Seconds. */
  readonly #timeout: number;
  /** Milliseconds. */
  readonly #controlTimeout: number;
  readonly #digest: string;
  readonly #server = createServer((socket) => this.#accept(socket));
  readonly #controls = new Set<ControlConnection>();
  /** The address by which the others know this host. Its own name may lead elsewhere here, as to 127.0.1.1 on Debian. */
  #address: string | undefined;
  #networks: Promise<Networks> | undefined;
  #coordinator: ControlConnection | undefined;
  #wasCoordinated = false;
  #leads = false;
  #outcome: Outcome | undefined;

  constructor(context: Context, hosts: Host[], self: number, timeout: number) {
    this.#context = context;
    this.hosts = hosts;
    this.self = self;
    this.#timeout = timeout;
    this.#controlTimeout = timeout * 1000 * CONTROL_TIMEOUT_FACTOR;
    this.#digest = createHash('sha256').update(hosts.map(formatAddress).join()).digest('hex');
    this.#server.maxConnections = 2 * MAX_HOSTS;
  }

  /** On every address, unless its entry is one, or it was named, as when several hosts share a machine. */
  async listen(isNamed: boolean): Promise<void> {
    const own = this.hosts[this.self] as Host;
    const named = isNamed ? (await addressesOf(own)).find((each) => !isLoopback(each)) : undefined;
    this.#server.listen({ host: isIP(own.host) ? own.host : named, port: own.port });
    await once(this.#server, 'listening').catch((error) => Promise.reject(addHint(error)));
  }

  /** Asks a host by which address it knows this one, and calls it from there. It has `patience` milliseconds to answer. */
  async join(index: number, patience: number): Promise<{ control: ControlConnection; info: HostInfo }> {
    const { host, port } = this.hosts[index] as Host;
    const known = index === this.self ? this.#address : undefined;
    const probe = this.#control(connect({ host: known ?? host, port }));
    const cancel = startDeadline(patience, () => probe.close(new Error('it did not answer')));
    const { addresses } = await probe.call('ping', { caller: this.self }).finally(cancel);
    const to = unmapped(probe.socket.remoteAddress ?? host);
    probe.close();
    const from = known ?? addresses.find((each) => isIP(each) === isIP(to) && (isOwnAddress(each) || isLoopback(each)));
    this.#address ??= from;
    const control = this.#control(connect({ host: to, port, localAddress: from }));
    const request = { protocol: PROTOCOL, list: this.#digest, caller: this.self, index };
    const info = await control.call('join', request).catch((error) => {
      control.close();
      throw error;
    });
    return { control, info };
  }

  /**
   * Serves a coordinator until it has finished. Gives undefined when this host should coordinate: it is the first in the
   * list that is alive, once `waitMs` has passed with no coordinator or the coordinator has been lost.
   */
  async follow(waitMs: number): Promise<Outcome | undefined> {
    let alone = performance.now() + waitMs;
    while (!this.#outcome) {
      if (this.#coordinator) await this.#coordinator.closed;
      if (this.#wasCoordinated) [alone, this.#wasCoordinated] = [performance.now(), false];
      if (this.#outcome) break;
      const overdue = performance.now() - alone;
      if (overdue >= 0 || this.self === 0) {
        const earlier = await this.#firstAlive(this.hosts.slice(0, this.self));
        if (this.#coordinator || this.#outcome) continue;
        this.#leads = !earlier;
        if (!earlier) return undefined;
        const hint = 'Its report says why. If this host started late, raise --wait.';
        if (overdue > waitMs + this.#controlTimeout)
          throw refusal(`${earlier.name} runs verbline fabric, but has not called this host`, hint);
      }
      await delay(POLL_MS);
    }
    return this.#outcome;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#server.close();
    for (const control of this.#controls) control.close();
    await Promise.all(Object.values((await this.#networks) ?? {}).map((network) => network.close()));
  }

  #control(socket: Socket, handlers?: Handlers): ControlConnection {
    const control = new ControlConnection(socket, this.#controlTimeout, handlers);
    this.#controls.add(control);
    void control.closed.then(() => this.#controls.delete(control));
    return control;
  }

  async #firstAlive(hosts: Host[]): Promise<Host | undefined> {
    const controls = hosts.map(({ host, port }) => this.#control(connect({ host, port })));
    const pings = controls.map((control, index) => control.call('ping', {}).then(() => hosts[index]));
    const alive = await Promise.any(pings).catch(() => undefined);
    for (const control of controls) control.close();
    return alive;
  }

  #accept(socket: Socket): void {
    const [remote, local] = [unmapped(socket.remoteAddress ?? ''), unmapped(socket.localAddress ?? '')];
    const addressesAt = async (index = -1): Promise<string[]> =>
      this.hosts[index] ? addressesOf(this.hosts[index]) : [];
    let coordinator: string;
    const network = async (name: NetworkName): Promise<LocalNetwork> => {
      if (this.#coordinator !== control) throw refusal('the caller has not joined');
      return ((await this.#networks) as Networks)[name];
    };
    const handlers: Handlers = {
      ping: async ({ caller }) => ({ addresses: await addressesAt(caller) }),
      join: async ({ protocol, list, caller, index }) => {
        if (protocol !== PROTOCOL) throw refusal(`it runs verbline ${version}, whose fabric command differs`);
        if (list !== this.#digest) throw refusal('its --hosts or --port differs, if only in order');
        if (index !== this.self) throw refusal(`that name leads to ${this.hosts[this.self]?.name}`);
        // Only a host of the list may direct this one's traffic.
        const isSelf = caller === this.self && remote === local;
        if (!isSelf && !(await addressesAt(caller)).includes(remote)) {
          throw refusal(`it was called from ${remote}, which is not an address of ${this.hosts[caller]?.name} there`);
        }
        if (this.#coordinator || this.#outcome || (this.#leads && !isSelf))
          throw refusal('another host is coordinating it');
        coordinator = this.hosts[caller]?.name as string;
        [this.#coordinator, this.#wasCoordinated] = [control, true];
        void control.closed.then(() => {
          this.#coordinator = undefined;
        });
        return this.#describe(local);
      },
      counters: async (request) => (await network(request.network)).counters(),
      measure: async (request) => {
        const used = await network(request.network);
        const outside = request.addresses.filter(({ host }) => !used.includes(host));
        const listed = await addressesAt(outside.length > 0 ? request.to : undefined);
        const stray = outside.find(({ host }) => !listed.includes(host));
        const hint = 'Give every host the same public_network and cluster_network.';
        if (stray) throw refusal(`${stray.host} is outside the configured subnets, and was not dialled`, hint);
        return measureLink(used.transport, request, this.#timeout);
      },
      finish: async ({ findings }) => {
        await network('public');
        this.#outcome = { coordinator, findings };
        return {};
      },
    };
    const control = this.#control(socket, handlers);
  }

  async #describe(local: string): Promise<HostInfo> {
    const open = (name: NetworkName) => new LocalNetwork().open(this.#context, name, local);
    this.#networks ??= open('public').then(async (front) => ({ public: front, cluster: await open('cluster') }));
    const networks = await this.#networks;
    const versions = { verbline: version, node: process.version, kernel: release() };
    return { versions, public: networks.public.info, cluster: networks.cluster.info };
  }
}

function refusal(reason: string, hint = 'Start the same command once on every host.'): VerblineError {
  return new VerblineError('ERR_VERBLINE_FABRIC', reason, { hint });
}
