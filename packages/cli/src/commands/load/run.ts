import { setTimeout as delay } from 'node:timers/promises';
import { escapeText } from '@verbline/core/util/text';
import { createMessenger, type Messenger } from '@verbline/messenger';
import type { Stack } from '@verbline/stack';
import { Child } from '../../shared/child.js';
import type { Context } from '../../shared/context.js';
import { firstOfEach, toWarning } from '../../shared/report.js';
import type { Load } from './blocks.js';
import { type Client, connectClient } from './client.js';
import { type Counters, collectCounters, cutOne, newCounters, sumCounters } from './counters.js';
import type { DaemonAddresses, Reports, Requests } from './daemon-main.js';
import { Meter, type Rates } from './meter.js';
import { printProgress, printStart } from './text.js';

/** Milliseconds for which a count waits for a process that may be stopped. */
const COUNTERS_TIMEOUT_MS = 10_000;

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
  /** By code, since a fault of the fabric comes once for every pair of daemons. */
  readonly #warnOnce = firstOfEach('code', (warning) => this.#context.warn(warning));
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
      const { metrics } = this.#load;
      const sources = { transports: [stack.public], messengers: this.#messengers };
      await using exporter =
        metrics && (await (await import('../../shared/metrics.js')).serveMetrics(metrics, sources));
      const { map, processes } = await this.#startDaemons();
      const clients = await this.#startClients(stack, map);
      const types = { publicType: stack.public.type, clusterType: stack.cluster.type };
      printStart(this.#context, this.#load, { ...types, processes, metrics: exporter?.url });
      return await this.#drive(clients);
    } finally {
      this.#abandon(undefined);
      await Promise.all([...this.#workers.keys()].map((worker) => worker[Symbol.asyncDispose]()));
      await Promise.all(this.#messengers.map((each) => each.close()));
    }
  }

  #fork(): Worker {
    const heartbeat: Reports['heartbeat'] = (event) => {
      this.#reported.add(event.peer);
      this.#context.print(event, `${event.observer}: ${escapeText(event.message, 2000)}`);
    };
    const module = new URL('daemon-main.js', import.meta.url);
    const worker: Worker = new Child(module, 'ERR_VERBLINE_LOAD', { warning: this.#warnOnce, heartbeat });
    this.#workers.set(worker, newCounters());
    return worker;
  }

  async #startDaemons(): Promise<{ map: DaemonAddresses[]; processes: object[] }> {
    const [load, options] = [this.#load, structuredClone(this.#context.options)];
    const all = Array.from({ length: load.daemons }, (_, id) => id);
    const workers = all.slice(0, load.processes).map(() => this.#fork());
    const map: DaemonAddresses[] = [];
    const processes: object[] = [];
    for (const [index, worker] of workers.entries()) {
      // Neighbours are in different processes, so that a daemon is watched from outside its own.
      const ids = all.filter((id) => id % workers.length === index);
      processes.push({ pid: worker.process.pid, daemons: ids.map((id) => `osd.${id}`) });
      const addresses = await worker.call('start', { options, load, ids });
      for (const [position, id] of ids.entries()) map[id] = addresses[position] as DaemonAddresses;
      // Spares the next process from trying, for each of its listeners, every port that is taken.
      const ports = [...JSON.stringify(map).matchAll(/:(\d+)[",]/g)].map(([, port]) => Number(port));
      options.settings.ms_bind_port_min = String(Math.max(...ports));
    }
    for (const worker of workers) await worker.call('join', map);
    return { map, processes };
  }

  async #startClients(stack: Stack, map: DaemonAddresses[]): Promise<Client[]> {
    const addresses = map.map((daemon) => daemon.public);
    const options = { policy: 'lossless_client', settings: stack.config.settings, onWarning: this.#warnOnce } as const;
    const clients: Client[] = [];
    for (let id = 0; id < this.#load.clients; id++) {
      const messenger = await createMessenger(stack.public, { name: `client.${id}`, ...options });
      this.#messengers.push(messenger);
      clients.push(await connectClient(id, messenger, addresses, this.#load));
    }
    return clients;
  }

  async #drive(clients: Client[]): ReturnType<LoadRun['run']> {
    const { runtime, interval, cutEvery, iodepth, bs, rw, rwmixread } = this.#load;
    const readShare = rw.endsWith('rw') ? rwmixread / 100 : Number(rw.endsWith('read'));
    await this.#refreshAll();
    let [whole, latest] = [new Meter(), new Meter()];
    const work = async (operate: Client): Promise<void> => {
      while (this.#isRunning) {
        const [isRead, start] = [Math.random() < readShare, performance.now()];
        if (!(await operate(isRead))) this.#counters.wrong++;
        const milliseconds = performance.now() - start;
        for (const meter of [whole, latest]) meter.record(isRead ? 'reads' : 'writes', milliseconds);
      }
    };
    // A failure ends its slot of the depth, since its block stays taken.
    const onFailure = (error: unknown): void => {
      this.#counters.failed++;
      if (!this.#failure) this.#warnOnce(toWarning(error));
    };
    const showProgress = (): void => {
      printProgress(this.#context, { elapsed: whole.rates(bs).seconds, ...latest.rates(bs), ...this.#sum() });
      latest = new Meter();
      for (const worker of this.#workers.keys()) if (worker.backlog === 0) void this.#refresh(worker);
    };
    const timers = [
      setTimeout(() => this.stop(), runtime * 1000),
      setInterval(showProgress, interval * 1000),
      cutEvery === undefined ? undefined : setInterval(() => this.#cut(), cutEvery * 1000),
    ];
    const slots = clients.flatMap((client) => Array<Client>(iodepth).fill(client));
    await Promise.all(slots.map((client) => work(client).catch(onFailure)));
    for (const timer of timers) clearTimeout(timer);
    const rates = whole.rates(bs);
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
    return sumCounters([collectCounters(this.#counters, this.#messengers), ...this.#workers.values()]);
  }

  #cut(): void {
    const worker = [...this.#workers.keys()][Math.floor(Math.random() * (this.#workers.size + 1))];
    if (worker && worker.backlog < 8) worker.call('cut', undefined).catch(this.#abandon);
    else cutOne(this.#messengers, this.#counters);
  }
}
