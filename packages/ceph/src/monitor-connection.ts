import type { Transport } from '@verbline/core/api/contract';
import { formatAddress, type HostPort } from '@verbline/core/util/address';
import { MAX_TIMEOUT } from '@verbline/core/util/arguments';
import { untilAborted } from '@verbline/core/util/deadline';
import { closedError, VerblineError } from '@verbline/core/util/errors';
import type { Message, Messenger, OutgoingMessage, Session } from '@verbline/messenger';
import { openMessenger } from '@verbline/messenger/internal';
import type { MonitorSession, Monmap } from './api.js';
import type { Login, LoginPlan } from './login.js';
import { decodeMonmap, subscription, Type } from './messages.js';

/** What all of a client's connections are made with. */
export type DialSetup = { transport: Transport; settings: Readonly<Record<string, unknown>>; plan: LoginPlan };

/** One connection to one monitor. It is never dialled again: a monitor keeps nothing of a client that has left. */
export class MonitorConnection {
  readonly address: HostPort;
  /** Set once `open` has resolved. */
  monmap!: Monmap;
  /** Why it has ended. */
  failure: Error | undefined;
  onMonmap: (monmap: Monmap) => void = () => {};
  onFailure: (error: Error) => void = () => {};
  readonly #messenger: Messenger;
  readonly #session: Session;
  readonly #login: Login;
  #keepalive: NodeJS.Timeout | undefined;

  private constructor(messenger: Messenger, transport: Transport, address: HostPort, login: Login) {
    this.address = address;
    this.#messenger = messenger;
    this.#login = login;
    // Each member of a list is given the port, since Ceph knows nothing of an outside backend's offset.
    const members = transport.type.split(',').map((type) => `${type}://${formatAddress(address)}`);
    messenger.on('message', ({ type, front }) => type === Type.monmap && this.#receiveMonmap(front));
    this.#session = messenger.connect(members.join(','), { peerType: 'mon' });
    this.#session.on('state', ({ error }) => error && this.fail(error));
  }

  /** Resolves once the monitor has sent its monmap. */
  static async open(
    { transport, settings, plan }: DialSetup,
    address: HostPort,
    login: Login,
    signal: AbortSignal,
  ): Promise<MonitorConnection> {
    // What the messenger would warn of ends the connection, and is reported as its failure.
    const options = { name: plan.name, policy: 'lossy_client', settings, onWarning() {} } as const;
    const replyTypes = [Type.ping, Type.commandAck, Type.tellAck];
    const dialect = { authenticate: () => login.connected(), replyTypes, crcData: settings.ms_crc_data !== false };
    const messenger = await openMessenger(transport, options, dialect);
    const connection = new MonitorConnection(messenger, transport, address, login);
    try {
      const mapped = new Promise((resolve, reject) => {
        connection.onMonmap = resolve;
        connection.onFailure = reject;
        connection.#session.send(subscription()).catch(reject);
      });
      await untilAborted(mapped, signal);
      return connection;
    } catch (error) {
      connection.fail(error as Error);
      throw error;
    }
  }

  describe(): MonitorSession {
    return {
      name: this.monmap.monitors.find(({ addresses }) => this.isAt(addresses))?.name,
      address: formatAddress(this.address),
      type: this.#session.type as string,
      auth: this.#login.method,
      mode: this.#login.mode,
    };
  }

  isAt(addresses: HostPort[]): boolean {
    return addresses.some(({ host, port }) => host === this.address.host && port === this.address.port);
  }

  /** Rejects with `failure` if the connection ends first, and with the signal's reason if that aborts. */
  request(message: OutgoingMessage, signal: AbortSignal): Promise<Message> {
    return this.#session.request(message, { signal, timeout: MAX_TIMEOUT }).catch((error) => {
      signal.throwIfAborted();
      if (this.#session.state === 'closed') this.fail(error.cause ?? error);
      throw this.failure ?? error;
    });
  }

  /** A monitor drops a silent client, and only an unanswered keepalive shows one that has frozen. */
  keepAlive(interval: number, timeout: number): void {
    if (this.failure) return;
    this.#keepalive = setTimeout(() => {
      this.#session.ping({ timeout }).then(
        () => this.keepAlive(interval, timeout),
        (cause) => {
          const message = `The monitor at ${formatAddress(this.address)} answered no keepalive for ${timeout} ms`;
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
    this.onFailure(error);
  }

  close(): void {
    this.onFailure = () => {};
    this.fail(closedError('monitor client'));
  }

  #receiveMonmap(front: Buffer): void {
    try {
      this.monmap = decodeMonmap(front);
    } catch (error) {
      this.fail(error as Error);
      return;
    }
    this.onMonmap(this.monmap);
  }
}
