// A process that runs some of the daemons of `verbline load`, on the orders of its parent.
import type { Warning } from '@verbline/core';
import type { HeartbeatReport } from '@verbline/messenger';
import { createStack, loadConfig } from '@verbline/stack';
import type { Context } from '../context.js';
import { toWarning } from '../report.js';
import { blockContents } from './blocks.js';
import { Daemon, type DaemonAddresses, type Site } from './daemon.js';
import { completeTally, cutOne, newTally } from './tally.js';

export interface Plan extends Pick<Site, 'hosts' | 'daemons'> {
  config: Pick<ReturnType<Context['loadOptions']>, 'file' | 'name' | 'args'>;
  ids: number[];
  blockSize: number;
}

export type HeartbeatNews = { event: 'down' | 'up'; observer: string } & Omit<HeartbeatReport, 'error'>;

/** What a worker tells its parent. An answer or failure bears the number of its order. */
export type News =
  { order: number; answer?: unknown; failure?: Warning } | { warning: Warning } | { heartbeat: HeartbeatNews };

const daemons: Daemon[] = [];
const tally = newTally();
const messengers = () => daemons.flatMap((daemon) => daemon.messengers);

function tell(news: News): void {
  if (process.connected) process.send?.(news);
}

const orders = {
  async start({ config, ids, blockSize, ...layout }: Plan): Promise<DaemonAddresses[]> {
    const onWarning = (warning: Warning): void => tell({ warning });
    // The parent has read the same configuration, and has given its warnings.
    const stack = await createStack(await loadConfig({ ...config, onWarning() {} }), { onWarning });
    const site = { ...layout, stack, contents: blockContents(blockSize), tally, onWarning };
    for (const id of ids) {
      const daemon = await Daemon.start(id, site);
      for (const event of ['down', 'up'] as const) {
        daemon.heartbeats.on(event, ({ error: _, ...report }) => {
          tell({ heartbeat: { event, observer: `osd.${id}`, ...report } });
        });
      }
      daemons.push(daemon);
    }
    return daemons.map(({ addresses }) => addresses);
  },

  async join({ map, heartbeatPeers }: { map: DaemonAddresses[]; heartbeatPeers: number }): Promise<void> {
    for (const daemon of daemons) await daemon.join(map, heartbeatPeers);
  },

  async cut(_: undefined): Promise<void> {
    cutOne(messengers(), tally);
  },

  async tally(_: undefined) {
    const heartbeats = daemons.map((daemon) => daemon.heartbeats);
    return completeTally(tally, messengers(), heartbeats);
  },
};

export type Orders = typeof orders;

process.on('message', ({ order, name, argument }: { order: number; name: keyof Orders; argument: never }) => {
  (orders[name](argument) as Promise<unknown>).then(
    (answer) => tell({ order, answer }),
    (error) => tell({ order, failure: toWarning(error) }),
  );
});
// Ctrl-C reaches the whole group, and the parent still needs the daemons for the operations in flight.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());
