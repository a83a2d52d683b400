import { createCatalog, monitorGroup, type SettingGroup } from '@verbline/config/internal';
import { parseMsType } from '@verbline/core/backend/ms-type';
import { readSetting } from '@verbline/core/backend/parse-settings';
import type { BackendRegistry } from '@verbline/core/backend/registry';
import { VerblineError } from '@verbline/core/util/errors';
import { messengerSpecs } from '@verbline/messenger/settings';
import { createRegistry } from './built-in.js';
import { addressSpecs, bindSpecs, choiceSpecs } from './network-settings.js';

/**
 * Every setting that verbline has. While `open`, an `ms_type` may name a backend that is not here yet, unless the
 * name is a misspelling or one that Ceph has retired.
 */
export function settingGroups(registry: BackendRegistry, { open }: { open: boolean }): SettingGroup[] {
  const check = (key: string, value: unknown) =>
    /^ms_(public_|cluster_)?type$/.test(key) ? faultOfType(value as string, registry, open) : undefined;
  return [
    { title: 'Transport', settings: choiceSpecs, perNetwork: true, check },
    { title: 'Addresses', settings: addressSpecs },
    { title: 'Binding', settings: bindSpecs, perNetwork: true },
    ...registry.backends.map((backend) => ({ title: backend.name, settings: backend.specs, perNetwork: true })),
    { title: 'Messenger and heartbeats', settings: messengerSpecs },
    monitorGroup,
  ];
}

/** Every built-in setting, and whether it is a switch, which as a flag needs no value. */
export function settingKinds(): Map<string, 'boolean' | 'value'> {
  const catalog = [...createCatalog(settingGroups(createRegistry(), { open: false }))];
  return new Map(
    catalog.map(([key, { setting }]) => [key, readSetting(setting, 'on').value === true ? 'boolean' : 'value']),
  );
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
