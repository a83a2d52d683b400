// What both ends do with an id of rdma-cm and its endpoint.
import type { CmEvent, CmParameters } from '../device/cm.js';
import { deviceFailed, REMOVED } from '../device/errors.js';
import type { Endpoint } from '../endpoint.js';
import type { HandshakeKind } from '../protocol/protocol.js';
import type { CmHandle } from './cm-channel.js';
import type { CmRules } from './cm-rules.js';
import { type PendingEndpoint, RETRY_COUNT } from './connector.js';

/** Makes the id go with the endpoint, and posts the first receives. */
export function attach(handle: CmHandle, { endpoint, quirks }: PendingEndpoint, rules: CmRules): void {
  const { id } = handle;
  endpoint.deferRelease = (release) => rules.whenReleasable(id, release, quirks);
  endpoint.onRelease(() => {
    id.disconnect();
    handle.release();
  });
  endpoint.initialize(rules.initAttributes(id, endpoint.port));
}

/** Once set-up is over, the id's failures are the endpoint's. */
export function watch(handle: CmHandle, endpoint: Endpoint): void {
  handle.onLost = (error) => endpoint.abortAtOnce(error);
  handle.id.onEvent = ({ kind }: CmEvent) => {
    if (kind === 'device-removal') endpoint.abort(deviceFailed(endpoint.device, REMOVED));
    else if (kind !== 'established' && kind !== 'address-change' && kind !== 'other') endpoint.disconnected();
  };
}

export function parametersOf(kind: HandshakeKind, endpoint: Endpoint, secret: Buffer = Buffer.alloc(0)): CmParameters {
  const { reads, rnrRetry } = endpoint.parameters;
  const data = Buffer.concat([secret, endpoint.handshake(kind)]);
  return { qpNumber: endpoint.qp.number, data, reads, retryCount: RETRY_COUNT, rnrRetry };
}
