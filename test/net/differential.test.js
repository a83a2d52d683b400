import t from 'tap';
import { createTransport } from 'verbline';
import { createMemoryBackend } from 'verbline/testing';
import { testDifferential } from './differential.js';

const seeds = process.env.VERBLINE_SCENARIOS === 'full' ? 2000 : 80;
for (const type of ['async+memory', 'async+posix', 'async+shm']) {
  const transport = await createTransport(type, {}, { backends: [createMemoryBackend()] });
  await testDifferential(t, { host: '127.0.0.1', transport, seeds });
  await transport.close();
}
