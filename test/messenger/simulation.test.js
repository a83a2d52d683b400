import t from 'tap';
import { createTransport } from 'verbline';
import { createMemoryBackend } from 'verbline/testing';
import { modelBackend } from '../model/index.js';
import { tcp } from './fixture.js';
import { simulate } from './simulation.js';

const firstSeed = Number(process.env.VERBLINE_SEED ?? 1);
const seeds = process.env.VERBLINE_SCENARIOS === 'full' ? 20 : 1;
const over = (type, backend) => ({
  name: type,
  host: '127.0.0.1',
  open: () => createTransport(type, {}, { backends: [backend()] }),
});

for (const setup of [
  tcp,
  over('async+memory', createMemoryBackend),
  over('async+rdma', () => modelBackend('connectx-roce')),
]) {
  for (let seed = firstSeed; seed < firstSeed + seeds; seed++) {
    await t.test(`${setup.name}, seed ${seed}`, (t) => simulate(t, setup, { seed, steps: 400 }));
  }
}
