import { isIP } from 'node:net';
import type { ConnectOptions, DialOptions, TransportAddress } from '../api/contract.js';
import { parseMsType } from '../backend/ms-type.js';
import type { OneSidedDial } from '../backend/one-sided.js';
import type { FromList } from '../move/contract.js';
import { formatAddress, LOOPBACK, withOnePort } from '../util/address.js';
import {
  checkObject,
  checkOnRead,
  checkPort,
  checkSignal,
  checkTimeout,
  hostIn,
  invalidArgument,
} from '../util/arguments.js';
import { VerblineError } from '../util/errors.js';
import { escapeText } from '../util/text.js';

export type DialTarget = ConnectOptions | readonly TransportAddress[];

/** The arguments of `connect`, checked. A target with no type suits any backend. */
export interface Dial extends DialOptions, OneSidedDial {
  /** Set by a list, for its members. */
  list?: FromList;
  /** Set by `verbline/net`. It takes effect where the backend dials with TCP. */
  localPort?: number;
  targets: { type: string | undefined; host: string; port: number }[];
}

export function checkDial(target: DialTarget, extra: DialOptions = {}): Dial {
  checkObject("connect's options", target, 'an object such as { host, port }');
  checkObject("connect's options", extra);
  const options: DialOptions = { ...target, ...extra };
  const { signal, timeout, localAddress, type, onread, lookup, autoSelectFamilyAttemptTimeout: attemptDelay } = options;
  checkSignal(signal);
  if (onread !== undefined) checkOnRead(onread);
  if (timeout !== undefined) checkTimeout('timeout', timeout);
  if (localAddress !== undefined && !isIP(localAddress)) {
    throw invalidArgument('localAddress', 'an IP address', localAddress);
  }
  if (lookup !== undefined && typeof lookup !== 'function') throw invalidArgument('lookup', 'a function', lookup);
  if (attemptDelay !== undefined) checkTimeout('autoSelectFamilyAttemptTimeout', attemptDelay);
  const given: readonly Partial<TransportAddress>[] = Array.isArray(target) ? target : [{ ...target, type }];
  if (given.length === 0) throw invalidArgument("connect's addresses", 'an array with at least one entry', target);
  const targets = given.map((entry) => {
    checkObject('an address', entry);
    return {
      type: backendName(entry.type),
      host: hostIn("connect's options", entry) ?? LOOPBACK,
      port: checkPort(entry.port, 1),
    };
  });
  return { ...options, type: backendName(type), targets: withOnePort(targets, (target) => target.type) };
}

function backendName(type: string | undefined): string | undefined {
  return type === undefined ? undefined : parseMsType(type).join(',');
}

export function noCommonType(ours: string, { targets, type }: Dial): VerblineError {
  const theirs = targets.map((target) => `${target.type} at ${formatAddress(target)}`).join(', ');
  const wanted = type === undefined ? '' : `, ${type} was asked for,`;
  const message = `No ms_type in common: this end has ${ours}${wanted} and the peer has ${theirs}`;
  return new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', escapeText(message, 500), {
    hint: 'Give both ends the same ms_type, or a list such as async+rdma,async+posix.',
  });
}
