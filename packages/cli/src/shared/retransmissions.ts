import type { Transport } from '@verbline/core';
import { readText } from '@verbline/verbs';

/**
 * The counters that rise when a port sends again, in rxe, mlx5, bnxt_re, irdma and cxgb4. rxe's `rcvd_seq_err` is left
 * out, since each one is counted as a retry too.
 */
const RESENT =
  /^(completer_retry_err|local_ack_timeout_err|packet_seq_err|implied_nak_seq_err|roce_adp_retrans|to_retransmits|seq_err_naks_rcvd|\w*RetransSegs)$/;

export interface RetransmissionCount {
  /** Since the port or host came up, for all of its programs. Null where nothing counts them. */
  count: number | null;
  /** Those of `count` that the peer reported as duplicates: the first copy was late, and not lost. */
  spurious?: number;
  /** Such as `rxe0 port 1`. */
  source: string;
}

/** Reads the counters for connections of `type`, which must be one that the transport has already used. */
export function countRetransmissions(transport: Transport, type: string): RetransmissionCount {
  const stats = transport.stats();
  const { ports } = stats.members?.find((member) => member.type === type) ?? stats;
  const counts = ports.flatMap(({ counters }) => Object.entries(counters).filter(([name]) => RESENT.test(name)));
  const source = ports.map(({ device, port }) => `${device} port ${port}`).join(', ') || type;
  if (counts.length > 0) return { count: counts.reduce((sum, [, count]) => sum + count, 0), source };
  // siw keeps no counters, but runs on the kernel's TCP. A card's own TCP does not show there.
  const isSiw = type === 'async+iwarp' && ports.every(({ counters }) => Object.keys(counters).length === 0);
  if (type !== 'async+posix' && !isSiw) return { count: null, source };
  return {
    count: kernelCounter('snmp', 'Tcp', 'RetransSegs'),
    spurious: kernelCounter('netstat', 'TcpExt', 'TCPDSACKRecvSegs') ?? 0,
    source: "this host's TCP",
  };
}

/** Gives a function that counts the retransmissions since this call, and says so in a line. */
export function watchRetransmissions(transport: Transport, type: string): () => [count: number | null, line: string] {
  const before = countRetransmissions(transport, type).count;
  return () => {
    const { count: after, source } = countRetransmissions(transport, type);
    const count = rise(before, after);
    if (count === null) return [count, `${source} has no counter of packets sent again`];
    if (count === 0) return [count, `no packet was sent again on ${source}`];
    const counted = `${count} retransmission${count === 1 ? '' : 's'}`;
    return [count, `${counted} on ${source} during the run, counting other programs' too`];
  };
}

/** A counter that fell was reset. */
export function rise(before: number | null, after: number | null): number | null {
  return before === null || after === null ? null : Math.max(0, after - before);
}

/** Each group in these files is a line of names and then a line of values. */
function kernelCounter(file: string, group: string, name: string): number | null {
  const rows = (readText(`/proc/net/${file}`) ?? '').split('\n').filter((row) => row.startsWith(`${group}: `));
  const [names = [], values = []] = rows.map((row) => row.split(' '));
  const count = Number(values[names.indexOf(name)]);
  return Number.isFinite(count) ? count : null;
}
