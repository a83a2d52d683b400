// Readers of option values, for commander. Sizes and counts are read as ceph.conf reads them.

import { type SettingSpec, spec } from '@verbline/core/backend/setting-spec';
import { formatAddress, type HostPort, parseAddress, withoutBrackets } from '@verbline/core/util/address';
import { InvalidArgumentError } from 'commander';

function reader({ read, allowed }: SettingSpec<number | undefined>): (text: string) => number {
  return (text) => {
    const value = read(text);
    if (value === undefined) throw new InvalidArgumentError(`It must be ${allowed}.`);
    return value;
  };
}

const plain = { default: undefined, description: '' };

export const integer = (min: number, max?: number) => reader(spec.integer({ ...plain, min, max }));
export const size = (min: number, max?: number) => reader(spec.size({ ...plain, min, max }));
export const port = integer(0, 65535);

const SECONDS = new Map(Object.entries({ ns: 1e-9, us: 1e-6, µs: 1e-6, μs: 1e-6, ms: 1e-3, s: 1, m: 60, h: 3600 }));

/** Takes `5`, `50us`, `0.5s` or `2m`, and gives it in `unit`, which is also that of a bare number. */
function duration(unit: 's' | 'ms', min: number, text: string): number {
  const [, digits, given = unit] = /^(\d+\.?\d*|\.\d+) ?(\D+)?$/.exec(text.trim()) ?? [];
  const value = (Number(digits) * (SECONDS.get(given) as number)) / (SECONDS.get(unit) as number);
  if (value >= min && value <= 604800) return value;
  throw new InvalidArgumentError(`It must be a time from ${min} to 604800 ${unit}, such as 5, 50us, 200ms or 0.5s.`);
}

export const seconds = (min: number) => (text: string) => duration('s', min, text);
export const milliseconds = (text: string) => duration('ms', 0, text);

/** Gives millions of bytes a second, which is also the unit of a bare number. `B` is bytes, and `b` or `bit` bits. */
export function rate(text: string): number {
  const [, digits, prefix, binary, unit] =
    /^(\d+\.?\d*|\.\d+) ?(?:([kKMGT])(i)?)?(B|b|bits?)?(?:\/s|ps)?$/.exec(text.trim()) ?? [];
  // 10G means bits to a network engineer, and bytes in the sizes of the other options.
  if (digits === undefined || (prefix && !unit)) {
    throw new InvalidArgumentError('It must be a rate in bytes or bits, such as 500MB/s or 10Gbit/s.');
  }
  if (!unit) return Number(digits);
  const scale = (binary ? 1024 : 1000) ** ('KMGT'.indexOf(prefix?.toUpperCase() ?? '?') + 1);
  return (Number(digits) * scale) / (unit === 'B' ? 1e6 : 8e6);
}

export function address(text: string): HostPort {
  try {
    return parseAddress(text);
  } catch (error) {
    throw new InvalidArgumentError((error as { hint: string }).hint);
  }
}

/** As `address`, but the port may be left out. */
export function addressOr(port: number): typeof address {
  return (text) => {
    const hasPort = /^(\[.*\]|[^:]*):[^:]*$/.test(text);
    return address(hasPort ? text : formatAddress({ host: withoutBrackets(text), port }));
  };
}
