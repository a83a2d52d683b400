import { MessageChannel, type MessagePort } from 'node:worker_threads';

/** A smaller chunk costs more to free by hand than to leave to the collector. */
const WORTHWHILE_FROM = 16 * 1024;

let nowhere: MessagePort | undefined;

/**
 * Frees a chunk now, and leaves it empty. V8 runs a full collection for every few dozen megabytes of dead buffers,
 * which costs a large message more than copying it does. A chunk that shares its memory is left alone.
 */
export function discard(chunk: Buffer): void {
  if (chunk.length < WORTHWHILE_FROM || chunk.length !== chunk.buffer.byteLength) return;
  if (nowhere === undefined) {
    nowhere = new MessageChannel().port1;
    nowhere.close();
  }
  try {
    // What is transferred through a closed port is dropped. Node 20 has no `ArrayBuffer.prototype.transfer`.
    nowhere.postMessage(undefined, [chunk.buffer as ArrayBuffer]);
  } catch {
    // Memory that its backend has marked as not transferable is the collector's to free.
  }
}
