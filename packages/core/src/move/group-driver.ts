import type { Connection } from '../api/contract.js';
import type { Acceptor, BackendContext, ConnectRequest, Driver, ListenRequest } from '../backend/backend.js';
import { listenAndMove } from './acceptor.js';
import type { FromList, Member } from './contract.js';
import { MovingDialer } from './dialer.js';

/** The built-in members of a list, which share its one TCP port. Each request names those that take part. */
export class GroupDriver implements Driver {
  readonly dialer = new MovingDialer();

  constructor(
    readonly members: Member[],
    readonly context: BackendContext,
  ) {}

  listen(request: ListenRequest & { list?: FromList }): Promise<Acceptor> {
    const members = this.#chosen(request.list);
    return members.length > 1 ? listenAndMove(members, request, this.context) : members[0].driver.listen(request);
  }

  /** Several members are dialled together only if TCP is the last of them. */
  connect(request: ConnectRequest & { list?: FromList }): Promise<Connection> {
    const members = this.#chosen(request.list);
    const { driver } = members.at(-1) as Member;
    if (members.length === 1 || !driver.tcpOptions) return driver.connect(request);
    return this.dialer.dial({ list: {}, ...request }, members.slice(0, -1), driver.tcpOptions);
  }

  async close(): Promise<void> {
    await Promise.all(this.members.map(({ driver }) => driver.close?.()));
  }

  #chosen(list: FromList | undefined): [Member, ...Member[]] {
    return this.members.filter(({ type }) => list?.types?.includes(type) ?? true) as [Member];
  }
}
