import { setTimeout as delay } from 'node:timers/promises';
import type { HostPort } from '@verbline/core/util/address';
import { escapeText } from '@verbline/core/util/text';
import { createMessenger, type Messenger } from '@verbline/messenger';
import type { Stack } from '@verbline/stack';
import { Child } from '../../shared/child.js';
import type { Context } from '../../shared/context.js';
import { toWarning } from '../../shared/report.js';
import { blockContents } from './blocks.js';
import { type Client, connectClient, type Observer, type Workload } from './client.js';
import { type Counters, collectCounters, cutOne, newCounters, sumCounters } from './counters.js';
import type { DaemonAddresses } from './daemon.js';
import { Meter, type Rates } from './meter.js';
import { printProgress, printStart } from './text.js';
import type { Reports, Requests } from './worker-main.js';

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
  metrics?: HostPort;
}

type Worker = Child<Requests>;

/** One run: the daemons in processes of their own, and the clients in this one. */
export class LoadRun {
  readonly #context: Context;
  readonly #load: Load;
  readonly #counters = newCounters();
  /** Each with its counts as of a moment ago, so that a stopped process does not stop the display. */
  readonly #workers = new Map<Worker, Counters>();
  readonly #messengers: Messenger[] = [];
  readonly #reported = new Set<string>();
  readonly #warned = new Set<string>();
  #isRunning = true;
  #failure: unknown;

  constructor(context: Context, load: Load) {
    this.#context = context;
    this.#load = load;
  }

  /** Lets the operations in flight finish, and begins no more. */
  stop(): void {
    this.#isRunning = false;
  }

  async run(): Promise<Rates & Counters & { peersReported: number }> {
    await using stack = await this.#context.stack();
    try {
      const { metrics, daemons, processes: count } = this.#load;
      const sources = { transports: [stack.public], messengers: this.#messengers };
      await using exporter =
        metrics && (await (await import('../../shared/metrics.js')).serveMetrics(metrics, sources));
      // Neighbours are in different processes, so that a daemon is watched from outside its own.
      const all = Array.from({ length: daemons }, (_, id) => id);
      const shares = all
        .slice(0, count)
        .map((index) => ({ worker: this.#fork(), ids: all.filter((id) => id % count === index) }));
      const clients = await this.#startClients(stack, await this.#startDaemons(shares));
      const processes = shares.map(({ worker, ids }) => ({
        pid: worker.process.pid,
        daemons: ids.map((id) => `osd.${id}`),
      }));
      const types = { publicType: stack.public.type, clusterType: stack.cluster.type };
      printStart(this.#context, this.#load, { ...types, processes, metrics: exporter?.url });
      return await this.#drive(clients);
    } finally {
      this.#abandon(undefined);
      await Promise.all([...this.#workers.keys()].map((worker) => worker[Symbol.asyncDispose]()));
      await Promise.all(this.#messengers.map((each) => each.close()));
    }
  }

  readonly #warnOnce = (problem: unknown): void => {
    const warning = toWarning(problem);
    // By code, since a fault of the fabric comes once for every pair of daemons.
    if (!this.#warned.has(warning.code)) this.#context.warn(warning);
    this.#warned.add(warning.code);
  };

  #fork(): Worker {
    const heartbeat: Reports['heartbeat'] = (event) => {
      this.#reported.add(event.peer);
      this.#context.print(event, `${event.observer}: ${escapeText(event.message, 2000)}`);
    };
    const module = new URL('worker-main.js', import.meta.url);
    const worker: Worker = new Child(module, 'ERR_VERBLINE_LOAD', { warning: this.#warnOnce, heartbeat });
    this.#workers.set(worker, newCounters());
    return worker;
  }

  async #startDaemons(shares: { worker: Worker; ids: number[] }[]): Promise<DaemonAddresses[]> {
    const { daemons, blockSize, hosts, heartbeatPeers } = this.#load;
    const options = structuredClone(this.#context.options);
    const map: DaemonAddresses[] = [];
    for (const { worker, ids } of shares) {
      const addresses = await worker.call('start', { options, ids, daemons, blockSize, hosts });
      for (const [position, id] of ids.entries()) map[id] = addresses[position] as DaemonAddresses;
      // Spares the next process from trying, for each of its listeners, every port that is taken.
      const ports = [...JSON.stringify(map).matchAll(/:(\d+)[",]/g)].map(([, port]) => Number(port));
      options.settings.ms_bind_port_min = String(Math.max(...ports));
    }
    for (const { worker } of shares) await worker.call('join', { map, heartbeatPeers });
    return map;
  }

  async #startClients(stack: Stack, map: DaemonAddresses[]): Promise<Client[]> {
    const workload = { ...this.#load, contents: blockContents(this.#load.blockSize) };
    const addresses = map.map((daemon) => daemon.public);
    const options = { policy: 'lossless_client', settings: stack.config.settings, onWarning: this.#warnOnce } as const;
    const clients: Client[] = [];
    for (let id = 0; id < this.#load.clients; id++) {
      const messenger = await createMessenger(stack.public, { name: `client.${id}`, ...options });
      this.#messengers.push(messenger);
      clients.push(await connectClient(id, messenger, addresses, workload));
    }
    return clients;
  }

  async #drive(clients: Client[]): ReturnType<LoadRun['run']> {
    const { runtime, interval, cutEvery, blockSize } = this.#load;
    await this.#refreshAll();
    let [whole, latest] = [new Meter(), new Meter()];
    const observer: Observer = {
      isRunning: () => this.#isRunning,
      done: (kind, milliseconds, isRight) => {
        for (const meter of [whole, latest]) meter.record(kind, milliseconds);
        if (!isRight) this.#counters.wrong++;
      },
      failed: (error) => {
        this.#counters.failed++;
        if (!this.#failure) this.#warnOnce(error);
      },
    };
    const showProgress = (): void => {
      printProgress(this.#context, {
        elapsed: whole.rates(blockSize).seconds,
        ...latest.rates(blockSize),
        ...this.#sum(),
      });
      latest = new Meter();
      for (const worker of this.#workers.keys()) if (worker.backlog === 0) void this.#refresh(worker);
    };
    const timers = [
      setTimeout(() => this.stop(), runtime * 1000),
      setInterval(showProgress, interval * 1000),
      cutEvery === undefined ? undefined : setInterval(() => this.#cut(), cutEvery * 1000),
    ];
    await Promise.all(clients.map((client) => client(observer)));
    for (const timer of timers) clearTimeout(timer);
    const rates = whole.rates(blockSize);
    await this.#refreshAll();
    if (this.#failure) throw this.#failure;
    return { ...rates, ...this.#sum(), peersReported: this.#reported.size };
  }

  async #refreshAll(): Promise<void> {
    const refreshes = [...this.#workers.keys()].map((worker) => this.#refresh(worker));
    await Promise.race([Promise.all(refreshes), delay(COUNTERS_TIMEOUT_MS, undefined, { ref: false })]);
  }

  #refresh(worker: Worker): Promise<unknown> {
    return worker.call('counters', undefined).then((counters) => this.#workers.set(worker, counters), this.#abandon);
  }

  readonly #abandon = (error: unknown): void => {
    this.#failure ??= error;
    this.stop();
    for (const session of this.#messengers.flatMap((messenger) => messenger.sessions())) session.destroy();
  };

  #sum(): Counters {
    return sumCounters([collectCounters(this.#counters, this.#messengers, []), ...this.#workers.values()]);
  }

  #cut(): void {
    const worker = [...this.#workers.keys()][Math.floor(Math.random() * (this.#workers.size + 1))];
    if (worker && worker.backlog < 8) worker.call('cut', undefined).catch(this.#abandon);
    else cutOne(this.#messengers, this.#counters);
  }
}
