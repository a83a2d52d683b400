// The benchmark's child processes, and the side of a benchmark that serves.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execute } from '../../scripts/lib/processes.mjs';
import { asOrdinaryUser } from '../lab/devices.js';
import { answerSeconds, programs } from './programs.mjs';

const workerFile = fileURLToPath(new URL('worker.mjs', import.meta.url));

/** A worker.mjs process. It takes one command at a time. */
export class Worker {
  #child;
  #ended;
  #ready;
  #errors = '';
  hasEnded = false;

  /** @param {{ limited?: boolean }} entrant `limited` runs it as a user who may lock 8 MiB. */
  constructor({ limited }) {
    const [program, ...args] = [...(limited ? asOrdinaryUser : []), process.execPath, workerFile];
    this.#child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
    this.#child.stderr.on('data', (text) => {
      this.#errors = (this.#errors + text).slice(-4000);
      process.stderr.write(text);
    });
    this.#ended = once(this.#child, 'close').then(([status, signal]) => {
      this.hasEnded = true;
      return { failure: this.#errors.match(/^\w*Error.*/m)?.[0] ?? `its process ended with ${signal ?? status}` };
    });
    this.#ready = Promise.race([once(this.#child, 'message'), this.#ended]);
  }

  async ask(...command) {
    const timer = setTimeout(() => {
      this.#errors = `Error: no answer to "${command[0]}" in ${answerSeconds} s`;
      this.stop();
    }, answerSeconds * 1000);
    await this.#ready;
    // A send that fails means that the process has gone, which #ended tells better.
    this.#child.send(command, () => {});
    const reply = await Promise.race([once(this.#child, 'message').then(([message]) => message), this.#ended]);
    clearTimeout(timer);
    if (reply.failure) throw new Error(reply.failure);
    return reply.answer;
  }

  stop() {
    this.#child.kill('SIGKILL');
  }
}

/** Entrants with the same key share their processes. */
export const processKey = ({ peer, type, limited, alone, together, settings }) =>
  together ?? JSON.stringify([peer, type, limited, alone, settings]);

/** Starts servers on this machine. agent.mjs offers the same on another. */
export class LocalServers {
  #workers = new Map();
  #nextPort = 18600;

  /** @returns {Promise<unknown>} What the peer's client needs to reach it. */
  async serveWorker(entrant, target) {
    const key = processKey(entrant) + target.host;
    if (this.#workers.get(key)?.worker.hasEnded !== false) {
      this.#workers.set(key, { worker: new Worker(entrant), addresses: {} });
    }
    const { worker, addresses } = this.#workers.get(key);
    addresses[entrant.peer] ??= worker.ask('serve', entrant.peer, target);
    return addresses[entrant.peer];
  }

  /** @returns {Promise<number>} The port, once the program listens on it. */
  async serveProgram(name, run) {
    const port = this.#nextPort++;
    let ending;
    const command = programs[name].command({ ...run, port }, true).map(String);
    void execute(command, { seconds: answerSeconds }).then((result) => {
      ending = result;
    });
    // Other people's programs do not say when they listen, but the kernel does.
    while (!ending) {
      const { stdout } = await execute(['rdma', 'resource', 'show', 'cm_id', 'state', 'LISTEN']);
      if (stdout.includes(`:${port} `)) return port;
      await sleep(20);
    }
    throw new Error(`${command.join(' ')} ended before it listened: ${ending.output.trim()}`);
  }

  stop() {
    for (const { worker } of this.#workers.values()) worker.stop();
    this.#workers.clear();
  }
}
