import { type Connection, type Listener, type ListenOptions, type Transport, VerblineError } from '@verbline/core';
import { startDeadline } from '@verbline/core/util/deadline';
import { cut, peerOf } from '../streams.js';
import { CPU_BYTES, createChecker, decodeHeader, HEADER_BYTES, readExactly } from './protocol.js';
import { serveRegion } from './region.js';

const HEADER_TIMEOUT_MS = 30_000;
const LINGER_MS = 30_000;

/** A client sees each failure of its connection too, so `onError` is only for a log. */
export async function listenForEchoes(
  transport: Transport,
  address: ListenOptions,
  withRegions = false,
  onError?: (peer: string, error: Error) => void,
): Promise<Listener> {
  return (await transport.listen(address)).on('connection', (connection) => {
    const peer = peerOf(connection);
    connection.on('error', (error) => onError?.(peer, error));
    answer(connection, withRegions ? transport : undefined).catch((error) => connection.destroy(error));
  });
}

/** Serves one client, and with a transport also its regions. */
async function answer(connection: Connection, transport?: Transport): Promise<void> {
  const cancel = startDeadline(HEADER_TIMEOUT_MS, () => connection.destroy(notOurClient()));
  const bytes = await readExactly(connection, HEADER_BYTES).finally(cancel);
  if (!bytes) return;
  const header = decodeHeader(bytes);
  const wantsRegion = header?.mode === 'read' || header?.mode === 'write';
  if (!header || (wantsRegion && !transport)) throw notOurClient();
  connection.write(bytes);
  if (wantsRegion && transport) return serveRegion(connection, transport, header);
  if (header.mode === 'reset') return void connection.once('data', () => cut(connection)).resume();
  if (header.mode === 'echo') return reply(connection, (chunk) => chunk);
  if (header.mode === 'stream') {
    const check = createChecker(header);
    return reply(connection, (chunk) => Buffer.alloc(check(chunk), 1));
  }
  while (await readExactly(connection, CPU_BYTES)) {
    const { user, system } = process.cpuUsage();
    const time = Buffer.alloc(CPU_BYTES);
    time.writeDoubleBE(user + system);
    await new Promise((resolve) => connection.write(time, resolve));
  }
}

/** Answers each chunk, and stops reading while the answers are not taken. */
function reply(connection: Connection, answerTo: (chunk: Buffer) => Buffer): void {
  connection.on('drain', () => connection.resume());
  connection.on('data', function onData(chunk: Buffer) {
    try {
      const bytes = answerTo(chunk);
      if (bytes.length > 0 && connection.writable && !connection.write(bytes)) connection.pause();
    } catch (error) {
      reject(connection.off('data', onData), error as Error);
    }
  });
  connection.resume();
}

/** Any answer but 1 tells the client that its bytes came changed. The rest is read, since a reset could overtake that. */
function reject(connection: Connection, error: Error): void {
  connection.emit('error', error);
  connection.end(Buffer.alloc(1)).resume();
  const cancel = startDeadline(LINGER_MS, () => connection.destroy());
  connection.once('close', cancel);
}

function notOurClient(): VerblineError {
  return new VerblineError('ERR_VERBLINE_NOT_PERF', 'The peer is not verbline ping or verbline perf', {
    hint: 'This port serves those two commands alone. Check the ms_type and the version at the other end.',
  });
}
