import { setTimeout as delay } from 'node:timers/promises';
import { createMessenger, type Messenger } from '@verbline/messenger';
import type { Stack } from '@verbline/stack';
import type { Context } from '../../shared/context.js';
import { toWarning } from '../../shared/report.js';
import { blockContents } from './blocks.js';
import { Client, type Observer, type Workload } from './client.js';
import { type Counters, collectCounters, cutOne, newCounters, sumCounters } from './counters.js';
import type { DaemonAddresses } from './daemon.js';
import { Meter, type Rates } from './meter.js';
import { Worker } from './worker.js';
import type { HeartbeatEvent } from './worker-main.js';

/** Milliseconds for which a count waits for a process that may be stopped. */
const COUNTERS_TIMEOUT_MS = 10_000;

/** Times are in seconds. */
export interface Load extends Omit<Workload, 'contents'> {
  daemons: number;
  processes: number;
  clients: number;
  blockSize: number;
  runtime: number;
  interval: number;
  cutEvery?: number;
  heartbeatPeers: number;
  hosts: { public?: string; cluster?: string };
  metrics?: { host: string; port: number };
}

export interface Layout {
  publicType: string;
  clusterType: string;
  processes: { pid: number | undefined; daemons: string[] }[];
  /** Their URL. */
  metrics: string | undefined;
}

export type Progress = Rates & Counters & { elapsed: number };
export type Outcome = Rates & Counters & { peersReported: number };

export interface Display {
  started(layout: Layout): void;
  progress(progress: Progress): void;
  heartbeat(event: HeartbeatEvent): void;
}

/** Spares a process from trying, for each of its listeners, every port that those before it have taken. */
function skipTakenPorts(map: DaemonAddresses[]): string[] {
  const ports = [...JSON.stringify(map).matchAll(/:(\d+)[",]/g)].map(([, port]) => Number(port));
  return ports.length > 0 ? [`--ms_bind_port_min=${Math.max(...ports)}`] : [];
}

/** One run: the daemons in processes of their own, and the clients in this one. */
export class LoadRun {
  readonly #context: Context;
  readonly #load: Load;
  readonly #display: Display;
  readonly #counters = newCounters();
  readonly #workers: Worker[] = [];
  readonly #workerCounters = new Map<Worker, Counters>();
  readonly #messengers: Messenger[] = [];
  readonly #reported = new Set<string>();
  readonly #warned = new Set<string>();
  #meters = { whole: new Meter(), latest: new Meter() };
  #isRunning = true;
  #failure: unknown;

  constructor(context: Context, load: Load, display: Display) {
    this.#context = context;
    this.#load = load;
    this.#display = display;
  }

  /** Lets the operations in flight finish, and begins no more. */
  stop(): void {
    this.#isRunning = false;
  }

  async run(): Promise<Outcome> {
    const stack = await this.#context.stack();
    try {
      const { metrics } = this.#load;
      const sources = { transports: [stack.public], messengers: this.#messengers };
      await using exporter =
        metrics && (await (await import('../../shared/metrics.js')).serveMetrics(metrics, sources));
      const map = await this.#startDaemons();
      const clients = await this.#startClients(stack, map);
      const processes = this.#workers.map(({ pid }, index) => {
        return { pid, daemons: this.#idsOf(index).map((id) => `osd.${id}`) };
      });
      const types = { publicType: stack.public.type, clusterType: stack.cluster.type };
      this.#display.started({ ...types, processes, metrics: exporter?.url });
      return await this.#drive(clients);
    } finally {
      this.#dropSessions();
      await Promise.all([
        ...this.#workers.map((worker) => worker.kill()),
        ...this.#messengers.map((each) => each.close()),
      ]);
      await stack.close();
    }
  }

  #dropSessions(): void {
    for (const session of this.#messengers.flatMap((messenger) => messenger.sessions())) session.destroy();
  }

  /** Neighbours are in different processes, so that a daemon is watched from outside its own. */
  #idsOf(worker: number): number[] {
    const { daemons, processes } = this.#load;
    return Array.from({ length: daemons }, (_, id) => id).filter((id) => id % processes === worker);
  }

  readonly #warnOnce = (problem: unknown): void => {
    const warning = toWarning(problem);
    // By code, since a fault of the fabric comes once for every pair of daemons.
    if (!this.#warned.has(warning.code)) this.#context.warn(warning);
    this.#warned.add(warning.code);
  };

  async #startDaemons(): Promise<DaemonAddresses[]> {
    const { daemons, processes, blockSize, hosts, heartbeatPeers } = this.#load;
    const { file, name, args } = this.#context.loadOptions();
    const onHeartbeat = (event: HeartbeatEvent): void => {
      this.#reported.add(event.peer);
      this.#display.heartbeat(event);
    };
    while (this.#workers.length < processes) this.#workers.push(new Worker({ onWarning: this.#warnOnce, onHeartbeat }));
    const map: DaemonAddresses[] = [];
    for (const [index, worker] of this.#workers.entries()) {
      const ids = this.#idsOf(index);
      const config = { file, name, args: [...args, ...skipTakenPorts(map)] };
      const addresses = await worker.request('start', { config, ids, daemons, blockSize, hosts });
      for (const [position, id] of ids.entries()) map[id] = addresses[position] as DaemonAddresses;
    }
    for (const worker of this.#workers) await worker.request('join', { map, heartbeatPeers });
    return map;
  }

  async #startClients(stack: Stack, map: DaemonAddresses[]): Promise<Client[]> {
    const workload = { ...this.#load, contents: blockContents(this.#load.blockSize) };
    const observer: Observer = {
      counters: this.#counters,
      isRunning: () => this.#isRunning,
      done: (kind, milliseconds) => {
        this.#meters.whole.record(kind, milliseconds);
        this.#meters.latest.record(kind, milliseconds);
      },
      failed: (error) => {
        this.#counters.failed++;
        if (!this.#failure) this.#warnOnce(error);
      },
    };
    const addresses = map.map((daemon) => daemon.public);
    const options = { policy: 'lossless_client', settings: stack.config.settings, onWarning: this.#warnOnce } as const;
    const clients: Client[] = [];
    for (let id = 0; id < this.#load.clients; id++) {
      const messenger = await createMessenger(stack.public, { name: `client.${id}`, ...options });
      this.#messengers.push(messenger);
      const client = new Client(id, messenger, addresses, workload, observer);
      clients.push(client);
      await client.connected();
    }
    return clients;
  }

  async #drive(clients: Client[]): Promise<Outcome> {
    const { runtime, interval, cutEvery, blockSize } = this.#load;
    await this.#refreshAll();
    this.#meters = { whole: new Meter(), latest: new Meter() };
    const timers = [
      setTimeout(() => this.stop(), runtime * 1000),
      setInterval(() => this.#showProgress(), interval * 1000),
      cutEvery === undefined ? undefined : setInterval(() => this.#cut(), cutEvery * 1000),
    ];
    await Promise.all(clients.map((client) => client.run()));
    for (const timer of timers) clearTimeout(timer);
    const rates = this.#meters.whole.rates(blockSize);
    await this.#refreshAll();
    if (this.#failure) throw this.#failure;
    return { ...rates, ...this.#sum(), peersReported: this.#reported.size };
  }

  async #refreshAll(): Promise<void> {
    const refreshes = this.#workers.map((worker) => this.#refresh(worker));
    await Promise.race([Promise.all(refreshes), delay(COUNTERS_TIMEOUT_MS, undefined, { ref: false })]);
  }

  async #refresh(worker: Worker): Promise<void> {
    await worker.request('counters').then((counters) => this.#workerCounters.set(worker, counters), this.#abandon);
  }

  readonly #abandon = (error: unknown): void => {
    this.#failure ??= error;
    this.stop();
    this.#dropSessions();
  };

  #sum(): Counters {
    return sumCounters([collectCounters(this.#counters, this.#messengers, []), ...this.#workerCounters.values()]);
  }

  /** The daemons' counts are those of a moment ago, so that a stopped process does not stop the display. */
  #showProgress(): void {
    const { blockSize } = this.#load;
    const { whole, latest } = this.#meters;
    this.#meters.latest = new Meter();
    this.#display.progress({ elapsed: whole.rates(blockSize).seconds, ...latest.rates(blockSize), ...this.#sum() });
    for (const worker of this.#workers) if (worker.backlog === 0) void this.#refresh(worker);
  }

  #cut(): void {
    const worker = this.#workers[Math.floor(Math.random() * (this.#workers.length + 1))];
    if (worker && worker.backlog < 8) worker.request('cut').catch(this.#abandon);
    else cutOne(this.#messengers, this.#counters);
  }
}
