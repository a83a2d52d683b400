import type { monitorSpecs } from '@verbline/config/internal';
import type { Backend } from '@verbline/core/backend/backend';
import type { SchemaOf } from '@verbline/core/backend/spec-schema';
import type { messengerSpecs } from '@verbline/messenger/settings';
import type { z } from 'zod';
import type { builtInBackends } from './built-in.js';
import type { addressSpecs, bindSpecs, choiceSpecs } from './network-settings.js';

type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

type Network = 'public' | 'cluster';
type NetworkKey<Key> = Key extends `ms_${infer Rest}` ? `ms_${Network}_${Rest}` : `${Network}_${Key & string}`;
type WithNetworkForms<Shape> = Shape & { [Key in keyof Shape as NetworkKey<Key>]: Shape[Key] };

type PerNetworkSchema<Outside extends readonly Backend[]> =
  | SchemaOf<typeof choiceSpecs & typeof bindSpecs & Intersection<(typeof builtInBackends)[number]['specs']>>
  | Outside[number]['settings'];

type PlainSchema = SchemaOf<typeof addressSpecs & typeof messengerSpecs & typeof monitorSpecs>;

/** Settings as they may be given: typed, or as the text that a file would hold. `Outside` adds other backends' keys. */
export type Settings<Outside extends readonly Backend[] = []> = Partial<
  WithNetworkForms<Intersection<z.input<PerNetworkSchema<Outside>>>> & z.input<PlainSchema>
>;

/** Settings as a `Config` gives them. */
export type SettingValues<Outside extends readonly Backend[] = []> = WithNetworkForms<
  Intersection<z.output<PerNetworkSchema<Outside>>>
> &
  z.output<PlainSchema>;
