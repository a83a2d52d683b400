// Each metric's name and help, and where its samples come from.
import type { TransportStats } from '@verbline/core';
import type { MessengerStats } from '@verbline/messenger';

export interface Snapshot {
  transports: TransportStats[];
  messengers: MessengerStats[];
}

/** Samples with the same labels are summed, and one with no value is left out. */
type Sample = [labels: Record<string, string | number>, value: number | undefined];

export interface Figure {
  /** Without the prefix. One that ends in `_total` is a counter. */
  name: string;
  help: string;
  labelNames: string[];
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

function isOpen({ state }: MessengerStats['sessions'][number]): boolean {
  return state === 'open';
}

function backendsOf({ transports }: Snapshot): TransportStats[] {
  return transports.flatMap((stats) => stats.members ?? [stats]);
}

function portSamples(snapshot: Snapshot): Sample[] {
  const all = backendsOf(snapshot).flatMap(({ ports }) => ports);
  const distinct = new Map(all.map((each) => [`${each.device}/${each.port}`, each]));
  return [...distinct.values()].flatMap(({ device, port, counters }) =>
    Object.entries(counters).map(([counter, value]): Sample => [{ device, port, counter }, value]),
  );
}

function figuresOf<Stats>(
  rows: Row<Stats>[],
  labelNames: string[],
  subjects: (snapshot: Snapshot) => [labels: Sample[0], stats: Stats][],
): Figure[] {
  return rows.map(([name, help, read]) => ({
    name,
    help,
    labelNames,
    samples: (snapshot) => subjects(snapshot).map(([labels, stats]) => [labels, read(stats)]),
  }));
}

export const FIGURES: Figure[] = [
  ...figuresOf(OF_A_BACKEND, ['type'], (snapshot) => backendsOf(snapshot).map((s) => [{ type: s.type }, s])),
  ...figuresOf(OF_THE_PROCESS, [], (snapshot) => {
    const onRdma = backendsOf(snapshot).find(({ rdma }) => rdma);
    return onRdma ? [[{}, onRdma]] : [];
  }),
  ...figuresOf(OF_A_MESSENGER, ['name', 'type'], ({ messengers }) =>
    messengers.map((s) => [{ name: s.name, type: s.transport.type }, s]),
  ),
  {
    name: 'fallbacks_total',
    help: 'Dials carried by a later member of a list.',
    labelNames: ['type'],
    samples: ({ transports }) => transports.map(({ type, fallbacks }) => [{ type }, fallbacks]),
  },
  {
    name: 'port_counter_total',
    help: "An RDMA port's counters, by their names in sysfs.",
    labelNames: ['device', 'port', 'counter'],
    samples: portSamples,
  },
];
