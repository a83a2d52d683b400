import { constants } from 'node:os';
import type { Connection, ConnectRequest } from '@verbline/core';
import type { CmEvent, CmId } from '../cm.js';
import type { QueuePair } from '../device.js';
import { deviceFailed } from '../failures.js';
import { CmDial } from '../setup/cm-dial.js';
import { cmCallError, cmEventError } from '../setup/cm-errors.js';
import { ACK_TIMEOUT, inOurClass, RETRY_COUNT } from '../setup/transitions.js';
import { CEPH_RNR_RETRY, CephDriver } from './driver.js';
import type { CephWire } from './wire.js';

const MAX_DIALS = 64;

/** Dials Ceph by plain rdma-cm, with no private data. */
export class CephCmDriver extends CephDriver {
  /** Ceph speaks first, which iWARP forbids. siw fails a dial with EINVAL if that comes right behind the accept. */
  async connect(request: ConnectRequest): Promise<Connection> {
    for (let dials = 1; ; dials++) {
      const connection = await this.#dial(request, dials);
      if (connection) return connection;
    }
  }

  /** Gives nothing if another dial should follow. */
  async #dial(request: ConnectRequest, dials: number): Promise<Connection | undefined> {
    const isIwarp = this.site.type === 'async+iwarp';
    const mayRetry = isIwarp && dials < MAX_DIALS;
    let dial: CmDial | undefined;
    let opened: CephWire | undefined;
    try {
      dial = new CmDial(this.site, request);
      const { member } = dial;
      const { id } = member;
      const { port, ends } = await dial.resolve();
      const wire = this.open(port, ends, 'disconnect');
      opened = wire;
      if (id.abandon) wire.whenSafe = id.abandon.bind(id);
      wire.onRelease(dial.fail.bind(dial));
      wire.onRelease(() => {
        id.disconnect();
        member.release();
      });
      const init = isIwarp ? { pkeyIndex: 0, port: port.port } : id.attributesFor('init');
      wire.qp.modify({ ...init, state: 'init', remoteAccess: false });
      wire.postReceives();
      const retries = { retryCount: RETRY_COUNT, rnrRetry: CEPH_RNR_RETRY };
      id.connect({ qpNumber: wire.qp.number, data: new Uint8Array(0), reads: 0, ...retries });
      const event = await dial.next(isIwarp ? 'established' : 'connect-response', 'connect-error');
      if (mayRetry && event.status === -constants.errno.EINVAL) {
        dial.handOver(() => {});
        wire.abort();
        return undefined;
      }
      if (event.kind === 'connect-error') throw cmEventError(event, request);
      if (wire.failure) throw wire.failure;
      if (!isIwarp) this.#establish(id, wire.qp);
      ends.local = id.binding().local ?? ends.local;
      member.onLost = (error) => wire.abort(error);
      dial.handOver((event) => afterSetup(wire, event));
      return this.connectionOn(wire, ends, request);
    } catch (cause) {
      const error = request.signal.aborted ? request.signal.reason : cmCallError('connect', request, cause);
      if (opened) opened.abort(error);
      else dial?.member.release();
      throw error;
    }
  }

  /** On iWARP the kernel takes a queue pair through its states; elsewhere we do. */
  #establish(id: CmId, qp: QueuePair): void {
    qp.modify(inOurClass(id.attributesFor('rtr'), this.site.settings));
    qp.modify({ ...id.attributesFor('rts'), ackTimeout: ACK_TIMEOUT, rnrRetry: CEPH_RNR_RETRY });
    id.establish();
  }
}

function afterSetup(wire: CephWire, { kind }: CmEvent): void {
  if (kind === 'device-removal') wire.abort(deviceFailed(wire.engine.name, 'the device was removed'));
  else if (kind !== 'established' && kind !== 'address-change' && kind !== 'other') wire.disconnected();
}
