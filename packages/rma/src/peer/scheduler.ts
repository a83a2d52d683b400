import { Queue } from '@verbline/core/util/queue';
import { Operation } from '../wire.js';
import type { Call, CallWatcher, Part } from './call.js';
import type { Link } from './link.js';
import { Notifier } from './notifier.js';

/** Spreads the parts of calls over links, and keeps a late write from overtaking a newer one. */
export class Scheduler implements CallWatcher {
  /** Called whenever less is outstanding. */
  onProgress: (() => void) | undefined;
  readonly notifier = new Notifier(() => this.onProgress?.());
  /** The calls that have not settled. A list, so that one which fails is freed wherever it stands. */
  oldest: Call | undefined;
  #newest: Call | undefined;
  /** The oldest that may have parts to start. */
  #next: Call | undefined;
  #links: Link[] = [];
  #turn = 0;
  readonly #retries = new Queue<Part>();
  /** Links that have closed here, and may still deliver writes until the owner has closed them too. */
  readonly #unfenced = new Set<Link>();
  /** Writes that have rejected, and may still land. No other write starts meanwhile. */
  readonly #abandoned = new Set<Call>();

  add(call: Call): void {
    call.older = this.#newest;
    if (this.#newest) this.#newest.newer = call;
    else this.oldest = call;
    this.#newest = call;
    this.#next ??= call;
    this.#pump();
    if (call.parts.length === 0) this.moved(call);
  }

  moved(call: Call): void {
    if (call.notify === undefined) call.settle();
    else this.notifier.add(call);
  }

  settled(call: Call): void {
    const { older, newer } = call;
    if (older) older.newer = newer;
    else this.oldest = newer;
    if (newer) newer.older = older;
    else this.#newest = older;
    // It may have been holding back those behind it.
    if (this.#next === call && call.error) queueMicrotask(() => this.#pump());
    if (this.#next === call) this.#next = newer;
    call.older = call.newer = undefined;
    if (call.isWrite && call.inFlight > 0) this.#abandoned.add(call);
    if (call.error) this.notifier.waiting.delete(call);
    this.onProgress?.();
  }

  /** `links` are those that are up, oldest first. */
  use(links: Link[]): void {
    const direct = links.filter((link) => link.carrier !== link);
    this.#links = direct.length > 0 ? direct : links;
    for (const link of links) link.onFinished = this.#finish;
    for (const lost of this.#unfenced) this.#fence(lost);
    this.#pump();
    this.notifier.use(links[0]);
  }

  failAll(error: Error): void {
    this.use([]);
    const calls: Call[] = [];
    for (let call = this.oldest; call; call = call.newer) calls.push(call);
    for (const call of calls) call.fail(error);
    this.onProgress?.();
  }

  /** Its reads start again at once, and its writes after the fence. */
  lose(link: Link): void {
    this.#retry(link, false);
    this.#unfenced.add(link);
    this.#fence(link);
  }

  #fence(lost: Link): void {
    const onAnswer = (): unknown => this.#unfenced.delete(lost) && this.#retry(lost, true);
    for (const link of this.#links) link.ask({ operation: Operation.fence, position: lost.id, length: 0, onAnswer });
  }

  #retry({ parts }: Link, isWrite: boolean): void {
    for (let left = parts.length; left > 0; left--) {
      const part = parts.shift();
      if (part.left > 0) (part.isWrite === isWrite ? this.#retries : parts).push(part);
    }
    this.#pump();
  }

  readonly #finish = ({ call }: Part): void => {
    call.finishPart();
    if (call.error && call.inFlight === 0) this.#abandoned.delete(call);
    this.#pump();
  };

  #pump(): void {
    while (this.#next || this.#retries.length > 0) {
      const [link, call] = [this.#leastLoaded(), this.#next as Call];
      const isRetry = this.#retries.length > 0;
      if (!link || (!isRetry && call.isWrite && this.#abandoned.size > 0)) return;
      const part = isRetry ? this.#retries.shift() : call.take(link.partBytes);
      if (part) {
        this.#turn = (this.#turn + 1) & 0xffff;
        link.assign(part);
      } else if (this.#next === call) this.#next = call.newer;
    }
  }

  /** Equals take turns. */
  #leastLoaded(): Link | undefined {
    const links = this.#links;
    let best: Link | undefined;
    for (let index = 0; index < links.length; index++) {
      const link = links[(this.#turn + index) % links.length] as Link;
      if (link.hasRoom && !(best && best.load <= link.load)) best = link;
    }
    return best;
  }
}
