import type { ReadTarget, RemoteRange } from '../../device/device.js';
import { protocolError } from '../../device/errors.js';
import { Field, type NegotiatedLimits } from './message.js';
import type { SendQueue } from './send-queue.js';

/** Gives nothing if `length` more bytes, behind those in flight, cannot be taken now. */
export type CreateTarget = (length: number, bytesInFlight: number) => ReadTarget | undefined;

/**
 * The peer's advertisements. Each is read or rejected at once, never left waiting for a slow reader, so that the peer's
 * memory is exposed and pinned only briefly.
 */
export class Reads {
  /** Nothing is advertised or owed, so the other members need not be asked. */
  isIdle = true;
  readonly #queue: SendQueue;
  readonly #limits: NegotiatedLimits;
  readonly #createTarget: CreateTarget;
  readonly #waiting: RemoteRange[] = [];
  readonly #targets: ReadTarget[] = [];
  #bytesInFlight = 0;
  #completed = 0;
  #rejected = 0;
  /** Later advertisements were made before the peer knew of the first rejection, and would leave a gap. */
  #rejecting = false;

  constructor(queue: SendQueue, limits: NegotiatedLimits, createTarget: CreateTarget) {
    this.#queue = queue;
    this.#limits = limits;
    this.#createTarget = createTarget;
  }

  get busy(): boolean {
    return this.#waiting.length + this.#targets.length > 0;
  }

  get due(): boolean {
    return this.#completed > 0 || (this.#rejected > 0 && this.#targets.length === 0);
  }

  advertised(payload: Buffer, at: number): void {
    const { readBytes, advertisements } = this.#limits;
    const length = payload.readUInt32LE(at + 12);
    if (length === 0 || length > readBytes) {
      throw protocolError(`it advertised ${length} bytes where at most ${readBytes} were agreed`);
    }
    if (this.#waiting.length + this.#targets.length + this.#completed + this.#rejected >= advertisements) {
      throw protocolError('it made too many advertisements at once');
    }
    this.isIdle = false;
    this.#waiting.push({ address: payload.readBigUInt64LE(at), key: payload.readUInt32LE(at + 8), length });
  }

  /** Data or an end has come, which must follow all that was advertised. */
  expectNone(): void {
    if (this.busy) throw protocolError('it went on before its advertisements were answered');
    this.#rejecting = false;
    this.isIdle = this.#completed + this.#rejected === 0;
  }

  start(): void {
    while (this.#waiting.length > 0 && this.#queue.hasRoom(false)) {
      const range = this.#waiting.shift() as RemoteRange;
      const target = this.#rejecting ? undefined : this.#createTarget(range.length, this.#bytesInFlight);
      if (target) {
        this.#targets.push(target);
        this.#bytesInFlight += range.length;
        this.#queue.read(target, range);
      } else {
        this.#rejecting = true;
        this.#rejected++;
      }
    }
  }

  /** The oldest READ has completed. Gives its bytes. */
  complete(): Buffer {
    const chunk = (this.#targets.shift() as ReadTarget).take();
    this.#bytesInFlight -= chunk.length;
    this.#completed++;
    return chunk;
  }

  answer(header: Buffer, at: number): void {
    const rejected = this.#targets.length === 0 ? this.#rejected : 0;
    header[at + Field.readsCompleted] = this.#completed;
    header[at + Field.readsRejected] = rejected;
    this.#completed = 0;
    this.#rejected -= rejected;
    this.isIdle = !this.busy && !this.#rejecting && this.#rejected === 0;
  }

  /** After the queue pair is destroyed. */
  release(): void {
    for (const target of this.#targets.splice(0)) target.release();
  }
}
