import type { Connection } from '@verbline/core/api/contract';
import { type Carrier, MAX_TRANSFER_BYTES, ONE_SIDED, type OneSidedConnection } from '@verbline/core/backend/one-sided';
import { closedError } from '@verbline/core/util/errors';
import { Queue } from '@verbline/core/util/queue';
import { connectionFailed } from '../errors.js';
import { whenClosed } from '../wire.js';
import type { Call, Part } from './call.js';
import { Requester } from './requester.js';

/** What may be in flight: so many parts, and the bytes of so many of the largest. */
const MAX_PARTS = 1024;
const WINDOW_PARTS = 16;

/** One connection to a region, and the parts that it has in flight. */
export class Link extends Requester {
  /** Resolves to the reason, once no device uses a buffer for it. */
  readonly closed: Promise<Error>;
  /** In the order assigned. The first has not finished. */
  readonly parts = new Queue<Part>();
  /** Bytes in flight. */
  load = 0;
  /** Smaller parts keep a copy, or several links, busy. */
  partBytes = MAX_TRANSFER_BYTES / 4;
  /** Anything but the link itself goes on while the owner is busy. */
  carrier: Carrier;
  onFinished: (part: Part) => void = () => {};

  constructor(
    readonly connection: Connection & OneSidedConnection,
    readonly id: number,
    readonly totals: { bytes: number },
  ) {
    super(connection);
    this.carrier = connection[ONE_SIDED]?.carrier ?? this;
    this.closed = whenClosed(connection).then(() =>
      connection.errored ? connectionFailed(this.owner, connection.errored) : closedError('transport'),
    );
  }

  get isWaiting(): boolean {
    return this.load > 0 || this.unanswered.length > 0;
  }

  get hasRoom(): boolean {
    return this.parts.length < MAX_PARTS && this.load < WINDOW_PARTS * this.partBytes;
  }

  has(call: Call): boolean {
    for (let index = 0; index < this.parts.length; index++) if (this.parts.at(index).call === call) return true;
    return false;
  }

  assign(part: Part): void {
    part.link = this;
    part.left = part.length;
    this.load += part.length;
    this.parts.push(part);
    this.carrier.start(part);
  }

  advanced(part: Part, length: number): void {
    const { parts } = this;
    this.load -= length;
    this.quietTicks = 0;
    if (part.left > 0) return;
    if (!part.call.error) this.totals.bytes += part.length;
    while (parts.length > 0 && parts.at(0).left === 0) parts.shift();
    this.onFinished(part);
  }

  /** A reset keeps the kernel from sending writes later. */
  destroy(): void {
    if (this.load > 0 && !this.connection.destroyed) this.connection.resetAndDestroy();
    else this.connection.destroy();
  }
}
