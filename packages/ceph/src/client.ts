import { setTimeout as delay } from 'node:timers/promises';
import { formatAddress, VerblineError, type Warning } from '@verbline/core';
import {
  checkInteger,
  checkObject,
  checkSignal,
  closedError,
  diagnostic,
  Emitter,
  escapeText,
  MAX_TIMEOUT,
} from '@verbline/core/internal';
import type { Message, OutgoingMessage } from '@verbline/messenger';
import { Decoder } from '@verbline/messenger/internal';
import type {
  CallOptions,
  CommandOptions,
  CommandReply,
  MonitorClient,
  MonitorClientEvents,
  MonitorCommand,
  MonitorInfo,
  MonitorSession,
  Monmap,
  PingReply,
} from './api.js';
import { withDeadline } from './deadline.js';
import { type Hunter, shuffled } from './hunter.js';
import type { Link, Means, Place } from './link.js';
import { commandMessage, decodeReply, parseJson, Type, toRequest } from './messages.js';
import { Turns } from './turns.js';
import { visit } from './visit.js';

const MAX_PENDING = 16384;

const publishSession = diagnostic<MonitorSession>('ceph:session', (session) => JSON.stringify(session));
const publishLoss = diagnostic<{ error: Error }>('ceph:disconnect', ({ error }) => error.message);

/** Times are in milliseconds. */
export interface ClientParts {
  means: Means;
  hunter: Hunter;
  inFlight: number;
  timeout: number;
  pause: number;
  pingInterval: number;
  pingTimeout: number;
  warn(warning: Warning): void;
  release(): Promise<void>;
}

export function timeoutOf(options: CallOptions, fallback: number): number {
  checkObject('options', options);
  checkSignal(options.signal);
  return checkInteger('timeout', options.timeout ?? fallback, 1, MAX_TIMEOUT);
}

export class Client extends Emitter<MonitorClientEvents> implements MonitorClient {
  monmap: Monmap;
  session: MonitorSession | undefined;
  readonly #parts: ClientParts;
  readonly #turns: Turns;
  /** For connections to a named monitor, each of which pins memory on RDMA. */
  readonly #visits = new Turns(1);
  readonly #pending = new Set<(reason: Error) => void>();
  readonly #closed = new AbortController();
  #link: Link;
  #calls = 0;
  #closing: Promise<void> | undefined;

  constructor(link: Link, parts: ClientParts) {
    super();
    this.monmap = link.monmap;
    this.#parts = parts;
    this.#turns = new Turns(parts.inFlight);
    this.#link = link;
    this.#adopt(link);
  }

  async command(command: MonitorCommand, options: CommandOptions = {}): Promise<CommandReply> {
    const request = toRequest(command, options?.input);
    const message = commandMessage('command', this.monmap.fsid, request);
    return decodeReply(request, await this.#call(request.prefix, message, options));
  }

  async tell(monitor: string, command: MonitorCommand, options: CommandOptions = {}): Promise<CommandReply> {
    const request = toRequest(command, options?.input);
    const message = commandMessage('tell', this.monmap.fsid, request);
    return decodeReply(request, await this.#call(request.prefix, message, options, this.#named(monitor)));
  }

  async ping(options: CallOptions & { monitor?: string } = {}): Promise<PingReply> {
    const monitor = options?.monitor === undefined ? undefined : this.#named(options.monitor);
    const { front } = await this.#call('ping', { type: Type.ping }, options, monitor);
    return parseJson(new Decoder(front).blob(), 'The answer to a ping', 'Check that the address is a monitor.');
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #close(): Promise<void> {
    this.session = undefined;
    this.#closed.abort();
    for (const abort of this.#pending) abort(closedError('monitor client'));
    this.#link.close();
    await this.#parts.release();
    this.emit('close');
  }

  #named(given: string): MonitorInfo {
    const { monitors } = this.monmap;
    const found = monitors.find(({ name }) => given === name || given === `mon.${name}`);
    if (found) return found;
    throw new VerblineError('ENOENT', `The monmap has no monitor ${escapeText(String(given))}`, {
      hint: `Name one of ${escapeText(monitors.map(({ name }) => `mon.${name}`).join(', '))}.`,
    });
  }

  #call(what: string, message: OutgoingMessage, options: CallOptions, monitor?: MonitorInfo): Promise<Message> {
    const timeout = timeoutOf(options, this.#parts.timeout);
    if (this.#closed.signal.aborted) throw closedError('monitor client');
    if (this.#pending.size >= MAX_PENDING) {
      const hint = 'Wait for some replies before sending more.';
      throw new VerblineError('ERR_VERBLINE_BACKLOG', `${MAX_PENDING} commands are pending already`, { hint });
    }
    const place = ++this.#calls;
    const { means, pause } = this.#parts;
    let refusal: Error | undefined;
    const onTurnedAway = (error: Error): void => {
      refusal = error;
    };
    const onExpiry = () => tooLate(what, timeout, monitor, monitor ? refusal : this.#whyHunting());
    return withDeadline({ timeout, onExpiry, signals: [options.signal] }, (signal, abort) => {
      this.#pending.add(abort);
      const inTurn = <Result>(work: () => Promise<Result>) => this.#visits.run(place, signal, work);
      const reply = monitor
        ? visit(means, { target: monitor.addresses, message, pause, inTurn, onTurnedAway, signal })
        : this.#askUntilAnswered(place, message, signal);
      return reply.finally(() => this.#pending.delete(abort));
    });
  }

  async #askUntilAnswered(place: number, message: OutgoingMessage, signal: AbortSignal): Promise<Message> {
    for (;;) {
      const reply = await this.#turns.run(place, signal, () => {
        const link = this.#link;
        return link.ask(message, signal).catch((error) => (error === link.failure ? undefined : Promise.reject(error)));
      });
      if (reply) return reply;
    }
  }

  #adopt(link: Link): void {
    const { pingInterval, pingTimeout, pause } = this.#parts;
    const openedAt = performance.now();
    this.#link = link;
    this.session = link.describe();
    publishSession(this.session);
    link.onMonmap = (monmap) => this.#follow(monmap);
    // A command that breaks every connection must not set off a storm of dials.
    link.onFailure = (error) => void this.#recover(error, Math.max(0, openedAt + pause - performance.now()));
    link.keepAlive(pingInterval, pingTimeout);
    if (link.failure) link.onFailure(link.failure);
    else this.#turns.open();
  }

  #follow(monmap: Monmap): void {
    if (monmap.epoch <= this.monmap.epoch) return;
    this.monmap = monmap;
    this.#announce(() => this.emit('monmap', monmap));
    if (monmap.monitors.some((monitor) => isAt(monitor, this.#link.place)) || this.session?.name === undefined) return;
    const message = `The monitor at ${formatAddress(this.#link.place)} has left the monmap`;
    this.#link.fail(new VerblineError('ECONNRESET', message, { hint: 'Nothing to mend: another one is sought.' }));
  }

  async #recover(error: Error, wait: number): Promise<void> {
    const { hunter, warn } = this.#parts;
    const { signal } = this.#closed;
    const lost = this.#link.place;
    const rank = (monitor: MonitorInfo): number => (isAt(monitor, lost) ? Number.MAX_SAFE_INTEGER : monitor.priority);
    const targets = async () => {
      const monitors = shuffled(this.monmap.monitors).sort((one, other) => rank(one) - rank(other));
      return monitors.map(({ addresses }) => addresses);
    };
    let warned: string | undefined;
    const onRoundFailed = ({ code, message, hint }: VerblineError): void => {
      if (!code.startsWith('ERR_') || code === warned) return;
      warned = code;
      warn({ code: 'VERBLINE_NO_MONITOR', message, hint });
    };
    this.session = undefined;
    this.#turns.shut();
    publishLoss({ error });
    this.#announce(() => this.emit('disconnect', error));
    try {
      await delay(wait, undefined, { signal });
      const link = await hunter.hunt({ targets, fsid: this.monmap.fsid, onRoundFailed, signal });
      if (signal.aborted) return link.close();
      const session = link.describe();
      this.#announce(() => this.emit('reconnect', session));
      this.#adopt(link);
      this.#follow(link.monmap);
    } catch (failure) {
      if (!signal.aborted) throw failure;
    }
  }

  /** Listeners run once the change is complete, so that they can call anything, or throw. */
  #announce(emit: () => void): void {
    process.nextTick(() => this.#closed.signal.aborted || emit());
  }

  #whyHunting(): Error | undefined {
    return this.session ? undefined : (this.#parts.hunter.trouble ?? this.#link.failure);
  }
}

function tooLate(what: string, timeout: number, monitor: MonitorInfo | undefined, cause?: Error): VerblineError {
  const who = monitor ? `mon.${escapeText(monitor.name)}` : 'a monitor';
  const message = `No answer to "${escapeText(what, 80)}" came from ${who} within ${timeout} ms`;
  const hint = 'A command that was sent may still run. Check that the monitors have a quorum, or raise the timeout.';
  return new VerblineError('ETIMEDOUT', cause ? `${message}\n${cause.message}` : message, { hint, cause });
}

function isAt({ addresses }: MonitorInfo, place: Place): boolean {
  return addresses.some(({ host, port }) => host === place.host && port === place.port);
}
