// A process that runs some of the daemons of `verbline load`, at its parent's request.
import type { Warning } from '@verbline/core';
import type { HeartbeatReport } from '@verbline/messenger';
import { serveParent } from '../../shared/child.js';
import { type CommonOptions, Context } from '../../shared/context.js';
import { blockContents } from './blocks.js';
import { collectCounters, cutOne, newCounters } from './counters.js';
import { type Daemon, type DaemonAddresses, type Shared, startDaemon } from './daemon.js';

interface Plan extends Pick<Shared, 'hosts' | 'daemons'> {
  options: CommonOptions;
  ids: number[];
  blockSize: number;
}

export type Reports = {
  warning(warning: Warning): void;
  heartbeat(event: { event: 'down' | 'up'; observer: string } & Omit<HeartbeatReport, 'error'>): void;
};

const daemons: Daemon[] = [];
const counters = newCounters();
const messengers = () => daemons.flatMap((daemon) => daemon.messengers);

const requests = {
  async start({ options, ids, blockSize, ...layout }: Plan): Promise<DaemonAddresses[]> {
    const warn = (warning: Warning): void => void parent.call('warning', warning);
    const stack = await new Context(options, warn).stack();
    const shared = { ...layout, stack, contents: blockContents(blockSize), counters, onWarning: warn };
    for (const id of ids) {
      const daemon = await startDaemon(id, shared);
      for (const event of ['down', 'up'] as const) {
        daemon.heartbeats.on(event, ({ error: _, ...report }) => {
          void parent.call('heartbeat', { event, observer: `osd.${id}`, ...report });
        });
      }
      daemons.push(daemon);
    }
    return daemons.map(({ addresses }) => addresses);
  },
  async join({ map, heartbeatPeers }: { map: DaemonAddresses[]; heartbeatPeers: number }): Promise<void> {
    for (const daemon of daemons) await daemon.join(map, heartbeatPeers);
  },
  cut: () => cutOne(messengers(), counters),
  counters: () => collectCounters(counters, messengers(), daemons),
};

export type Requests = typeof requests;

const parent = serveParent<Reports>(requests);
