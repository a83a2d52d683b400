// The same seeded calls on node:net and on verbline/net must give the same events, bytes and states. Node's run comes
// first, and records both ends after each call; ours must then come to the same records.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import tls from 'node:tls';
import { isDeepStrictEqual } from 'node:util';
import { attach, createSocket } from 'verbline/net';
import { certificateFor } from '../http/certificate.js';
import { Random } from '../model/random.js';
import { patternAt } from '../traffic.js';

const FIRST_SEED = Number(process.env.SEED ?? 1);
const EVENTS = ['connect', 'ready', 'secureConnect', 'end', 'error', 'close'];
const STATES = ['readyState', 'pending', 'destroyed', 'writableFinished', 'bytesRead', 'bytesWritten'];

/** One end, and what it has seen. */
class End {
  events = [];
  callbacks = [];
  listeners = {};
  count = 0;
  tickets = 0;
  hash = createHash('md5');

  constructor(socket) {
    this.socket = socket;
    if (socket.pending) socket.once('connect', () => this.events.push(socket.remoteFamily));
    else this.events.push(socket.remoteFamily);
    for (const name of EVENTS) {
      this.listeners[name] = (value) => this.events.push(`${name} ${value?.code ?? value ?? ''}`);
      socket.on(name, this.listeners[name]);
    }
    // While TLS's session tickets are on their way, a `destroy` is a reset and not an end.
    socket.on('session', () => this.tickets++);
    socket.on('data', (chunk) => {
      this.count += chunk.length;
      this.hash.update(chunk);
    });
  }

  callback = (error) => this.callbacks.push(error ? 'failed' : 'done');

  record() {
    const states = Object.fromEntries(STATES.map((name) => [name, this.socket[name]]));
    const { events, callbacks, count, tickets } = this;
    return structuredClone({ events, callbacks, count, tickets, digest: this.hash.copy().digest('hex'), ...states });
  }
}

const writes = {
  buffer: ({ socket, callback }, size) => socket.write(patternAt(0, size), callback),
  array: ({ socket, callback }, size) => socket.write(new Uint8Array(patternAt(1, size)), callback),
  utf8: ({ socket, callback }, size) => socket.write('é€'.repeat(size / 5), callback),
  hex: ({ socket }, size) => socket.write('c0de'.repeat(size / 2), 'hex'),
  corked({ socket, callback }, size) {
    socket.cork();
    socket.write('é', 'latin1');
    socket.write(patternAt(0, size));
    socket.write('', callback);
    socket.uncork();
  },
};

const calls = {
  ...writes,
  pause: ({ socket }) => socket.pause(),
  resume: ({ socket }) => socket.resume(),
  tune: ({ socket }) => socket.setNoDelay().setKeepAlive(true, 60_000).setTimeout(600_000).unref().ref(),
  end: ({ socket, callback }) => socket.end(callback),
  endWithData: ({ socket }) => socket.end('last'),
  destroySoon(end) {
    // A peer that answers at once may get its own end in before the close.
    end.socket.off('end', end.listeners.end).destroySoon();
  },
  destroy: ({ socket }) => socket.destroy(),
  fail: ({ socket }) => socket.destroy(Object.assign(new Error('given up'), { code: 'GIVEN_UP' })),
  reset: ({ socket }) => socket.resetAndDestroy(),
  writeTwiceAndDestroy: ({ socket }) => [socket.write('one'), socket.write('two'), socket.destroy()],
};
const COMMON = [...Object.keys(writes), 'pause', 'resume', 'resume', 'tune'];
const BEFORE_CONNECT = [...Object.keys(writes), 'pause', 'tune', 'end', 'endWithData'];

/** Leaves out what depends on the size of the kernel's buffers, or on when a reset arrives. */
function choose(random, ends, isSecure) {
  const side = random.below(2);
  const [own, peer] = [ends[side].socket, ends[1 - side].socket];
  let name = random.pick(random.chance(0.7) ? COMMON : Object.keys(calls));
  if (peer.destroyed && !own.destroyed) name = random.pick(['resume', 'tune', 'destroy']);
  if (isSecure && (name === 'reset' || name === 'writeTwiceAndDestroy' || own.destroyed)) name = 'resume';
  return { side, name, size: random.pick(peer.isPaused() ? [0, 10, 500] : [0, 10, 5000, 600_000]) };
}

async function connectPair(seed, { host, certificate, createServer, createSocket }) {
  const random = new Random(seed);
  const isSecure = random.chance(0.25);
  const [clientHalfOpen, serverHalfOpen] = [random.chance(0.5), random.chance(0.5)];
  const options = { allowHalfOpen: serverHalfOpen, noDelay: true };
  const server = createServer(isSecure ? tls.createServer({ ...certificate, ...options }) : net.createServer(options));
  await once(server.listen(0, host), 'listening');
  const accepted = new Promise((resolve) =>
    server.once(isSecure ? 'secureConnection' : 'connection', (socket) => resolve(new End(socket))),
  );
  const socket = createSocket({ allowHalfOpen: clientHalfOpen, noDelay: true }).connect(server.address().port, host);
  const client = new End(isSecure ? tls.connect({ socket, host, ca: certificate.ca }) : socket);
  const first = random.pick(isSecure ? Object.keys(writes) : BEFORE_CONNECT);
  calls[first](client, 10);
  const ends = [client, await accepted];
  server.close();
  return {
    random,
    isSecure,
    ends,
    title: `${isSecure ? 'TLS' : 'plain'}, half-open ${clientHalfOpen} ${serverHalfOpen}, ${first}`,
  };
}

const recordAll = (ends) => ends.map((end) => end.record());

export function testDifferential(t, { host, transport, seeds }) {
  const certificate = certificateFor(host);
  const nodes = {
    host,
    certificate,
    createServer: (server) => server,
    createSocket: (options) => new net.Socket(options),
  };
  const ours = {
    host,
    certificate,
    createServer: (server) => attach(server, transport),
    createSocket: (options) => createSocket(transport, options),
  };

  return t.test(`${transport.type} does as node:net for ${seeds} seeds`, async (t) => {
    // Once round trips on another connection change nothing, the kernel has delivered all that it had.
    const echo = net.createServer({ noDelay: true }, (socket) => socket.pipe(socket)).listen(0, host);
    await once(echo, 'listening');
    const probe = net.connect({ host, port: echo.address().port, noDelay: true });
    t.teardown(() => [probe.end(), echo.close()]);
    const settle = async (ends) => {
      for (let before = recordAll(ends); ; ) {
        for (let trip = 0; trip < 6; trip++) await Promise.all([probe.write('.'), once(probe, 'data')]);
        const after = recordAll(ends);
        const isMoving = ends.some(
          ({ socket }, side) =>
            !socket.destroyed &&
            !socket.isPaused() &&
            !socket.readableEnded &&
            socket.bytesRead < ends[1 - side].socket.bytesWritten &&
            !ends[1 - side].socket.destroyed,
        );
        if (isDeepStrictEqual(before, after) && !isMoving) return after;
        before = after;
      }
    };

    const seen = new Set();
    for (let seed = FIRST_SEED; seed < FIRST_SEED + seeds; seed++) {
      const reference = await connectPair(seed, nodes);
      const steps = [{ side: 0, name: 'tune' }];
      for (const step of steps) {
        calls[step.name](reference.ends[step.side], step.size);
        step.records = await settle(reference.ends);
        const isOver = reference.ends.every(({ socket }) => socket.destroyed);
        if (steps.length < 14 && !isOver) steps.push(choose(reference.random, reference.ends, reference.isSecure));
      }
      for (const event of steps.at(-1).records.flatMap(({ events }) => events)) seen.add(event.trim());

      const { ends, title } = await connectPair(seed, ours);
      for (const [index, { side, name, size, records }] of steps.entries()) {
        calls[name](ends[side], size);
        const deadline = performance.now() + Number(process.env.WAIT ?? 30_000);
        while (!isDeepStrictEqual(recordAll(ends), records) && performance.now() < deadline) await sleep(1);
        if (isDeepStrictEqual(recordAll(ends), records)) continue;
        const story = steps.slice(0, index + 1).map((step) => `${step.side}.${step.name}(${step.size})`);
        t.strictSame(recordAll(ends), records, `seed ${seed}: ${title}; ${story.join(' ')}`);
        break;
      }
      for (const { socket } of [...reference.ends, ...ends]) socket.destroy();
    }
    const wanted = ['end', 'secureConnect', 'close false', 'close true', 'error ECONNRESET'];
    t.strictSame(
      wanted.filter((event) => !seen.has(event)),
      [],
      'the seeds reach every kind of ending',
    );
  });
}
