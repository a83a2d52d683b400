import { spec } from '@verbline/core/backend/setting-spec';
import { splitList } from '@verbline/core/util/text';
import { parseMonHost } from './addresses.js';

const DAY = 86400;

function monitors(description: string) {
  const allowed = 'a list of hosts, each like 192.0.2.1, mon-a:3300 or [v2:192.0.2.1:3300,v1:192.0.2.1:6789]';
  return spec.text({ default: '', description }, { allowed, accepts: (text) => parseMonHost(text) !== undefined });
}

function listOf(words: string[], options: { default: string; description: string }) {
  const accepts = (text: string) => splitList(text.toLowerCase()).every((word) => words.includes(word));
  return spec.text(options, { allowed: `a list of ${words.join(', ')}`, accepts });
}

/** What a client of Ceph's monitors takes from the file. */
export const monitorSpecs = {
  mon_host: monitors('The monitors.'),
  mon_host_override: monitors('Monitors to use in place of all others.'),
  monmap: spec.text({ default: '', description: 'A monmap file, whose monitors are used in place of mon_host.' }),
  mon_dns_srv_name: spec.text({
    default: 'ceph-mon',
    description:
      'The DNS SRV service, as NAME or NAME_DOMAIN, that lists the monitors if nothing else does. Empty: no query.',
  }),
  keyring: spec.text({
    default: '/etc/ceph/$cluster.$name.keyring,/etc/ceph/$cluster.keyring,/etc/ceph/keyring,/etc/ceph/keyring.bin',
    isAutomatic: true,
    description:
      "Keyring files, of which the first that exists is used. Unset, they are Ceph's own: an OSD's or MDS's in its data folder, and then `$cluster.$name.keyring`, `$cluster.keyring`, `keyring` and `keyring.bin` in `/etc/ceph`.",
  }),
  key: spec.text({ default: '', description: 'The cephx secret, in place of a keyring.' }),
  keyfile: spec.text({ default: '', description: 'A file that holds the cephx secret, in place of a keyring.' }),
  auth_client_required: listOf(['cephx', 'none', 'gss'], {
    default: 'cephx, none',
    description: 'Ways to authenticate to a monitor, by preference.',
  }),
  auth_supported: listOf(['cephx', 'none', 'gss'], {
    default: '',
    description: "Ceph's older option, which goes before auth_client_required. Ceph 20 ignores it.",
  }),
  ms_mon_client_mode: listOf(['secure', 'crc'], {
    default: 'secure crc',
    description: 'Connection modes to offer a monitor, by preference.',
  }),
  ms_crc_data: spec.boolean({
    default: true,
    description: "If false, a monitor's frames may lack checksums, as from Ceph 18 on. Ours always have them.",
  }),
  mon_client_hunt_parallel: spec.integer({
    default: 3,
    description: 'Monitors that are tried at once; 0 for all. On RDMA it is 2 at most.',
  }),
  mon_client_hunt_interval: spec.number({
    default: 3,
    min: 0.01,
    max: DAY,
    description: 'Seconds that a monitor has to answer. Each round gives half as much again, up to ten times this.',
  }),
  mon_client_ping_interval: spec.number({
    default: 10,
    min: 0.01,
    max: DAY,
    description: 'Seconds between two keepalives to the monitor in use.',
  }),
  mon_client_ping_timeout: spec.number({
    default: 30,
    max: DAY,
    description: 'Seconds that a keepalive may go unanswered before another monitor is sought. 0 waits for a day.',
  }),
};
