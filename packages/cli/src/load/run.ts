import { setTimeout as delay } from 'node:timers/promises';
import { createMessenger, type Messenger } from '@verbline/messenger';
import type { Stack } from '@verbline/stack';
import type { Context } from '../context.js';
import { toWarning } from '../report.js';
import { blockContents } from './blocks.js';
import { Client, type Observer, type Workload } from './client.js';
import type { DaemonAddresses } from './daemon.js';
import { Meter, type Rates } from './meter.js';
import { completeTally, cutOne, newTally, sumTallies, type Tally } from './tally.js';
import type { HeartbeatNews } from './worker.js';
import { Worker } from './workers.js';

/** Milliseconds for which a count waits for a process that may be stopped. */
const TALLY_WAIT = 10_000;

/** Times are in seconds. */
export interface Load extends Omit<Workload, 'contents'> {
  daemons: number;
  processes: number;
  clients: number;
  blockSize: number;
  runtime: number;
  interval: number;
  cutEvery: number | undefined;
  heartbeatPeers: number;
  hosts: { public?: string; cluster?: string };
  metrics: { host: string; port: number } | undefined;
}

export interface Layout {
  publicType: string;
  clusterType: string;
  processes: { pid: number | undefined; daemons: string[] }[];
  /** Their URL. */
  metrics: string | undefined;
}

export type Progress = Rates & Tally & { elapsed: number };
export type Outcome = Rates & Tally & { peersReported: number };

export interface Display {
  started(layout: Layout): void;
  progress(progress: Progress): void;
  heartbeat(news: HeartbeatNews): void;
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
  readonly #tally = newTally();
  readonly #workers: Worker[] = [];
  readonly #workerTallies = new Map<Worker, Tally>();
  readonly #messengers: Messenger[] = [];
  readonly #reported = new Set<string>();
  readonly #said = new Set<string>();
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
      await using exporter = await this.#serveMetrics(stack);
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

  async #serveMetrics(stack: Stack): Promise<(AsyncDisposable & { url: string }) | undefined> {
    if (!this.#load.metrics) return undefined;
    const { serveMetrics } = await import('../metrics.js');
    return serveMetrics(this.#load.metrics, { transports: [stack.public], messengers: this.#messengers });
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
    if (!this.#said.has(warning.code)) this.#context.warn(warning);
    this.#said.add(warning.code);
  };

  async #startDaemons(): Promise<DaemonAddresses[]> {
    const { daemons, processes, blockSize, hosts, heartbeatPeers } = this.#load;
    const { file, name, args = [] } = this.#context.loadOptions();
    const onHeartbeat = (news: HeartbeatNews): void => {
      this.#reported.add(news.peer);
      this.#display.heartbeat(news);
    };
    while (this.#workers.length < processes) this.#workers.push(new Worker({ onWarning: this.#warnOnce, onHeartbeat }));
    const map: DaemonAddresses[] = [];
    for (const [index, worker] of this.#workers.entries()) {
      const ids = this.#idsOf(index);
      const config = { file, name, args: [...args, ...skipTakenPorts(map)] };
      const addresses = await worker.order('start', { config, ids, daemons, blockSize, hosts });
      for (const [position, id] of ids.entries()) map[id] = addresses[position] as DaemonAddresses;
    }
    for (const worker of this.#workers) await worker.order('join', { map, heartbeatPeers });
    return map;
  }

  async #startClients(stack: Stack, map: DaemonAddresses[]): Promise<Client[]> {
    const workload = { ...this.#load, contents: blockContents(this.#load.blockSize) };
    const observer: Observer = {
      tally: this.#tally,
      isRunning: () => this.#isRunning,
      done: (kind, milliseconds) => {
        this.#meters.whole.record(kind, milliseconds);
        this.#meters.latest.record(kind, milliseconds);
      },
      failed: (error) => {
        this.#tally.failed++;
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
    await Promise.race([Promise.all(refreshes), delay(TALLY_WAIT, undefined, { ref: false })]);
  }

  async #refresh(worker: Worker): Promise<void> {
    await worker.order('tally', undefined).then((tally) => this.#workerTallies.set(worker, tally), this.#abandon);
  }

  readonly #abandon = (error: unknown): void => {
    this.#failure ??= error;
    this.stop();
    this.#dropSessions();
  };

  #sum(): Tally {
    return sumTallies([completeTally(this.#tally, this.#messengers, []), ...this.#workerTallies.values()]);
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
    if (worker && worker.backlog < 8) worker.order('cut', undefined).catch(this.#abandon);
    else cutOne(this.#messengers, this.#tally);
  }
}
