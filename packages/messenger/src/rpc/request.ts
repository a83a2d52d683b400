import type { IncomingRequest } from '../api.js';
import type { FrameReader } from '../wire/frames.js';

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
  #controller: AbortController | undefined;
  #reason: Error | undefined;

  constructor({ header, front, middle, data }: FrameReader, seq: number) {
    this.type = header.type;
    this.priority = header.priority;
    this.version = header.version;
    this.compatVersion = header.compatVersion;
    this.tid = header.tid;
    this.seq = seq;
    this.front = front;
    this.middle = middle;
    this.data = data;
  }

  get signal(): AbortSignal {
    if (this.#controller === undefined) {
      this.#controller = new AbortController();
      if (this.#reason) this.#controller.abort(this.#reason);
    }
    return this.#controller.signal;
  }

  /** Listeners run later, since this is called in the middle of a session's changes. */
  static abort(request: Request, reason: Error): void {
    const controller = request.#controller;
    request.#reason ??= reason;
    if (controller) queueMicrotask(() => controller.abort(reason));
  }
}
