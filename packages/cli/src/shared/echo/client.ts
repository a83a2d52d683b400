import { type Connection, type Transport, VerblineError } from '@verbline/core';
import { peerOf } from '../streams.js';
import { CPU_BYTES, corrupt, createChecker, encodeHeader, type Header, message, readExactly } from './protocol.js';

const SILENT_HINT = 'Check that `verbline perf --listen` runs there with the same ms_type, or raise --timeout.';

/** A server, and the way to it. */
export interface Peer {
  transport: Transport;
  target: Parameters<Transport['connect']>[0];
  /** Seconds for which the server may be silent while an answer is due. */
  timeout: number;
  /** Seconds, in place of `ms_connection_ready_timeout`. */
  dialTimeout?: number;
  /** What to do if it is silent, where it is not `verbline perf`. */
  hint?: string;
}

/** Dials the server, and agrees on a mode. */
export async function handshake(server: Peer, header: Header): Promise<Connection> {
  const { transport, target, timeout, dialTimeout, hint = SILENT_HINT } = server;
  const connection = await transport.connect(target, { timeout: dialTimeout && Math.ceil(dialTimeout * 1000) });
  // Each wait on the connection reports its failure.
  connection.on('error', () => {});
  const peer = peerOf(connection);
  connection.on('timeout', () => {
    connection.destroy(new VerblineError('ETIMEDOUT', `No answer from ${peer} in ${timeout} s`, { hint }));
  });
  const request = encodeHeader(header);
  if ((await ask(connection, request, timeout))?.equals(request)) return connection;
  connection.destroy();
  throw new VerblineError('ERR_VERBLINE_NOT_PERF', `${peer} is not a server of verbline ping or verbline perf`, {
    hint: 'Run `verbline perf --listen` there, with the same ms_type and version.',
  });
}

async function ask(connection: Connection, question: Buffer, timeout: number): Promise<Buffer | undefined> {
  connection.setTimeout(timeout * 1000).write(question);
  return readExactly(connection, question.length).finally(() => connection.setTimeout(0));
}

/** Has a message of each size sent back in turn, after `first` has had the idle connection. */
export async function echoEach(peer: Peer, sizes: number[], first?: (idle: Connection) => unknown) {
  const connection = await handshake(peer, { mode: 'echo', size: 1, first: 0 });
  await first?.(connection);
  for (const size of sizes) {
    const answer = await ask(connection, message(size, size), peer.timeout);
    if (!answer) throw disconnected();
    if (!answer.equals(message(size, size))) throw corrupt(`A message of ${size} bytes came back changed`);
  }
  return connection;
}

function disconnected(): VerblineError {
  return new VerblineError('ECONNRESET', 'The server closed the connection', { hint: 'Look at its log.' });
}

/** `serverCpu` asks for the server's CPU time in microseconds. A plain echo server answers 0. */
export async function openCpuMeter(peer: Peer): Promise<{ serverCpu(): Promise<number>; type: string }> {
  const connection = await handshake(peer, { mode: 'cpu', size: CPU_BYTES, first: 0 });
  const serverCpu = async (): Promise<number> => {
    const answer = await ask(connection, Buffer.alloc(CPU_BYTES), peer.timeout);
    if (!answer) throw disconnected();
    return answer.readDoubleBE();
  };
  return { serverCpu, type: connection.type };
}

/** Takes each answer's round trip in milliseconds, and says whether to send another message. */
export type OnAnswer = (milliseconds: number, now: number) => boolean;

/** Sends, times and checks messages, on a connection or through a region. */
export interface Flow {
  /** The backend that carries it. */
  type: string;
  /** Keeps `depth` messages in flight for as long as `onAnswer` wants more, and resolves when all are answered. */
  run(depth: number, onAnswer: OnAnswer): Promise<unknown>;
  finish(): unknown;
}

export async function openFlow(peer: Peer, header: Header): Promise<Flow & { connection: Connection }> {
  const connection = await handshake(peer, header);
  const countAnswers = header.mode === 'echo' ? createChecker(header) : countAcknowledgements;
  /** When each message in flight was sent. */
  const sentAt: number[] = [];
  let next = header.first;
  let current: { onAnswer: OnAnswer; resolve(): void; reject(error: Error): void } | undefined;

  const send = (count: number, now: number): void => {
    if (count > 1) connection.cork();
    for (let sent = 0; sent < count; sent++) {
      sentAt.push(now);
      connection.write(message(next++, header.size));
    }
    if (count > 1) connection.uncork();
  };
  const receive = (answered: number): void => {
    if (!current || answered === 0) return;
    const now = performance.now();
    let wanted = 0;
    for (const time of sentAt.splice(0, answered)) if (current.onAnswer(now - time, now)) wanted++;
    send(wanted, now);
    if (sentAt.length > 0) return;
    connection.setTimeout(0);
    current.resolve();
  };
  connection.resume().on('data', (chunk) => {
    try {
      receive(countAnswers(chunk));
    } catch (error) {
      connection.destroy(error as Error);
    }
  });
  connection.on('close', () => current?.reject(connection.errored ?? disconnected()));
  const run: Flow['run'] = (depth, onAnswer) =>
    new Promise<void>((resolve, reject) => {
      if (!connection.writable) return reject(connection.errored ?? disconnected());
      current = { onAnswer, resolve, reject };
      connection.setTimeout(peer.timeout * 1000);
      send(depth, performance.now());
    });
  return { connection, type: connection.type, run, finish: () => connection.end() };
}

function countAcknowledgements(chunk: Buffer): number {
  if (chunk.every((byte) => byte === 1)) return chunk.length;
  throw new VerblineError('ERR_VERBLINE_CORRUPT', 'The server did not get the bytes that were sent', {
    hint: 'Check the links with `verbline counters`. A plain echo server cannot serve --mode stream.',
  });
}
