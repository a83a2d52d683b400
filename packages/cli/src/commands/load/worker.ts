import { type ChildProcess, fork, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { VerblineError, type Warning } from '@verbline/core';
import { fromWarning } from '../../shared/report.js';
import type { HeartbeatEvent, Requests, WorkerEvent } from './worker-main.js';

export interface WorkerListeners {
  onWarning(warning: Warning): void;
  onHeartbeat(event: HeartbeatEvent): void;
}

/** The parent's handle to one process of daemons. */
export class Worker {
  readonly pid: number | undefined;
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;
  readonly #pending = new Map<number, { resolve(answer: never): void; reject(error: Error): void }>();
  #lastId = 0;
  #exitError: Error | undefined;

  constructor({ onWarning, onHeartbeat }: WorkerListeners) {
    const stdio: StdioOptions = ['ignore', 'ignore', 'inherit', 'ipc'];
    this.#child = fork(new URL('./worker-main.js', import.meta.url), { serialization: 'advanced', stdio });
    this.pid = this.#child.pid;
    this.#child.on('message', (event: WorkerEvent) => {
      if ('warning' in event) onWarning(event.warning);
      else if ('heartbeat' in event) onHeartbeat(event.heartbeat);
      else this.#settle(event);
    });
    this.#exited = once(this.#child, 'exit').then(
      ([status, signal]) => this.#fail(`ended with ${signal ?? `status ${status}`}`),
      (error) => this.#fail(`failed: ${error.message}`),
    );
  }

  /** Requests that it has yet to answer. */
  get backlog(): number {
    return this.#pending.size;
  }

  request<Name extends keyof Requests>(
    name: Name,
    argument?: Parameters<Requests[Name]>[0],
  ): ReturnType<Requests[Name]> {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      if (this.#exitError) return reject(this.#exitError);
      this.#pending.set(id, { resolve, reject });
      // A channel that has closed is reported by the exit.
      this.#child.send({ id, name, argument }, () => {});
    }) as ReturnType<Requests[Name]>;
  }

  /** The store is in memory, so there is nothing to save, and a stopped process heeds no other signal. */
  async kill(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.#exited;
  }

  #settle({ id, answer, failure }: Extract<WorkerEvent, { id: number }>): void {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (failure) pending?.reject(fromWarning(failure));
    else pending?.resolve(answer as never);
  }

  #fail(how: string): void {
    this.#exitError = new VerblineError('ERR_VERBLINE_LOAD', `Process ${this.pid}, which ran daemons, ${how}`, {
      hint: 'See what it printed above. If memory ran out, lower --size.',
    });
    for (const { reject } of this.#pending.values()) reject(this.#exitError);
    this.#pending.clear();
  }
}
