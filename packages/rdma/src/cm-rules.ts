import type { CmRules } from '@verbline/verbs';
import { type Marking, rtrAttributes, rtsAttributes } from './qp-states.js';

/** InfiniBand and RoCE under rdma-cm, which says how to move the queue pair through its states and leaves that to us. */
export function cmRules(marking: Marking): CmRules {
  return {
    answer: 'connect-response',
    // "Invalid service ID".
    noListenerStatus: 8,
    connectsOnThread: false,
    timeoutHint:
      'RoCE needs UDP port 4791. If the interface of an rxe device has been down, `rdma res show qp` has its GSI in state ERR; add that device anew.',
    initAttributes: (id) => id.attributesFor('init'),
    ready(id, endpoint, isDialer) {
      endpoint.qp.modify({ ...id.attributesFor('init'), remoteAccess: endpoint.parameters.reads > 0 });
      endpoint.qp.modify(rtrAttributes(endpoint, id.attributesFor('rtr'), marking));
      endpoint.qp.modify(rtsAttributes(endpoint, id.attributesFor('rts')));
      if (isDialer) id.establish();
    },
    whenReleasable: (_id, release) => release(),
    retryPolicy: () => () => undefined,
  };
}
