import { randomInt } from 'node:crypto';
import type { Socket } from 'node:net';
import { type ConnectRequest, type ListenRequest, VerblineError } from '@verbline/core';
import { addressInfo, dialTcp, isWildcard, listenTcp, untilAborted } from '@verbline/core/internal';
import {
  type Connector,
  callFailed,
  checkListMember,
  type Ends,
  encodeRefusal,
  gidOfAddress,
  LISTEN_BACKLOG,
  type OnRequest,
  type OpenEndpoint,
  type PendingEndpoint,
  type PortGid,
  type PortInfo,
  type QpAttributes,
  RETRY_COUNT,
  Refusal,
  refusedBy,
  sourceAddressFor,
  withDialFlags,
} from '@verbline/verbs';
import type { Partition } from '../partition.js';
import { describePath, noPath, pathTo } from '../path.js';
import { type Marking, rtrAttributes, rtsAttributes } from '../qp-states.js';
import type { QpAddress, SetupRecords } from './records.js';
import { SetupSocket } from './setup-socket.js';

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

/** Set-up over TCP, which needs no IP address on the RDMA device and so also serves native InfiniBand. */
export class TcpConnector implements Connector {
  readonly usesCm = false;
  readonly timeoutHint =
    'Check that the server has ms_type async+rdma too (one on async+posix may accept and stay silent), and that no firewall drops its TCP port or UDP port 4791.';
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

  async connect(request: ConnectRequest, open: OpenEndpoint): Promise<PendingEndpoint> {
    const records = this.#records;
    const socket = new SetupSocket(await this.#dial(request), records.length);
    let ours: LocalEnd | undefined;
    try {
      ours = this.#open(socket.ends(), open);
      const { endpoint, address } = this.#initialize(ours, socket);
      socket.send(withDialFlags(records.encode('request', endpoint.protocol, address), request));
      const theirs = records.decode('accept', endpoint.protocol, await socket.receive(request.signal));
      await this.#ready(ours, theirs, socket, request.signal);
      if (records.confirm) socket.send(records.confirm(address, theirs));
      namePathAtDeadline(request.signal, endpoint.path);
      return ours;
    } catch (cause) {
      const error = cause instanceof Refusal ? refusedBy(request, cause.message) : explain(cause, ours);
      ours?.endpoint.abort(error);
      socket.close();
      throw error;
    }
  }

  async listen(request: ListenRequest, open: OpenEndpoint, onRequest: OnRequest): ReturnType<Connector['listen']> {
    const options = { noDelay: true, backlog: LISTEN_BACKLOG };
    const acceptor = await listenTcp({ ...request, allowHalfOpen: true }, options, (socket) => {
      const peer = addressInfo(socket.remoteAddress ?? '', socket.remotePort ?? 0);
      onRequest(peer, (signal) => this.#accept(new SetupSocket(socket, this.#records.length), request, open, signal));
    });
    try {
      return { ...acceptor, port: isWildcard(request.host) ? undefined : this.#chooseGid(request.host).port };
    } catch (error) {
      await acceptor.close();
      throw error;
    }
  }

  /** A route with no RDMA device could never have worked, which is more use to know than what TCP met on it. */
  async #dial(request: ConnectRequest): Promise<Socket> {
    try {
      return await dialTcp({ ...request, allowHalfOpen: true }, { noDelay: true });
    } catch (error) {
      const source = request.signal.aborted
        ? undefined
        : (request.localAddress ?? (await sourceAddressFor(request.host)));
      if (source !== undefined && (error as NodeJS.ErrnoException).syscall !== 'bind') this.#chooseGid(source);
      throw error;
    }
  }

  async #accept(
    socket: SetupSocket,
    listener: ListenRequest,
    open: OpenEndpoint,
    signal: AbortSignal,
  ): Promise<PendingEndpoint> {
    let ours: LocalEnd | undefined;
    let isOurPeer = false;
    try {
      const request = await socket.receive(signal);
      isOurPeer = true;
      checkListMember(request, listener);
      ours = this.#open(socket.ends(), (port, ends) => open(port, ends, request));
      const { protocol } = ours.endpoint;
      const theirs = this.#records.decode('request', protocol, request);
      await this.#ready(this.#initialize(ours, socket), theirs, socket, signal);
      socket.send(this.#records.encode('accept', protocol, ours.address));
      return ours;
    } catch (cause) {
      const error = explain(cause, ours);
      // A plain TCP client, such as a list that has fallen back, would take a refusal for the server's data.
      if (isOurPeer) socket.close(encodeRefusal(error.message));
      else socket.reset();
      ours?.endpoint.abort(error);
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

  #initialize(ours: LocalEnd, socket: SetupSocket): LocalEnd {
    ours.endpoint.onRelease(() => socket.close());
    ours.endpoint.initialize({ pkeyIndex: 0, port: ours.endpoint.port });
    return ours;
  }

  /** Points our queue pair at the peer's. */
  async #ready(ours: LocalEnd, theirs: QpAddress, socket: SetupSocket, signal: AbortSignal): Promise<void> {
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
    // Ceph and the first release stay in the port's first partition.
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
    socket.watch(() => endpoint.disconnected());
  }
}

async function modifyOffThread({ endpoint }: LocalEnd, attributes: QpAttributes, signal: AbortSignal): Promise<void> {
  const { deferRelease } = endpoint;
  const modified = endpoint.qp.modifyOffThread(attributes, signal);
  endpoint.deferRelease = (release) => void modified.then(release, release);
  await untilAborted(modified, signal);
  endpoint.deferRelease = deferRelease;
}

/** The deadline may come before the device gives up, and its error knows nothing of GIDs. */
function namePathAtDeadline(signal: AbortSignal, path: string): void {
  signal.addEventListener('abort', () => {
    if (signal.reason.code === 'ETIMEDOUT') signal.reason.message += `; set-up passed, but no RDMA packet did ${path}`;
  });
}

function explain(cause: unknown, ours: LocalEnd | undefined): Error {
  return callFailed(ours?.endpoint.device ?? 'set-up', cause);
}
