import { setTimeout as delay } from 'node:timers/promises';
import type { Warning } from '@verbline/core';
import {
  createHeartbeats,
  createMessenger,
  type HeartbeatAddresses,
  type Heartbeats,
  type Message,
  type Messenger,
  type Payload,
  type Session,
} from '@verbline/messenger';
import type { Stack } from '@verbline/stack';
import { decodeOperation, encodeOperation, type Operation, READ, REPLICATE, replicaOf, WRITE } from './blocks.js';
import type { Tally } from './tally.js';

export interface DaemonAddresses {
  public: string;
  cluster: string;
  heartbeats: HeartbeatAddresses;
}

/** What the daemons of one process share. */
export interface Site {
  stack: Stack;
  daemons: number;
  hosts: { public?: string; cluster?: string };
  contents(block: number, version: number): Buffer;
  tally: Tally;
  onWarning(warning: Warning): void;
}

/** One daemon of the block store. It serves clients on the public network, and replicates over the cluster's. */
export class Daemon {
  readonly id: number;
  readonly messengers: [front: Messenger, back: Messenger];
  readonly heartbeats: Heartbeats;
  readonly #site: Site;
  readonly #blocks = new Map<number, { version: number; data: Buffer }>();
  readonly #lastSerials = new Map<Session, number>();
  #peers: { session: Session; serial: number }[] = [];

  private constructor(id: number, site: Site, messengers: Daemon['messengers'], heartbeats: Heartbeats) {
    this.id = id;
    this.#site = site;
    this.messengers = messengers;
    this.heartbeats = heartbeats;
    const [front, back] = messengers;
    front.handle(READ, (request, session) => this.#read(this.#receive(request, session, 'served')));
    front.handle(WRITE, (request, session) => this.#write(this.#receive(request, session, 'served'), request.data));
    back.handle(REPLICATE, (request, session) =>
      this.#store(this.#receive(request, session, 'replicated'), request.data),
    );
  }

  static async start(id: number, site: Site): Promise<Daemon> {
    const { stack, hosts, onWarning } = site;
    const common = { name: `osd.${id}`, settings: stack.config.settings, onWarning };
    const bind = { front: { host: hosts.public }, back: { host: hosts.cluster } };
    const front = await createMessenger(stack.public, { ...common, policy: 'stateful_server' });
    const back = await createMessenger(stack.cluster, { ...common, policy: 'lossless_peer' });
    await front.bind(bind.front);
    await back.bind(bind.back);
    // Injected faults are meant for the data, and the heartbeats are there to show that they do no harm.
    const calm = { ms_inject_socket_failures: 0, ms_inject_delay_probability: 0 };
    const heartbeats = await createHeartbeats({ ...common, ...calm, front: stack.public, back: stack.cluster, bind });
    return new Daemon(id, site, [front, back], heartbeats);
  }

  get addresses(): DaemonAddresses {
    const [front, back] = this.messengers;
    return { public: front.address as string, cluster: back.address as string, heartbeats: this.heartbeats.addresses };
  }

  /** Connects to every other daemon, and watches the next few, one by one so that the start is no storm. */
  async join(map: DaemonAddresses[], heartbeatPeers: number): Promise<void> {
    this.#peers = [];
    for (let step = 1; step < map.length; step++) {
      const id = (this.id + step) % map.length;
      const { cluster, heartbeats } = map[id] as DaemonAddresses;
      const session = this.messengers[1].connect(cluster, { name: `osd.${id}` });
      this.#peers[id] = { session, serial: 0 };
      if (step <= heartbeatPeers) this.heartbeats.watch(`osd.${id}`, heartbeats);
      await session.ping();
    }
    while (this.heartbeats.status().some(({ state }) => state === 'waiting')) await delay(10);
  }

  #receive({ front }: Message, session: Session, count: 'served' | 'replicated'): Operation {
    const operation = decodeOperation(front);
    const { tally } = this.#site;
    const last = this.#lastSerials.get(session) ?? 0;
    tally[count]++;
    if (operation.serial <= last) tally.doubled++;
    else tally.lost += operation.serial - last - 1;
    this.#lastSerials.set(session, Math.max(last, operation.serial));
    return operation;
  }

  #read({ block, serial }: Operation): Payload {
    const { version, data } = this.#blocks.get(block) ?? { version: 0, data: this.#site.contents(block, 0) };
    return { front: encodeOperation({ block, version, serial }), data };
  }

  #store({ block, version }: Operation, data: Buffer): void {
    if (!data.equals(this.#site.contents(block, version))) this.#site.tally.wrong++;
    // A copy, since a small segment keeps alive the whole chunk in which it came.
    this.#blocks.set(block, { version, data: Buffer.from(data) });
  }

  async #write(operation: Operation, data: Buffer): Promise<Payload> {
    this.#store(operation, data);
    const replica = this.#peers[replicaOf(operation.block, this.#site.daemons)] as { session: Session; serial: number };
    const front = encodeOperation({ ...operation, serial: ++replica.serial });
    await replica.session.request({ type: REPLICATE, front, data });
    return { front: encodeOperation(operation) };
  }
}
