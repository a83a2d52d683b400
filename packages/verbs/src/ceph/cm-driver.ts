import { constants } from 'node:os';
import type { Connection, ConnectRequest } from '@verbline/core';
import type { CmId } from '../cm.js';
import type { QueuePair } from '../device.js';
import { CmDial } from '../setup/cm-dial.js';
import { cmEventError } from '../setup/cm-errors.js';
import { ACK_TIMEOUT, inOurClass, RETRY_COUNT } from '../setup/transitions.js';
import { CEPH_RNR_RETRY, CephDriver } from './driver.js';

const MAX_DIALS = 64;

/** Dials Ceph by plain rdma-cm, with no private data. */
export class CephCmDriver extends CephDriver {
  /** Ceph speaks first, which iWARP forbids. siw fails a dial with EINVAL if that comes right behind the accept. */
  async connect(request: ConnectRequest): Promise<Connection> {
    for (let dials = 1; ; dials++) {
      const connection = await CmDial.run(this.site, request, (dial) => this.#dial(dial, request, dials));
      if (connection) return connection;
    }
  }

  /** Gives nothing if another dial should follow. */
  async #dial(dial: CmDial, request: ConnectRequest, dials: number): Promise<Connection | undefined> {
    const { isIwarp } = this.site;
    const { id } = dial.member;
    const { port, ends } = await dial.resolve();
    const wire = this.open(port, ends, 'disconnect');
    dial.carry(wire, false);
    const retries = { retryCount: RETRY_COUNT, rnrRetry: CEPH_RNR_RETRY };
    id.connect({ qpNumber: wire.qp.number, data: new Uint8Array(0), reads: 0, ...retries });
    const event = await dial.next(isIwarp ? 'established' : 'connect-response', 'connect-error');
    if (isIwarp && dials < MAX_DIALS && event.status === -constants.errno.EINVAL) {
      dial.giveUp(cmEventError(event, request));
      return undefined;
    }
    if (event.kind === 'connect-error') throw cmEventError(event, request);
    if (wire.failure) throw wire.failure;
    if (!isIwarp) this.#establish(id, wire.qp);
    dial.handOver(wire, ends);
    return this.connectionOn(wire, ends, request);
  }

  #establish(id: CmId, qp: QueuePair): void {
    qp.modify(inOurClass(id.attributesFor('rtr'), this.site.settings));
    qp.modify({ ...id.attributesFor('rts'), ackTimeout: ACK_TIMEOUT, rnrRetry: CEPH_RNR_RETRY });
    id.establish();
  }
}
