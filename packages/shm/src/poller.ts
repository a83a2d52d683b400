import { type Notified, NotifyQueue, Queue, SpinPolicy } from '@verbline/core/internal';
import type { Handle, ShmAddon } from '@verbline/native';
import { addon } from './addon.js';

const EVENT_WORDS = 3;
const BYTES_EACH_WORK_UNIT_LOG2 = 15;
/** A reader that keeps up never blocks its writer, whose `drain` loop would then keep the event loop for good. */
const WRITE_BYTES_EACH_TURN = 2 * 1024 * 1024;
const WRITE_OVERHEAD_BYTES = 1024;

const resolved = Promise.resolve();

/** The owner of one socket, as the poller sees it. Only `notify` may run a program's code. */
export interface PollTarget extends Notified {
  update?(flags: number, unread: number): void;
}

/** Drives the sockets of this thread from the event loop. It holds a descriptor only while there are any. */
class Poller {
  readonly #targets = new Map<Handle, PollTarget>();
  readonly #policy = new SpinPolicy();
  readonly #toNotify = new NotifyQueue<PollTarget>();
  readonly #atNextTurn = new Queue<() => void>();
  #native!: ShmAddon;
  #set: Handle = 0;
  #events: Uint32Array = new Uint32Array();
  #mode: 'asleep' | 'polling' | 'yielded' = 'asleep';
  #notifyScheduled = false;
  #spinMicroseconds = 0;
  /** A spin goes on in the next turn if the event loop had other work. */
  #isSpinning = false;
  #writeBudget = WRITE_BYTES_EACH_TURN;
  #refs = 0;

  /** Watches the socket that `open` makes in the set. */
  add<Opened extends Handle | undefined>(target: PollTarget, open: (set: Handle) => Opened): Opened {
    if (this.#set === 0) this.#open();
    try {
      const socket = open(this.#set);
      if (socket !== undefined) this.#targets.set(socket, target);
      return socket;
    } finally {
      this.#closeIfUnused();
    }
  }

  /** Gives a socket of the set to its next owner. */
  assign(socket: Handle, target: PollTarget): void {
    this.#targets.set(socket, target);
  }

  close(socket: Handle): void {
    this.#native.close(socket);
    this.#targets.delete(socket);
    this.#closeIfUnused();
  }

  /** Counts the targets that keep the process alive. */
  addRef(change: 1 | -1): void {
    this.#refs += change;
    if (this.#refs === (change > 0 ? 1 : 0)) this.#native.setRef(this.#set, change > 0);
  }

  /** Call it after whatever takes a socket off its doorbell. */
  poll(spinMicroseconds: number): void {
    this.#spinMicroseconds = spinMicroseconds;
    if (this.#mode === 'asleep') this.#yield();
  }

  /** Says whether this turn of the event loop has time for more. */
  countWrite(bytes: number): boolean {
    this.#writeBudget -= bytes + WRITE_OVERHEAD_BYTES;
    return this.#writeBudget > 0;
  }

  atNextTurn(action: () => void): void {
    this.#atNextTurn.push(action);
    if (this.#mode === 'asleep') this.#yield();
  }

  requestNotify(target: PollTarget): void {
    if (this.#toNotify.add(target) && this.#mode !== 'polling') this.#scheduleNotify();
  }

  #open(): void {
    this.#native = addon();
    const { handle, events } = this.#native.open(() => this.#step());
    this.#set = handle;
    this.#events = new Uint32Array(events.buffer, events.byteOffset, events.length / 4);
    this.#native.keepFreedMemory();
  }

  #closeIfUnused(): void {
    if (this.#targets.size > 0) return;
    this.#native.close(this.#set);
    this.#set = 0;
    this.#mode = 'asleep';
    this.#atNextTurn.clear();
    if (this.#toNotify.length > 0) this.#scheduleNotify();
  }

  /** A tick that is queued from a promise runs after every other tick and promise of this turn. */
  #scheduleNotify(): void {
    if (this.#notifyScheduled) return;
    this.#notifyScheduled = true;
    void resolved.then(this.#queueNotify);
  }

  readonly #queueNotify = (): void => process.nextTick(this.#scheduledNotify);

  readonly #scheduledNotify = (): void => {
    this.#notifyScheduled = false;
    this.#notify();
  };

  /** Says whether to be called again. Node runs the program's ticks and promises in between. */
  #step(): boolean {
    if (this.#mode !== 'polling') this.#beginTurn();
    if (this.#atNextTurn.length > 0 || this.#policy.turnIsOver()) this.#yield();
    else this.#pollRound();
    this.#notify();
    return this.#mode === 'polling';
  }

  #beginTurn(): void {
    this.#mode = 'polling';
    this.#policy.beginTurn();
    this.#writeBudget = WRITE_BYTES_EACH_TURN;
    while (this.#atNextTurn.length > 0) this.#atNextTurn.shift()();
  }

  #yield(): void {
    this.#mode = 'yielded';
    this.#native.wake(this.#set);
  }

  #pollRound(): void {
    // Spinning would hold up targets that still have work, and sleeping would cost their peers a doorbell.
    const isBusy = this.#toNotify.length > 0;
    const spin = this.#spinMicroseconds;
    if (!isBusy && spin > 0) this.#isSpinning ||= this.#policy.shouldSpin(spin);
    const count = this.#native.poll(this.#set, this.#isSpinning && !isBusy ? spin : 0, isBusy);
    if (count < 0) {
      this.#yield();
      return;
    }
    if (this.#isSpinning) this.#policy.spun(count > 0);
    this.#isSpinning = false;
    if (count === 0 && !isBusy) this.#mode = 'asleep';
    const events = this.#events;
    let bytes = 0;
    for (let at = 0; at < count * EVENT_WORDS; at += EVENT_WORDS) {
      const target = this.#targets.get(events[at] as number) as PollTarget;
      const unread = events[at + 2] as number;
      bytes += unread;
      target.update?.(events[at + 1] as number, unread);
      this.requestNotify(target);
    }
    this.#policy.worked(1 + (count >> 2) + (bytes >>> BYTES_EACH_WORK_UNIT_LOG2));
  }

  #notify(): void {
    this.#toNotify.run(this.#resumeAt);
    if (this.#toNotify.length > 0 && this.#mode !== 'polling') this.#scheduleNotify();
  }

  readonly #resumeAt = (target: PollTarget): void => {
    if (this.#mode === 'polling') this.#yield();
    this.requestNotify(target);
  };
}

export const poller = new Poller();
