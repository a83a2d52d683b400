import type { Socket } from 'node:net';
import { VerblineError } from '@verbline/core';
import { fromWarning, toWarning } from '../../shared/report.js';
import { envelope, type Handlers, METHODS, type Method, type ReplyOf, type RequestOf } from './messages.js';

const MAX_LINE = 256 * 1024;
const KEEPALIVES_PER_TIMEOUT = 5;

/** Calls over one TCP connection, as lines of JSON. An empty line is a keepalive, so a frozen peer fails the channel. */
export class Channel {
  /** Gives the reason. */
  readonly closed: Promise<Error>;
  readonly #socket: Socket;
  readonly #handlers: Handlers | undefined;
  readonly #pending = new Map<number, (outcome: { body?: unknown; error?: Error }) => void>();
  #lastId = 0;
  #failure: Error | undefined;

  /** `timeout` is the milliseconds for which the peer may be silent. */
  constructor(socket: Socket, timeout: number, handlers?: Handlers) {
    this.#socket = socket.setNoDelay().setEncoding('utf8');
    this.#handlers = handlers;
    const keepalive = setInterval(() => this.#write(''), timeout / KEEPALIVES_PER_TIMEOUT);
    const silence = setTimeout(
      () => this.close(channelError('ETIMEDOUT', `it was silent for ${timeout / 1000} s`)),
      timeout,
    );
    let partial = '';
    socket.on('data', (chunk: string) => {
      silence.refresh();
      const lines = (partial + chunk).split('\n');
      partial = lines.pop() as string;
      if (partial.length > MAX_LINE) return this.close(notFabric());
      for (const line of lines) if (line !== '') this.#receive(line).catch(() => this.close(notFabric()));
    });
    socket.on('error', (error) => this.close(error));
    this.closed = new Promise((resolve) => {
      socket.on('close', () => {
        clearInterval(keepalive);
        clearTimeout(silence);
        this.#failure ??= channelError('ECONNRESET', 'it closed the connection');
        for (const settle of this.#pending.values()) settle({ error: this.#failure });
        resolve(this.#failure);
      });
    });
  }

  /** Why it has closed. */
  get failure(): Error | undefined {
    return this.#failure;
  }

  async call<Name extends Method>(method: Name, request: RequestOf<Name>): Promise<ReplyOf<Name>> {
    if (this.#failure) throw this.#failure;
    const id = ++this.#lastId;
    this.#write(JSON.stringify({ id, method, body: request }));
    const { body, error } = await new Promise<{ body?: unknown; error?: Error }>((settle) =>
      this.#pending.set(id, settle),
    );
    this.#pending.delete(id);
    if (error) throw error;
    const { data } = METHODS[method].reply.safeParse(body);
    if (data) return data as ReplyOf<Name>;
    this.close(notFabric());
    throw this.#failure;
  }

  close(reason: Error = channelError('ECONNRESET', 'the run is over')): void {
    this.#failure ??= reason;
    this.#socket.destroy();
  }

  async #receive(line: string): Promise<void> {
    const { id, method, body, failure } = envelope.parse(JSON.parse(line));
    if (method === undefined) return this.#pending.get(id)?.({ body, error: failure && fromWarning(failure) });
    const request = METHODS[method].request.parse(body);
    try {
      this.#write(JSON.stringify({ id, body: await this.#handlers?.[method](request as never) }));
    } catch (error) {
      this.#write(JSON.stringify({ id, failure: toWarning(error) }));
    }
  }

  #write(line: string): void {
    if (this.#socket.writableLength > MAX_LINE) this.close(channelError('ERR_VERBLINE_FABRIC', 'it reads no replies'));
    if (this.#socket.writable) this.#socket.write(`${line}\n`);
  }
}

function notFabric(): Error {
  return channelError('ERR_VERBLINE_FABRIC', 'what listens there is not this version of verbline fabric');
}

function channelError(code: string, message: string): Error {
  return new VerblineError(code, message, { hint: 'Check that the same `verbline fabric` command runs on that host.' });
}
