// A process or worker thread that runs the functions that its parent sends.
import { parentPort } from 'node:worker_threads';
import * as support from './support.js';

const parent = parentPort ?? process;
const send = (message) => (parentPort ? parentPort.postMessage(message) : process.send(message));
const self = {};

parent.on('message', async ({ id, source, args }) => {
  try {
    const task = new Function(...Object.keys(support), `return ${source}`)(...Object.values(support));
    send({ id, result: await task(self, ...args) });
  } catch (error) {
    send({ id, error: { message: error.message, code: error.code, hint: error.hint, stack: error.stack } });
  }
});
