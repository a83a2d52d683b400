import { formatOrigin, isSecret, type LayeredConfig, NETWORKS, normalizeKey } from '@verbline/config/internal';
import { VerblineError } from '@verbline/core/util/errors';
import { escapeText, nearest } from '@verbline/core/util/text';
import { NetworkView } from '@verbline/stack/internal';
import type { Command } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import { formatTable } from '../../shared/format.js';

const ALWAYS_SHOWN = ['ms_type', 'ms_public_type', 'ms_cluster_type'];

export function define(command: Command): void {
  command.description('Shows the configuration as verbline reads it, from the file, the environment and the flags.');
  examples(command, [['See what a daemon would run with', 'verbline config show -c ceph.conf --name osd.3']]);

  const get = command.command('get').description('Prints the effective value alone, for scripts.');
  get.argument('<key>', 'such as ms_cluster_type');
  examples(get, [['Which transport replicates?', 'verbline config get ms_cluster_type -c ceph.conf --name osd.3']]);
  action(get, (context, _options, key) => printValue(context, context.config(), normalizeKey(key)));

  const show = command.command('show').description('Prints the settings that are set, each with where it comes from.');
  show.option('--all', 'print the defaults too');
  examples(show, [['List every setting', 'verbline config show --all']]);
  action<{ all?: true }>(show, (context, { all }) => printSettings(context, context.config(), all));
}

function printValue(context: Context, config: LayeredConfig, key: string): void {
  const origin = config.origin(key);
  if (!origin) {
    const guess = nearest(key.slice(0, 100), config.keys());
    throw new VerblineError('ERR_VERBLINE_CONFIG', `${escapeText(key)} is not a setting, and nothing sets it`, {
      hint: guess ? `Did you mean ${guess}?` : "See 'verbline config show --all'.",
    });
  }
  const value = config.printed(key);
  if (isSecret(key) && value) {
    throw new VerblineError('ERR_VERBLINE_CONFIG', `${escapeText(key)} is a secret, and is never printed`, {
      hint: `It is set in ${escapeText(formatOrigin(origin), 500)}.`,
    });
  }
  context.print({ key, value: value ?? null, origin }, asText(value));
}

function printSettings(context: Context, config: LayeredConfig, all = false): void {
  const isShown = (key: string): boolean =>
    ALWAYS_SHOWN.includes(key) || key in config.settings || (all && !config.catalog.get(key)?.inherits);
  const settings = [...new Set([...config.keys(), ...Object.keys(config.settings)])].filter(isShown).map((key) => {
    const value = config.printed(key);
    return { key, value: isSecret(key) && value ? '(hidden)' : (value ?? null), origin: config.origin(key) };
  });
  const types = Object.fromEntries(NETWORKS.map((name) => [name, new NetworkView(config, name).types().join(',')]));
  const rows = settings.map(({ key, value, origin = { layer: 'default', key } }) => {
    const source = `${formatOrigin(origin)}${origin.section ? ` [${origin.section}]` : ''}`;
    const cells = [key, asText(value), origin.key === key ? source : `${source}, as ${origin.key}`];
    return cells.map((cell) => escapeText(cell, 2000));
  });
  const { name, cluster, file = null } = config;
  const heading = `${name}, from ${file ?? 'no file'}: public network ${types.public}, cluster network ${types.cluster}`;
  const text = `${escapeText(heading, 2000)}\n\n${formatTable([['SETTING', 'VALUE', 'FROM'], ...rows])}`;
  context.print({ name, cluster, file, types, settings }, text);
}

function asText(value: unknown): string {
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
}
