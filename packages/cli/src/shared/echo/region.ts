// The read and write modes of perf. The server exposes a region for each size, and sends its token as a line of JSON.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { type Connection, type Transport, VerblineError } from '@verbline/core';
import { allocate } from '@verbline/core/transport/allocate';
import { exposeRegion, openRegion } from '@verbline/rma';
import { toWarning } from '../report.js';
import { type Flow, handshake, type OnAnswer, type Peer } from './client.js';
import { corrupt, type Header, noise, OFFSETS } from './protocol.js';

/** Any client may ask for one, so their number is bounded. */
const MAX_REGIONS = 8;

let openRegions = 0;

/** Keeps a region open for as long as the client's connection. One that is read holds noise, and one that is written zeros. */
export async function serveRegion(connection: Connection, transport: Transport, { mode, size }: Header): Promise<void> {
  const closed = new Promise((resolve) => connection.resume().once('close', resolve));
  try {
    if (++openRegions > MAX_REGIONS) {
      const message = `The server has ${MAX_REGIONS} regions open already`;
      throw new VerblineError('ERR_VERBLINE_CONNECTION_LIMIT', message, { hint: 'Let another run end first.' });
    }
    const access = mode === 'read' ? 'read' : 'read-write';
    await using region = await exposeRegion(transport, { size: size + OFFSETS, access, host: connection.localAddress });
    if (mode === 'read') noise(region.size).copy(region.buffer);
    if (connection.destroyed) return;
    connection.write(`${JSON.stringify({ token: region.token })}\n`);
    await closed;
  } catch (error) {
    connection.end(`${JSON.stringify(toWarning(error))}\n`);
  } finally {
    openRegions--;
  }
}

/** Has the server expose a region until `connection` ends. */
export async function requestRegion(peer: Peer, header: Header): Promise<{ connection: Connection; token: string }> {
  const connection = await handshake(peer, header);
  connection.setTimeout(peer.timeout * 1000);
  const lines = createInterface(connection).on('error', () => {});
  const [line = '{}'] = await Promise.race([once(lines, 'line'), once(lines, 'close')]);
  connection.setTimeout(0);
  const { token, code = 'ERR_VERBLINE_NOT_PERF', message = 'it sent no token', hint } = JSON.parse(line);
  if (token) return { connection, token };
  throw new VerblineError(String(code), `The server exposed no region: ${message}`, {
    hint: String(hint ?? 'Look at its log.'),
  });
}

/** One peer of the region. Message number `n` is the window of noise at its own place in the region. */
export async function openRegionFlow({ transport }: Peer, token: string, { mode, size }: Header): Promise<Flow> {
  const remote = await openRegion(transport, token);
  const expected = noise(remote.size);
  // For reads, one for each call in flight. For writes, the noise.
  const buffers = mode === 'write' ? [allocate(transport, remote.size).fill(expected)] : [];
  let count = 0;
  const check = (bytes: Buffer, position: number): void => {
    if (bytes.compare(expected, position, position + bytes.length) === 0) return;
    throw corrupt(`The bytes at position ${position} are not what the region was given`);
  };
  const repeat = async (index: number, onAnswer: OnAnswer): Promise<void> => {
    if (mode === 'read') buffers[index] ??= allocate(transport, size);
    const buffer = buffers[mode === 'read' ? index : 0] as Buffer;
    for (let wantsMore = true; wantsMore; ) {
      const [position, began] = [count++ % OFFSETS, performance.now()];
      if (mode === 'read') await remote.read(buffer, position);
      else await remote.write(buffer.subarray(position, position + size), position);
      const now = performance.now();
      if (mode === 'read') check(buffer, position);
      wantsMore = onAnswer(now - began, now);
    }
  };
  return {
    type: remote.type,
    run: (depth, onAnswer) => Promise.all(Array.from({ length: depth }, (_, index) => repeat(index, onAnswer))),
    async finish() {
      // The server takes no part in a write, so what was written is read back.
      const written = Buffer.alloc(mode === 'write' ? size + Math.min(count, OFFSETS) - 1 : 0);
      if (mode === 'write') await remote.read(written, 0).then(() => check(written, 0));
      await remote.close();
    },
  };
}
