// What a driver's source cannot settle, tried against an echo server in this process or on another host.
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { openBackend, type Transport, VerblineError, type Warning } from '@verbline/core';
import { errorCode } from '@verbline/core/util/errors';
import { formatBytes } from '@verbline/core/util/text';
import { readText } from '@verbline/verbs';
import { echoEach, handshake, type Peer } from '../../shared/echo/client.js';
import { openRegionFlow, requestRegion } from '../../shared/echo/region.js';
import type { Target } from './targets.js';

/** Both ends probe an idle peer several times within the check, and would give up within it. */
const KEEPALIVE = { ms_async_rdma_keepalive_interval: 0.5, ms_async_rdma_keepalive_timeout: 3 };
const IDLE_MILLISECONDS = 4500;
const TRANSFERS = { size: 256 * 1024, count: 16 };
/** Doorbell pages are shared among queues, and are not charged. */
const UNCHARGED_BYTES = 256 * 1024;

export function openTarget({ backend, settings }: Target, onWarning: (warning: Warning) => void): Promise<Transport> {
  return openBackend(backend, { ...settings, ...KEEPALIVE }, { onWarning });
}

function expect(holds: boolean, figures: string): string {
  if (holds) return figures;
  throw new VerblineError('ERR_VERBLINE_SELF_TEST', figures, { hint: 'Attach this report to a bug.' });
}

/** Every byte is compared, and the count shows that the device itself moved them. */
async function transfer(peer: Peer, mode: 'read' | 'write'): Promise<string> {
  const { size, count } = TRANSFERS;
  const header = { mode, size, first: 0 };
  const flow = await openRegionFlow(peer, (await requestRegion(peer, header)).token, header);
  let left = count;
  await flow.run(1, () => --left > 0);
  const moved = peer.transport.stats().rdma?.[mode === 'read' ? 'zeroCopyBytesIn' : 'zeroCopyBytesOut'] ?? 0;
  await flow.finish();
  return expect(moved === size * count, `${formatBytes(moved)} of ${formatBytes(size * count)} went with no copy`);
}

/** Throws if it fails. A string that it gives goes into the report. */
export type Check = (peer: Peer) => Promise<unknown>;

export const checks: Record<string, Check> = {
  async 'small messages keep their bytes'(peer) {
    const sizes = Array.from({ length: 300 }, (_, index) => index + 1);
    const { inlineSends, sends } = (await echoEach(peer, sizes)).stats().rdma ?? {};
    return `${inlineSends} of ${sends} SENDs were inline`;
  },
  'large writes keep their bytes': (peer) => echoEach(peer, [4 << 20, (2 << 20) + 1]),
  'RDMA READ fetches a region': (peer) => transfer(peer, 'read'),
  'RDMA WRITE fills a region': (peer) => transfer(peer, 'write'),
  'an idle connection survives its keepalive': (peer) =>
    echoEach(peer, [100], (idle) => Promise.race([delay(IDLE_MILLISECONDS, 0, { ref: false }), once(idle, 'close')])),

  async "a peer's reset reads as ECONNRESET"(peer) {
    const connection = await handshake(peer, { mode: 'reset', size: 1, first: 0 });
    const write = (error?: Error | null): unknown => error || connection.write(Buffer.alloc(1000), write);
    write();
    const ending = await once(connection.resume(), 'end').then(() => 'a clean end', errorCode);
    expect(ending === 'ECONNRESET', `It read as ${ending}`);
  },

  async 'the kernel pins no more than is charged'(peer) {
    for (let count = 0; count < 32; count++) await echoEach(peer, []);
    const charged = peer.transport.stats().rdma?.pinnedBytes ?? 0;
    const pinned = 1024 * Number(/^VmPin:\s+(\d+)/m.exec(readText('/proc/self/status') ?? '')?.[1]);
    const figures = `${formatBytes(pinned)} pinned and ${formatBytes(charged)} charged, with 32 connections dialled`;
    return expect(pinned <= charged + UNCHARGED_BYTES, figures);
  },
};
