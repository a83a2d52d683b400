const SPEEDS = [1, 1, 0.3, 0.05];

/** Things that happen in order. Whatever hardware may reorder is in different lanes. */
export class Lane {
  /** @type {(() => void)[]} */
  actions = [];
  listed = false;
  #pool;

  /** @param {Pool} pool @param {number} speed @param {() => boolean} isOpen */
  constructor(pool, speed, isOpen) {
    this.#pool = pool;
    this.speed = speed;
    this.isOpen = isOpen;
  }

  /** @param {() => void} action */
  push(action) {
    this.actions.push(action);
    this.wake();
  }

  /** To be called when `isOpen` may have turned true. */
  wake() {
    if (this.actions.length > 0) this.#pool.list(this);
  }

  clear() {
    this.actions.length = 0;
  }
}

/** Lanes that have work, of which each step takes one at random. */
class Pool {
  /** @type {Lane[]} */
  lanes = [];
  /** Lanes that have work, but were found closed. @type {Set<Lane>} */
  blocked = new Set();

  /** @param {import('./random.js').Random} random @param {() => void} onWork */
  constructor(random, onWork) {
    this.random = random;
    this.onWork = onWork;
  }

  /** @param {Lane} lane */
  list(lane) {
    if (!lane.listed) this.lanes.push(lane);
    lane.listed = true;
    this.blocked.delete(lane);
    this.onWork();
  }

  step() {
    while (this.lanes.length > 0) {
      const index = this.random.below(this.lanes.length);
      const lane = this.lanes[index];
      if (lane.actions.length === 0 || !lane.isOpen()) {
        lane.listed = false;
        if (lane.actions.length > 0) this.blocked.add(lane);
        this.lanes[index] = this.lanes.at(-1);
        this.lanes.pop();
      } else if (this.random.chance(lane.speed)) {
        lane.actions.shift()();
        return true;
      }
    }
    return false;
  }
}

/**
 * Runs the lanes from the event loop, in an order that the seed decides. A `hardware` lane may also move in the midst of
 * a call. A `callback` lane calls the code under test, so it may not. A `late` lane moves when nothing else can.
 */
export class Scheduler {
  /** Grows with every step and every call on a device, so that idleness can be seen. */
  activity = 0;
  #random;
  #pools;
  #turn;

  /** @param {import('./random.js').Random} random */
  constructor(random) {
    const pool = () => new Pool(random, () => this.#schedule());
    this.#random = random;
    this.#pools = { hardware: pool(), callback: pool(), late: pool() };
  }

  get idle() {
    return this.#turn === undefined;
  }

  /** @param {'hardware' | 'callback' | 'late'} kind */
  lane(kind, isOpen = () => true) {
    return new Lane(this.#pools[kind], this.#random.pick(SPEEDS), isOpen);
  }

  wakeBlocked() {
    for (const pool of Object.values(this.#pools)) for (const lane of pool.blocked) lane.wake();
  }

  /** Lets the hardware get on by a random amount, which may be nothing. */
  runHardware() {
    for (let steps = this.#random.pick([0, 1, 3, 20, 200]); steps > 0 && this.#pools.hardware.step(); steps--);
  }

  #schedule() {
    this.#turn ??= setImmediate(() => {
      const { hardware, callback, late } = this.#pools;
      this.#turn = undefined;
      this.activity++;
      this.runHardware();
      if (hardware.lanes.length + callback.lanes.length === 0) late.step();
      if (hardware.lanes.length + callback.lanes.length + late.lanes.length > 0) this.#schedule();
      while (callback.step() && this.#random.chance(0.3));
    });
  }
}
