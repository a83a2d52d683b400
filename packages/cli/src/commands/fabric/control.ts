import type { Socket } from 'node:net';
import { VerblineError } from '@verbline/core';
import { Calls } from '../../shared/calls.js';
import { envelope, type Handlers, METHODS, type Method } from './messages.js';

type Reply<Name extends Method> = Awaited<ReturnType<Handlers[Name]>>;

const NOT_FABRIC = 'what listens there is not this version of verbline fabric';
const MAX_LINE = 256 * 1024;
const KEEPALIVES_PER_TIMEOUT = 5;

/** Calls over one TCP connection, as lines of JSON. An empty line is a keepalive, so a frozen peer fails them. */
export class ControlConnection extends Calls<Handlers> {
  readonly socket: Socket;
  readonly closed: Promise<unknown>;

  /** `timeout` is the milliseconds for which the peer may be silent. */
  constructor(socket: Socket, timeout: number, handlers?: Handlers) {
    super((message) => this.#write(JSON.stringify(message)), handlers);
    this.socket = socket.setNoDelay().setEncoding('utf8');
    const keepalive = setInterval(() => this.#write(''), timeout / KEEPALIVES_PER_TIMEOUT);
    const silence = setTimeout(() => this.close(fault(`it was silent for ${timeout / 1000} s`, 'ETIMEDOUT')), timeout);
    let partial = '';
    socket.on('data', (chunk: string) => {
      silence.refresh();
      const lines = (partial + chunk).split('\n');
      partial = lines.pop() as string;
      if (partial.length > MAX_LINE) return this.close(fault());
      for (const line of lines) if (line !== '') this.#receive(line).catch(() => this.close(fault()));
    });
    socket.on('error', (error) => this.close(error));
    this.closed = new Promise((resolve) => socket.on('close', resolve)).then(() => {
      for (const timer of [keepalive, silence]) clearTimeout(timer);
      this.close(fault('it closed the connection', 'ECONNRESET'));
    });
  }

  override async call<Name extends Method>(method: Name, request: Parameters<Handlers[Name]>[0]): Promise<Reply<Name>> {
    const { data } = METHODS[method].reply.safeParse(await super.call(method, request));
    if (data) return data as Reply<Name>;
    this.close(fault());
    throw this.failure;
  }

  close(reason: Error = fault('the run is over', 'ECONNRESET')): void {
    this.fail(reason);
    this.socket.destroy();
  }

  async #receive(line: string): Promise<void> {
    const { method, body, ...rest } = envelope.parse(JSON.parse(line));
    await this.receive({ ...rest, method, body: method ? METHODS[method].request.parse(body) : body });
  }

  #write(line: string): void {
    if (this.socket.writableLength > MAX_LINE) this.close(fault('it reads no replies'));
    if (this.socket.writable) this.socket.write(`${line}\n`);
  }
}

function fault(message = NOT_FABRIC, code = 'ERR_VERBLINE_FABRIC'): Error {
  return new VerblineError(code, message, { hint: 'Check that the same `verbline fabric` command runs on that host.' });
}
