const MAX_PEERS = 4096;

/** What was learnt of peers. The one that was written longest ago makes room. */
export class PeerMemory<Facts> extends Map<string, Facts> {
  override set(peer: string, facts: Facts): this {
    this.delete(peer);
    if (this.size >= MAX_PEERS) this.delete(this.keys().next().value as string);
    return super.set(peer, facts);
  }
}
