import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { VerblineError, type Warning } from '@verbline/core';
import type { HeartbeatNews, News, Orders } from './worker.js';

export interface WorkerListeners {
  onWarning(warning: Warning): void;
  onHeartbeat(news: HeartbeatNews): void;
}

/** The parent's hold on one process of daemons. */
export class Worker {
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;
  readonly #pending = new Map<number, { resolve(answer: never): void; reject(error: Error): void }>();
  #lastOrder = 0;
  #death: Error | undefined;

  constructor({ onWarning, onHeartbeat }: WorkerListeners) {
    const stdio = ['ignore', 'ignore', 'inherit', 'ipc'] as const;
    this.#child = fork(new URL('./worker.js', import.meta.url), { serialization: 'advanced', stdio: [...stdio] });
    this.#child.on('message', (news: News) => {
      if ('warning' in news) onWarning(news.warning);
      else if ('heartbeat' in news) onHeartbeat(news.heartbeat);
      else this.#settle(news);
    });
    this.#exited = once(this.#child, 'exit').then(
      ([status, signal]) => this.#die(`ended with ${signal ?? `status ${status}`}`),
      (error) => this.#die(`failed: ${error.message}`),
    );
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Orders that it has yet to answer. */
  get backlog(): number {
    return this.#pending.size;
  }

  order<Name extends keyof Orders>(name: Name, argument: Parameters<Orders[Name]>[0]): ReturnType<Orders[Name]> {
    const order = ++this.#lastOrder;
    return new Promise((resolve, reject) => {
      if (this.#death) return reject(this.#death);
      this.#pending.set(order, { resolve, reject });
      // A channel that has closed is reported by the exit.
      this.#child.send({ order, name, argument }, () => {});
    }) as ReturnType<Orders[Name]>;
  }

  /** The store is in memory, so there is nothing to save, and a stopped process heeds no other signal. */
  async kill(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.#exited;
  }

  #settle({ order, answer, failure }: Extract<News, { order: number }>): void {
    const pending = this.#pending.get(order);
    this.#pending.delete(order);
    if (failure) pending?.reject(new VerblineError(failure.code, failure.message, { hint: failure.hint ?? '' }));
    else pending?.resolve(answer as never);
  }

  #die(how: string): void {
    this.#death = new VerblineError('ERR_VERBLINE_LOAD', `Process ${this.pid}, which ran daemons, ${how}`, {
      hint: 'See what it printed above. If memory ran out, lower --size.',
    });
    for (const { reject } of this.#pending.values()) reject(this.#death);
    this.#pending.clear();
  }
}
