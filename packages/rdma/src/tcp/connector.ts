import { randomInt } from 'node:crypto';
import { untilAborted } from '@verbline/core/util/deadline';
import { VerblineError } from '@verbline/core/util/errors';
import {
  type Connector,
  type ConnectorAcceptor,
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

export type ChoosePartition = (port: PortInfo, local: string) => Partition | undefined;

interface LocalEnd extends PendingEndpoint {
  partition: Partition | undefined;
  source: PortGid;
  address: QpAddress;
}

/** Joins queue pairs by records over TCP, which needs no IP address on the RDMA device and so also serves native InfiniBand. */
export class TcpConnector implements Connector {
  readonly usesCm = false;
  readonly timeoutHint = 'RoCE needs UDP port 4791.';
  readonly #records: SetupRecords;
  readonly #chooseGid: ChooseGid;
  readonly #choosePartition: ChoosePartition;
  readonly #marking: Marking;

  constructor(records: SetupRecords, chooseGid: ChooseGid, choosePartition: ChoosePartition, marking: Marking) {
    this.#records = records;
    this.#chooseGid = chooseGid;
    this.#choosePartition = choosePartition;
    this.#marking = marking;
  }

  portFor(address: string): PortInfo {
    return this.#chooseGid(address).port;
  }

  async dial(socket: SetupSocket, open: OpenEndpoint): Promise<PendingEndpoint> {
    const records = this.#records;
    if (records.invitation) checkRecord(Kind.invitation, records.invitation.length, await socket.receive());
    return this.#join(socket.ends, open, async (ours) => {
      const { endpoint, address } = ours;
      socket.send(...records.encode('request', endpoint, address));
      const { handshake, theirs } = await records.receive(socket);
      endpoint.agree('accept', handshake);
      await this.#ready(ours, theirs, socket.signal);
      if (records.confirm) socket.send(records.confirm(address, theirs));
    });
  }

  createAcceptor(): ConnectorAcceptor {
    const accept = async (socket: SetupSocket, open: OpenEndpoint): Promise<PendingEndpoint> => {
      socket.send(this.#records.invitation as Buffer);
      const { handshake, theirs } = await this.#records.receive(socket);
      const openFor: OpenEndpoint = (port, ends) => open(port, ends, handshake);
      return this.#join(socket.ends, openFor, async (ours) => {
        ours.endpoint.agree('request', handshake);
        await this.#ready(ours, theirs, socket.signal);
        socket.send(...this.#records.encode('accept', ours.endpoint, ours.address));
      });
    };
    return { bind: (address) => this.portFor(address), accept, close() {} };
  }

  async #join(ends: Ends, open: OpenEndpoint, exchange: (ours: LocalEnd) => Promise<void>): Promise<PendingEndpoint> {
    const ours = this.#open(ends, open);
    const { endpoint } = ours;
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

  #open(ends: Ends, open: OpenEndpoint): LocalEnd {
    const source = this.#chooseGid(ends.local.address, ends.remote.address);
    const partition = this.#choosePartition(source.port, ends.local.address);
    const pending = open(source.port, ends);
    const link = source.port.kind === 'infiniband' ? 'InfiniBand' : `RoCE v${source.gid.roceVersion}`;
    const { lid, needsGrh } = pending.port;
    const address = { qpNumber: pending.endpoint.qp.number, psn: randomInt(2 ** 24), lid, link, gid: source.gid.raw };
    return { ...pending, source, partition, address: { ...address, needsGrh, hasPartition: partition !== undefined } };
  }

  /** Points our queue pair at the peer's. */
  async #ready(ours: LocalEnd, theirs: QpAddress, signal: AbortSignal): Promise<void> {
    const { endpoint, address, source, partition } = ours;
    if (endpoint.failure) throw endpoint.failure;
    endpoint.path = describePath(source, theirs.gid);
    if (theirs.link !== undefined && theirs.link !== address.link) {
      throw new VerblineError(
        'ERR_VERBLINE_TYPE_MISMATCH',
        `One end is on ${theirs.link}, the other on ${address.link}`,
        {
          hint: 'Choose ports of one kind with ms_async_rdma_device_name, or one version with ms_async_rdma_roce_ver.',
        },
      );
    }
    const { mtu, isGlobal } = this.#records;
    const path = pathTo(source, theirs, Boolean(isGlobal || address.needsGrh || theirs.needsGrh));
    // Ceph stays in the port's first partition.
    const pkeyIndex = partition?.isSet || theirs.hasPartition ? partition?.index : undefined;
    const remote = { path, pkeyIndex, remoteQpNumber: theirs.qpNumber, receivePsn: theirs.psn };
    const rtr = rtrAttributes(endpoint, { ...remote, mtu, minRnrTimer: MIN_RNR_TIMER }, this.#marking);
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
}

async function modifyOffThread({ endpoint }: LocalEnd, attributes: QpAttributes, signal: AbortSignal): Promise<void> {
  const { deferRelease } = endpoint;
  const modified = endpoint.qp.modifyOffThread(attributes, signal);
  endpoint.deferRelease = (release) => void modified.then(release, release);
  await untilAborted(modified, signal);
  endpoint.deferRelease = deferRelease;
}
