import { join } from 'node:path';
import { root, succeed } from './processes.mjs';

export const verbline = [process.execPath, join(root, 'packages/cli/dist/bin.js')];

/** @returns {Promise<{ type: string, host: string, device: string }[]>} Each address of this machine's RDMA devices. */
export async function ownRdmaLinks() {
  const { devices } = JSON.parse(await succeed([...verbline, 'devices', '--json']));
  return devices.flatMap(({ name, ports }) =>
    ports.flatMap(({ msType, addresses }) => addresses.map((host) => ({ type: msType, host, device: name }))),
  );
}
