import assert from 'node:assert/strict';
import { modelBackend } from '../model/index.js';
import { RDMA_ALLOWANCE, runSuite } from './run-suite.js';

/** VERBLINE_MODEL picks set-ups by a pattern, and VERBLINE_SEED another order of events. */
export function runOnModel({ name, profile, settings }, only) {
  if (!new RegExp(process.env.VERBLINE_MODEL ?? '').test(name)) return;
  const backend = modelBackend(profile);
  const { host } = backend;
  const options = {
    settings,
    ...(only && { only }),
    ipv6Host: '::1',
    allowance: RDMA_ALLOWANCE,
    stall: () => host.cutLink(),
    quick: process.env.VERBLINE_CONFORMANCE !== 'full',
  };
  const after = async () => {
    await host.wire.settle();
    assert.deepEqual(
      Object.entries(host.live()).filter(([, count]) => count > 0),
      [],
      'Left open on the device',
    );
  };
  // The model lives in one process. Dying peers on it are in ../properties.
  runSuite(backend, options, { label: `${backend.name} on ${name}`, omit: /^processes:/, after });
}
