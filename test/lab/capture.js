// Reads, from inside either guest of a pair, the packets that QEMU has seen on the wire between them.
import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';

export const roceUdpPort = 4791;
const pcapRecordHeader = 16;
const etherTypes = { vlan: 0x8100, ipv4: 0x0800 };
const protocols = { 6: 'tcp', 17: 'udp' };

/**
 * @typedef {object} Packet
 * @property {string} source
 * @property {string} destination
 * @property {number} trafficClass The whole byte: DSCP and ECN.
 * @property {'tcp' | 'udp'} protocol
 * @property {number} sourcePort
 * @property {number} destinationPort
 * @property {{ id: number, priority: number } | undefined} vlan
 * @property {number} length Of the frame on the wire.
 * @property {Buffer} payload What follows the TCP or UDP header, within the frame's first 192 bytes.
 */

/**
 * Marks the present moment on a wire.
 * @param {'roce0' | 'iw0'} netdev
 * @returns {() => Packet[]} Gives the IPv4 TCP and UDP packets since then, in both directions.
 */
export function startCapture(netdev) {
  const file = `/job/${netdev}.pcap`;
  // QEMU appends a record with one write, so the file's size is always a record's boundary.
  const start = statSync(file).size;
  return () => {
    const records = readFrom(file, start);
    const packets = [];
    for (let at = 0; at + pcapRecordHeader <= records.length; ) {
      const end = at + pcapRecordHeader + records.readUInt32LE(at + 8);
      if (end > records.length) break;
      const packet = decode(records.subarray(at + pcapRecordHeader, end));
      if (packet) packets.push({ ...packet, length: records.readUInt32LE(at + 12) });
      at = end;
    }
    return packets;
  };
}

function readFrom(file, start) {
  const descriptor = openSync(file, 'r');
  const bytes = Buffer.alloc(fstatSync(descriptor).size - start);
  const count = readSync(descriptor, bytes, 0, bytes.length, start);
  closeSync(descriptor);
  return bytes.subarray(0, count);
}

/** @param {Buffer} frame */
function decode(frame) {
  const tagged = frame.readUInt16BE(12) === etherTypes.vlan;
  if (frame.readUInt16BE(tagged ? 16 : 12) !== etherTypes.ipv4) return undefined;
  const ip = frame.subarray(tagged ? 18 : 14);
  const protocol = protocols[ip[9]];
  const isLaterFragment = (ip.readUInt16BE(6) & 0x1fff) !== 0;
  if (!protocol || isLaterFragment) return undefined;
  const segment = ip.subarray((ip[0] & 0xf) * 4, ip.readUInt16BE(2));
  return {
    source: ip.subarray(12, 16).join('.'),
    destination: ip.subarray(16, 20).join('.'),
    trafficClass: ip[1],
    protocol,
    sourcePort: segment.readUInt16BE(0),
    destinationPort: segment.readUInt16BE(2),
    vlan: tagged ? { id: frame.readUInt16BE(14) & 0xfff, priority: frame[14] >> 5 } : undefined,
    payload: segment.subarray(protocol === 'udp' ? 8 : (segment[12] >> 4) * 4),
  };
}
