// What the clients and daemons of `verbline load` agree on: the options, where a block lives, and what it must hold.

import type { HostPort } from '@verbline/core/util/address';
import type { Session } from '@verbline/messenger';
import { noise } from '../../shared/echo/protocol.js';

export const READ = 0x1001;
export const WRITE = 0x1002;
export const REPLICATE = 0x1003;
export const MAX_BLOCK_SIZE = 16 * 1024 * 1024;

/** So many different blocks can be cut from the pattern. */
const CONTENTS = 2 ** 22;

/** The command's options. Times are in seconds. */
export interface Load {
  daemons: number;
  processes: number;
  clients: number;
  iodepth: number;
  bs: number;
  /** Each client has so many blocks to itself, and so knows what each must hold. */
  blocks: number;
  rw: string;
  rwmixread: number;
  runtime: number;
  interval: number;
  cutEvery?: number;
  heartbeatPeers: number;
  host?: string;
  clusterHost?: string;
  metrics?: HostPort;
}

/** The front segment of every request and reply. */
export interface Operation {
  block: number;
  /** Counts the block's writes. */
  version: number;
  /** Counts the requests of one session, so that one which is lost, doubled or overtaken shows. */
  serial: number;
}

/** A session to a daemon, and the serial of its last request. */
export type Link = { session: Session; serial: number };

export function encodeOperation({ block, version, serial }: Operation): Buffer {
  const front = Buffer.allocUnsafe(16);
  front.writeUInt32LE(block, 0);
  front.writeUInt32LE(version, 4);
  front.writeDoubleLE(serial, 8);
  return front;
}

export function decodeOperation(front: Buffer): Operation {
  return { block: front.readUInt32LE(0), version: front.readUInt32LE(4), serial: front.readDoubleLE(8) };
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x45d9f3b);
  const twice = Math.imul(once ^ (once >>> 16), 0x45d9f3b);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** Gives the bytes of each version of each block, as a view of one pattern that is the same in every process. */
export function blockContents(blockSize: number): (block: number, version: number) => Buffer {
  const pattern = noise(CONTENTS + blockSize);
  return (block, version) => {
    const start = (mix(block) + version * 7919) % CONTENTS;
    return pattern.subarray(start, start + blockSize);
  };
}

export function primaryOf(block: number, daemons: number): number {
  return mix(block) % daemons;
}

/** Any daemon but the primary. */
export function replicaOf(block: number, daemons: number): number {
  return (primaryOf(block, daemons) + 1 + (mix(~block) % (daemons - 1))) % daemons;
}
