// Each card as its drivers' source shows it (Linux 6.12, rdma-core 65). Where firmware decides, a figure is a guess.

/**
 * @typedef {object} Profile
 * @property {string} device
 * @property {string} driver
 * @property {import('../../packages/verbs/src/device/provider.js').DeviceKind} kind
 * @property {import('../../packages/verbs/src/device/device.js').DeviceLimits} limits
 * @property {number} mtu
 * @property {number} maxInline
 * @property {'refuse' | 'lower' | 'echo'} [beyondInline] What asking for more does. `echo` grants it and ignores the flag.
 * @property {(asked: number) => number} [grantInline]
 * @property {{ queuePair: number, cq: number }} [pinnedKiB] For depths of 64 and 64, and for 1024 entries.
 * @property {string} [closedPostError] What a post gives on iWARP once the connection is closing.
 * @property {boolean} [needsGrh]
 * @property {number[]} [serviceLevels] Those that are mapped, if not all are.
 * @property {number} [lid] On Ethernet, where it means nothing.
 */

const limits = (maxScatter, maxReadsServed, maxReadsIssued, maxQueueDepth = 16384) => ({
  maxQueueDepth,
  maxQueuePairs: 16384,
  maxCqEntries: 1048575,
  maxRegions: 131072,
  maxScatter,
  maxReadsIssued,
  maxReadsServed,
});

const card = (device, driver, maxInline, limits, [queuePair, cq], quirks) => ({
  device,
  driver,
  maxInline,
  limits,
  mtu: 1024,
  pinnedKiB: { queuePair, cq },
  ...quirks,
});

const infiniband = { kind: 'infiniband', mtu: 4096 };
const mlx5 = card('mlx5_0', 'mlx5_core', 828, limits(30, 16, 16, 32768), [36, 128], {
  grantInline: (asked) => Math.ceil((asked + 196) / 64) * 64 - 196,
});
const x722 = card('irdma0', 'i40e', 48, limits(3, 63, 127, 895), [36, 40], { kind: 'iwarp' });
const e810 = card('irdma0', 'ice', 101, limits(13, 127, 255, 4063), [40, 72], { lid: 1 });
const qedr = card('qedr0', 'qede', 256, limits(4, 32, 32), [24, 36]);

const minimal = {
  device: 'tiny0',
  driver: 'tiny',
  limits: { ...limits(1, 1, 1, 4), maxQueuePairs: 1024, maxCqEntries: 64, maxRegions: 2048 },
  maxInline: 0,
  mtu: 256,
};

/** @satisfies {Record<string, Profile>} */
export const profiles = {
  'connectx-ib': { ...mlx5, ...infiniband },
  'connectx-vf': { ...mlx5, ...infiniband, needsGrh: true },
  'connectx-roce': { ...mlx5, kind: 'roce' },
  'connectx3-ib': card('mlx4_0', 'mlx4_core', 1024, limits(32, 16, 128), [36, 128], infiniband),
  'connectx3-roce': card('mlx4_0', 'mlx4_core', 1024, limits(32, 16, 128), [36, 128], { kind: 'roce' }),
  broadcom: card('bnxt_re0', 'bnxt_en', 96, limits(6, 126, 126), [52, 64], { kind: 'roce' }),
  'e810-roce': { ...e810, kind: 'roce' },
  'e810-iwarp': { ...e810, kind: 'iwarp' },
  x722,
  'x722-i40iw': { ...x722, device: 'i40iw0', beyondInline: 'lower' },
  chelsio: card('cxgb4_0', 'cxgb4', 280, limits(4, 32, 32), [0, 0], {
    kind: 'iwarp',
    grantInline: () => 280,
    closedPostError: 'EINVAL',
  }),
  'omni-path': card('hfi1_0', 'hfi1', 0, limits(96, 16, 255), [0, 0], {
    ...infiniband,
    beyondInline: 'lower',
    serviceLevels: [0],
  }),
  'qedr-roce': { ...qedr, kind: 'roce' },
  'qedr-iwarp': { ...qedr, kind: 'iwarp' },
  erdma: card('erdma_0', 'erdma', 96, limits(6, 128, 128, 8192), [12, 32], { kind: 'iwarp' }),
  mana: card('mana_0', 'mana', 0, limits(30, 16, 16), [20, 64], { kind: 'roce', beyondInline: 'echo' }),
  'minimal-roce': { ...minimal, kind: 'roce' },
  'minimal-iwarp': { ...minimal, kind: 'iwarp' },
};
