import { constants } from 'node:os';
import { errorCode } from '@verbline/core/internal';
import type { CmEvent, CmRules } from '@verbline/verbs';

const MAX_TRIES = 64;
/** A connect that is still blocked after this long waits for a lost SYN, and so is not about to succeed. */
const CANCEL_AFTER_MILLISECONDS = 100;

/** iWARP under rdma-cm. The kernel takes a queue pair from INIT through its other states. */
export const cmRules: CmRules = {
  answer: 'established',
  noListenerStatus: -constants.errno.ECONNREFUSED,
  // siw makes its TCP connection within the call.
  connectsOnThread: true,
  timeoutHint: 'Check also that no firewall drops the traffic, nor UDP port 3935 if iwpmd runs.',
  initAttributes: (_id, port) => ({ pkeyIndex: 0, port }),
  ready() {},

  // A request cannot be withdrawn, so this waits for the peer's answer or the driver's timeout.
  whenReleasable(id, release, { connectIsInterruptible }) {
    if (id.whenAnswered(release) && connectIsInterruptible)
      setTimeout(() => id.cancelConnect(), CANCEL_AFTER_MILLISECONDS).unref();
  },

  shouldRetry(error, tries) {
    // rdma-cm picks a local port without asking TCP, whose ports iWARP shares, so it may pick one that is taken.
    const portWasTaken = errorCode(error) === 'EADDRINUSE';
    // Ceph sends first, which iWARP forbids. siw fails a dial with EINVAL if that comes right behind the accept.
    const peerSentFirst = (error.cause as CmEvent | undefined)?.status === -constants.errno.EINVAL;
    // The driver gives a busy listener only some seconds to accept. The dial's own deadline ends these tries.
    const listenerWasSlow = (error.cause as CmEvent | undefined)?.status === -constants.errno.ETIMEDOUT;
    return listenerWasSlow || ((portWasTaken || peerSentFirst) && tries < MAX_TRIES);
  },
};
