// Each metric's name and help, and where its samples come from.
import type { PortStats, TransportStats } from '@verbline/core';
import type { MessengerStats } from '@verbline/messenger';

export interface Snapshot {
  transports: TransportStats[];
  messengers: MessengerStats[];
  /** Each port once. */
  ports: PortStats[];
}

/** Samples with the same labels are summed, and one with no value is left out. */
type Sample = [labels: Record<string, string | number>, value: number | undefined];

export interface Figure {
  /** Without the prefix. One that ends in `_total` is a counter. */
  name: string;
  help: string;
  /** How a cluster's workers are joined. Each of them reads the same port. */
  aggregator: 'sum' | 'first';
  samples(snapshot: Snapshot): Sample[];
}

type Row<Stats> = [name: string, help: string, read: (stats: Stats) => number | undefined];

const OF_A_BACKEND: Row<TransportStats>[] = [
  ['listeners', 'Open listeners.', (s) => s.listeners],
  ['connections', 'Open connections.', (s) => s.connections],
  ['accepted_total', 'Connections accepted.', (s) => s.accepted],
  ['dialled_total', 'Connections dialled.', (s) => s.dialled],
  ['failed_dials_total', 'Dials that failed.', (s) => s.failedDials],
  ['read_bytes_total', 'Bytes read.', (s) => s.bytesRead],
  ['written_bytes_total', 'Bytes written.', (s) => s.bytesWritten],
  ['rdma_sends_total', 'SENDs posted.', (s) => s.rdma?.sends],
  ['rdma_credit_stalls_total', "Times that a write waited for the peer's credit.", (s) => s.rdma?.creditStalls],
  ['rdma_zero_copy_in_bytes_total', 'Bytes taken from peers by RDMA READ.', (s) => s.rdma?.zeroCopyBytesIn],
  ['rdma_zero_copy_out_bytes_total', 'Bytes sent with no copy.', (s) => s.rdma?.zeroCopyBytesOut],
  ['rdma_zero_copy_fallbacks_total', 'Pieces of large writes that were copied.', (s) => s.rdma?.zeroCopyFallbacks],
  ['rdma_refused_total', 'Peers turned away during set-up.', (s) => s.rdma?.refused],
];

/** Every RDMA transport reports these alike. */
const OF_THE_PROCESS: Row<TransportStats>[] = [
  ['rdma_pinned_bytes', 'Memory that the process has pinned.', (s) => s.rdma?.pinnedBytes],
  ['rdma_pinned_limit_bytes', 'The most that the process will pin.', (s) => s.rdma?.pinnedLimit],
];

const isOpen = ({ state }: { state: string }): boolean => state === 'open';
const OF_A_MESSENGER: Row<MessengerStats>[] = [
  ['messenger_sessions', 'Sessions that have not closed.', (s) => s.sessions.length],
  ['messenger_open_sessions', 'Sessions that have a connection.', (s) => s.sessions.filter(isOpen).length],
  ['messenger_sent_total', 'Messages sent.', (s) => s.messagesSent],
  ['messenger_received_total', 'Messages received.', (s) => s.messagesReceived],
  ['messenger_sent_bytes_total', 'Bytes of messages sent.', (s) => s.bytesSent],
  ['messenger_received_bytes_total', 'Bytes of messages received.', (s) => s.bytesReceived],
  ['messenger_replayed_total', 'Messages written again after a reconnect.', (s) => s.replayed],
  ['messenger_dropped_total', 'Messages given up on.', (s) => s.dropped],
  ['messenger_reconnects_total', 'Times that a session went on over a new connection.', (s) => s.reconnects],
  ['messenger_failovers_total', 'Reconnects to a less preferred backend.', (s) => s.failovers],
  ['messenger_failbacks_total', 'Reconnects to a more preferred backend.', (s) => s.failbacks],
  ['messenger_faults_total', 'Connections and dials that failed.', (s) => s.faults],
  ['messenger_resets_total', 'Restarts of a peer.', (s) => s.resets],
  ['messenger_refused_total', 'Connections that failed before they had a session.', (s) => s.refused],
  ['messenger_dispatch_bytes', 'Bytes of messages that handlers hold.', (s) => s.dispatchBytes],
  ['messenger_throttle_stalls_total', 'Times that handlers held too much to read on.', (s) => s.throttleStalls],
];

const OF_A_LIST: Row<TransportStats>[] = [
  ['fallbacks_total', 'Dials carried by a later member of a list.', (s) => s.fallbacks],
];

/** The standard data counters count words of four bytes. */
const OF_A_PORT: Row<PortStats['counters']>[] = [
  ['port_sent_bytes_total', 'Bytes that a port sent.', (s) => s.port_xmit_data && s.port_xmit_data * 4],
  ['port_received_bytes_total', 'Bytes that it received.', (s) => s.port_rcv_data && s.port_rcv_data * 4],
];

/** Broadcom's driver lists its resources in use among the counters. */
const GAUGE = /^(active|watermark)_/;

function backendsOf({ transports }: Snapshot): TransportStats[] {
  return transports.flatMap((stats) => stats.members ?? [stats]);
}

function figuresOf<Stats>(
  rows: Row<Stats>[],
  subjects: (snapshot: Snapshot) => [labels: Sample[0], stats: Stats][],
  aggregator: Figure['aggregator'] = 'sum',
): Figure[] {
  return rows.map(([name, help, read]) => ({
    name,
    help,
    aggregator,
    samples: (snapshot) => subjects(snapshot).map(([labels, stats]) => [labels, read(stats)]),
  }));
}

function ofCounters(name: string, help: string, areGauges: boolean): Figure {
  const samplesOf = ({ counters, ...labels }: PortStats): Sample[] =>
    Object.keys(counters)
      .filter((counter) => GAUGE.test(counter) === areGauges)
      .map((counter) => [{ ...labels, counter }, counters[counter]]);
  return { name, help, aggregator: 'first', samples: ({ ports }) => ports.flatMap(samplesOf) };
}

const byType = (all: TransportStats[]) => all.map((s): [Sample[0], TransportStats] => [{ type: s.type }, s]);

export const FIGURES: Figure[] = [
  ...figuresOf(OF_A_BACKEND, (snapshot) => byType(backendsOf(snapshot))),
  ...figuresOf(OF_A_LIST, ({ transports }) => byType(transports)),
  ...figuresOf(OF_THE_PROCESS, (snapshot) => {
    const onRdma = backendsOf(snapshot).find(({ rdma }) => rdma);
    return onRdma ? [[{}, onRdma]] : [];
  }),
  ...figuresOf(OF_A_MESSENGER, ({ messengers }) =>
    messengers.map((s) => [{ name: s.name, type: s.transport.type }, s]),
  ),
  ...figuresOf(OF_A_PORT, ({ ports }) => ports.map(({ counters, ...labels }) => [labels, counters]), 'first'),
  ofCounters('port_counter_total', "A port's counters, by their names and in their units in sysfs.", false),
  ofCounters('port_gauge', 'Those of them that can fall.', true),
];
