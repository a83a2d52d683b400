import { AsyncResource } from 'node:async_hooks';
import type { IncomingRequest } from '../api.js';
import type { Header, Segments } from '../wire/layout.js';

/** A message on its way to a handler. Its signal is made only if the handler asks for it. */
export class Request implements IncomingRequest {
  type: number;
  priority: number;
  version: number;
  compatVersion: number;
  tid: number;
  seq: number;
  front: Buffer;
  middle: Buffer;
  data: Buffer;
  #signal: AbortSignal | undefined;
  #abort: (() => void) | undefined;
  #reason: Error | undefined;

  constructor(header: Header, segments: Segments, seq: number) {
    this.type = header.type;
    this.priority = header.priority;
    this.version = header.version;
    this.compatVersion = header.compatVersion;
    this.tid = header.tid;
    this.seq = seq;
    this.front = segments[0];
    this.middle = segments[1];
    this.data = segments[2];
  }

  get signal(): AbortSignal {
    if (this.#signal) return this.#signal;
    const controller = new AbortController();
    this.#signal = controller.signal;
    if (this.#reason) controller.abort(this.#reason);
    else this.#abort = AsyncResource.bind(() => controller.abort(this.#reason));
    return this.#signal;
  }

  /** Listeners run later, since this is called in the middle of a session's changes, and in the handler's context. */
  static abort(request: Request, reason: Error): void {
    request.#reason ??= reason;
    if (request.#abort) queueMicrotask(request.#abort);
  }
}
