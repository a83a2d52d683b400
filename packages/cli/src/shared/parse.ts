// Readers of option values, for commander. Sizes and counts are read as ceph.conf reads them.
import { formatAddress, parseAddress } from '@verbline/core';
import { type SettingSpec, spec, withoutBrackets } from '@verbline/core/internal';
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

/** Takes `5`, `0.5`, `5s`, `200ms` or `2m`, up to a week. */
export function seconds(min: number): (text: string) => number {
  return (text) => {
    const [, digits, unit = 's'] = /^(\d+\.?\d*|\.\d+)(ms|s|m|h)?$/.exec(text.trim()) ?? [];
    const value = Number(digits) * ({ ms: 0.001, s: 1, m: 60, h: 3600 }[unit] as number);
    if (value >= min && value <= 604800) return value;
    throw new InvalidArgumentError(`It must be from ${min} to 604800 seconds, such as 5, 0.5 or 200ms.`);
  };
}

/** Takes `50us`, `2ms` or `0.1s`. A bare number is in milliseconds, as ping prints them. */
export function milliseconds(text: string): number {
  const [, digits, unit = 'ms'] = /^(\d+\.?\d*|\.\d+) ?(ns|[uµμ]s|ms|s)?$/.exec(text.trim()) ?? [];
  if (digits === undefined) throw new InvalidArgumentError('It must be a time such as 50us, 2ms or 0.1s.');
  return Number(digits) * ({ ns: 1e-6, ms: 1, s: 1000 }[unit] ?? 0.001);
}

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

export function address(text: string): { host: string; port: number } {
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

/** Takes values between commas. */
export function list<Value>(read: (text: string) => Value): (text: string) => Value[] {
  return (text) => text.split(',').map(read);
}
