import type { Slot } from '../engine/pool.js';
import { protocolError } from '../failures.js';
import { Composer } from './composer.js';
import { Inbox } from './inbox.js';
import { type Link, TAG_PLACE, Tag } from './link.js';
import { Liveness } from './liveness.js';
import { END_BYTES, Field, Flag, HEADER_BYTES, OFFER_BYTES, Type } from './message.js';
import { Outbox } from './outbox.js';
import { Reads } from './reads.js';
import { ReceiveWindow } from './receive-window.js';

export type Farewell = typeof Type.close | typeof Type.reset;

/** The rules of the conversation: what each message from the peer means, and what to say next. */
export class Protocol {
  readonly window: ReceiveWindow;
  readonly composer: Composer;
  readonly inbox: Inbox;
  readonly outbox: Outbox;
  readonly reads: Reads;
  readonly liveness: Liveness;
  /** Whether any message has come. */
  greeted = false;
  peerEnded = false;
  peerLeft = false;
  /** Whether the next flush must send a message, even one with no news. */
  mustSpeak = false;
  ourEnd: 'open' | 'due' | 'sent' | 'held' = 'open';
  /** Our last message, once the connection is destroyed. */
  farewell: Farewell | 'sent' | undefined;
  readonly #link: Link;
  /** What the peer last said that it had received. */
  #confirmed = 0;
  /** Data messages that the peer may still send after it was told to stop. */
  #messagesUntilStop: number | undefined;

  constructor(link: Link, wake: () => void) {
    this.#link = link;
    this.window = new ReceiveWindow(link, wake);
    this.composer = new Composer(link, (header, at) => this.#stamp(header, at));
    this.inbox = new Inbox(link);
    this.outbox = new Outbox(link, this.composer);
    this.reads = new Reads(link, this.inbox, this.composer.queue);
    this.liveness = new Liveness(link.settings);
  }

  /** Whether the peer's transport is known to hold every byte that was written. */
  get allHeld(): boolean {
    return this.ourEnd === 'held' || this.#confirmed === this.outbox.sent;
  }

  /** Whether the peer was told to stop, and may now go on. */
  get resumeDue(): boolean {
    return this.#messagesUntilStop !== undefined && !this.inbox.isFull;
  }

  /** Takes a successful completion, and gives the bytes that it moved. Throws if the peer broke the rules. */
  complete(tag: number, length: number): number {
    if (tag === Tag.receive) {
      const slot = this.window.oldest;
      const flags = this.#receive(slot, length);
      this.window.consume(length, flags);
      return length;
    }
    this.composer.queue.complete(tag);
    const kind = tag & ~TAG_PLACE;
    // On iWARP a SEND completes before the peer has it, so only a READ proves that the peer is there.
    if (kind !== Tag.send) this.liveness.heardDevice();
    return kind === Tag.read ? this.reads.complete() : 0;
  }

  /** Queues all that should be said now. */
  flush(): void {
    const { composer, liveness } = this;
    if (this.farewell === 'sent') return;
    this.reads.start(this.farewell === undefined);
    if (liveness.wantsProbe && composer.queue.hasPlace(true)) {
      liveness.wantsProbe = false;
      composer.queue.probe();
    }
    if (this.farewell !== undefined) {
      if (!this.outbox.isExposed && this.#sayCount(this.farewell)) this.farewell = 'sent';
    } else if (this.ourEnd === 'due' && this.#sayCount(Type.end)) {
      this.ourEnd = 'sent';
    }
    if (this.farewell === undefined) {
      while (composer.credits.recalled > 0 && composer.hasCredit && composer.control(Type.news, 0));
    }
    if (!composer.isOpen && this.#hasNews() && this.#maySpeak()) composer.control(Type.news, 0);
    composer.seal(true);
  }

  /** After the queue pair is destroyed. What has arrived stays to be read. */
  release(): void {
    this.inbox.settle();
    this.window.release();
    this.composer.release();
    this.outbox.release();
    this.reads.release();
  }

  #hasNews(): boolean {
    return this.mustSpeak || this.window.due || this.reads.due || this.liveness.wantsPing || this.resumeDue;
  }

  #maySpeak(): boolean {
    return this.composer.hasCredit || (this.composer.credits.count === 1 && this.window.starved);
  }

  /** Nothing follows a farewell, so it may have the last credit. */
  #sayCount(type: number): boolean {
    const { composer } = this;
    if (type === Type.end ? !composer.hasCredit : composer.credits.count === 0) return false;
    const slot = composer.control(type, END_BYTES);
    slot?.region.bytes.writeInt32LE(this.inbox.received, slot.offset + HEADER_BYTES);
    return slot !== undefined;
  }

  #stamp(header: Buffer, at: number): number {
    const isFull = this.inbox.isFull;
    this.#messagesUntilStop = isFull ? (this.#messagesUntilStop ?? this.window.count) : undefined;
    this.reads.answer(header, at);
    const ping = this.liveness.wantsPing ? Flag.ping : 0;
    this.mustSpeak = this.liveness.wantsPing = false;
    return this.window.grant(header, at) | ping | (isFull ? Flag.full : 0) | (this.peerEnded ? Flag.endHeld : 0);
  }

  /** Gives the message's flags. */
  #receive({ region: { bytes }, offset: at }: Slot, length: number): number {
    if (length < HEADER_BYTES) throw protocolError(`it sent a message of ${length} bytes`);
    const flags = bytes[at + Field.flags] as number;
    const taken = bytes[at + Field.offersTaken] as number;
    const declined = bytes[at + Field.offersDeclined] as number;
    this.composer.credits.read(bytes, at, this.#link.terms);
    if (taken + declined > 0) this.outbox.answered(taken, declined);
    this.outbox.peerIsFull = (flags & Flag.full) !== 0;
    if (flags & Flag.ping) this.mustSpeak = true;
    if (flags & Flag.endHeld && this.ourEnd === 'sent') this.ourEnd = 'held';
    this.#receivePayload(bytes[at + Field.type] as number, bytes, at + HEADER_BYTES, length - HEADER_BYTES);
    this.greeted = true;
    this.liveness.heardProcess();
    return flags;
  }

  #receivePayload(type: number, bytes: Buffer, at: number, length: number): void {
    if (type === Type.data && length > 0) {
      this.#admit();
      this.reads.overtaken();
      if (this.farewell === undefined) this.inbox.copyFrom(bytes, at, length);
    } else if (type === Type.offer && length === OFFER_BYTES) {
      this.#admit();
      this.reads.offered(bytes, at);
    } else if (type >= Type.end && type <= Type.reset && length === END_BYTES) {
      this.reads.overtaken();
      this.#confirmed = bytes.readInt32LE(at);
      this.peerEnded ||= type !== Type.reset;
      this.peerLeft = type !== Type.end;
      this.mustSpeak = true;
    } else if (type !== Type.news || length !== 0) {
      throw protocolError(`it sent a message of type ${type} with ${length} bytes`);
    }
  }

  #admit(): void {
    if (this.peerEnded) throw protocolError('it wrote after its end');
    if (this.#messagesUntilStop !== undefined && this.#messagesUntilStop-- === 0) {
      throw protocolError('it went on writing after it was told to stop');
    }
  }
}
