import { randomInt } from 'node:crypto';
import { untilAborted } from '@verbline/core/util/deadline';
import { VerblineError } from '@verbline/core/util/errors';
import {
  type Connector,
  callFailed,
  checkRecord,
  type Ends,
  gidOfAddress,
  Kind,
  type OpenEndpoint,
  type PendingEndpoint,
  type PortGid,
  type PortInfo,
  type QpAttributes,
  RETRY_COUNT,
  type SetupSocket,
} from '@verbline/verbs';
import type { Partition } from '../partition.js';
import { describePath, noPath, pathTo } from '../path.js';
import { type Marking, rtrAttributes, rtsAttributes } from '../qp-states.js';
import type { QpAddress, SetupRecords } from './records.js';

/** 0.64 ms, after which Ceph tries again a SEND that found no receive. Our own wire never needs it. */
const MIN_RNR_TIMER = 12;

/** Gives the port and GID for a connection from this local address, and to this remote one if that is known. */
export type ChooseGid = (local: string, remote?: string) => PortGid;

interface LocalEnd extends PendingEndpoint {
  partition: Partition | undefined;
  source: PortGid;
  address: QpAddress;
}

/** Joins queue pairs by records over TCP, which needs no IP address on the RDMA device and so also serves native InfiniBand. */
export function tcpConnector(
  records: SetupRecords,
  chooseGid: ChooseGid,
  choosePartition: (port: PortInfo, local: string) => Partition | undefined,
  marking: Marking,
): Connector {
  async function dial(socket: SetupSocket, open: OpenEndpoint): Promise<PendingEndpoint> {
    if (records.invitation) checkRecord(Kind.invitation, records.invitation.length, await socket.receive());
    return join(socket.ends, open, async (ours) => {
      const { endpoint, address } = ours;
      socket.send(...records.encode('request', endpoint, address));
      const { handshake, theirs } = await records.receive(socket);
      endpoint.agree('accept', handshake);
      await ready(ours, theirs, socket.signal);
      if (records.confirm) socket.send(records.confirm(address, theirs));
    });
  }

  async function accept(socket: SetupSocket, open: OpenEndpoint): Promise<PendingEndpoint> {
    socket.send(records.invitation as Buffer);
    const { handshake, theirs } = await records.receive(socket);
    const openFor: OpenEndpoint = (port, ends) => open(port, ends, handshake);
    return join(socket.ends, openFor, async (ours) => {
      ours.endpoint.agree('request', handshake);
      await ready(ours, theirs, socket.signal);
      socket.send(...records.encode('accept', ours.endpoint, ours.address));
    });
  }

  async function join(ends: Ends, open: OpenEndpoint, exchange: (ours: LocalEnd) => Promise<void>): Promise<LocalEnd> {
    const source = chooseGid(ends.local.address, ends.remote.address);
    const partition = choosePartition(source.port, ends.local.address);
    const pending = open(source.port, ends);
    const [{ endpoint }, { lid, needsGrh }] = [pending, pending.port];
    const link = source.port.kind === 'infiniband' ? 'InfiniBand' : `RoCE v${source.gid.roceVersion}`;
    const address = { qpNumber: endpoint.qp.number, psn: randomInt(2 ** 24), lid, link, gid: source.gid.raw, needsGrh };
    const ours = { ...pending, source, partition, address: { ...address, hasPartition: partition !== undefined } };
    try {
      endpoint.initialize({ pkeyIndex: 0, port: endpoint.port });
      await exchange(ours);
      return ours;
    } catch (cause) {
      const error = callFailed(endpoint.device, cause);
      endpoint.abort(error);
      throw error;
    }
  }

  /** Points our queue pair at the peer's. */
  async function ready(ours: LocalEnd, theirs: QpAddress, signal: AbortSignal): Promise<void> {
    const { endpoint, address, source, partition } = ours;
    if (endpoint.failure) throw endpoint.failure;
    endpoint.path = describePath(source, theirs.gid);
    if (theirs.link !== undefined && theirs.link !== address.link) {
      const message = `One end is on ${theirs.link}, the other on ${address.link}`;
      throw new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, {
        hint: 'Choose ports of one kind with ms_async_rdma_device_name, or one version with ms_async_rdma_roce_ver.',
      });
    }
    const path = pathTo(source, theirs, Boolean(records.isGlobal || address.needsGrh || theirs.needsGrh));
    // Ceph stays in the port's first partition.
    const pkeyIndex = partition?.isSet || theirs.hasPartition ? partition?.index : undefined;
    const remote = { path, pkeyIndex, remoteQpNumber: theirs.qpNumber, receivePsn: theirs.psn };
    const rtr = rtrAttributes(endpoint, { ...remote, mtu: records.mtu, minRnrTimer: MIN_RNR_TIMER }, marking);
    try {
      // TCP has just found the neighbour for its own address. For any other, the kernel may look for a second.
      const isKnown = source.port.kind !== 'roce' || gidOfAddress(ours.ends.remote.address)?.equals(theirs.gid);
      if (isKnown) endpoint.qp.modify(rtr);
      else await modifyOffThread(ours, rtr, signal);
    } catch (cause) {
      throw signal.aborted ? signal.reason : (endpoint.failure ?? noPath(endpoint.path, rtr.path ?? path, cause));
    }
    if (endpoint.failure) throw endpoint.failure;
    endpoint.qp.modify(rtsAttributes(endpoint, { sendPsn: address.psn, retryCount: RETRY_COUNT }));
  }

  const portFor = (address: string): PortInfo => chooseGid(address).port;
  const createAcceptor = () => ({ bind: portFor, accept, close() {} });
  return { usesCm: false, timeoutHint: 'RoCE needs UDP port 4791.', portFor, dial, createAcceptor };
}

async function modifyOffThread({ endpoint }: LocalEnd, attributes: QpAttributes, signal: AbortSignal): Promise<void> {
  const { deferRelease } = endpoint;
  const modified = endpoint.qp.modifyOffThread(attributes, signal);
  endpoint.deferRelease = (release) => void modified.then(release, release);
  await untilAborted(modified, signal);
  endpoint.deferRelease = deferRelease;
}
