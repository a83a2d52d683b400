// Dials one monitor, and tells the likely mistakes apart when that fails.
import { once } from 'node:events';
import type { MonitorAddress } from '@verbline/config/internal';
import { type Connection, formatAddress, type Transport, VerblineError } from '@verbline/core';
import { errorCode } from '@verbline/core/internal';
import { createTransport } from '@verbline/stack';
import { Link, type Means, type Place } from './link.js';
import { Login } from './login.js';

const PEEK_MILLISECONDS = 1000;
const HUNG_UP = new Set(['ECONNRESET', 'EPIPE']);

/** One monitor's addresses, or one address of a name that has several. */
export type Target = readonly MonitorAddress[];

export async function dialMonitor(means: Means, target: Target, signal: AbortSignal): Promise<Link> {
  const places = target.filter(({ protocol }) => protocol === 'v2');
  let failure: unknown = places.length === 0 ? onlyV1(target[0] as Place) : undefined;
  for (const { host, port } of places) {
    try {
      return await dialAt(means, { host, port }, target, signal);
    } catch (error) {
      if (signal.aborted) throw error;
      failure ??= error;
    }
  }
  throw failure;
}

async function dialAt(means: Means, place: Place, target: Target, signal: AbortSignal): Promise<Link> {
  for (let hangUps = 0; ; ) {
    const login = new Login(means.plan);
    try {
      return await Link.open(means, place, login, signal);
    } catch (error) {
      if (signal.aborted || login.hasBegun) throw error;
      // A monitor that is dying hangs up too, but then refuses.
      if (!HUNG_UP.has(errorCode(error) ?? '') || ++hangUps === 2) {
        throw await explain(error as Error, means.transport, place, target, signal);
      }
    }
  }
}

/** For a failure before any word of msgr2. */
async function explain(error: Error, transport: Transport, place: Place, target: Target, signal: AbortSignal) {
  const code = errorCode(error);
  if (code === 'ERR_VERBLINE_MSGR_V1') return onlyV1(place);
  if (code !== 'ECONNREFUSED' && !HUNG_UP.has(code ?? '')) return error;
  // On RoCE the handshake itself shows a monitor that is on TCP. On iWARP the kernel swallows the banner.
  if (transport.type === 'async+iwarp' && (await tcpBanner(place, signal)).startsWith('ceph v')) {
    const message = `The monitor at ${formatAddress(place)} speaks Ceph over TCP, and not over iWARP`;
    const hint = 'Set ms_type = async+posix, or move the monitor to iWARP.';
    return new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, { hint, cause: error });
  }
  if (code === 'ECONNREFUSED') {
    const v1 = target.find(({ protocol, port }) => protocol === 'v1' && port !== place.port);
    return v1 && (await bannerAt(transport, v1, signal)).startsWith('ceph v0') ? onlyV1(v1) : error;
  }
  if (!transport.type.endsWith('async+posix')) return error;
  const message = `The monitor at ${formatAddress(place)} hung up without a banner, as one on RDMA does to a client on TCP`;
  const hint = "Use the monitor's ms_type: async+rdma, with ms_async_rdma_type = iwarp if it is on iWARP.";
  return new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, { hint, cause: error });
}

async function tcpBanner(place: Place, signal: AbortSignal): Promise<string> {
  const tcp = await createTransport();
  return bannerAt(tcp, place, signal).finally(() => tcp.close());
}

/** What a listener says first, if it does so soon. */
async function bannerAt(transport: Transport, { host, port }: Place, signal: AbortSignal): Promise<string> {
  let connection: Connection | undefined;
  try {
    const members = transport.type.split(',').map((type) => ({ type, host, port }));
    const opened = await transport.connect(members, { signal, timeout: PEEK_MILLISECONDS });
    connection = opened.on('error', () => {}).setTimeout(PEEK_MILLISECONDS, () => opened.destroy());
    const [first] = await Promise.race([once(opened, 'data', { signal }), once(opened, 'close')]);
    return Buffer.isBuffer(first) ? first.toString('latin1') : '';
  } catch {
    return '';
  } finally {
    connection?.destroy();
  }
}

function onlyV1(place: Place): VerblineError {
  const message = `The monitor at ${formatAddress(place)} is offered by msgr v1 alone, and this client speaks msgr2`;
  return new VerblineError('ERR_VERBLINE_MSGR_V1', message, {
    hint: 'Give its v2 address, usually port 3300, in mon_host. If it has none, run `ceph mon enable-msgr2`.',
  });
}
