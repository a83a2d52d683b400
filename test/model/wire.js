import { setImmediate as nextTurn } from 'node:timers/promises';
import { RealClock, VirtualClock } from './clock.js';
import { Host } from './host.js';
import { Random } from './random.js';
import { Scheduler } from './scheduler.js';

const QUIET_TURNS = 4;
const MAX_TURNS = 2_000_000;

/** @typedef {Error & { rule: string, host: Host }} Violation */

/** Several hosts' RDMA devices, joined in memory. */
export class Wire {
  /** @type {Host[]} */
  hosts = [];
  /** @type {Violation[]} */
  violations = [];
  /** Every live queue pair by its number. @type {Map<number, import('./queue-pair.js').QueuePair>} */
  queuePairs = new Map();
  /** @type {Set<import('./cm-id.js').CmId>} */
  cmIds = new Set();
  /** By port, for tcp.js. */
  tcpListeners = new Map();
  #nextNumber = 0x100;
  #onViolation;

  /**
   * @param {object} [options]
   * @param {number} [options.seed] Decides every delay, order and fault.
   * @param {'virtual' | 'real'} [options.clock] A virtual clock moves only in `advance` and `until`.
   * @param {boolean} [options.usesRealTcp] By default with a real clock.
   * @param {(violation: Violation) => void} [options.onViolation] By default an uncaught exception, which the code
   *   under test cannot swallow.
   */
  constructor({ seed = 1, clock = 'virtual', usesRealTcp = clock === 'real', onViolation = throwUncaught } = {}) {
    this.seed = seed;
    this.usesRealTcp = usesRealTcp;
    this.random = new Random(seed);
    this.scheduler = new Scheduler(this.random);
    this.clock = clock === 'real' ? new RealClock() : new VirtualClock();
    this.#onViolation = onViolation;
  }

  /** @param {import('./host.js').HostOptions} options */
  addHost(options) {
    const host = new Host(this, this.hosts.length + 1, options);
    this.hosts.push(host);
    return host;
  }

  /** A queue pair number, key or port that has not been used. */
  freshNumber() {
    return this.#nextNumber++;
  }

  /** @param {Violation} violation */
  report(violation) {
    this.violations.push(violation);
    this.#onViolation(violation);
  }

  linksChanged() {
    for (const qp of this.queuePairs.values()) qp.link.pathChanged();
    this.scheduler.wakeBlocked();
  }

  /** Resolves once nothing more happens without time passing. Rejects if that moment does not come. */
  async settle() {
    for (let turns = 0, quiet = 0; quiet < QUIET_TURNS; turns++) {
      if (turns === MAX_TURNS) throw new Error(`The wire is still busy after ${MAX_TURNS} turns (seed ${this.seed})`);
      const before = this.scheduler.activity;
      await nextTurn();
      quiet = this.scheduler.idle && this.scheduler.activity === before ? quiet + 1 : 0;
    }
  }

  /** Moves the virtual clock, and settles after each timer. @param {number} milliseconds */
  async advance(milliseconds) {
    const limit = this.clock.now + milliseconds;
    do await this.settle();
    while (this.clock.fireNext(limit));
  }

  /**
   * Moves the virtual clock only as far as `work` needs, and rejects if that is more than `within` milliseconds.
   * @template Result @param {Promise<Result>} work @returns {Promise<Result>}
   */
  async until(work, within = 0) {
    let settled = false;
    const note = () => {
      settled = true;
    };
    work.then(note, note);
    const limit = this.clock.now + within;
    do await this.settle();
    while (!settled && this.clock.fireNext(limit));
    if (!settled) throw new Error(`Still waiting after ${within} ms of virtual time (seed ${this.seed})`);
    return work;
  }
}

/** @param {Violation} violation */
function throwUncaught(violation) {
  process.nextTick(() => {
    throw new Error(violation.message);
  });
}
