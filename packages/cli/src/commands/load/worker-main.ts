// A process that runs some of the daemons of `verbline load`, at its parent's request.
import type { Warning } from '@verbline/core';
import type { HeartbeatReport } from '@verbline/messenger';
import { createStack, loadConfig } from '@verbline/stack';
import type { Context } from '../../shared/context.js';
import { toWarning } from '../../shared/report.js';
import { blockContents } from './blocks.js';
import { collectCounters, cutOne, newCounters } from './counters.js';
import { Daemon, type DaemonAddresses, type Shared } from './daemon.js';

export interface Plan extends Pick<Shared, 'hosts' | 'daemons'> {
  config: Pick<ReturnType<Context['loadOptions']>, 'file' | 'name' | 'args'>;
  ids: number[];
  blockSize: number;
}

export type HeartbeatEvent = { event: 'down' | 'up'; observer: string } & Omit<HeartbeatReport, 'error'>;

/** What a worker sends its parent. An answer or failure has its request's id. */
export type WorkerEvent =
  { id: number; answer?: unknown; failure?: Warning } | { warning: Warning } | { heartbeat: HeartbeatEvent };

const daemons: Daemon[] = [];
const counters = newCounters();
const messengers = () => daemons.flatMap((daemon) => daemon.messengers);

function emit(event: WorkerEvent): void {
  if (process.connected) process.send?.(event);
}

const requests = {
  async start({ config, ids, blockSize, ...layout }: Plan): Promise<DaemonAddresses[]> {
    const onWarning = (warning: Warning): void => emit({ warning });
    // The parent has read the same configuration, and has given its warnings.
    const stack = await createStack(await loadConfig({ ...config, onWarning() {} }), { onWarning });
    const shared = { ...layout, stack, contents: blockContents(blockSize), counters, onWarning };
    for (const id of ids) {
      const daemon = await Daemon.start(id, shared);
      for (const event of ['down', 'up'] as const) {
        daemon.heartbeats.on(event, ({ error: _, ...report }) => {
          emit({ heartbeat: { event, observer: `osd.${id}`, ...report } });
        });
      }
      daemons.push(daemon);
    }
    return daemons.map(({ addresses }) => addresses);
  },

  async join({ map, heartbeatPeers }: { map: DaemonAddresses[]; heartbeatPeers: number }): Promise<void> {
    for (const daemon of daemons) await daemon.join(map, heartbeatPeers);
  },

  async cut(): Promise<void> {
    cutOne(messengers(), counters);
  },

  async counters() {
    const heartbeats = daemons.map((daemon) => daemon.heartbeats);
    return collectCounters(counters, messengers(), heartbeats);
  },
};

export type Requests = typeof requests;

process.on('message', ({ id, name, argument }: { id: number; name: keyof Requests; argument: never }) => {
  (requests[name](argument) as Promise<unknown>).then(
    (answer) => emit({ id, answer }),
    (error) => emit({ id, failure: toWarning(error) }),
  );
});
// Ctrl-C reaches the whole group, and the parent still needs the daemons for the operations in flight.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());
