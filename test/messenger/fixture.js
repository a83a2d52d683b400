// What the messenger's tests share: messengers that close with the test, and a tap on what they write.
import { createTransport } from 'verbline';
import { createMessenger } from 'verbline/messenger';
import { openMessenger } from '../../packages/messenger/dist/messenger.js';
import { noneClient } from '../../packages/messenger/dist/wire/auth.js';
import { crc } from '../../packages/messenger/dist/wire/crc.js';
import { Random } from '../model/random.js';

export const NOTE = 0x1000;
export const ECHO = 0x1001;
export const TAGS = { CLIENT_IDENT: 8, SERVER_IDENT: 9, RECONNECT: 11, RETRY: 13, RECONNECT_OK: 15, WAIT: 16 };

export const tcp = { name: 'TCP', host: '127.0.0.1', open: () => createTransport('async+posix') };

/** One of the lab's `rdmaSetups`. */
export function inLab({ name, type, settings, host }) {
  return { name, host, open: () => createTransport(type, settings) };
}

/** Gives integers below `bound`, the same for the same seed. */
export function seeded(seed = Number(process.env.VERBLINE_SEED ?? 1)) {
  const random = new Random(seed);
  return (bound) => random.below(bound);
}

export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Resolves with the first argument of the first such event that `accepts`. */
export function until(emitter, event, accepts = () => true) {
  return new Promise((resolve) => {
    const listener = (...args) => {
      if (!accepts(...args)) return;
      emitter.off(event, listener);
      resolve(args[0]);
    };
    emitter.on(event, listener);
  });
}

export async function reaches(session, state) {
  if (session.state !== state) await until(session, 'state', (change) => change.state === state);
}

export { eventually } from '../wait.js';

/** The tag of the frame that a write begins with. */
function tagOf(chunk) {
  return chunk.length >= 32 && crc(0, chunk, 0, 28) === Buffer.from(chunk.subarray(28, 32)).readInt32LE()
    ? chunk[0]
    : 0;
}

/** Lets `onConnection` see each connection of a transport before its user does. */
export function tapped(transport, onConnection) {
  return {
    type: transport.type,
    stats: () => transport.stats(),
    async connect(...args) {
      const connection = await transport.connect(...args);
      onConnection(connection, 'dialled');
      return connection;
    },
    async listen(options) {
      return (await transport.listen(options)).on('connection', (connection) => onConnection(connection, 'accepted'));
    },
  };
}

/** A tap that shows each write to `inspect`, which may answer 'cut', or a promise that holds this and later writes. */
export function onFrames(inspect) {
  return (connection, direction) => {
    const write = connection.write.bind(connection);
    let held;
    connection.write = (chunk) => {
      const decision = inspect(tagOf(chunk), direction);
      if (decision === 'cut') connection.destroy();
      if (decision instanceof Promise) held = Promise.all([held, decision]);
      if (!held) return connection.destroyed || write(chunk);
      // The connection shows no write pending, so the writer may reuse its buffer.
      const copy = Buffer.from(chunk);
      held = held.then(() => connection.writable && write(copy));
      return true;
    };
  };
}

export const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

/** A client that logs in with what `edit` makes of its auth payload and of the place of the greeting in that. */
export function editingLogin(transport, edit, options) {
  const none = noneClient({ name: 'client.a', maxMessageSize: 1 << 27, addresses: [], maxStreams: 1 });
  const start = (type) => {
    const request = none.start(type);
    return { ...request, payload: edit(request.payload, request.payload.indexOf('verbline')) };
  };
  const dialect = { authenticate: () => ({ ...none, start }), replyTypes: [] };
  return openMessenger(transport, { name: 'client.a', onWarning() {}, ...options }, dialect);
}

export class Fixture {
  warnings = [];
  #setup;
  #messengers = [];

  static async open(t, setup = tcp) {
    const fixture = new Fixture();
    fixture.#setup = setup;
    fixture.transport = await setup.open();
    t.teardown(async () => {
      await Promise.all(fixture.#messengers.map(kill));
      await fixture.transport.close();
    });
    return fixture;
  }

  /** A messenger that echoes ECHO, and keeps the text of each other message in `notes`. */
  async client(name, { tap, ...options } = {}) {
    const quick = { ms_initial_backoff: 0.005, ms_max_backoff: 0.05, ms_close_timeout: 0.2 };
    const transport = tap ? tapped(this.transport, tap) : this.transport;
    const onWarning = (warning) => this.warnings.push(warning);
    const messenger = await createMessenger(transport, { name, onWarning, ...quick, ...options });
    this.#messengers.push(messenger);
    messenger.handle(ECHO, ({ front, middle, data }) => ({ front, middle, data }));
    const notes = [];
    messenger.on('message', ({ data }) => notes.push(String(data)));
    return Object.assign(messenger, { notes });
  }

  /** As Ceph's, it sends no greeting, and so has no chunks, credit or streams. */
  async cephClient() {
    const messenger = await editingLogin(this.transport, (payload, greeting) => payload.subarray(0, greeting));
    this.#messengers.push(messenger);
    return messenger;
  }

  async server(name, { bind, ...options } = {}) {
    const messenger = await this.client(name, options);
    await messenger.bind({ host: this.#setup.host, ...bind });
    return messenger;
  }
}

/** A server, a client and the client's session. */
export async function pair(t, serverOptions, clientOptions, setup) {
  const fixture = await Fixture.open(t, setup);
  const server = await fixture.server('osd.0', serverOptions);
  const client = await fixture.client('client.a', clientOptions);
  return { fixture, server, client, session: client.connect(server.address) };
}

/** Ends a messenger with no flush, as the death of its process would. */
export async function kill(messenger) {
  await messenger.unbind();
  for (const session of messenger.sessions()) session.destroy();
  await messenger.close().catch(() => {});
}

export function portOf(messenger) {
  return Number(/:(\d+)(\/\d+)?$/.exec(messenger.address)[1]);
}

export async function echo(session, text = 'hello') {
  return String((await session.request({ type: ECHO, data: text })).data);
}

export async function deliver(session, text) {
  await session.send({ type: NOTE, data: text });
  await session.flush();
}

/** An open session, and the chunks that its client writes from now on. */
export async function recordedSession(t) {
  const fixture = await Fixture.open(t);
  const writes = [];
  const tap = (connection) => {
    const write = connection.write.bind(connection);
    connection.write = (chunk) => writes.push(chunk) && write(chunk);
  };
  const session = (await fixture.client('client.a', { tap })).connect((await fixture.server('osd.0')).address);
  await session.ping();
  writes.length = 0;
  return { session, writes };
}
