const NEXT = { reset: ['init'], init: ['init', 'rtr'], rtr: ['rts'], rts: [] };
const FIELDS = {
  init: { required: ['pkeyIndex', 'port', 'remoteAccess'], optional: [] },
  rtr: {
    required: ['path', 'mtu', 'remoteQpNumber', 'receivePsn', 'readsServed', 'minRnrTimer'],
    optional: ['pkeyIndex', 'remoteAccess'],
  },
  rts: {
    required: ['sendPsn', 'readsIssued', 'ackTimeout', 'retryCount', 'rnrRetry'],
    optional: ['remoteAccess', 'minRnrTimer'],
  },
};

/**
 * Why `ibv_modify_qp` would refuse these attributes, if it would.
 * @param {import('./host.js').Host} host @param {string} from
 * @param {import('../../packages/verbs/src/device/device.js').QpAttributes} attributes
 */
export function badTransition({ profile, gids }, from, { state, ...fields }) {
  if (!NEXT[from].includes(state)) return `no way from ${from} to ${state}`;
  if (profile.kind === 'iwarp') return state === 'init' ? undefined : `only the kernel moves an iWARP QP to ${state}`;
  const { required, optional } = FIELDS[state];
  const given = Object.keys(fields).filter((name) => fields[name] !== undefined);
  const missing = state === from ? undefined : required.find((name) => !given.includes(name));
  if (missing) return `${state} needs ${missing}`;
  const extra = given.find((name) => !required.includes(name) && !optional.includes(name));
  if (extra) return `${state} takes no ${extra}`;

  const { path, mtu } = fields;
  const ranges = {
    port: [fields.port, 1, 1],
    'path.port': [path?.port, 1, 1],
    serviceLevel: [path?.serviceLevel, 0, 15],
    trafficClass: [path?.global?.trafficClass, 0, 255],
    hopLimit: [path?.global?.hopLimit, 1, 255],
    mtu: [mtu, 256, profile.mtu],
    remoteQpNumber: [fields.remoteQpNumber, 0, 2 ** 24 - 1],
    receivePsn: [fields.receivePsn, 0, 2 ** 24 - 1],
    sendPsn: [fields.sendPsn, 0, 2 ** 24 - 1],
    readsServed: [fields.readsServed, 0, profile.limits.maxReadsServed],
    readsIssued: [fields.readsIssued, 0, profile.limits.maxReadsIssued],
    minRnrTimer: [fields.minRnrTimer, 0, 31],
    ackTimeout: [fields.ackTimeout, 0, 31],
    retryCount: [fields.retryCount, 0, 7],
    rnrRetry: [fields.rnrRetry, 0, 7],
  };
  for (const [name, [value, min, max]] of Object.entries(ranges)) {
    if (value !== undefined && !(Number.isInteger(value) && value >= min && value <= max)) return `${name} is ${value}`;
  }
  if (mtu & (mtu - 1)) return `mtu is ${mtu}`;
  if (path && !path.global && profile.kind === 'roce') return 'a RoCE path needs a GID';
  if (path?.global && !gids.some(({ index }) => index === path.global.sourceGidIndex)) return 'an empty source GID';
  return undefined;
}
