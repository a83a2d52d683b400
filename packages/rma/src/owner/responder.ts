import type { Duplex } from 'node:stream';
import { MAX_TRANSFER_BYTES } from '@verbline/core/backend/one-sided';
import { DONE, Operation, REQUEST_BYTES, type Request, readRequest } from '../wire.js';

/** What one link of a peer may do. */
export interface Admission {
  readonly memory: Buffer;
  readonly isWritable: boolean;
  notify(number: number, value: number): void;
  /** Resolves once nothing that came by that link of the same peer can change a byte. */
  fence(link: number): Promise<unknown>;
}

/** Does what a device would: serves requests in order, and ends the connection at one that the region does not allow. */
export function respond(stream: Duplex, { memory, isWritable, notify, fence }: Admission): void {
  /** The start of a request that the last chunk cut short. */
  let cut: Buffer | undefined;
  /** Where the rest of the write that is arriving goes. */
  let [next, end] = [0, 0];
  let isFencing = false;

  const begin = ({ operation, position, length }: Request): void => {
    const fits = length > 0 && length <= MAX_TRANSFER_BYTES && position + length <= memory.length;
    if (fits && operation === Operation.read) {
      stream.write(memory.subarray(position, position + length));
    } else if (fits && operation === Operation.write && isWritable) {
      next = position;
      end = position + length;
    } else if (operation === Operation.notify && isWritable) {
      notify(position, length);
      stream.write(DONE);
    } else if (operation === Operation.fence) {
      isFencing = true;
      void fence(position).then(() => {
        isFencing = false;
        if (stream.writable) stream.resume().write(DONE);
      });
    } else {
      stream.destroy();
    }
  };

  stream.on('drain', () => stream.resume());
  stream.on('data', (bytes: Buffer) => {
    const chunk = cut ? Buffer.concat([cut, bytes]) : bytes;
    cut = undefined;
    stream.cork();
    for (let at = 0; at < chunk.length && !stream.destroyed; ) {
      if (next < end) {
        const count = chunk.copy(memory, next, at, Math.min(chunk.length, at + end - next));
        at += count;
        next += count;
        if (next === end) stream.write(DONE);
      } else if (stream.writableNeedDrain || isFencing) {
        stream.pause().unshift(chunk.subarray(at));
        break;
      } else {
        if (at + REQUEST_BYTES > chunk.length) cut = chunk.subarray(at);
        else begin(readRequest(chunk, at));
        at += REQUEST_BYTES;
      }
    }
    stream.uncork();
  });
}
