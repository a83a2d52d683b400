import { constants } from 'node:os';
import { errorCode } from '@verbline/core/util/errors';
import type { CmEvent, CmRules } from '@verbline/verbs';

const { ECONNREFUSED, ECONNRESET, EINVAL, ETIMEDOUT } = constants.errno;

/** On a busy host, siw fails five of six dials to Ceph, and in long runs. */
const MAX_TRIES = 256;
/** Tries that came at once would keep a busy listener from ever catching up. */
const BACK_OFF_MILLISECONDS = { first: 1000, most: 8000 };
/** A connect that is still blocked after this long waits for a lost SYN, and so is not about to succeed. */
const CANCEL_AFTER_MILLISECONDS = 100;

/** iWARP under rdma-cm. The kernel takes a queue pair from INIT through its other states. */
export const cmRules: CmRules = {
  answer: 'established',
  noListenerStatus: -ECONNREFUSED,
  // siw makes its TCP connection within the call.
  connectsOnThread: true,
  timeoutHint: 'If it runs, it needs UDP port 3935.',
  initAttributes: (_id, port) => ({ pkeyIndex: 0, port }),
  ready() {},

  // A request cannot be withdrawn, so this waits for the peer's answer or the driver's timeout.
  whenReleasable(id, release, { connectIsInterruptible }) {
    if (id.whenAnswered(release) && connectIsInterruptible)
      setTimeout(() => id.cancelConnect(), CANCEL_AFTER_MILLISECONDS).unref();
  },

  retryPolicy() {
    let tries = 0;
    let waits = 0;
    return (error) => {
      const errno = -((error.cause as CmEvent | undefined)?.status ?? 0);
      // The driver gives a busy listener only some seconds to accept. What it gave up stays in the listener's backlog,
      // and a full backlog resets. The dial's own deadline ends these tries.
      if (errno === ETIMEDOUT || (errno === ECONNRESET && waits > 0)) {
        return Math.random() * Math.min(BACK_OFF_MILLISECONDS.most, BACK_OFF_MILLISECONDS.first * 2 ** waits++);
      }
      // rdma-cm picks a local port without asking TCP, whose ports iWARP shares, so it may pick one that is taken.
      const portWasTaken = errorCode(error) === 'EADDRINUSE';
      // Ceph sends first, which iWARP forbids. siw fails a dial with EINVAL if that comes right behind the accept.
      const peerSentFirst = errno === EINVAL;
      return (portWasTaken || peerSentFirst) && ++tries < MAX_TRIES ? 0 : undefined;
    };
  },
};
