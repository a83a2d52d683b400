// The command lines that boot each kind of guest. All of them run in the job's folder.
import { statfsSync } from 'node:fs';
import { join } from 'node:path';

export const netdevs = ['roce0', 'iw0'];

/**
 * @typedef {object} Machine
 * @property {string} image The folder that holds the kernel.
 * @property {string} job The folder that the guest shares with the host.
 * @property {string} memory Such as "4G".
 */

/** @param {Machine} machine */
export function umlCommand({ image, job, memory }) {
  // The guest's memory is a file in TMPDIR. A container's /dev/shm is often too small for it.
  const shm = statfsSync('/dev/shm');
  const backing = shm.bavail * shm.bsize > 2 ** 31 ? '/dev/shm' : job;
  return [
    ...['env', `TMPDIR=${backing}`, join(image, 'linux'), `mem=${memory}`, `uml_dir=${job}`, 'quiet'],
    ...['rootfstype=hostfs', 'rootflags=/', 'ro', 'ssl=null', 'con=null', 'con0=null,fd:1'],
    ...[`init=${join(job, 'init')}`, `LAB_JOB=${job}`],
  ];
}

/**
 * @param {Machine & { accelerator: 'kvm' | 'tcg', host?: 1 | 2, captureBytes?: number }} machine
 *   `host` makes it one of a pair, whose traffic is recorded up to `captureBytes` of each packet.
 */
export function qemuCommand({ image, memory, accelerator, host, captureBytes }) {
  return [
    ...['qemu-system-x86_64', '-nodefaults', '-no-reboot', '-display', 'none', '-serial', 'stdio'],
    ...['-accel', accelerator === 'kvm' ? 'kvm' : 'tcg,thread=multi', '-cpu', 'max', '-m', memory],
    ...['-kernel', join(image, 'vmlinuz'), '-initrd', join(image, 'initrd')],
    ...['-append', `console=ttyS0 quiet panic=-1 mitigations=off${host ? ` LAB_HOST=${host}` : ''}`],
    ...['-virtfs', 'local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap'],
    ...['-virtfs', 'local,path=.,mount_tag=job,security_model=none'],
    ...(host ? ['-smp', '1', ...cables(host, captureBytes)] : ['-smp', '2']),
  ];
}

/** Each card is joined to the other guest's by a pair of Unix datagram sockets, and to nothing else. */
function cables(host, captureBytes) {
  return netdevs.flatMap((name, index) => {
    const ends = `local.type=unix,local.path=${name}-${host},remote.type=unix,remote.path=${name}-${3 - host}`;
    const recorder = `filter-dump,id=dump-${name},netdev=${name},file=${name}.pcap,maxlen=${captureBytes}`;
    return [
      ...['-netdev', `dgram,id=${name},${ends}`],
      ...['-device', `virtio-net-pci,netdev=${name},mac=52:54:00:00:0${index}:0${host},romfile=`],
      ...(host === 1 ? ['-object', recorder] : []),
    ];
  });
}
