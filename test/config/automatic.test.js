// A setting that is given the value which `verbline config show --all` prints for it is as if it were not given.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { loadConfig } from 'verbline';
import { openBackend } from 'verbline/core';
import { messengerSettings } from 'verbline/messenger';
import { rdma } from 'verbline/rdma';
import { NetworkView } from '../../packages/stack/dist/internal.js';

const packages = fileURLToPath(new URL('../../packages/', import.meta.url));
const show = (...flags) => {
  const args = [`${packages}cli/dist/bin.js`, 'config', 'show', '--all', '--json', '-c', '/dev/null', ...flags];
  return JSON.parse(execFileSync(process.execPath, args, { env: {} })).settings;
};
const printed = Object.fromEntries(show().map(({ key, value }) => [key, value]));
const automatic = Object.keys(printed).filter((key) => printed[key] === 'automatic');
const load = (settings) => loadConfig({ file: false, env: {}, settings, onWarning() {} });

t.test('each printed default, as a value or as text, leaves every value as it was', async (t) => {
  const valuesOf = (config) => config.keys().map((key) => config.get(key));
  const defaults = valuesOf(await load({}));
  t.ok(Object.keys(printed).length > 90);
  for (const [key, value] of Object.entries(printed)) {
    t.strictSame(
      [valuesOf(await load({ [key]: value })), valuesOf(await load({ [key]: `${value}` }))],
      [defaults, defaults],
      key,
    );
  }
  const flags = Object.entries(printed).flatMap(([key, value]) => [`--${key}`, `${value}`]);
  t.strictSame(Object.fromEntries(show(...flags).map(({ key, value }) => [key, value])), printed, 'as flags');
});

t.test('a setting of which the code asks whether it is set prints as automatic', async (t) => {
  const asked = readdirSync(packages)
    .flatMap((name) => readdirSync(`${packages}${name}/src`, { recursive: true }).map((file) => `${name}/src/${file}`))
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => [...readFileSync(packages + file, 'utf8').matchAll(/\b(?:isSet|origin)(?:\?\.)?\('(\w+)'\)/g)])
    .map(([, key]) => key);
  t.ok(asked.includes('ms_async_rdma_buffer_size'));
  // The preload has a default type of its own, which the command does not print.
  t.strictSame([...new Set(asked.filter((key) => !automatic.includes(key)))], ['ms_type']);
});

t.test('automatic counts as unset, by every way in', async (t) => {
  const settings = Object.fromEntries(automatic.map((key) => [key, 'automatic']));
  const config = await load(settings);
  t.strictSame(config.settings, {});
  t.strictSame(new NetworkView(config, 'cluster').inputs(automatic), {});
  t.strictSame(...[settings, {}].map((given) => JSON.stringify(rdma.settings.parse(given))));

  let context;
  const create = (_settings, given) => {
    context = given;
    return {};
  };
  await openBackend({ name: 'async+x', settings: rdma.settings, probe: () => ({ usable: true }), create }, settings);
  t.strictSame(automatic.filter(context.isSet), []);
  t.notOk(
    messengerSettings.safeParse({ ms_max_streams: 'automatic' }).success,
    'not for a setting with a fixed default',
  );
});

t.test('one network may be automatic while the other is set', async (t) => {
  const config = await load({ ms_async_rdma_sl: 5, ms_cluster_async_rdma_sl: 'Automatic' });
  for (const each of [config, await load(config.settings)]) {
    const isSet = (network) => new NetworkView(each, network).isSet('ms_async_rdma_sl');
    t.strictSame([isSet('public'), isSet('cluster')], [true, false]);
  }
});
