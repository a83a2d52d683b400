import { EventEmitter } from 'eventemitter3';

// biome-ignore lint/suspicious/noExplicitAny: the signature that node:events asks of any emitter
type AnyHandler = (...args: any[]) => void;
type EventMap<Events> = Record<keyof Events, unknown[]>;
type Name<Events extends EventMap<Events>> = EventEmitter.EventNames<Events>;
type Handler<Events extends EventMap<Events>, Event extends Name<Events>> = EventEmitter.EventListener<Events, Event>;

/**
 * An eventemitter3 with the behaviour of Node's own emitter: an `error` that nobody hears is thrown, and `events.once`
 * and `events.on` accept it.
 */
export class Emitter<Events extends EventMap<Events>> extends EventEmitter<Events> {
  #maxListeners = 0;

  override emit<Event extends Name<Events>>(event: Event, ...args: EventEmitter.EventArgs<Events, Event>): boolean {
    const heard = super.emit(event, ...args);
    if (!heard && event === 'error') throw args[0];
    return heard;
  }

  override on<Event extends Name<Events>>(event: Event, handler: Handler<Events, Event>, context?: unknown): this {
    this.handlerAdded(event);
    return super.on(event, handler, context);
  }

  override addListener<Event extends Name<Events>>(
    event: Event,
    handler: Handler<Events, Event>,
    context?: unknown,
  ): this {
    return this.on(event, handler, context);
  }

  override once<Event extends Name<Events>>(event: Event, handler: Handler<Events, Event>, context?: unknown): this {
    this.handlerAdded(event);
    return super.once(event, handler, context);
  }

  prependListener<Event extends Name<Events>>(event: Event, handler: Handler<Events, Event>): this {
    return this.on(event, handler).#moveLastToFront(event);
  }

  prependOnceListener<Event extends Name<Events>>(event: Event, handler: Handler<Events, Event>): this {
    return this.once(event, handler).#moveLastToFront(event);
  }

  rawListeners(event: Name<Events>): AnyHandler[] {
    return this.listeners(event);
  }

  /** Kept for compatibility: no limit is enforced. */
  setMaxListeners(count: number): this {
    this.#maxListeners = count;
    return this;
  }

  getMaxListeners(): number {
    return this.#maxListeners;
  }

  /** Lets a subclass hand over what was waiting for a handler. */
  protected handlerAdded(_event: Name<Events>): void {}

  // eventemitter3 has no way to prepend, so this reaches into its table.
  #moveLastToFront(event: PropertyKey): this {
    const table = (this as unknown as { _events: Record<PropertyKey, unknown> })._events;
    const handlers = table[event];
    if (Array.isArray(handlers)) table[event] = [handlers.at(-1), ...handlers.slice(0, -1)];
    return this;
  }
}

/** Closes once, however often it is asked to. */
export abstract class ClosableEmitter<Events extends EventMap<Events>> extends Emitter<Events> {
  #closing: Promise<void> | undefined;

  get isClosing(): boolean {
    return this.#closing !== undefined;
  }

  close(): Promise<void> {
    this.#closing ??= this.shutDown();
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  protected abstract shutDown(): Promise<void>;
}
