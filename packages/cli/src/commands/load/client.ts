import type { Messenger } from '@verbline/messenger';
import { encodeOperation, type Link, primaryOf, READ, replicaOf, WRITE } from './blocks.js';

export interface Workload {
  depth: number;
  /** From 0 to 1. */
  readShare: number;
  isRandom: boolean;
  /** Each client has so many blocks to itself, and so knows what each must hold. */
  blocks: number;
  contents(block: number, version: number): Buffer;
}

export interface Observer {
  isRunning(): boolean;
  done(kind: 'read' | 'write', milliseconds: number, isRight: boolean): void;
  failed(error: unknown): void;
}

/** Keeps `depth` operations in flight, never two on one block, and checks every block that it reads. */
export type Client = (observer: Observer) => Promise<unknown>;

export async function connectClient(
  id: number,
  messenger: Messenger,
  addresses: string[],
  workload: Workload,
): Promise<Client> {
  const { blocks, contents, depth, isRandom, readShare } = workload;
  const links = addresses.map(
    (address, osd): Link => ({ session: messenger.connect(address, { name: `osd.${osd}` }), serial: 0 }),
  );
  await Promise.all(links.map(({ session }) => session.ping()));
  const [versions, isBusy] = [new Uint32Array(blocks), new Uint8Array(blocks)];
  let cursor = -1;

  const takeBlock = (): number => {
    cursor = isRandom ? Math.floor(Math.random() * blocks) : (cursor + 1) % blocks;
    while (isBusy[cursor]) cursor = (cursor + 1) % blocks;
    isBusy[cursor] = 1;
    return cursor;
  };

  /** Says whether the answer was right. */
  const operate = async (isRead: boolean, index: number): Promise<boolean> => {
    const block = id * blocks + index;
    const version = (versions[index] as number) + (isRead ? 0 : 1);
    // Half of the reads go to the replica, so that replication is checked too.
    const link = links[(isRead && Math.random() < 0.5 ? replicaOf : primaryOf)(block, links.length)] as Link;
    const front = encodeOperation({ block, version, serial: ++link.serial });
    const data = contents(block, version);
    const reply = await link.session.request(isRead ? { type: READ, front } : { type: WRITE, front, data });
    versions[index] = version;
    isBusy[index] = 0;
    return reply.front.equals(front) && (!isRead || reply.data.equals(data));
  };

  const work = async (observer: Observer): Promise<void> => {
    while (observer.isRunning()) {
      const [isRead, start] = [Math.random() < readShare, performance.now()];
      const isRight = await operate(isRead, takeBlock());
      observer.done(isRead ? 'read' : 'write', performance.now() - start, isRight);
    }
  };
  // What a block holds after a failure is unknown, so it stays taken, and its slot ends with it.
  return (observer) => Promise.all(Array.from({ length: depth }, () => work(observer).catch(observer.failed)));
}
