import { setTimeout as delay } from 'node:timers/promises';
import { formatAddress, VerblineError, type Warning } from '@verbline/core';
import { checkObject, checkSignal, checkTimeout } from '@verbline/core/util/arguments';
import { withDeadline } from '@verbline/core/util/deadline';
import { diagnostic } from '@verbline/core/util/diagnostics';
import { ClosableEmitter } from '@verbline/core/util/emitter';
import { closedError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import type { Message, OutgoingMessage } from '@verbline/messenger';
import { blob, Semaphore } from '@verbline/messenger/internal';
import type * as api from './api.js';
import { type Dial, isDisconnect } from './dial.js';
import { byPriority, type Hunter } from './hunter.js';
import type { Limits } from './limits.js';
import { commandMessage, decodeReply, parseJson, Type } from './messages.js';
import type { MonitorConnection } from './monitor-connection.js';

const MAX_PENDING = 16384;
const MAX_PAUSE = 1000;
/** A command whose reply breaks so many connections, each after this many bytes, would break every other one too. */
const OVERRUN = { times: 2, bytes: 512 * 1024 };

const publishSession = diagnostic<api.MonitorSession>('ceph:session', (session) => JSON.stringify(session));
const publishLoss = diagnostic<{ error: Error }>('ceph:disconnect', ({ error }) => error.message);

export interface ClientOptions extends Limits {
  dial: Dial;
  hunter: Hunter;
  /** For iWARP, where a large reply can break the connection: the bytes read so far. */
  bytesRead?(): number;
  warn(warning: Warning): void;
  release(): Promise<void>;
}

export function timeoutOf(options: api.CallOptions, fallback: number): number {
  checkObject('options', options);
  checkSignal(options.signal);
  return checkTimeout('timeout', options.timeout ?? fallback);
}

export class Client extends ClosableEmitter<api.MonitorClientEvents> implements api.MonitorClient {
  monmap: api.Monmap;
  session: api.MonitorSession | undefined;
  readonly #options: ClientOptions;
  readonly #permits: Semaphore;
  /** For connections to a named monitor, each of which pins memory on RDMA. */
  readonly #directPermits = new Semaphore(1);
  readonly #closed = new AbortController();
  #connection: MonitorConnection;
  #calls = 0;
  #pending = 0;

  constructor(connection: MonitorConnection, options: ClientOptions) {
    super();
    this.monmap = connection.monmap;
    this.#options = options;
    this.#permits = new Semaphore(options.inFlight);
    this.#connection = connection;
    this.#adopt(connection);
  }

  command(command: api.MonitorCommand, options?: api.CommandOptions): Promise<api.CommandReply> {
    return this.#command(Type.command, command, options);
  }

  async tell(monitor: string, command: api.MonitorCommand, options?: api.CommandOptions): Promise<api.CommandReply> {
    return this.#command(Type.tell, command, options, this.#named(monitor));
  }

  async ping(options: api.CallOptions & { monitor?: string } = {}): Promise<api.PingReply> {
    const monitor = options?.monitor === undefined ? undefined : this.#named(options.monitor);
    const { front } = await this.#call('ping', { type: Type.ping }, options, monitor);
    return parseJson(blob.read({ rest: front }), 'The answer to a ping', 'Check that the address is a monitor.');
  }

  protected async shutDown(): Promise<void> {
    this.session = undefined;
    this.#closed.abort();
    this.#connection.close();
    await this.#options.release();
    this.emit('close');
  }

  #named(given: string): api.MonitorInfo {
    const { monitors } = this.monmap;
    const found = monitors.find(({ name }) => given === name || given === `mon.${name}`);
    if (found) return found;
    throw new VerblineError('ENOENT', `The monmap has no monitor ${escapeText(String(given))}`, {
      hint: `Name one of ${escapeText(monitors.map(({ name }) => `mon.${name}`).join(', '))}.`,
    });
  }

  async #command(
    type: number,
    command: api.MonitorCommand,
    options: api.CommandOptions = {},
    to?: api.MonitorInfo,
  ): Promise<api.CommandReply> {
    const message = commandMessage(type, this.monmap.fsid, command, options?.input);
    return decodeReply(command.prefix, await this.#call(command.prefix, message, options, to));
  }

  async #call(
    what: string,
    message: OutgoingMessage,
    options: api.CallOptions,
    monitor?: api.MonitorInfo,
  ): Promise<Message> {
    const timeout = timeoutOf(options, this.#options.timeout);
    if (this.#pending >= MAX_PENDING) {
      const hint = 'Wait for some replies before sending more.';
      throw new VerblineError('ERR_VERBLINE_BACKLOG', `${MAX_PENDING} commands are pending already`, { hint });
    }
    const order = ++this.#calls;
    const refusals: Error[] = [];
    const onExpiry = () => tooLate(what, timeout, monitor, monitor ? refusals[0] : this.#whyHunting());
    this.#pending++;
    try {
      return await withDeadline({ timeout, onExpiry, signals: [options.signal, this.#closed.signal] }, (signal) =>
        monitor ? this.#askOne(monitor, message, refusals, signal) : this.#askUntilAnswered(order, message, signal),
      );
    } catch (error) {
      throw this.#closed.signal.aborted ? closedError('monitor client') : error;
    } finally {
      this.#pending--;
    }
  }

  /**
   * A monitor that is out of quorum, as all are during any election, disconnects each login, and expects the client to
   * come back. Each dial takes its own permit, so that this holds up no call to another. Only a ping is ever sent twice.
   */
  async #askOne(
    { addresses }: api.MonitorInfo,
    message: OutgoingMessage,
    refusals: Error[],
    signal: AbortSignal,
  ): Promise<Message> {
    const { dial, pause } = this.#options;
    for (let [round, mayHaveRun] = [0, false]; ; round++) {
      try {
        return await this.#directPermits.run(0, signal, async () => {
          const connection = await dial(addresses, signal);
          mayHaveRun = message.type !== Type.ping;
          return connection.request(message, signal).finally(() => connection.close());
        });
      } catch (error) {
        if (mayHaveRun || !isDisconnect(error)) throw error;
        refusals[0] = error as Error;
      }
      await delay(Math.min(MAX_PAUSE, pause * 2 ** round), undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  async #askUntilAnswered(order: number, message: OutgoingMessage, signal: AbortSignal): Promise<Message> {
    for (let [isResent, overruns] = [false, 0]; ; isResent = true) {
      const reply = await this.#permits.run(order, signal, () => {
        const connection = this.#connection;
        // A resend goes alone at first, so what arrives meanwhile is its own reply.
        const bytesRead = (): number => (isResent && this.#options.bytesRead?.()) || 0;
        const before = bytesRead();
        return connection.request(message, signal).catch((error) => {
          if (error !== connection.failure) throw error;
          if (bytesRead() - before >= OVERRUN.bytes && ++overruns === OVERRUN.times) throw replyTooLarge(error);
        });
      });
      if (reply) return reply;
    }
  }

  #adopt(connection: MonitorConnection): void {
    const { pingInterval, pingTimeout, pause } = this.#options;
    const openedAt = performance.now();
    this.#connection = connection;
    this.session = connection.describe();
    publishSession(this.session);
    connection.onMonmap = (monmap) => this.#follow(monmap);
    // A command that breaks every connection must not set off a storm of dials.
    connection.onFailure = (error) => void this.#recover(error, Math.max(0, openedAt + pause - performance.now()));
    connection.keepAlive(pingInterval, pingTimeout);
    if (connection.failure) connection.onFailure(connection.failure);
    else this.#permits.resume();
  }

  #follow(monmap: api.Monmap): void {
    if (monmap.epoch <= this.monmap.epoch) return;
    this.monmap = monmap;
    this.#announce(() => this.emit('monmap', monmap));
    const isListed = monmap.monitors.some(({ addresses }) => this.#connection.isAt(addresses));
    if (isListed || this.session?.name === undefined) return;
    const message = `The monitor at ${formatAddress(this.#connection.address)} has left the monmap`;
    this.#connection.fail(new VerblineError('ECONNRESET', message, { hint: 'Nothing to do: another one is sought.' }));
  }

  async #recover(error: Error, wait: number): Promise<void> {
    const { hunter, dial, warn } = this.#options;
    const { signal } = this.#closed;
    const lost = this.#connection;
    const demote = (each: api.MonitorInfo) => (lost.isAt(each.addresses) ? { ...each, priority: 2 ** 32 } : each);
    const targets = async () => byPriority(this.monmap.monitors.map(demote));
    let warned: string | undefined;
    const onRoundFailed = ({ code, message, hint }: VerblineError): void => {
      if (!code.startsWith('ERR_') || code === warned) return;
      warned = code;
      warn({ code: 'VERBLINE_NO_MONITOR', message, hint });
    };
    this.session = undefined;
    this.#permits.pause();
    publishLoss({ error });
    this.#announce(() => this.emit('disconnect', error));
    try {
      await delay(wait, undefined, { signal });
      const connection = await hunter.hunt({ targets, dial, fsid: this.monmap.fsid, onRoundFailed, signal });
      if (signal.aborted) return connection.close();
      const session = connection.describe();
      this.#announce(() => this.emit('reconnect', session));
      this.#adopt(connection);
      this.#follow(connection.monmap);
    } catch (failure) {
      if (!signal.aborted) throw failure;
    }
  }

  /** Listeners run once the change is complete, so that they can call anything, or throw. */
  #announce(emit: () => void): void {
    process.nextTick(() => this.#closed.signal.aborted || emit());
  }

  #whyHunting(): Error | undefined {
    return this.session ? undefined : (this.#options.hunter.lastError ?? this.#connection.failure);
  }
}

function replyTooLarge(cause: Error): VerblineError {
  const message =
    "The command ran, but its reply outran this end's receive buffers, which on iWARP breaks the connection";
  const hint =
    'Allow 128 MiB of locked memory, remove any ms_async_rdma_queue_depth or _receive_queue_len, or ask for less.';
  return new VerblineError('ERR_VERBLINE_MESSAGE_TOO_LARGE', message, { hint, cause });
}

function tooLate(what: string, timeout: number, monitor: api.MonitorInfo | undefined, cause?: Error): VerblineError {
  const who = monitor ? `mon.${escapeText(monitor.name)}` : 'a monitor';
  const message = `No answer to "${escapeText(what, 80)}" came from ${who} within ${timeout} ms`;
  const hint = 'A command that was sent may still run. Check for a quorum and a running mgr, or raise the timeout.';
  return new VerblineError('ETIMEDOUT', cause ? `${message}\n${cause.message}` : message, { hint, cause });
}
