import type { Command } from 'commander';

export interface CommandModule {
  /** Adds the description, options, examples and action. The options of every command are added afterwards. */
  define(command: Command): void;
}

/** Each command's summary and module. Only the module of the command that runs is loaded. */
export const commandTable = new Map<string, [summary: string, load: () => Promise<CommandModule>]>([
  ['ping', ['time round trips to a listening verbline ping', () => import('./commands/ping.js')]],
]);
