// The read and write modes of perf. The server exposes a region for each size, and sends its token as a line of JSON.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { type Connection, type Transport, VerblineError } from '@verbline/core';
import { allocate } from '@verbline/core/internal';
import { exposeRegion, openRegion, type RemoteRegion } from '@verbline/rma';
import { handshake, type OnAnswer, type Peer } from './client.js';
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
    const { code, message, hint } = error as VerblineError;
    connection.end(`${JSON.stringify({ code, message, hint })}\n`);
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
export class RegionFlow {
  readonly type: string;
  readonly #remote: RemoteRegion;
  readonly #transport: Transport;
  readonly #header: Header;
  readonly #expected: Buffer;
  /** For reads, one for each call in flight. For writes, the noise. */
  readonly #buffers: Buffer[] = [];
  #count = 0;

  static async open({ transport }: Peer, token: string, header: Header): Promise<RegionFlow> {
    return new RegionFlow(await openRegion(transport, token), transport, header);
  }

  private constructor(remote: RemoteRegion, transport: Transport, header: Header) {
    this.type = remote.type;
    this.#remote = remote;
    this.#transport = transport;
    this.#header = header;
    this.#expected = noise(remote.size);
    if (header.mode === 'write') this.#buffers.push(allocate(transport, remote.size).fill(this.#expected));
  }

  async run(depth: number, onAnswer: OnAnswer): Promise<void> {
    const { mode, size } = this.#header;
    while (mode === 'read' && this.#buffers.length < depth) this.#buffers.push(allocate(this.#transport, size));
    const repeat = async (_: unknown, index: number): Promise<void> => {
      const buffer = this.#buffers[mode === 'read' ? index : 0] as Buffer;
      for (let wantsMore = true; wantsMore; ) {
        const [position, began] = [this.#count++ % OFFSETS, performance.now()];
        if (mode === 'read') await this.#remote.read(buffer, position);
        else await this.#remote.write(buffer.subarray(position, position + size), position);
        const now = performance.now();
        if (mode === 'read') this.#check(buffer, position);
        wantsMore = onAnswer(now - began, now);
      }
    };
    await Promise.all(Array.from({ length: depth }, repeat));
  }

  /** The server takes no part in a write, so what was written is read back. */
  async finish(): Promise<void> {
    if (this.#header.mode === 'write') {
      const written = Buffer.alloc(this.#header.size + Math.min(this.#count, OFFSETS) - 1);
      await this.#remote.read(written, 0);
      this.#check(written, 0);
    }
    await this.#remote.close();
  }

  #check(bytes: Buffer, position: number): void {
    if (bytes.compare(this.#expected, position, position + bytes.length) === 0) return;
    throw corrupt(`The bytes at position ${position} are not what the region was given`);
  }
}
