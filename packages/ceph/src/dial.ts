// Dials one monitor, and tells the likely mistakes apart when that fails.
import { once } from 'node:events';
import type { MonitorAddress } from '@verbline/config/internal';
import { type Connection, formatAddress, type Transport, VerblineError } from '@verbline/core';
import { errorCode } from '@verbline/core/internal';
import { createTransport } from '@verbline/stack';
import { Link, type Means, type Place } from './link.js';
import { Login } from './login.js';

const PEEK_MILLISECONDS = 1000;
const RDMA_HINT = "Use the monitor's own ms_type: async+rdma, with ms_async_rdma_type = iwarp if it is on iWARP.";

/** One monitor's addresses, or one address of a name that has several. */
export type Target = readonly MonitorAddress[];

/** A monitor on RoCE takes a TCP connection and then waits in silence. So does one that is stopped. */
export class NoBanner extends VerblineError {
  readonly waited: number;

  constructor(place: Place, waited: number) {
    const message = `The monitor at ${formatAddress(place)} took the TCP connection, but sent no banner for ${waited} ms: it is on RDMA, or stopped`;
    super('ETIMEDOUT', message, { hint: RDMA_HINT });
    this.waited = waited;
  }
}

export function isHangUp(error: unknown): boolean {
  return ['ECONNRESET', 'EPIPE'].includes(errorCode(error) ?? '');
}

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
      if (login.hasBegun) throw isHangUp(error) ? turnedAway(place, error) : error;
      // A monitor that is dying hangs up too, but then refuses.
      if (isHangUp(error) && ++hangUps < 2) continue;
      throw await explain(error as Error, means.transport, place, target, login);
    }
  }
}

/** For a failure before any word of msgr2. */
async function explain(error: Error, transport: Transport, place: Place, target: Target, login: Login): Promise<Error> {
  const code = errorCode(error) ?? '';
  if (code === 'ERR_VERBLINE_MSGR_V1') return onlyV1(place);
  if (code !== 'ECONNREFUSED' && code !== 'ETIMEDOUT' && !isHangUp(error)) return error;
  // On RoCE the handshake itself shows a monitor that is on TCP. On iWARP the kernel swallows the banner.
  if (transport.type === 'async+iwarp' && (await tcpBanner(place)).startsWith('ceph v')) {
    const message = `The monitor at ${formatAddress(place)} speaks Ceph over TCP, and not over iWARP`;
    const hint = 'Set ms_type = async+posix, or move the monitor to iWARP.';
    return new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, { hint, cause: error });
  }
  if (code === 'ECONNREFUSED') {
    const v1 = target.find(({ protocol, port }) => protocol === 'v1' && port !== place.port);
    return v1 && (await bannerAt(transport, v1)).startsWith('ceph v0') ? onlyV1(v1) : error;
  }
  if (transport.type !== 'async+posix' || login.connectedAt === undefined) return error;
  if (code === 'ETIMEDOUT') return new NoBanner(place, Math.round(performance.now() - login.connectedAt));
  const message = `The monitor at ${formatAddress(place)} hung up without a banner, as one on iWARP does to a client on TCP`;
  return new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, { hint: RDMA_HINT, cause: error });
}

async function tcpBanner(place: Place): Promise<string> {
  const tcp = await createTransport();
  return bannerAt(tcp, place).finally(() => tcp.close());
}

/** What a listener says first, if it does so soon. */
async function bannerAt(transport: Transport, { host, port }: Place): Promise<string> {
  let connection: Connection | undefined;
  try {
    const members = transport.type.split(',').map((type) => ({ type, host, port }));
    const opened = await transport.connect(members, { timeout: PEEK_MILLISECONDS });
    connection = opened.on('error', () => {}).setTimeout(PEEK_MILLISECONDS, () => opened.destroy());
    const [first] = await Promise.race([once(opened, 'data'), once(opened, 'close')]);
    return Buffer.isBuffer(first) ? first.toString('latin1') : '';
  } catch {
    return '';
  } finally {
    connection?.destroy();
  }
}

function turnedAway(place: Place, cause: unknown): VerblineError {
  const message = `The monitor at ${formatAddress(place)} hung up on the login, as one does while it is out of quorum`;
  const hint =
    'An election takes some seconds. If this lasts, check that most of the monitors run and reach each other.';
  return new VerblineError('ECONNRESET', message, { hint, cause });
}

function onlyV1(place: Place): VerblineError {
  const message = `The monitor at ${formatAddress(place)} is offered by msgr v1 alone, and this client speaks msgr2`;
  return new VerblineError('ERR_VERBLINE_MSGR_V1', message, {
    hint: 'Give its v2 address, usually port 3300, in mon_host. If it has none, run `ceph mon enable-msgr2`.',
  });
}
