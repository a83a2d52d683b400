// One port for the workers of `node:cluster`, on a backend that cannot share a port between processes. Each worker
// listens on a port of its own. One, the leader, also holds the shared port and redirects each dial to a worker in turn.
// The leader is whoever holds an abstract Unix socket, so the kernel tells the others at once when it has gone.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { Acceptor, ListenRequest } from '../backend/backend.js';
import { errorCode, socketError } from '../util/errors.js';
import { joinCluster } from './cluster.js';

/** `redirect` gives the port to send a dial to, or nothing if it is to be accepted here. */
type Listen<Own = Acceptor> = (port: number, redirect?: () => number | undefined) => Promise<Own>;

/** Milliseconds that the kernel may take to free the port of a leader that died, and between attempts. */
const RELEASE_TIME = 2000;
const RETRY_DELAY = 5;
/** Milliseconds in which a worker must identify itself, or the leader answer. */
const ANSWER_TIME = 30_000;

function ignore(): void {}

/** Each side sends one short message, which a Unix socket delivers whole. Gives '' if the socket closes first. */
function readMessage(socket: Socket): Promise<string> {
  return new Promise((resolve) => {
    socket.setTimeout(ANSWER_TIME, () => socket.destroy()).on('error', ignore);
    socket
      .once('close', () => resolve(''))
      .once('data', (data) => {
        socket.setTimeout(0);
        resolve(String(data));
      });
  });
}

/** Gives the worker's own acceptor, with the shared address. */
export async function listenShared<Own extends Acceptor>(request: ListenRequest, listen: Listen<Own>): Promise<Own> {
  const own = await listen(0);
  const port = new SharedPort(request, listen, own);
  try {
    await port.join();
    return { ...own, address: port.address, close: () => port.close() };
  } catch (error) {
    await port.close();
    throw error;
  }
}

class SharedPort {
  readonly address: Acceptor['address'];
  readonly #request: ListenRequest;
  readonly #listen: Listen;
  readonly #own: Acceptor;
  /** Any local user can see the name and connect, so a worker also shows the secret. */
  #group = { name: `\0verbline-${randomUUID()}`, secret: randomUUID() as string };
  /** The leader's connections to the others, with each one's port once it has identified itself. */
  readonly #followers = new Map<Socket, number | undefined>();
  #lock: Server | undefined;
  #shared: Acceptor | undefined;
  #toLeader: Socket | undefined;
  #leaveCluster = ignore;
  #turn = 0;
  #isClosed = false;

  constructor(request: ListenRequest, listen: Listen, own: Acceptor) {
    this.#request = request;
    this.#listen = listen;
    this.#own = own;
    this.address = { ...own.address, port: request.port };
  }

  async join(): Promise<void> {
    this.#leaveCluster = await joinCluster(`port ${this.address.address} ${this.address.port}`, {
      close: (callback) => callback(),
      _getServerData: () => this.#group,
      _setServerData: (group) => {
        this.#group = group;
      },
    });
    await this.#elect();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#leaveCluster();
    this.#toLeader?.destroy();
    await this.#shared?.close();
    this.#lock?.close();
    for (const follower of this.#followers.keys()) follower.destroy();
    await this.#own.close();
  }

  async #elect(): Promise<void> {
    const deadline = performance.now() + ANSWER_TIME;
    while (!this.#isClosed && !(await this.#lead()) && !(await this.#follow())) {
      const detail = 'the worker that holds the port does not answer';
      if (performance.now() > deadline) throw socketError('EADDRINUSE', 'listen', this.#request, { detail });
      await delay(RETRY_DELAY);
    }
  }

  async #lead(): Promise<boolean> {
    const lock = createServer().unref().on('error', ignore);
    try {
      await once(lock.listen({ path: this.#group.name, exclusive: true }), 'listening');
    } catch (error) {
      if (errorCode(error) === 'EADDRINUSE') return false;
      throw error;
    }
    this.#lock = lock;
    const binding = this.#bindShared();
    lock.on('connection', (socket) => void this.#admit(socket.unref(), binding).catch(() => socket.destroy()));
    this.#shared = await binding;
    this.#shared.unref();
    if (this.#isClosed) await this.close();
    return true;
  }

  async #bindShared(): Promise<Acceptor> {
    for (const deadline = performance.now() + RELEASE_TIME; ; await delay(RETRY_DELAY)) {
      try {
        const shared = await this.#listen(this.address.port, () => this.#nextPort());
        this.address.port = shared.address.port;
        return shared;
      } catch (error) {
        if (errorCode(error) !== 'EADDRINUSE' || performance.now() > deadline) throw error;
      }
    }
  }

  async #admit(socket: Socket, binding: Promise<unknown>): Promise<void> {
    this.#followers.set(socket, undefined);
    socket.once('close', () => this.#followers.delete(socket));
    const [secret, port] = (await readMessage(socket)).split(' ');
    await binding;
    if (secret !== this.#group.secret || socket.destroyed) return void socket.destroy();
    this.#followers.set(socket, Number(port));
    socket.write(String(this.address.port));
  }

  async #follow(): Promise<boolean> {
    const socket = connect(this.#group.name);
    this.#toLeader = socket;
    socket.write(`${this.#group.secret} ${this.#own.address.port}`);
    const port = Number(await readMessage(socket));
    if (!port || socket.destroyed) return false;
    this.address.port = port;
    socket.unref().once('close', () => void this.#elect().catch((error) => this.#request.onError(error)));
    return true;
  }

  /** With other workers about, the leader redirects to itself too, so that every dialler learns that the port is shared. */
  #nextPort(): number | undefined {
    const ports = [this.#own.address.port, ...this.#followers.values()].filter(Boolean);
    return ports.length > 1 ? ports[this.#turn++ % ports.length] : undefined;
  }
}
