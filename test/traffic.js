// Streams of bytes that either end can check, and the few steps that most tests take.
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { createTransport } from 'verbline';
import { PERIOD, pattern } from '../packages/conformance/dist/pattern.js';

export const KiB = 1024;
export const MiB = 1024 * KiB;

const LONGEST = 10 * MiB;
let shared = Buffer.alloc(0);

/** The conformance suite's pattern from `offset` on, with no copy. The memory is shared, so it must not be changed. */
export function patternAt(offset, length) {
  if (shared.length < PERIOD + length)
    shared = pattern(PERIOD + Math.max(length, Math.min(LONGEST, 2 * shared.length)));
  return shared.subarray(offset % PERIOD, (offset % PERIOD) + length);
}

/** A transport that closes with the test, and keeps its `warnings`. A set-up may `create` it in a way of its own. */
export async function transportFor(t, { type, settings, backends, create }, moreSettings) {
  const warnings = [];
  const options = { backends, onWarning: (warning) => warnings.push(warning) };
  const transport = await (create
    ? create(moreSettings)
    : createTransport(type, { ...settings, ...moreSettings }, options));
  t.teardown(() => transport.close());
  return Object.assign(transport, { warnings });
}

/** Whether an echo server sends so many bytes back whole. It ends the connection, and waits until that has closed. */
export async function echoes(connection, length = 100 * KiB) {
  const sent = patternAt(Math.floor(Math.random() * PERIOD), length);
  const [echo] = await Promise.all([buffer(connection.end(sent)), once(connection, 'close')]);
  return echo.equals(sent);
}

/** Rejects if the write fails. */
export function write(connection, bytes) {
  return new Promise((resolve, reject) => connection.write(bytes, (error) => (error ? reject(error) : resolve())));
}

/** Writes `total` bytes of the pattern, one write of `size` at a time. */
export async function writePattern(connection, total, size = 60 * KiB) {
  for (let at = 0; at < total; at += size) await write(connection, patternAt(at, Math.min(size, total - at)));
}

/** Resolves, never rejects, when the connection closes: with its error, if it had one. */
export function closed(connection) {
  connection.on('error', () => {});
  if (connection.closed) return Promise.resolve(connection.errored ?? undefined);
  return new Promise((resolve) => connection.once('close', () => resolve(connection.errored ?? undefined)));
}

/** Reads until the connection closes, and says what came and how it ended. */
export async function readPattern(connection) {
  const outcome = { bytes: 0, intact: true, ended: false };
  connection.on('data', (chunk) => {
    outcome.intact &&= chunk.equals(patternAt(outcome.bytes, chunk.length));
    outcome.bytes += chunk.length;
  });
  connection.on('end', () => Object.assign(outcome, { ended: true }));
  const error = await closed(connection);
  return { ...outcome, code: error?.code };
}

/** What `readPattern` gives for a stream that came whole. */
export const whole = (bytes) => ({ bytes, intact: true, ended: true, code: undefined });

export function echo(connection) {
  connection.on('error', () => {}).pipe(connection);
}

/** Sends the pattern to an echo and checks the answer, leaving the connection open. Rejects if either fails. */
export function roundTrip(connection, length = 64) {
  return new Promise((resolve, reject) => {
    let bytes = 0;
    const settle = (error) => {
      connection.off('data', onData).off('close', onClose);
      if (error) reject(error);
      else resolve(bytes);
    };
    const onClose = () => settle(connection.errored ?? new Error(`closed after ${bytes} of ${length} bytes`));
    const onData = (chunk) => {
      if (!chunk.equals(patternAt(bytes, chunk.length))) return settle(new Error(`changed after byte ${bytes}`));
      bytes += chunk.length;
      if (bytes >= length) settle();
    };
    if (connection.closed) return onClose();
    if (connection.listenerCount('error') === 0) connection.on('error', () => {});
    connection.on('data', onData).on('close', onClose).write(patternAt(0, length));
  });
}

/** Gives the listener, with `at` to pass to `connect`. */
export async function serve(transport, host, onConnection, options) {
  const listener = await transport.listen({ host, ...options });
  if (onConnection) listener.on('connection', onConnection);
  return Object.assign(listener, { at: { host, port: listener.address().port } });
}

/** For a peer to run. Gives the `at` of its echo. */
export async function serveEcho({ transport, host }) {
  return (await serve(transport, host, echo)).at;
}

/** Gives the dialled and the accepted end, from a listener that has no other handler. */
export async function connectedPair(transport, listener, options) {
  const [dialled, [accepted]] = await Promise.all([
    transport.connect({ ...listener.at, ...options }),
    once(listener, 'connection'),
  ]);
  return [dialled, accepted];
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Gives the error, or nothing if the promise is fulfilled. */
export const failureOf = (promise) => promise.then(ignore, (error) => error);

function ignore() {}
