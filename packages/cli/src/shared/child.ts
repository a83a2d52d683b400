// The second processes of ping, perf and load. They keep nothing, and end with their parent.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { VerblineError } from '@verbline/core';
import { Calls, type Envelope, type Methods } from './calls.js';

export class Child<Theirs extends Methods> extends Calls<Theirs> implements AsyncDisposable {
  readonly process: ChildProcess;
  readonly #exited: Promise<void>;

  /** `code` is that of the error with which calls fail once it has ended. */
  constructor(module: URL, code: string, ours?: Methods) {
    // A channel that has closed is reported by the exit.
    super((envelope) => this.process.send(envelope, () => {}), ours);
    this.process = fork(module, { serialization: 'advanced', stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    this.process.on('message', (envelope: Envelope) => this.receive(envelope));
    const hint = 'See what it printed above, and whether memory ran out.';
    this.#exited = once(this.process, 'exit')
      .then(([status, signal]) => `ended with ${signal ?? `status ${status}`}`, String)
      .then((how) =>
        this.fail(new VerblineError(code, `Process ${this.process.pid}, which this one started, ${how}`, { hint })),
      );
  }

  /** A stopped process heeds no other signal. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.process.kill('SIGKILL');
    await this.#exited;
  }
}

/** The child's own end. */
export function serveParent<Theirs extends Methods>(ours: Methods): Calls<Theirs> {
  const calls = new Calls<Theirs>((envelope) => process.send?.(envelope, () => {}), ours);
  process.on('message', (envelope: Envelope) => calls.receive(envelope));
  // Ctrl-C reaches the whole group, and the parent still needs this process for what is in flight.
  process.on('SIGINT', () => {}).on('disconnect', () => process.exit());
  return calls;
}
