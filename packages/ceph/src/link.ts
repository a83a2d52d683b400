import { formatAddress, type Transport, VerblineError } from '@verbline/core';
import { closedError, untilAborted } from '@verbline/core/internal';
import type { Message, Messenger, OutgoingMessage, Session } from '@verbline/messenger';
import { formatEntityName, openMessenger } from '@verbline/messenger/internal';
import type { MonitorSession, Monmap } from './api.js';
import type { Login, LoginPlan } from './login.js';
import { decodeMonmap, subscription, Type } from './messages.js';

/** What every connection of one client is made from. */
export interface Means {
  transport: Transport;
  plan: LoginPlan;
  settings: Readonly<Record<string, unknown>>;
}

export interface Place {
  host: string;
  port: number;
}

interface Waiter {
  resolve(reply: Message): void;
  reject(error: Error): void;
}

/** One connection to one monitor. It is never dialled again: a monitor keeps nothing of a client that has left. */
export class Link {
  readonly place: Place;
  /** Set once `open` has resolved. */
  monmap!: Monmap;
  /** Why it has ended. */
  failure: Error | undefined;
  onMonmap: (monmap: Monmap) => void = () => {};
  onFailure: (error: Error) => void = () => {};
  readonly #messenger: Messenger;
  readonly #session: Session;
  readonly #login: Login;
  readonly #waiters = new Map<number, Waiter>();
  /** A ping's reply has no tid, so those are matched by their order. */
  readonly #pings: number[] = [];
  #lastTid = 0;
  #keepalive: NodeJS.Timeout | undefined;

  private constructor(messenger: Messenger, { transport }: Means, place: Place, login: Login) {
    this.place = place;
    this.#messenger = messenger;
    this.#login = login;
    // Each member of a list is given the port, since Ceph knows nothing of their offsets.
    const members = transport.type.split(',').map((type) => `${type}://${formatAddress(place)}`);
    messenger.on('message', (message) => this.#receive(message));
    this.#session = messenger.connect(members.join(','), { peerType: 'mon' });
    this.#session.on('state', ({ error }) => error && this.fail(error));
  }

  /** Resolves once the monitor has sent its monmap. */
  static async open(means: Means, place: Place, login: Login, signal: AbortSignal): Promise<Link> {
    const name = formatEntityName(means.plan.name);
    // What the messenger would warn of ends the link, and is reported as its failure.
    const options = { name, policy: 'lossy_client', settings: means.settings, onWarning() {} } as const;
    const messenger = await openMessenger(means.transport, options, { client: () => login.connected() });
    const link = new Link(messenger, means, place, login);
    try {
      const mapped = new Promise((resolve, reject) => {
        link.onMonmap = resolve;
        link.onFailure = reject;
      });
      link.#send(subscription(), (error) => link.fail(error));
      await untilAborted(mapped, signal);
      return link;
    } catch (error) {
      link.fail(error as Error);
      throw error;
    }
  }

  describe(): MonitorSession {
    const { host, port } = this.place;
    const isHere = (address: Place): boolean => address.host === host && address.port === port;
    return {
      name: this.monmap.monitors.find(({ addresses }) => addresses.some(isHere))?.name,
      address: formatAddress(this.place),
      type: this.#session.type as string,
      auth: this.#login.method,
      mode: this.#login.mode,
    };
  }

  async ask(message: OutgoingMessage, signal: AbortSignal): Promise<Message> {
    if (this.failure) throw this.failure;
    signal.throwIfAborted();
    const tid = ++this.#lastTid;
    if (message.type === Type.ping) this.#pings.push(tid);
    const reply = new Promise<Message>((resolve, reject) => {
      this.#waiters.set(tid, { resolve, reject });
      this.#send({ ...message, tid }, reject, signal);
    });
    try {
      return await untilAborted(reply, signal);
    } finally {
      this.#waiters.delete(tid);
    }
  }

  /** A monitor drops a silent client, and only an unanswered keepalive shows one that has frozen. */
  keepAlive(interval: number, timeout: number): void {
    if (this.failure) return;
    this.#keepalive = setTimeout(() => {
      this.#session.ping({ timeout }).then(
        () => this.keepAlive(interval, timeout),
        (cause) => {
          const message = `The monitor at ${formatAddress(this.place)} answered no keepalive for ${timeout} ms`;
          const hint = 'Check its host and its load, or raise mon_client_ping_timeout.';
          if (this.#session.state === 'open') this.fail(new VerblineError('ETIMEDOUT', message, { hint, cause }));
        },
      );
    }, interval);
  }

  fail(error: Error): void {
    if (this.failure) return;
    this.failure = error;
    clearTimeout(this.#keepalive);
    this.#session.destroy();
    void this.#messenger.close();
    for (const waiter of this.#waiters.values()) waiter.reject(error);
    this.onFailure(error);
  }

  close(): void {
    this.onFailure = () => {};
    this.fail(closedError('monitor client'));
  }

  /** A session that closes reports its own cause, which says more than a failed `send` does. */
  #send(message: OutgoingMessage, onRefusal: (error: Error) => void, signal?: AbortSignal): void {
    this.#session.send(message, { signal }).catch((error) => this.#session.state === 'closed' || onRefusal(error));
  }

  #receive(message: Message): void {
    const { type } = message;
    if (type === Type.ping) this.#waiters.get(this.#pings.shift() ?? 0)?.resolve(message);
    if (type === Type.commandAck || type === Type.tellAck) this.#waiters.get(message.tid)?.resolve(message);
    if (type !== Type.monmap) return;
    try {
      this.monmap = decodeMonmap(message.front);
    } catch (error) {
      this.fail(error as Error);
      return;
    }
    this.onMonmap(this.monmap);
  }
}
