// HTTP/2 and TLS survive a close, destroy or reset from either end at any moment. A seed chooses who does what, and
// after which event of an exchange. Node's failed assertions are uncaught exceptions, which fail the test.
import diagnostics from 'node:diagnostics_channel';
import http2 from 'node:http2';
import tls from 'node:tls';
import { createHttp2Connection, serve } from 'verbline/http';
import { Random } from '../model/random.js';
import { certificateFor } from './certificate.js';

const ROUNDS = process.env.VERBLINE_SCENARIOS === 'full' ? 2000 : process.env.LAB_MODE ? 32 : 80;
const FIRST_SEED = Number(process.env.SEED ?? 1);
const AT_ONCE = 4;
const body = Buffer.alloc(300_000, 7);
const ignore = () => {};
const closed = (emitter) => new Promise((resolve) => emitter.once('close', resolve));
const delays = [(act) => act(), process.nextTick, setImmediate, (act) => setImmediate(setImmediate, act)];

/** One end of an exchange: its connection, and the session or TLS socket on top, as far as they exist yet. */
const actions = {
  close: ({ top }) => (top?.close ? top.close() : top?.end()),
  destroy: ({ top }) => top?.destroy(),
  fail: ({ top }) => top?.destroy(new Error('given up')),
  'destroy the connection': ({ connection }) => connection?.destroy(),
  'reset the connection': ({ connection, top }) => {
    // Node cannot reset its own TCP socket while TLS or HTTP/2 is shutting it down.
    const isBarred = connection?.type === 'async+posix' && (top?.writableEnded || top?.destroyed);
    if (connection?.destroyed === false) connection[isBarred ? 'destroy' : 'resetAndDestroy']();
  },
};

function observe(emitter, step, ...events) {
  for (const event of events) emitter.on(event, step);
  return emitter.on('error', ignore);
}

const http2Over = (scheme) => ({
  createServer(options, end, step, size) {
    const server = scheme === 'http' ? http2.createServer() : http2.createSecureServer(options);
    server.on('session', (session) => {
      end.top = observe(session, step, 'remoteSettings');
      step();
    });
    return server.on('stream', (stream) => {
      observe(stream, step, 'data', 'finish');
      if (!stream.destroyed && !stream.closed) stream.respond();
      stream.on('end', () => stream.end(body.subarray(0, size)));
      step();
    });
  },
  exchange(transport, { host, port, secureContext }, end, step, size) {
    const options = { secureContext, createConnection: createHttp2Connection(transport) };
    end.top = observe(http2.connect(`${scheme}://${host}:${port}`, options), step, 'connect', 'remoteSettings');
    return [0, size].map((upload) =>
      observe(end.top.request({ ':method': 'POST' }), step, 'response').end(body.subarray(0, upload)),
    );
  },
});

const protocols = {
  'HTTP/2': http2Over('http'),
  'HTTP/2 over TLS': http2Over('https'),
  TLS: {
    createServer: (options, end, step) =>
      tls.createServer(options, (socket) => {
        end.top = observe(socket, step, 'data').pipe(socket);
        step();
      }),
    exchange(transport, { host, port, secureContext }, end, step, size) {
      const socket = createHttp2Connection(transport)(new URL(`https://${host}:${port}`), {
        secureContext,
        ALPNProtocols: [],
      });
      end.top = observe(socket, step, 'connect', 'secureConnect');
      return [socket.end(body.subarray(0, size))];
    },
  },
};

export function testClosing(t, { host, open }) {
  const certificate = certificateFor(host);
  const secureContext = tls.createSecureContext({ ca: certificate.ca });
  for (const [name, protocol] of Object.entries(protocols)) {
    t.test(`${name} survives any ending at any moment`, async (t) => {
      const [serving, dialling] = [await open(t), await open(t)];
      const clients = new Map();
      const onOpen = ({ connection, direction }) =>
        direction === 'dialled' && clients.get(connection.remotePort)?.(connection);
      diagnostics.subscribe('verbline:connection:open', onOpen);
      t.teardown(() => diagnostics.unsubscribe('verbline:connection:open', onOpen));
      const outcomes = { whole: 0, cut: 0 };

      const play = async (seed) => {
        const random = new Random(seed);
        const [side, action] = [random.pick(['client', 'server']), random.pick(Object.keys(actions))];
        const [moment, delay, size] = [
          random.below(random.pick([8, 40])),
          random.pick(delays),
          random.pick([10, 40_000, body.length]),
        ];
        const ends = { client: {}, server: {} };
        const pending = [];
        let steps = 0;
        const step = () => steps++ === moment && delay(() => actions[action](ends[side]));
        const track = (end) => (connection) => {
          end.connection = connection.on('error', ignore);
          pending.push(closed(connection));
          step();
        };
        const server = protocol.createServer(certificate, ends.server, step, size);
        const listener = (await serve(server, serving, { host })).on('connection', track(ends.server));
        const { port } = listener.address();
        clients.set(port, track(ends.client));
        const streams = protocol.exchange(dialling, { host, port, secureContext }, ends.client, step, size);
        const topClosed = closed(ends.client.top);
        const counts = streams.map(async (stream) => {
          let count = 0;
          await closed(
            stream.on('data', (chunk) => {
              count += chunk.length;
              step();
            }),
          );
          return count;
        });
        step();
        const isWhole = (await Promise.all(counts)).every((count) => count === size);
        outcomes[isWhole ? 'whole' : 'cut']++;
        if (steps <= moment && !isWhole) t.fail(`seed ${seed}: an undisturbed exchange lost data`);
        actions.close(ends.client);
        await topClosed;
        clients.delete(port);
        // On TCP the server has Node's own socket, on which TLS can miss a reset that a write has met.
        if (serving.type === 'async+posix') ends.server.connection?.destroy();
        await new Promise((resolve) => server.close(resolve));
        await Promise.all(pending);
      };

      let next = 0;
      const run = async () => {
        while (next < ROUNDS) {
          const seed = FIRST_SEED + next++;
          const watchdog = setTimeout(() => t.fail(`seed ${seed}: something never closed`), 60_000);
          await play(seed).finally(() => clearTimeout(watchdog));
        }
      };
      await Promise.all(Array.from({ length: AT_ONCE }, run));
      t.ok(outcomes.whole > 0 && outcomes.cut > 0, `${outcomes.whole} whole, ${outcomes.cut} cut short`);
      t.same([serving.stats().connections, dialling.stats().connections], [0, 0]);
    });
  }

  t.test('an HTTP/2 server that drains finishes the replies in hand', async (t) => {
    const server = http2.createServer((request, response) => {
      request.stream.session.close();
      response.end(body);
    });
    const transport = await open(t);
    const { port } = (await serve(server, transport, { host })).address();
    const sizes = new Set();
    for (let round = 0; round < 10; round++) {
      const session = http2.connect(`http://${host}:${port}`, { createConnection: createHttp2Connection(transport) });
      const over = closed(session.on('error', ignore));
      sizes.add(Buffer.concat(await session.request().toArray()).length);
      await over;
    }
    t.same([...sizes], [body.length]);
    await new Promise((resolve) => server.close(resolve));
  });
}
