// What every host runs: it serves one coordinator at a time, and decides when to be the coordinator itself.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, isIP, type Socket } from 'node:net';
import { release } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import type { NetworkName } from '@verbline/config/internal';
import { VerblineError } from '@verbline/core';
import { addHint } from '@verbline/core/internal';
import type { Context } from '../../shared/context.js';
import { version } from '../../shared/version.js';
import { Channel } from './channel.js';
import { addressesOf, type Host, MAX_HOSTS } from './hosts.js';
import { LocalNetwork } from './local-network.js';
import { measureLink } from './measure.js';
import { type Handlers, type HostInfo, PROTOCOL, type RequestOf } from './messages.js';

const LOOPBACK = /^(127\.|::1$)/;
const POLL_MS = 250;
/** A busy host answers a keepalive late, so the control connection has longer than a link under test. */
const CONTROL_TIMEOUT_FACTOR = 3;

type Networks = Record<NetworkName, LocalNetwork>;

export interface Outcome {
  coordinator: string;
  findings: number;
}

export class Agent implements AsyncDisposable {
  readonly hosts: Host[];
  readonly self: number;
  readonly #context: Context;
  /** Seconds. */
  readonly #timeout: number;
  readonly #server = createServer((socket) => this.#accept(socket));
  readonly #channels = new Set<Channel>();
  /** This host's listed address, unless its name is one that only it resolves to loopback, as on Debian. */
  #address: string | undefined;
  #networks: Promise<Networks> | undefined;
  #coordinator: Channel | undefined;
  #wasCoordinated = false;
  #outcome: Outcome | undefined;

  constructor(context: Context, hosts: Host[], self: number, timeout: number) {
    this.#context = context;
    this.hosts = hosts;
    this.self = self;
    this.#timeout = timeout;
    this.#server.maxConnections = 2 * MAX_HOSTS;
  }

  async listen(): Promise<void> {
    const own = this.hosts[this.self] as Host;
    const [address] = await addressesOf(own);
    const isAlias = !isIP(own.host) && own.host !== 'localhost' && LOOPBACK.test(address ?? '');
    this.#address = isAlias ? undefined : address;
    await once(this.#server.listen({ host: this.#address, port: own.port }), 'listening').catch((error) => {
      throw addHint(error);
    });
  }

  /** Dials from this host's listed address, by which the other end knows it. */
  dial({ host, port }: Host): Channel {
    const family = isIP(this.#address ?? '');
    return this.#track(new Channel(connect({ host, port, localAddress: this.#address, family }), this.#controlTimeout));
  }

  get joinRequest(): RequestOf<'join'> {
    const list = this.hosts.map(({ host, port }) => `${host} ${port}`).join();
    return { protocol: PROTOCOL, list: createHash('sha256').update(list).digest('hex') };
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
        if (!earlier) return undefined;
        if (overdue > waitMs + this.#controlTimeout) throw leftOut(earlier);
      }
      await delay(POLL_MS);
    }
    return this.#outcome;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#server.close();
    for (const channel of this.#channels) channel.close();
    await Promise.all(Object.values((await this.#networks) ?? {}).map((network) => network.close()));
  }

  get #controlTimeout(): number {
    return this.#timeout * 1000 * CONTROL_TIMEOUT_FACTOR;
  }

  #track(channel: Channel): Channel {
    this.#channels.add(channel);
    void channel.closed.then(() => this.#channels.delete(channel));
    return channel;
  }

  async #firstAlive(hosts: Host[]): Promise<Host | undefined> {
    const channels = hosts.map((host) => this.dial(host));
    const pings = channels.map((channel, index) => channel.call('ping', {}).then(() => hosts[index]));
    const alive = await Promise.any(pings).catch(() => undefined);
    for (const channel of channels) channel.close();
    return alive;
  }

  #accept(socket: Socket): void {
    const plain = (address = ''): string => address.replace(/^::ffff:(?=\d+\.)/, '');
    const [remote, local] = [plain(socket.remoteAddress), plain(socket.localAddress)];
    let caller: Host;
    const network = async (name: NetworkName): Promise<LocalNetwork> => {
      if (this.#coordinator !== channel) throw refusal('the caller has not joined');
      return ((await this.#networks) as Networks)[name];
    };
    const handlers: Handlers = {
      ping: () => ({}),
      join: async ({ protocol, list, index }) => {
        if (protocol !== PROTOCOL) throw refusal(`it runs verbline ${version}, whose fabric command differs`);
        if (list !== this.joinRequest.list) throw refusal('its --hosts or --port differs, if only in order');
        if (index !== this.self) throw refusal(`that name leads to ${this.hosts[this.self]?.name}`);
        caller = await this.#identify(remote);
        if (this.#coordinator || this.#outcome) throw refusal('another host is coordinating it');
        [this.#coordinator, this.#wasCoordinated] = [channel, true];
        void channel.closed.then(() => {
          this.#coordinator = undefined;
        });
        return this.#describe(local);
      },
      counters: async (request) => (await network(request.network)).counters(),
      measure: async ({ to, addresses, ...request }) => {
        const used = await network(request.network);
        await this.#checkTarget(used, to, addresses);
        return measureLink(used.transport, addresses, { ...request, timeout: this.#timeout });
      },
      finish: async ({ findings }) => {
        await network('public');
        this.#outcome = { coordinator: caller.name, findings };
        return {};
      },
    };
    const channel = this.#track(new Channel(socket, this.#controlTimeout, handlers));
  }

  /** Only a host of the list may direct this one's traffic. */
  async #identify(remote: string): Promise<Host> {
    for (const host of this.hosts) if ((await addressesOf(host)).includes(remote)) return host;
    // A name that this host resolves to loopback leads its own dial there.
    if (this.#address === undefined && LOOPBACK.test(remote)) return this.hosts[this.self] as Host;
    throw refusal(`it was called from ${remote}, which is not the address of a host in its list`);
  }

  async #checkTarget(network: LocalNetwork, to: number, addresses: { host: string }[]): Promise<void> {
    const target = this.hosts[to];
    if (!target) throw refusal('the target is not in its list');
    const outside = addresses.filter(({ host }) => !network.includes(host));
    const listed = outside.length > 0 ? await addressesOf(target) : [];
    const stray = outside.find(({ host }) => !listed.includes(host));
    if (!stray) return;
    throw new VerblineError(
      'ERR_VERBLINE_FABRIC',
      `${stray.host} is outside the configured subnets, and was not dialled`,
      {
        hint: 'Give every host the same public_network and cluster_network.',
      },
    );
  }

  async #describe(local: string): Promise<HostInfo> {
    const open = (name: NetworkName) => LocalNetwork.open(this.#context, name, this.#address ?? local);
    this.#networks ??= open('public').then(async (front) => ({ public: front, cluster: await open('cluster') }));
    const networks = await this.#networks;
    const versions = { verbline: version, node: process.version, kernel: release() };
    return { versions, public: networks.public.info, cluster: networks.cluster.info };
  }
}

function refusal(reason: string): VerblineError {
  return new VerblineError('ERR_VERBLINE_FABRIC', reason, { hint: 'Start the same command once on every host.' });
}

function leftOut({ name }: Host): VerblineError {
  return new VerblineError('ERR_VERBLINE_FABRIC', `${name} runs verbline fabric, but has not called this host`, {
    hint: 'Its report says why. If this host started late, raise --wait.',
  });
}
