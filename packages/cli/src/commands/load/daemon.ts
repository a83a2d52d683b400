import { setTimeout as delay } from 'node:timers/promises';
import type { Warning } from '@verbline/core';
import {
  createHeartbeats,
  createMessenger,
  type HeartbeatAddresses,
  type Heartbeats,
  type Message,
  type Messenger,
  type Session,
} from '@verbline/messenger';
import type { Stack } from '@verbline/stack';
import {
  decodeOperation,
  encodeOperation,
  type Link,
  type Operation,
  READ,
  REPLICATE,
  replicaOf,
  WRITE,
} from './blocks.js';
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

export interface Daemon {
  messengers: Messenger[];
  heartbeats: Heartbeats;
  addresses: DaemonAddresses;
  /** Connects to every other daemon, and watches the next few, one by one so that the start is no storm. */
  join(map: DaemonAddresses[], heartbeatPeers: number): Promise<void>;
}

/** One daemon of the block store. It serves clients on the public network, and replicates over the cluster's. */
export async function startDaemon(id: number, shared: Shared): Promise<Daemon> {
  const { stack, daemons, hosts, contents, counters, onWarning } = shared;
  const common = { name: `osd.${id}`, settings: stack.config.settings, onWarning };
  const bind = { front: { host: hosts.public }, back: { host: hosts.cluster } };
  const front = await createMessenger(stack.public, { ...common, policy: 'stateful_server' });
  const back = await createMessenger(stack.cluster, { ...common, policy: 'lossless_peer' });
  const addresses = { public: await front.bind(bind.front), cluster: await back.bind(bind.back) };
  // Injected faults are meant for the data, and the heartbeats are there to show that they do no harm.
  const spared = { ...common, ms_inject_socket_failures: 0, ms_inject_delay_probability: 0 };
  const heartbeats = await createHeartbeats({ ...spared, front: stack.public, back: stack.cluster, bind });
  const blocks = new Map<number, { version: number; data: Buffer }>();
  const lastSerials = new Map<Session, number>();
  const peers: Link[] = [];

  const receive = (request: Message, session: Session, count: 'served' | 'replicated'): Operation => {
    const [operation, last] = [decodeOperation(request.front), lastSerials.get(session) ?? 0];
    counters[count]++;
    if (operation.serial <= last) counters.doubled++;
    else counters.lost += operation.serial - last - 1;
    lastSerials.set(session, Math.max(last, operation.serial));
    return operation;
  };
  const store = ({ block, version }: Operation, data: Buffer): void => {
    if (!data.equals(contents(block, version))) counters.wrong++;
    // A copy, since a small segment keeps alive the whole chunk in which it came.
    blocks.set(block, { version, data: Buffer.from(data) });
  };
  back.handle(REPLICATE, (request, session) => store(receive(request, session, 'replicated'), request.data));
  front.handle(READ, (request, session) => {
    const { block, serial } = receive(request, session, 'served');
    const { version, data } = blocks.get(block) ?? { version: 0, data: contents(block, 0) };
    return { front: encodeOperation({ block, version, serial }), data };
  });
  front.handle(WRITE, async (request, session) => {
    const operation = receive(request, session, 'served');
    store(operation, request.data);
    const replica = peers[replicaOf(operation.block, daemons)] as Link;
    const copy = { front: encodeOperation({ ...operation, serial: ++replica.serial }), data: request.data };
    await replica.session.request({ type: REPLICATE, ...copy });
    return { front: encodeOperation(operation) };
  });

  const join: Daemon['join'] = async (map, heartbeatPeers) => {
    for (let step = 1; step < map.length; step++) {
      const peer = (id + step) % map.length;
      const theirs = map[peer] as DaemonAddresses;
      peers[peer] = { session: back.connect(theirs.cluster, { name: `osd.${peer}` }), serial: 0 };
      if (step <= heartbeatPeers) heartbeats.watch(`osd.${peer}`, theirs.heartbeats);
      await peers[peer].session.ping();
    }
    while (heartbeats.status().some(({ state }) => state === 'waiting')) await delay(10);
  };
  return { messengers: [front, back], heartbeats, addresses: { ...addresses, heartbeats: heartbeats.addresses }, join };
}
