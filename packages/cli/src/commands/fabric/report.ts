// The report, which `--json` prints as it is.
import type { NetworkName } from '@verbline/config/internal';
import type { Finding } from '../../shared/report.js';
import type { Measurement } from './messages.js';

/** What is wrong with one direction of one pair. */
export type Fault = 'corrupt' | 'unreachable' | 'mtu' | 'stall' | 'fallback' | 'loss' | 'slow' | 'latency' | 'limit';

export interface Link extends Measurement {
  from: string;
  to: string;
  /** At both ends. Null where nothing counts them. */
  retransmissions: number | null;
  fault?: Fault;
  /** The fault in words, with its figures. */
  symptom?: string;
}

export interface FabricFinding extends Required<Finding> {
  kind: Fault | 'missing' | 'died' | 'setup' | 'mismatch' | 'errors' | 'incast';
  /** Where the cause lies. `send` and `receive` are one direction of one host, and `link` one direction of one pair. */
  scope: 'host' | 'send' | 'receive' | 'pair' | 'link' | 'split' | 'network';
  /** Absent for what concerns a host as a whole. */
  network?: NetworkName;
  /** The hosts at fault. For a split, the smaller group. */
  hosts: string[];
}

export interface Incast {
  to: string;
  senders: number;
  megabytesPerSecond: number;
  retransmissions: number | null;
}

export interface NetworkReport {
  network: NetworkName;
  /** That of most hosts. */
  type: string;
  /** Set for a cluster network that has the public one's addresses and type, and so was not tested again. */
  sameAs?: NetworkName;
  /** `errors` has the error counters that rose during the run. */
  ports: {
    host: string;
    address?: string;
    port: string;
    facts: Record<string, string>;
    errors: Record<string, number>;
  }[];
  links: Link[];
  incast?: Incast;
}

export interface Report {
  ok: boolean;
  coordinator: string;
  seconds: number;
  hosts: { name: string; state: 'finished' | 'missing' | 'died'; versions?: Record<string, string> }[];
  networks: NetworkReport[];
  findings: FabricFinding[];
}

/** `a, b and 6 more`. */
export function listOf(names: readonly string[], most = 8): string {
  return names.length > most ? `${names.slice(0, most).join(', ')} and ${names.length - most} more` : names.join(', ');
}
