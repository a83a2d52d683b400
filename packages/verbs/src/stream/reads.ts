import type { RemoteRange, SinkRegion } from '../device.js';
import { protocolError } from '../failures.js';
import type { Inbox } from './inbox.js';
import type { Link } from './link.js';
import { Field } from './message.js';
import type { SendQueue } from './send-queue.js';

/**
 * The peer's offers. Each is read or declined at once, never left waiting for a slow reader, so that the peer's
 * memory is exposed and pinned only briefly.
 */
export class Reads {
  readonly #link: Link;
  readonly #inbox: Inbox;
  readonly #queue: SendQueue;
  readonly #waiting: RemoteRange[] = [];
  readonly #sinks: SinkRegion[] = [];
  #bytesInFlight = 0;
  #taken = 0;
  #declined = 0;
  /** Later offers were made before the peer heard of the first refusal, and would leave a gap. */
  #declining = false;

  constructor(link: Link, inbox: Inbox, queue: SendQueue) {
    this.#link = link;
    this.#inbox = inbox;
    this.#queue = queue;
  }

  get busy(): boolean {
    return this.#waiting.length + this.#sinks.length > 0;
  }

  get due(): boolean {
    return this.#taken > 0 || (this.#declined > 0 && this.#sinks.length === 0);
  }

  offered(payload: Buffer, at: number): void {
    const { terms } = this.#link;
    const length = payload.readUInt32LE(at + 12);
    if (length === 0 || length > terms.readBytes) {
      throw protocolError(`it offered ${length} bytes where at most ${terms.readBytes} were agreed`);
    }
    if (this.#waiting.length + this.#sinks.length + this.#taken + this.#declined >= terms.offers) {
      throw protocolError('it made too many offers at once');
    }
    this.#waiting.push({ address: payload.readBigUInt64LE(at), key: payload.readUInt32LE(at + 8), length });
  }

  /** Data or an end has come, which must follow all that was offered. */
  overtaken(): void {
    if (this.busy) throw protocolError('it went on before its offers were answered');
    this.#declining = false;
  }

  start(wanted: boolean): void {
    while (this.#waiting.length > 0 && this.#queue.hasPlace(false)) {
      const range = this.#waiting.shift() as RemoteRange;
      const sink = wanted && !this.#declining ? this.#createSink(range.length) : undefined;
      if (sink) {
        this.#sinks.push(sink);
        this.#bytesInFlight += range.length;
        this.#queue.read(sink, range);
      } else {
        this.#declining = true;
        this.#declined++;
      }
    }
  }

  /** The oldest READ has completed. Gives its length. */
  complete(): number {
    const chunk = (this.#sinks.shift() as SinkRegion).take();
    this.#bytesInFlight -= chunk.length;
    this.#link.counts.zeroCopyBytesIn += chunk.length;
    this.#taken++;
    this.#inbox.add(chunk);
    return chunk.length;
  }

  answer(header: Buffer, at: number): void {
    const declined = this.#sinks.length === 0 ? this.#declined : 0;
    header[at + Field.offersTaken] = this.#taken;
    header[at + Field.offersDeclined] = declined;
    this.#taken = 0;
    this.#declined -= declined;
  }

  /** After the queue pair is destroyed. */
  release(): void {
    for (const sink of this.#sinks.splice(0)) sink.release();
  }

  #createSink(length: number): SinkRegion | undefined {
    const { engine, budget } = this.#link;
    if (!this.#inbox.hasRoomBeyond(this.#bytesInFlight)) return undefined;
    try {
      return engine.pool.orAfterTrimming(() => engine.device.createSink(length, budget.readCeiling));
    } catch {
      return undefined;
    }
  }
}
