import type { Messenger, Session } from '@verbline/messenger';
import { decodeOperation, encodeOperation, primaryOf, READ, replicaOf, WRITE } from './blocks.js';
import type { Counters } from './counters.js';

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
  counters: Counters;
  isRunning(): boolean;
  done(kind: 'read' | 'write', milliseconds: number): void;
  failed(error: unknown): void;
}

/** Keeps `depth` operations in flight, never two on one block, and checks every block that it reads. */
export class Client {
  readonly #daemons: { session: Session; serial: number }[];
  readonly #workload: Workload;
  readonly #observer: Observer;
  readonly #firstBlock: number;
  readonly #versions: Uint32Array;
  readonly #isBusy: Uint8Array;
  #cursor = -1;

  constructor(id: number, messenger: Messenger, addresses: string[], workload: Workload, observer: Observer) {
    this.#daemons = addresses.map((address, daemon) => {
      return { session: messenger.connect(address, { name: `osd.${daemon}` }), serial: 0 };
    });
    this.#workload = workload;
    this.#observer = observer;
    this.#firstBlock = id * workload.blocks;
    this.#versions = new Uint32Array(workload.blocks);
    this.#isBusy = new Uint8Array(workload.blocks);
  }

  async connected(): Promise<void> {
    await Promise.all(this.#daemons.map(({ session }) => session.ping()));
  }

  async run(): Promise<void> {
    await Promise.all(Array.from({ length: this.#workload.depth }, () => this.#work()));
  }

  async #work(): Promise<void> {
    const observer = this.#observer;
    while (observer.isRunning()) {
      const index = this.#takeBlock();
      const kind = Math.random() < this.#workload.readShare ? 'read' : 'write';
      const start = performance.now();
      try {
        await this.#operate(kind, index);
      } catch (error) {
        // What the block holds is now unknown, so it stays taken, and this slot ends with it.
        observer.failed(error);
        return;
      }
      this.#isBusy[index] = 0;
      observer.done(kind, performance.now() - start);
    }
  }

  #takeBlock(): number {
    const { blocks, isRandom } = this.#workload;
    let index = isRandom ? Math.floor(Math.random() * blocks) : (this.#cursor + 1) % blocks;
    while (this.#isBusy[index]) index = (index + 1) % blocks;
    this.#isBusy[index] = 1;
    this.#cursor = index;
    return index;
  }

  async #operate(kind: 'read' | 'write', index: number): Promise<void> {
    const { contents } = this.#workload;
    const block = this.#firstBlock + index;
    const isRead = kind === 'read';
    const version = (this.#versions[index] as number) + (isRead ? 0 : 1);
    // Half of the reads go to the replica, so that replication is checked too.
    const daemonOf = isRead && Math.random() < 0.5 ? replicaOf : primaryOf;
    const daemon = this.#daemons[daemonOf(block, this.#daemons.length)] as { session: Session; serial: number };
    const serial = ++daemon.serial;
    const front = encodeOperation({ block, version, serial });
    const data = contents(block, version);
    const reply = await daemon.session.request(isRead ? { type: READ, front } : { type: WRITE, front, data });
    const answered = decodeOperation(reply.front);
    const isRight = answered.block === block && answered.version === version && answered.serial === serial;
    if (!isRight || (isRead && !reply.data.equals(data))) this.#observer.counters.wrong++;
    this.#versions[index] = version;
  }
}
