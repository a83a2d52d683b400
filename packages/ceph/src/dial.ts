// Dials one monitor, and tells the likely mistakes apart when that fails.
import type { MonitorAddress } from '@verbline/config/internal';
import type { Transport } from '@verbline/core/api/contract';
import { formatAddress, type HostPort } from '@verbline/core/util/address';
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { createTransport } from '@verbline/stack';
import type { MonitorInfo } from './api.js';
import { converse, fetchLegacyMonmap } from './legacy-monmap.js';
import { Login } from './login.js';
import { type DialSetup, MonitorConnection } from './monitor-connection.js';

const PEEK_MILLISECONDS = 2000;
const RDMA_HINT = "Use the monitor's own ms_type: async+rdma, with ms_async_rdma_type = iwarp if it is on iWARP.";

/** One monitor's addresses, or one address of a name that has several. */
export type Target = readonly MonitorAddress[];

/** A monitor on RoCE takes a TCP connection and then waits in silence. So does one that is stopped. */
export class NoBanner extends VerblineError {
  readonly waited: number;

  constructor(address: HostPort, waited: number) {
    const message = `The monitor at ${formatAddress(address)} took the TCP connection, but sent no banner for ${waited} ms: it is on RDMA, or stopped`;
    super('ETIMEDOUT', message, { hint: RDMA_HINT });
    this.waited = waited;
  }
}

class OnlyV1 extends VerblineError {
  constructor(readonly v1: HostPort) {
    const message = `The monitor at ${formatAddress(v1)} is offered by msgr v1 alone, and this client speaks msgr2`;
    super('ERR_VERBLINE_MSGR_V1', message, {
      hint: 'Run `ceph mon enable-msgr2`, and check that its v2 port is open.',
    });
  }
}

export function isDisconnect(error: unknown): boolean {
  return ['ECONNRESET', 'EPIPE'].includes(errorCode(error) ?? '');
}

export type Dial = (target: Target, signal: AbortSignal) => Promise<MonitorConnection>;

export function monitorDialer(setup: DialSetup): Dial {
  const dialAt = async (address: HostPort, target: Target, signal: AbortSignal): Promise<MonitorConnection> => {
    for (let disconnects = 0; ; ) {
      const login = new Login(setup.plan);
      try {
        return await MonitorConnection.open(setup, address, login, signal);
      } catch (error) {
        if (login.hasBegun) throw isDisconnect(error) ? loginRejected(address, error) : error;
        // A monitor that is dying disconnects too, but then refuses.
        if (isDisconnect(error) && ++disconnects < 2) continue;
        throw await explain(error as Error, setup, address, target, login);
      }
    }
  };
  return async (target, signal) => {
    let failure: unknown;
    for (const { host, port } of target.filter(({ protocol }) => protocol === 'v2')) {
      try {
        return await dialAt({ host, port }, target, signal);
      } catch (error) {
        if (signal.aborted) throw error;
        failure ??= error;
      }
    }
    throw failure ?? new OnlyV1(target[0] as HostPort);
  };
}

/** For a failure before any word of msgr2. */
async function explain(
  error: Error,
  { transport }: DialSetup,
  address: HostPort,
  target: Target,
  login: Login,
): Promise<Error> {
  const code = errorCode(error) ?? '';
  if (code === 'ERR_VERBLINE_MSGR_V1') return new OnlyV1(address);
  if (code !== 'ECONNREFUSED' && code !== 'ETIMEDOUT' && !isDisconnect(error)) return error;
  // On RoCE the handshake itself shows a monitor that is on TCP. On iWARP the kernel swallows the banner.
  if (transport.type === 'async+iwarp' && (await tcpBanner(address)).startsWith('ceph v')) {
    const message = `The monitor at ${formatAddress(address)} speaks Ceph over TCP, and not over iWARP`;
    const hint = 'Set ms_type = async+posix, or move the monitor to iWARP.';
    return new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, { hint, cause: error });
  }
  if (code === 'ECONNREFUSED') {
    const v1 = target.find(({ protocol, port }) => protocol === 'v1' && port !== address.port);
    return v1 && (await bannerAt(transport, v1)).startsWith('ceph v0') ? new OnlyV1(v1) : error;
  }
  if (transport.type !== 'async+posix' || login.connectedAt === undefined) return error;
  if (code === 'ETIMEDOUT') return new NoBanner(address, Math.round(performance.now() - login.connectedAt));
  const message = `The monitor at ${formatAddress(address)} disconnected without a banner, as one on iWARP does to a client on TCP`;
  return new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, { hint: RDMA_HINT, cause: error });
}

async function tcpBanner(address: HostPort): Promise<string> {
  await using tcp = await createTransport();
  return await bannerAt(tcp, address);
}

/** What a listener says first, if it does so soon. */
async function bannerAt(transport: Transport, address: HostPort): Promise<string> {
  const signal = AbortSignal.timeout(PEEK_MILLISECONDS);
  return converse(transport, address, signal, async (read) => (await read(9)).toString('latin1')).catch(() => '');
}

function loginRejected(address: HostPort, cause: unknown): VerblineError {
  const message = `The monitor at ${formatAddress(address)} disconnected at the login, as one does while it is out of quorum`;
  const hint =
    'An election takes some seconds. If this lasts, check that most of the monitors run and reach each other.';
  return new VerblineError('ECONNRESET', message, { hint, cause });
}

/**
 * For the first hunt. Where a monitor is named by its v1 address alone, this learns the msgr2 addresses from its monmap,
 * as Ceph's own client does, and dials those.
 */
export function upgradingDialer(dial: Dial, { transport, plan }: DialSetup): Dial {
  return async (target, signal) => {
    try {
      return await dial(target, signal);
    } catch (error) {
      if (!(error instanceof OnlyV1)) throw error;
      const { monitors } = await converse(transport, error.v1, signal, (...ends) =>
        fetchLegacyMonmap(...ends, plan),
      ).catch((cause) => {
        throw signal.aborted ? silentOnV1(error.v1, transport) : cause;
      });
      const isNamed = ({ addresses }: MonitorInfo): number =>
        Number(addresses.some(({ host, port }) => host === error.v1.host && port === error.v1.port));
      const addresses = monitors
        .toSorted((one, other) => isNamed(other) - isNamed(one))
        .flatMap((each) => each.addresses);
      const v2 = addresses.filter(({ protocol }) => protocol === 'v2');
      if (v2.length === 0) throw error;
      return dial(v2, signal);
    }
  };
}

function silentOnV1(address: HostPort, { type }: Transport): VerblineError {
  const message = `The monitor at ${formatAddress(address)} sent no monmap by msgr v1 over ${type}`;
  return new VerblineError('ETIMEDOUT', message, { hint: `Check that it is running and in quorum. ${RDMA_HINT}` });
}
