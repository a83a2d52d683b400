import { Queue } from '@verbline/core/internal';
import type { Outgoing } from './outgoing.js';

const MAX_IDLE_LEVELS = 8;

/** Gives the items that it removes. */
export function removeFrom<Item>(queue: Queue<Item>, shouldRemove: (item: Item) => boolean): Item[] {
  const removed: Item[] = [];
  for (let left = queue.length; left > 0; left--) {
    const item = queue.shift();
    if (shouldRemove(item)) removed.push(item);
    else queue.push(item);
  }
  return removed;
}

export function hasLeft({ stage }: Outgoing): boolean {
  return stage === 'written' || stage === 'gone';
}

function first(queue: Queue<Outgoing>): Outgoing | undefined {
  while (queue.length > 0 && hasLeft(queue.at(0))) queue.shift();
  return queue.length > 0 ? queue.at(0) : undefined;
}

/** The unwritten messages of one priority. One that has left stays until it reaches the front, or is swept. */
export class Level {
  readonly priority: number;
  readonly replies = new Queue<Outgoing>();
  readonly others = new Queue<Outgoing>();
  replyBytes = 0;

  constructor(priority: number) {
    this.priority = priority;
  }

  /** The message that has been begun, or else the oldest. */
  head(repliesFirst: boolean): Outgoing | undefined {
    const reply = first(this.replies);
    const other = first(this.others);
    if (reply === undefined || other === undefined) return reply ?? other;
    if (other.seq > 0) return other;
    return repliesFirst || reply.seq > 0 || reply.order < other.order ? reply : other;
  }
}

/** A session's unwritten messages, by priority. */
export class Levels {
  /** Highest priority first. */
  all: Level[] = [];

  of(priority: number): Level {
    for (const level of this.all) if (level.priority === priority) return level;
    if (this.all.length >= MAX_IDLE_LEVELS) this.all = this.all.filter((level) => level.head(false));
    const level = new Level(priority);
    this.all.splice(this.all.findLastIndex((other) => other.priority > priority) + 1, 0, level);
    return level;
  }

  /** Bytes of the replies that would be written before a new one of that priority. */
  replyBytesFrom(priority: number): number {
    let bytes = 0;
    for (const level of this.all) if (level.priority >= priority) bytes += level.replyBytes;
    return bytes;
  }

  /** In the order of writing. */
  list(): Outgoing[] {
    return this.all.flatMap(({ replies, others }) => {
      const messages = [replies, others].flatMap((queue) =>
        Array.from({ length: queue.length }, (_, at) => queue.at(at)),
      );
      return messages.filter((message) => !hasLeft(message)).sort((one, other) => one.order - other.order);
    });
  }

  sweep(): void {
    for (const { replies, others } of this.all) for (const queue of [replies, others]) removeFrom(queue, hasLeft);
  }
}
