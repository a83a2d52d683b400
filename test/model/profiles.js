/**
 * @typedef {object} Profile
 * @property {string} device
 * @property {string} driver
 * @property {import('../../packages/verbs/src/device/provider.js').DeviceKind} kind
 * @property {import('../../packages/verbs/src/device/device.js').DeviceLimits} limits
 * @property {number} maxInline
 * @property {number} mtu
 * @property {number} queueEntryBytes What the card pins for each entry of a queue.
 */

const connectx = {
  device: 'mlx5_0',
  driver: 'mlx5_core',
  limits: {
    maxQueueDepth: 32768,
    maxQueuePairs: 131072,
    maxCqEntries: 4194303,
    maxRegions: 16777216,
    maxScatter: 30,
    maxReadsIssued: 16,
    maxReadsServed: 16,
  },
  maxInline: 828,
  mtu: 4096,
  queueEntryBytes: 64,
};

const minimal = {
  device: 'tiny0',
  driver: 'tiny',
  limits: {
    maxQueueDepth: 4,
    maxQueuePairs: 1024,
    maxCqEntries: 64,
    maxRegions: 2048,
    maxScatter: 1,
    maxReadsIssued: 1,
    maxReadsServed: 1,
  },
  maxInline: 0,
  mtu: 256,
  queueEntryBytes: 0,
};

/** @satisfies {Record<string, Profile>} */
export const profiles = {
  x722: {
    device: 'irdma0',
    driver: 'i40e',
    kind: 'iwarp',
    limits: {
      maxQueueDepth: 895,
      maxQueuePairs: 16384,
      maxCqEntries: 1048575,
      maxRegions: 131072,
      maxScatter: 3,
      maxReadsIssued: 127,
      maxReadsServed: 63,
    },
    maxInline: 48,
    mtu: 1024,
    queueEntryBytes: 32,
  },
  'connectx-ib': { ...connectx, kind: 'infiniband' },
  'connectx-roce': { ...connectx, kind: 'roce', mtu: 1024 },
  'minimal-roce': { ...minimal, kind: 'roce' },
  'minimal-iwarp': { ...minimal, kind: 'iwarp' },
};
