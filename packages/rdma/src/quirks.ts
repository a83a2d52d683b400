import { DEFAULT_QUIRKS, type DeviceIdentity, type Quirks } from '@verbline/verbs';

const BY_DRIVER: Record<string, Partial<Quirks>> = {
  rxe: { pinsQueues: false, postsBySystemCall: true, readIsCheaper: true },
};

export function quirksOf({ driver }: DeviceIdentity): Quirks {
  return { ...DEFAULT_QUIRKS, ...BY_DRIVER[driver] };
}
