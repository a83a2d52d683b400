import type { Command } from 'commander';

export interface CommandModule {
  /** Adds the description, options, examples and action. The options of every command are added afterwards. */
  define(command: Command): void;
}

/** Each command's summary and module. Only the module of the command that runs is loaded. */
export const commandTable = new Map<string, [summary: string, load: () => Promise<CommandModule>]>([
  ['devices', ['list RDMA devices, and the ms_type for each', () => import('./commands/devices.js')]],
  ['ping', ['time round trips to a server', () => import('./commands/ping.js')]],
  ['perf', ['measure latency and throughput', () => import('./commands/perf.js')]],
  ['load', ['try the networks with a replicated block store', () => import('./commands/load.js')]],
  ['cat', ['join stdin and stdout to a connection, as netcat does', () => import('./commands/cat.js')]],
  ['proxy', ['listen on one ms_type and forward to another', () => import('./commands/proxy.js')]],
  ['counters', ["print or watch the RDMA ports' counters", () => import('./commands/counters.js')]],
  ['config', ['print the effective settings and their origins', () => import('./commands/config.js')]],
  ['doctor', ['check that the configured networks can work', () => import('./commands/doctor.js')]],
  ['ceph', ["talk to a Ceph cluster's monitors", () => import('./commands/ceph.js')]],
]);
