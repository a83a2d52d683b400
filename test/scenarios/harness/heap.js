// What the program's own objects weigh.
import { json } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { getHeapSnapshot, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

/** Compiled code and its bookkeeping, which grow by hundreds of kilobytes whenever V8 sees fit. */
const V8_TYPES = ['code', 'hidden'];

/** The bytes of every live object, buffers included. `heapUsed` would also count code, and swings by 250 KB by itself. */
export async function liveBytes() {
  // Finalizers run after the collection that finds their objects.
  for (let count = 0; count < 3; count++) await nextTurn(collect());
  const { snapshot, nodes } = await json(getHeapSnapshot());
  const { node_fields: fields, node_types: fieldTypes } = snapshot.meta;
  const [type, size] = ['type', 'self_size'].map((name) => fields.indexOf(name));
  let bytes = 0;
  for (let at = 0; at < nodes.length; at += fields.length) {
    if (!V8_TYPES.includes(fieldTypes[type][nodes[at + type]])) bytes += nodes[at + size];
  }
  return bytes;
}
