// What the coordinator asks of each host. Both ends check what they receive, and bound its size.
import { isIP } from 'node:net';
import { z } from 'zod';
import { MAX_HOSTS } from './hosts.js';

export const PROTOCOL = 'verbline fabric 2';

const text = z.string().transform((value) => value.slice(0, 1000));
const number = z.number().min(0);
const network = z.enum(['public', 'cluster']);
const failure = z.object({ code: text, message: text, hint: text.optional() });
const addresses = z
  .array(z.object({ type: text, host: z.string().refine(isIP), port: z.number().int().min(1).max(65535) }))
  .max(8);
const few = <Value extends z.ZodType>(value: Value) =>
  z.record(z.string().max(100), value).refine((record) => Object.keys(record).length <= 500);

const networkInfo = z.object({
  type: text,
  /** Where it echoes. Empty if it cannot. */
  addresses,
  /** Such as `mlx5_0 port 1 (ens1)`. */
  port: text,
  /** Whether it counts on the switches to lose nothing, as InfiniBand and RoCE do. */
  isLossless: z.boolean(),
  /** Bytes in a packet. */
  mtu: z.number().min(1),
  /** What must agree across hosts. */
  facts: few(text),
  failure: failure.optional(),
});

const hostInfo = z.object({ versions: few(text), public: networkInfo, cluster: networkInfo });

const measurement = z.object({
  /** The backend that carried it. */
  type: text.optional(),
  connectMs: number.optional(),
  /** The median round trip of a small message, and the fastest. */
  latencyMs: number.optional(),
  minLatencyMs: number.optional(),
  megabytesPerSecond: number.optional(),
  bytes: number,
  failure: failure.extend({ step: z.enum(['connect', 'small', 'large', 'throughput']) }).optional(),
});

export const METHODS = {
  /** Shows that the host is alive, and gives the addresses by which it knows the entry `caller` of the list. */
  ping: { request: z.object({ caller: number.optional() }), reply: z.object({ addresses: z.array(text) }) },
  /** Makes the caller this host's coordinator. `list` is a digest of its `--hosts`, and `index` the entry dialled. */
  join: { request: z.object({ protocol: text, list: text, caller: number, index: number }), reply: hostInfo },
  counters: {
    request: z.object({ network }),
    reply: z.object({ retransmissions: z.number().nullable(), errors: few(number) }),
  },
  /** Sends to the host at position `to` in the list. */
  measure: {
    request: z.object({
      network,
      to: z.number().int().min(0).max(MAX_HOSTS),
      addresses,
      /** Seconds of bulk transfer, up to the longest --duration in its second repeat. */
      duration: number.max(4 * 604_800),
      onlyThroughput: z.boolean(),
    }),
    reply: measurement,
  },
  finish: { request: z.object({ findings: number }), reply: z.object({}) },
};

export type Method = keyof typeof METHODS;
export type RequestOf<Name extends Method> = z.output<(typeof METHODS)[Name]['request']>;
export type ReplyOf<Name extends Method> = z.output<(typeof METHODS)[Name]['reply']>;
export type Handlers = { [Name in Method]: (request: RequestOf<Name>) => ReplyOf<Name> | Promise<ReplyOf<Name>> };
export type HostInfo = z.output<typeof hostInfo>;
export type NetworkInfo = z.output<typeof networkInfo>;
export type Measurement = z.output<typeof measurement>;

export const envelope = z.object({
  id: z.number(),
  method: z.enum(Object.keys(METHODS) as Method[]).optional(),
  body: z.unknown().optional(),
  failure: failure.optional(),
});
