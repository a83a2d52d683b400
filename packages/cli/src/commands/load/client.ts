import type { Messenger } from '@verbline/messenger';
import { blockContents, encodeOperation, type Link, type Load, primaryOf, READ, replicaOf, WRITE } from './blocks.js';

/** Reads or writes a block that no other operation is using, and says whether the answer was right. */
export type Client = (isRead: boolean) => Promise<boolean>;

export async function connectClient(id: number, messenger: Messenger, daemons: string[], load: Load): Promise<Client> {
  const [{ blocks }, contents, isRandom] = [load, blockContents(load.bs), load.rw.startsWith('rand')];
  const links = daemons.map((at, osd): Link => ({ session: messenger.connect(at, { name: `osd.${osd}` }), serial: 0 }));
  await Promise.all(links.map(({ session }) => session.ping()));
  const [versions, isBusy] = [new Uint32Array(blocks), new Uint8Array(blocks)];
  let cursor = -1;

  return async (isRead) => {
    cursor = isRandom ? Math.floor(Math.random() * blocks) : (cursor + 1) % blocks;
    while (isBusy[cursor]) cursor = (cursor + 1) % blocks;
    const [index, block] = [cursor, id * blocks + cursor];
    // What a block holds after a failure is unknown, so then it stays taken.
    isBusy[index] = 1;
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
}
