import { errorCode, OtherHostError } from '@verbline/core/internal';
import { forWire } from '../address.js';
import { asError, missingFeatures } from '../errors.js';
import { milliseconds, type Settings } from '../options.js';
import type { Channel, Dialling, SessionMachine } from '../session/machine.js';
import { backoff, MAX_ROUNDS, randomCookie } from '../session/rules.js';
import type { SessionTable } from '../session/table.js';
import { type Control, unexpectedFrame } from '../wire/control.js';
import { gidOf } from '../wire/entity.js';
import type { FramedConnection } from './framed-connection.js';
import type { Established, Handshaker } from './handshaker.js';
import { SessionIo } from './session-io.js';

/** Failures of the path and not of one connection, so that the next dial starts with another backend. */
const PATH_FAILURES = new Set([
  'ETIMEDOUT',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'ENETDOWN',
  'ENODEV',
  'ERR_VERBLINE_CORRUPT',
]);
const FAILBACK_PROBES = 4;

/** A session's dialling: back-off, the choice of backend, the client's side of msgr2's idents, and failback. */
export class Dialer implements Dialling {
  readonly #session: SessionMachine;
  readonly #table: SessionTable;
  readonly #handshaker: Handshaker;
  readonly #settings: Settings;
  #failures = 0;
  #suspectType: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #attempt: AbortController | undefined;
  /** The connection that is negotiating, and the one that it is to replace in a failback. */
  #connections: (FramedConnection | Channel)[] = [];

  constructor(session: SessionMachine, table: SessionTable, handshaker: Handshaker, settings: Settings) {
    this.#session = session;
    this.#table = table;
    this.#handshaker = handshaker;
    this.#settings = settings;
  }

  /** The backends that both ends have, by our preference. */
  get #types(): string[] {
    const { addresses } = this.#session.peer;
    return this.#handshaker.types.filter((type) => addresses.some(({ backend = type }) => backend === type));
  }

  /** A connection that did no work counts as a failed dial, so that nothing spins. */
  noteFault({ type, wasUseful }: Channel, error: Error): void {
    this.#failures = wasUseful ? 0 : this.#failures + 1;
    this.#suspectType = PATH_FAILURES.has(errorCode(error) ?? '') ? type : undefined;
  }

  start(): void {
    this.stop();
    const { ms_initial_backoff: initial, ms_max_backoff: max } = this.#settings;
    const delay = backoff(this.#failures, initial * 1000, max * 1000);
    if (delay === 0) void this.#dial();
    else this.#timer = setTimeout(() => void this.#dial(), delay);
  }

  retryNow(): void {
    if (this.#attempt) return;
    this.stop();
    void this.#dial();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#attempt?.abort();
    this.#attempt = undefined;
    for (const connection of this.#connections.splice(0)) connection.destroy();
  }

  /** Probes the backends that we prefer to `type`, and moves the session once one has answered for long enough. */
  #probeForFailback(type: string, answered = 0, answeredType?: string): void {
    const better = this.#types.slice(0, Math.max(0, this.#types.indexOf(type)));
    const delay = milliseconds(this.#settings.ms_failback_delay);
    if (better.length === 0 || delay === 0) return;
    const probe = async (): Promise<void> => {
      this.#attempt = new AbortController();
      const { signal } = this.#attempt;
      let isOutOfReach = false;
      const found = await this.#establish(better, signal).catch((error): undefined => {
        isOutOfReach = error instanceof OtherHostError;
      });
      if (signal.aborted) return found?.connection.destroy();
      const foundType = found?.connection.type;
      const streak =
        found && this.#session.peer.mayBe(found.peer) ? (foundType === answeredType ? answered : 0) + 1 : 0;
      if (found && streak > FAILBACK_PROBES) return this.#negotiate(found, true);
      found?.connection.destroy();
      this.#attempt = undefined;
      if (!isOutOfReach) this.#probeForFailback(type, streak, foundType);
    };
    this.#timer = setTimeout(() => void probe(), delay / FAILBACK_PROBES).unref();
  }

  async #dial(): Promise<void> {
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    const all = this.#types;
    const rest = all.slice(all.indexOf(this.#suspectType ?? '') + 1);
    this.#suspectType = undefined;
    try {
      const found = await this.#establish(rest.length > 0 && rest.length < all.length ? rest : undefined, signal, true);
      if (signal.aborted) found.connection.destroy();
      else this.#negotiate(found, false);
    } catch (error) {
      if (!signal.aborted) this.#failed(asError(error));
    }
  }

  async #establish(types: string[] | undefined, signal: AbortSignal, marksSuspect = false): Promise<Established> {
    const { peer } = this.#session;
    const socket = await this.#handshaker.connect(peer, types, signal);
    return this.#handshaker.establish(socket, peer, signal).catch((error) => {
      if (marksSuspect && !signal.aborted) this.#suspectType = socket.type;
      throw error;
    });
  }

  #failed(error: Error): void {
    this.#failures++;
    this.start();
    this.#session.dialFailed(error);
  }

  /** In a failback the old connection stays open until the peer has the new one, so that the peer sees no fault. */
  #negotiate({ connection, peer }: Established, isFailback: boolean): void {
    const session = this.#session;
    this.#connections = [connection];
    if (isFailback) this.#connections.push(session.beginFailback());
    let rounds = 0;
    try {
      session.peer.dialled(peer, connection.type, (key) => this.#table.claim(key, session));
    } catch (error) {
      this.#failed(asError(error));
      return;
    }
    this.#sendIdent(connection);
    connection.own({
      handleControl: (frame) => {
        if (++rounds > MAX_ROUNDS) throw unexpectedFrame(frame);
        this.#handleAnswer(connection, frame);
      },
      handleFailure: (error) => this.#failed(error),
    });
  }

  #sendIdent(connection: FramedConnection): void {
    const { sequence, peer, policy } = this.#session;
    const { features, name } = peer.local;
    const addresses = forWire(peer.identity);
    const globalSeq = ++peer.local.globalSeq;
    if (sequence.canResume) {
      const { clientCookie, serverCookie, received } = sequence;
      const connectSeq = ++sequence.connectSeq;
      connection.send({
        kind: 'SESSION_RECONNECT',
        addresses,
        clientCookie,
        serverCookie,
        globalSeq,
        connectSeq,
        received,
      });
      return;
    }
    if (!policy.lossy) sequence.clientCookie ||= randomCookie();
    const target = connection.remoteAddress(peer.addresses[0]?.nonce);
    const ident = { gid: gidOf(name), globalSeq, ...features, lossy: policy.lossy, cookie: sequence.clientCookie };
    connection.send({ kind: 'CLIENT_IDENT', addresses, target, ...ident });
  }

  #handleAnswer(connection: FramedConnection, frame: Control): void {
    const session = this.#session;
    const { sequence } = session;
    const { local } = session.peer;
    if (frame.kind === 'WAIT') {
      // Not a fault: the peer's own connection is on its way.
      this.#failures++;
      this.start();
    } else if (frame.kind === 'IDENT_MISSING_FEATURES') {
      throw missingFeatures('This end', frame.features);
    } else if (frame.kind === 'SESSION_RETRY_GLOBAL') {
      local.globalSeq = Math.max(local.globalSeq, frame.globalSeq);
      this.#sendIdent(connection);
    } else if (!sequence.canResume) {
      if (frame.kind !== 'SERVER_IDENT') throw unexpectedFrame(frame);
      const lacking = local.features.required & ~frame.supported;
      if (lacking !== 0n) throw missingFeatures('The peer', lacking);
      session.peer.identified(frame);
      sequence.serverCookie = frame.lossy ? 0n : frame.cookie;
      sequence.peerGlobalSeq = frame.globalSeq;
      session.lossy = frame.lossy;
      this.#open(connection);
    } else if (frame.kind === 'SESSION_RECONNECT_OK') {
      session.queue.acknowledge(frame.received);
      this.#open(connection);
    } else if (frame.kind === 'SESSION_RETRY') {
      sequence.connectSeq = frame.connectSeq;
      this.#sendIdent(connection);
    } else if (frame.kind === 'SESSION_RESET') {
      // If the peer never saw the session open, it has lost nothing, and the same cookie and seqs still serve.
      if (frame.full || sequence.confirmed) session.peerRestarted();
      else sequence.rewind();
      this.#sendIdent(connection);
    } else {
      throw unexpectedFrame(frame);
    }
  }

  #open(connection: FramedConnection): void {
    this.#connections = this.#connections.filter((other) => other !== connection);
    this.#session.sequence.confirmed = true;
    const channel = new SessionIo(connection, this.#session, this.#settings, 'dialled');
    if (this.#session.channel === channel && !this.#session.lossy) this.#probeForFailback(connection.type);
  }
}
