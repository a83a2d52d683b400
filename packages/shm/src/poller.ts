import { BYTES_EACH_WORK_UNIT_LOG2, PollLoop, type PollTarget } from '@verbline/core/poll/poll-loop';
import type { Handle, ShmAddon } from '@verbline/native';
import { addon } from './addon.js';

const EVENT_WORDS = 3;
/** A reader that keeps up never blocks its writer, whose `drain` loop would then never let the event loop turn. */
const WRITE_BYTES_EACH_TURN = 2 * 1024 * 1024;

/** The owner of one socket. */
export interface SocketOwner extends PollTarget {
  update?(flags: number, unread: number): void;
}

/** For a socket whose first event its next owner will look for. */
export const NOBODY: SocketOwner = { awaitsNotify: false, notify() {} };

/** Drives the sockets of this thread. It holds a descriptor only while there are any. */
class Poller extends PollLoop {
  /** What is left of this turn's share of writing. */
  writeBudget = WRITE_BYTES_EACH_TURN;
  readonly #owners = new Map<Handle, SocketOwner>();
  readonly #atNextTurn: (() => void)[] = [];
  #native!: ShmAddon;
  #set: Handle = 0;
  #events: Uint32Array = new Uint32Array();
  #refs = 0;

  /** Watches the socket that `open` makes in the set, if it makes one. */
  add(owner: SocketOwner, open: (set: Handle) => Handle): Handle {
    if (this.#set === 0) this.#open();
    try {
      const socket = open(this.#set);
      if (socket > 0) this.#owners.set(socket, owner);
      return socket;
    } finally {
      this.#closeIfUnused();
    }
  }

  /** Gives a socket of the set to its next owner. */
  assign(socket: Handle, owner: SocketOwner): void {
    this.#owners.set(socket, owner);
  }

  close(socket: Handle): void {
    this.#native.close(socket);
    this.#owners.delete(socket);
    this.#closeIfUnused();
  }

  /** Counts the owners that keep the process alive. */
  addRef(change: 1 | -1): void {
    this.#refs += change;
    if (this.#set !== 0 && this.#refs === (change > 0 ? 1 : 0)) this.#native.setRef(this.#set, change > 0);
  }

  /** Call it after whatever takes a socket off its doorbell. */
  resume(): void {
    if (this.mode === 'asleep') this.yield();
  }

  atNextTurn(action: () => void): void {
    this.#atNextTurn.push(action);
    this.resume();
  }

  protected override beginTurn(): void {
    this.writeBudget = WRITE_BYTES_EACH_TURN;
    for (const action of this.#atNextTurn.splice(0)) action();
  }

  protected poll(spinMicroseconds: number): number {
    if (this.#atNextTurn.length > 0) return -1;
    const count = this.#native.poll(this.#set, spinMicroseconds);
    return count > 0 ? this.#dispatch(count) : count;
  }

  protected arm(): number {
    const count = this.#native.arm(this.#set);
    return count > 0 ? this.#dispatch(count) : 0;
  }

  protected wake(): void {
    this.#native.wake(this.#set);
  }

  #dispatch(count: number): number {
    const events = this.#events;
    let bytes = 0;
    for (let at = 0; at < count * EVENT_WORDS; at += EVENT_WORDS) {
      const owner = this.#owners.get(events[at] as number) as SocketOwner;
      const unread = events[at + 2] as number;
      bytes += unread;
      owner.update?.(events[at + 1] as number, unread);
      this.requestNotify(owner);
    }
    return 1 + (count >> 2) + (bytes >>> BYTES_EACH_WORK_UNIT_LOG2);
  }

  #open(): void {
    this.#native = addon();
    const { handle, events } = this.#native.open(this.step);
    this.#set = handle;
    this.#events = new Uint32Array(events.buffer, events.byteOffset, events.length / 4);
    this.#native.setRef(handle, this.#refs > 0);
    this.mode = 'asleep';
    this.yield();
  }

  #closeIfUnused(): void {
    if (this.#owners.size > 0) return;
    this.#native.close(this.#set);
    this.#set = 0;
    this.#atNextTurn.length = 0;
    this.stop();
  }
}

export const poller = new Poller(false);
