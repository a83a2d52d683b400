// A process that runs some of the daemons of `verbline load`, at its parent's request.
import { setTimeout as delay } from 'node:timers/promises';
import type { Warning } from '@verbline/core';
import type { HeartbeatAddresses, Message, Session } from '@verbline/messenger';
import { createHeartbeats, createMessenger } from '@verbline/messenger';
import type { Stack } from '@verbline/stack';
import { serveParent } from '../../shared/child.js';
import { type CommonOptions, Context } from '../../shared/context.js';
import type { Link, Load, Operation } from './blocks.js';
import { blockContents, decodeOperation, encodeOperation, READ, REPLICATE, replicaOf, WRITE } from './blocks.js';
import { collectCounters, cutOne, newCounters } from './counters.js';

export type DaemonAddresses = { public: string; cluster: string; heartbeats: HeartbeatAddresses };
export type Requests = typeof requests;
export type Reports = {
  warning(warning: Warning): void;
  heartbeat(event: { event: 'down' | 'up'; observer: string; peer: string; message: string }): void;
};

const daemons: Awaited<ReturnType<typeof startDaemon>>[] = [];
const counters = newCounters();
const messengers = () => daemons.flatMap((daemon) => daemon.messengers);
const heartbeats = () => daemons.map((daemon) => daemon.heartbeats);
const onWarning = (warning: Warning): void => void parent.call('warning', warning);

const requests = {
  async start({ options, load, ids }: { options: CommonOptions; load: Load; ids: number[] }) {
    const stack = await new Context(options, onWarning).stack();
    for (const id of ids) daemons.push(await startDaemon(id, stack, load));
    return daemons.map(({ addresses }) => addresses);
  },
  async join(map: DaemonAddresses[]): Promise<void> {
    for (const daemon of daemons) await daemon.join(map);
  },
  cut: () => cutOne(messengers(), counters),
  counters: () => collectCounters(counters, messengers(), heartbeats()),
};

const parent = serveParent<Reports>(requests);

/** One daemon of the block store. It serves clients on the public network, and replicates over the cluster's. */
async function startDaemon(id: number, stack: Stack, load: Load) {
  const contents = blockContents(load.bs);
  const common = { name: `osd.${id}`, settings: stack.config.settings, onWarning };
  const bind = { front: { host: load.host }, back: { host: load.clusterHost ?? load.host } };
  const front = await createMessenger(stack.public, { ...common, policy: 'stateful_server' });
  const back = await createMessenger(stack.cluster, { ...common, policy: 'lossless_peer' });
  const addresses = { public: await front.bind(bind.front), cluster: await back.bind(bind.back) };
  // Injected faults are meant for the data, and the heartbeats are there to show that they do no harm.
  const spared = { ...common, ms_inject_socket_failures: 0, ms_inject_delay_probability: 0 };
  const heartbeats = await createHeartbeats({ ...spared, front: stack.public, back: stack.cluster, bind });
  for (const event of ['down', 'up'] as const) {
    heartbeats.on(event, ({ error: _, ...rest }) =>
      parent.call('heartbeat', { event, observer: common.name, ...rest }),
    );
  }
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
    const replica = peers[replicaOf(operation.block, load.daemons)] as Link;
    const copy = { front: encodeOperation({ ...operation, serial: ++replica.serial }), data: request.data };
    await replica.session.request({ type: REPLICATE, ...copy });
    return { front: encodeOperation(operation) };
  });

  /** Connects to every other daemon, and watches the next few, one by one so that the start is no storm. */
  const join = async (map: DaemonAddresses[]): Promise<void> => {
    for (let step = 1; step < map.length; step++) {
      const peer = (id + step) % map.length;
      const theirs = map[peer] as DaemonAddresses;
      peers[peer] = { session: back.connect(theirs.cluster, { name: `osd.${peer}` }), serial: 0 };
      if (step <= load.heartbeatPeers) heartbeats.watch(`osd.${peer}`, theirs.heartbeats);
      await peers[peer].session.ping();
    }
    while (heartbeats.status().some(({ state }) => state === 'waiting')) await delay(10);
  };
  return { messengers: [front, back], heartbeats, addresses: { ...addresses, heartbeats: heartbeats.addresses }, join };
}
