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
import type { Counters } from './counters.js';

export interface DaemonAddresses {
  public: string;
  cluster: string;
  heartbeats: HeartbeatAddresses;
}

/** What the daemons of one process share. */
export interface Shared {
  stack: Stack;
  daemons: number;
  hosts: { public?: string; cluster?: string };
  contents(block: number, version: number): Buffer;
  counters: Counters;
  onWarning(warning: Warning): void;
}

/** One daemon of the block store. It serves clients on the public network, and replicates over the cluster's. */
export class Daemon {
  readonly id: number;
  readonly messengers: [front: Messenger, back: Messenger];
  readonly heartbeats: Heartbeats;
  readonly #shared: Shared;
  readonly #blocks = new Map<number, { version: number; data: Buffer }>();
  readonly #lastSerials = new Map<Session, number>();
  #peers: { session: Session; serial: number }[] = [];

  private constructor(id: number, shared: Shared, messengers: Daemon['messengers'], heartbeats: Heartbeats) {
    this.id = id;
    this.#shared = shared;
    this.messengers = messengers;
    this.heartbeats = heartbeats;
    const [front, back] = messengers;
    front.handle(READ, (request, session) => this.#read(this.#receive(request, session, 'served')));
    front.handle(WRITE, (request, session) => this.#write(this.#receive(request, session, 'served'), request.data));
    back.handle(REPLICATE, (request, session) =>
      this.#store(this.#receive(request, session, 'replicated'), request.data),
    );
  }

  static async start(id: number, shared: Shared): Promise<Daemon> {
    const { stack, hosts, onWarning } = shared;
    const common = { name: `osd.${id}`, settings: stack.config.settings, onWarning };
    const bind = { front: { host: hosts.public }, back: { host: hosts.cluster } };
    const front = await createMessenger(stack.public, { ...common, policy: 'stateful_server' });
    const back = await createMessenger(stack.cluster, { ...common, policy: 'lossless_peer' });
    await front.bind(bind.front);
    await back.bind(bind.back);
    // Injected faults are meant for the data, and the heartbeats are there to show that they do no harm.
    const noFaults = { ms_inject_socket_failures: 0, ms_inject_delay_probability: 0 };
    const heartbeats = await createHeartbeats({
      ...common,
      ...noFaults,
      front: stack.public,
      back: stack.cluster,
      bind,
    });
    return new Daemon(id, shared, [front, back], heartbeats);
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
    const { counters } = this.#shared;
    const last = this.#lastSerials.get(session) ?? 0;
    counters[count]++;
    if (operation.serial <= last) counters.doubled++;
    else counters.lost += operation.serial - last - 1;
    this.#lastSerials.set(session, Math.max(last, operation.serial));
    return operation;
  }

  #read({ block, serial }: Operation): Payload {
    const { version, data } = this.#blocks.get(block) ?? { version: 0, data: this.#shared.contents(block, 0) };
    return { front: encodeOperation({ block, version, serial }), data };
  }

  #store({ block, version }: Operation, data: Buffer): void {
    if (!data.equals(this.#shared.contents(block, version))) this.#shared.counters.wrong++;
    // A copy, since a small segment keeps alive the whole chunk in which it came.
    this.#blocks.set(block, { version, data: Buffer.from(data) });
  }

  async #write(operation: Operation, data: Buffer): Promise<Payload> {
    this.#store(operation, data);
    const replica = this.#peers[replicaOf(operation.block, this.#shared.daemons)] as {
      session: Session;
      serial: number;
    };
    const front = encodeOperation({ ...operation, serial: ++replica.serial });
    await replica.session.request({ type: REPLICATE, front, data });
    return { front: encodeOperation(operation) };
  }
}
