import { existsSync, readFileSync } from 'node:fs';

/** As in `struct counts` of shared.h. The two about open regions say how many there are now; the others only rise. */
const names = [
  'registrations',
  'openRegions',
  'openRemoteRegions',
  'doorbells',
  'sends',
  'reads',
  'writes',
  'polls',
  'arms',
];

/**
 * What a process has asked of the stand-in, counted beneath the addon. A doorbell is one call of `ibv_post_send`.
 * @returns {Record<string, number>} All zeros until it opens the device.
 */
export function deviceCounts(pid = process.pid) {
  if (!process.env.BYPASS_DIR) throw new Error(`This needs the stand-in: npm run bypass -- node ${process.argv[1]}`);
  const file = `${process.env.BYPASS_DIR}/counts-${pid}`;
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(8 * names.length);
  return Object.fromEntries(names.map((name, index) => [name, Number(bytes.readBigUInt64LE(8 * index))]));
}
