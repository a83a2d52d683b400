import { createCatalog, monitorGroup, type SettingGroup } from '@verbline/config/internal';
import { VerblineError } from '@verbline/core';
import { type BackendRegistry, parseMsType } from '@verbline/core/internal';
import { schemaOf } from '@verbline/core/schema';
import { messengerSpecs } from '@verbline/messenger/settings';
import { createRegistry } from './built-in.js';
import { addressSettings, bindSettings, choiceSettings } from './network-settings.js';

const messengerSettings = schemaOf(messengerSpecs);

/**
 * Every setting that verbline has. While `open`, an `ms_type` may name a backend that is not here yet, unless the
 * name is a misspelling or one that Ceph has retired.
 */
export function settingGroups(registry: BackendRegistry, { open }: { open: boolean }): SettingGroup[] {
  const check = (key: string, value: unknown) =>
    /^ms_(public_|cluster_)?type$/.test(key) ? faultOfType(value as string, registry, open) : undefined;
  return [
    { title: 'Transport', schema: choiceSettings, perNetwork: true, check },
    { title: 'Addresses', schema: addressSettings },
    { title: 'Binding', schema: bindSettings, perNetwork: true },
    ...registry.backends.map(({ name, settings }) => ({ title: name, schema: settings, perNetwork: true })),
    { title: 'Messenger and heartbeats', schema: messengerSettings },
    monitorGroup,
  ];
}

/** Every built-in setting, and whether it is a switch, which as a flag needs no value. */
export function settingKinds(): Map<string, 'boolean' | 'value'> {
  const catalog = [...createCatalog(settingGroups(createRegistry(), { open: false }))];
  return new Map(catalog.map(([key, { schema }]) => [key, schema.safeParse('on').data === true ? 'boolean' : 'value']));
}

function faultOfType(msType: string, registry: BackendRegistry, open: boolean) {
  try {
    for (const name of parseMsType(msType)) if (!(open && registry.couldBeAdded(name))) registry.get(name);
    return undefined;
  } catch (error) {
    if (!(error instanceof VerblineError)) throw error;
    const message = error.message.replace(/^ms_type /, '').replace(`"${msType}"`, 'it');
    return { code: error.code, message, hint: error.hint };
  }
}
