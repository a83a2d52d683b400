import t from 'tap';
import { decideReconnect } from '../../packages/messenger/dist/connection/acceptor.js';
import { SequenceState } from '../../packages/messenger/dist/session/sequence.js';

t.test('the late loser of a reconnect race leaves the open session alone', async (t) => {
  const sequence = Object.assign(new SequenceState(), { clientCookie: 1n, serverCookie: 2n, connectSeq: 1 });
  const open = { sequence, policy: {}, state: 'open' };
  const request = (connectSeq) => ({ clientCookie: 1n, globalSeq: 5, connectSeq });
  t.same(decideReconnect(open, request(1)), { kind: 'SESSION_RETRY', connectSeq: 1 });
  t.equal(decideReconnect(open, request(2)), undefined, 'while a later attempt takes it over');
});
