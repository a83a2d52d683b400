// What a test finds in the lab. In a pair of guests `host` is this guest's address and `peer` the other's;
// in a single guest they are the same.

/** 1 or 2 in a pair, and 1 in a single guest. */
export const labHost = Number(process.env.LAB_HOST || 1);
const peerHost = process.env.LAB_HOST ? 3 - labHost : labHost;

const addresses = (subnet) => ({ host: `${subnet}.${labHost}`, peer: `${subnet}.${peerHost}` });

export const rxe = { device: 'rxe0', netdev: 'roce0', ...addresses('192.0.2') };
export const siw = { device: 'siw0', netdev: 'iw0', ...addresses('198.51.100') };

/** The three ways to an RDMA connection, each for `createTransport(type, settings)`. */
export const rdmaSetups = [
  { name: 'rxe over TCP', type: 'async+rdma', settings: {}, ...rxe },
  { name: 'rxe by rdma-cm', type: 'async+rdma', settings: { ms_async_rdma_cm: true }, ...rxe },
  { name: 'siw', type: 'async+iwarp', settings: {}, ...siw },
];

/** With VERBLINE_SCENARIOS=full, the counts and set-ups that cost too much for every run are used too. */
export const isFull = process.env.VERBLINE_SCENARIOS === 'full';

/** One set-up for each device, for what does not depend on how a connection was made. */
export const oneForEachDevice = rdmaSetups.filter(({ settings }) => !settings.ms_async_rdma_cm);

/** For a slow test. Unless the run is full, siw stands for rdma-cm. */
export const usualSetups = isFull ? rdmaSetups : oneForEachDevice;

/** For a slow test of what lies above the device. Unless the run is full, one device stands for both. */
export const usuallyOn = ({ device }) => oneForEachDevice.filter((setup) => isFull || setup.device === device);

export const tcpSetup = { name: 'TCP', type: 'async+posix', settings: {}, ...rxe, device: undefined };

/** For `spawn`'s options. The lab sees to it that this user can reach the checkout and Node. */
export const ordinaryUser = { uid: 65534, gid: 65534 };

/** Put before a command, runs it as that user with the 8 MiB of locked memory that most systems allow. */
export const asOrdinaryUser = [
  ...['prlimit', '--memlock=8388608'],
  ...['setpriv', `--reuid=${ordinaryUser.uid}`, `--regid=${ordinaryUser.gid}`, '--clear-groups'],
];
