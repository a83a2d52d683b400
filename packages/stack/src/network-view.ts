import { formatOrigin, type LayeredConfig, type NetworkName, networkKey } from '@verbline/config/internal';
import { parseMsType } from '@verbline/core/backend/ms-type';
import type { SettingValues } from './settings.js';

/** A configuration as one network sees it: the form of a setting for that network, or else the plain one. */
export class NetworkView {
  readonly config: LayeredConfig;
  readonly name: NetworkName;

  constructor(config: LayeredConfig, name: NetworkName) {
    this.config = config;
    this.name = name;
  }

  get<Key extends keyof SettingValues>(key: Key): SettingValues[Key];
  get(key: string): unknown;
  get(key: string): unknown {
    return this.#resolve(key)?.value;
  }

  isSet(key: string): boolean {
    return this.#resolve(key)?.input !== undefined;
  }

  /** The backends by preference. */
  types(): string[] {
    return parseMsType(this.get('ms_type'), this.get('ms_async_rdma_type'));
  }

  /** The settings that are set, as they were written: each backend applies its own schema and defaults. */
  inputs(keys: string[]): Record<string, unknown> {
    return Object.fromEntries(keys.filter((key) => this.isSet(key)).map((key) => [key, this.#resolve(key)?.input]));
  }

  /** `ms_cluster_type = async+rdma (ceph.conf:9)`, for a message. */
  cite(key: string): string {
    const { value, input = value, origin } = this.#resolve(key) ?? {};
    const place = origin === undefined || origin.layer === 'code' ? '' : ` (${formatOrigin(origin)})`;
    return `${origin?.key ?? key} = ${input}${place}`;
  }

  #resolve(key: string) {
    const ownForm = networkKey(key, this.name);
    return this.config.resolve(this.config.catalog.get(ownForm)?.inherits === key ? ownForm : key);
  }
}
