// How two hosts agree to move, with no byte in the program's stream: the dialer listens at its own source port, and the process
// that accepted the connection calls it there. The kernel answers, so a busy dialer is not taken for a plain one.
import { once } from 'node:events';
import { createServer, type NetConnectOpts, type Socket } from 'node:net';
import { connectUnrouted, listenUnrouted } from '../transport/tcp.js';
import { canonicalAddress, dialledAddress } from '../util/address.js';
import { onAbort, startDeadlineInSteps } from '../util/deadline.js';
import { ignore } from '../util/errors.js';
import type { Ends } from './contract.js';

const GREETING = 'VBLN move 1';
const STRICT = 'strict';
/** What either end waits for a sign of the other, where it may be a plain program. */
export const PATIENCE_MILLISECONDS = 12;
/** What a caller waits for a process whose kernel has answered. */
const ANSWER_MILLISECONDS = 2000;

/** Linux gives an unbound dial an even port. Ours are odd, so most plain clients cost a listener nothing. */
export const mayExpectCall = (port: number): boolean => port % 2 === 1;
export const drawSourcePort = (): number => 32_769 + 2 * Math.floor(Math.random() * 14_116);

/** A list of words. It is a single small write, and so comes whole. Gives none if the socket closes first. */
function nextWords(socket: Socket): Promise<string[]> {
  return new Promise((resolve) => {
    socket
      .on('close', () => resolve([]))
      .on('data', (bytes: Buffer) => {
        const text = bytes.toString('latin1', 0, 256);
        resolve(text.startsWith(GREETING) ? text.slice(GREETING.length + 1).split(' ') : []);
      });
    if (socket.destroyed) resolve([]);
  });
}

/** Tells a caller the dialer's types, and gives the one that it chose, if any. From then on it waits for a hello. */
export type Answer = (types: string[], isStrict: boolean) => Promise<string | undefined>;

/** The dialer's socket must be bound already, and must not have connected. Gives the function that stops it all. */
export function awaitCall(port: number, peer: string, onCall: (answer: Answer) => void): () => void {
  let caller: Socket | undefined;
  const server = createServer((socket) => {
    socket.on('error', () => {}).unref();
    if (caller || canonicalAddress(socket.remoteAddress ?? '::') !== dialledAddress(peer)) return void socket.destroy();
    caller = socket;
    onCall(async (types, isStrict) => {
      socket.write([GREETING, ...types, ...(isStrict ? [STRICT] : [])].join(' '));
      const [chosen] = await nextWords(socket);
      return types.find((type) => type === chosen);
    });
  });
  listenUnrouted(server.on('error', ignore), { port }).unref();
  return () => {
    server.close();
    if (caller?.destroyed === false) caller.resetAndDestroy();
  };
}

/** Calls a dialer back. Gives `silent` if its host does not answer soon, and nothing if it does not listen. */
export async function call({ local, remote }: Ends, patience: number): Promise<Socket | 'silent' | undefined> {
  const to = { host: remote.address, port: remote.port, localAddress: local.address };
  const socket = connectUnrouted(to as NetConnectOpts).on('error', () => {});
  const giveUp = new AbortController();
  const cancel = startDeadlineInSteps(patience, () => giveUp.abort());
  try {
    await once(socket, 'connect', giveUp);
    return socket;
  } catch {
    socket.destroy();
    return giveUp.signal.aborted ? 'silent' : undefined;
  } finally {
    cancel();
  }
}

/** Says whether the dialer will now write a hello into its connection, or has done so. */
export async function agree(caller: Socket, ours: string[], signal: AbortSignal): Promise<boolean | 'silent'> {
  const giveUp = (): void => void caller.destroy();
  const cancels = [onAbort(signal, giveUp), startDeadlineInSteps(ANSWER_MILLISECONDS, giveUp)];
  const theirs = await nextWords(caller);
  for (const cancel of cancels) cancel();
  if (caller.destroyed && !caller.readableEnded && !caller.errored) return 'silent';
  const chosen = theirs.find((type) => ours.includes(type));
  if (chosen) caller.write(`${GREETING} ${chosen}`);
  caller.destroy();
  return chosen !== undefined || theirs.includes(STRICT);
}
