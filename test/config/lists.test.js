import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { connect } from 'node:net';
import t from 'tap';
import { createTransport } from 'verbline';
import { ownPorts } from '../ports.js';
import { standIn } from './stand-in.js';
import { echoes, failure, listenAndEcho } from './support.js';

const LIST = 'async+card,async+posix';
const host = '127.0.0.1';

async function open(t, type = LIST, settings = {}) {
  const [card, warnings] = [standIn('card', 2), []];
  const transport = await createTransport(type, settings, {
    backends: [card],
    onWarning: (each) => warnings.push(each),
  });
  t.teardown(() => transport.close());
  return { transport, card, warnings };
}

function watchFallbacks(t) {
  const events = [];
  const onEvent = (event) => events.push(event);
  subscribe('verbline:fallback', onEvent);
  t.teardown(() => unsubscribe('verbline:fallback', onEvent));
  return events;
}

async function typeOf(dialling) {
  const connection = await dialling;
  return (await echoes(connection)) && connection.type;
}

t.test('a list listens on every member, and is dialled in order', async (t) => {
  const { transport, warnings } = await open(t);
  const listener = await listenAndEcho(transport);
  const { port } = listener.address();
  t.equal(transport.type, LIST);
  t.strictSame(listener.addresses(), [
    { type: 'async+card', host, port: port + 2 },
    { type: 'async+posix', host, port },
  ]);
  t.equal(await typeOf(transport.connect({ host, port })), 'async+card');
  t.equal(await typeOf(transport.connect(listener.addresses().reverse())), 'async+card');
  t.equal(await typeOf(transport.connect(listener.addresses(), { type: 'async+posix' })), 'async+posix');
  t.equal(await typeOf(transport.connect(listener.addresses()[0])), 'async+card');
  t.ok(await echoes(connect(port, host)), 'a plain TCP client');
  const stats = transport.stats();
  t.hasStrict(stats, { type: LIST, listeners: 1, dialled: 4, accepted: 5, fallbacks: 0, failedDials: 0 });
  t.match(stats.members, [
    { type: 'async+card', dialled: 3 },
    { type: 'async+posix', dialled: 1 },
  ]);
  t.strictSame(warnings, []);
  await Promise.all([once(listener, 'close'), transport.close()]);
  t.match(await failure(transport.connect({ port })), { code: 'ERR_VERBLINE_CLOSED' });
  t.match(await failure(transport.listen()), { code: 'ERR_VERBLINE_CLOSED' });
});

t.test('a client with no card reaches the same server over TCP, and says so', async (t) => {
  const listener = await listenAndEcho((await open(t)).transport);
  const events = watchFallbacks(t);
  const { transport, warnings } = await open(t, LIST, { ms_async_card_fault: 'probe' });
  t.equal(await typeOf(transport.connect(listener.addresses())), 'async+posix');
  t.equal(await typeOf(transport.connect({ port: listener.address().port })), 'async+posix');
  t.match(warnings, [
    { code: 'VERBLINE_FALLBACK', message: /async\+card to async\+posix.*no card/, hint: 'Fit a card.' },
  ]);
  t.equal(warnings.length, 1);
  t.match(events, [{ stage: 'probe' }, { stage: 'connect', from: 'async+card', to: 'async+posix', error: Error }]);
  t.equal(transport.stats().fallbacks, 2);
  t.match(await failure(transport.connect(listener.addresses()[0])), { message: /no card/ });
});

t.test('a member whose packets vanish leaves time for the next', async (t) => {
  const { transport, warnings } = await open(t, LIST, { ms_async_card_fault: 'silence' });
  const listener = await listenAndEcho(transport);
  t.equal(await typeOf(transport.connect(listener.addresses(), { timeout: 2000 })), 'async+posix');
  const [, share] = /ETIMEDOUT.* within (\d+) ms/.exec(warnings[0].message);
  t.ok(Number(share) <= 1000, 'it had half of what was left');
  const controller = new AbortController();
  const dialling = transport.connect(listener.addresses(), { signal: controller.signal });
  controller.abort();
  t.match(await failure(dialling), { name: 'AbortError' });
  t.hasStrict(transport.stats(), { dialled: 1, fallbacks: 1, failedDials: 1 }, 'an abort is no reason to fall back');
});

t.test('a member that cannot listen is left out, with a warning', async (t) => {
  const { transport, warnings } = await open(t, LIST, { ms_async_card_fault: 'listen' });
  t.match((await transport.listen()).addresses(), [{ type: 'async+posix' }]);
  t.match(warnings, [{ message: /no device has it/ }]);
});

t.test('a member that is lost leaves the others listening', async (t) => {
  const { transport, card, warnings } = await open(t);
  const listener = await listenAndEcho(transport);
  card.seen[0].requests.at(-1).onError(new Error('the card was pulled'));
  await new Promise(setImmediate);
  t.match(warnings, [{ message: /the card was pulled/ }]);
  t.equal(listener.addresses().length, 1);
  t.equal(await typeOf(transport.connect(listener.addresses())), 'async+posix');
});

t.test('a taken port fails the whole listen, and frees the others', async (t) => {
  const { transport } = await open(t);
  const [port] = await ownPorts(3);
  await (await open(t, 'async+posix')).transport.listen({ port: port + 2 });
  t.match(await failure(transport.listen({ port })), { code: 'EADDRINUSE' });
  t.hasStrict(transport.stats().members[1], { listeners: 0 });
  t.match(await failure(transport.listen({ port: 65535 })), { message: /above 65535/ });
});

t.test('when all fail, each reason is given', async (t) => {
  const { transport } = await open(t);
  const listener = await transport.listen({ port: (await ownPorts(3))[0] });
  await listener.close();
  t.match(await failure(transport.connect(listener.addresses())), {
    code: 'ECONNREFUSED',
    message: /^async\+card: .*\nasync\+posix: connect ECONNREFUSED/,
  });
  t.match(await failure(transport.connect([{ type: 'async+iwarp', host, port: 1 }])), {
    code: 'ERR_VERBLINE_TYPE_MISMATCH',
    message: /this end has async\+card,async\+posix and the peer has async\+iwarp/,
  });
  const backends = [standIn('one'), standIn('second')];
  const settings = { ms_async_one_fault: 'probe', ms_async_second_fault: 'probe' };
  t.match(await failure(createTransport('async+one,async+second', settings, { backends })), {
    code: 'ERR_VERBLINE_UNAVAILABLE',
    message: /async\+one cannot run.*\nasync\+second cannot run/,
  });
});

t.test('ms_fallback_network moves the fallback', async (t) => {
  const { transport } = await open(t, LIST, { ms_fallback_network: '127.0.0.0/8' });
  const listener = await listenAndEcho(transport, { host: '127.0.0.2' });
  t.match(listener.addresses(), [{ host: '127.0.0.2' }, { host }]);
  t.equal(await typeOf(transport.connect(listener.addresses(), { type: 'async+posix' })), 'async+posix');
});
