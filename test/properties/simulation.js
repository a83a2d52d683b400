import assert from 'node:assert/strict';
import { once } from 'node:events';
import fc from 'fast-check';
import { allocate } from 'verbline';
import { openBackend } from 'verbline/core';
import { checkPattern, pattern } from '../../packages/conformance/dist/pattern.js';
import { backendOn, Wire } from '../model/index.js';

export const KIB = 1024;
export const MIB = 1024 * KIB;
/** iWARP may never flush a request that was posted as its connection failed. */
export const DRAIN_MILLISECONDS = 75;
export const isLong = process.env.VERBLINE_PROPERTIES === 'long';
export const CM_PROFILES = ['x722', 'minimal-iwarp', 'connectx-roce', 'minimal-roce'];

/**
 * Checks a property on a fixed seed. `VERBLINE_PROPERTIES=long` takes 50 times the runs and a fresh seed, a number
 * takes that many times the runs, and `VERBLINE_SEED` repeats the one that a failure names.
 */
export async function holds(t, runs, arbitrary, check) {
  const seed = Number(process.env.VERBLINE_SEED ?? (isLong ? Date.now() % 2 ** 31 : 1));
  const numRuns = runs * (isLong ? 50 : Number(process.env.VERBLINE_PROPERTIES ?? 1));
  t.setTimeout(0);
  await fc.assert(fc.asyncProperty(arbitrary, check), { seed, numRuns, includeErrorInReport: true });
  t.pass(`${numRuns} runs from seed ${seed}`);
}

/** One end of a connection that writes the pattern, checks what it reads, and keeps the accounts. */
export class End {
  written = 0;
  calledBack = 0;
  read = 0;
  pendingWrites = 0;
  sawEnd = false;
  finished = false;
  /** @type {Error | undefined} */
  error;
  /** The first rule that it saw broken. @type {Error | undefined} */
  breach;
  /** @type {End} */
  peer;

  constructor(connection, { host, transport }, outOffset, inOffset) {
    this.transport = transport;
    this.connection = connection;
    this.host = host;
    this.outOffset = outOffset;
    this.closed = new Promise((resolve) => connection.once('close', resolve));
    connection.on('error', (error) => Object.assign(this, { error }));
    connection.on('end', () => Object.assign(this, { sawEnd: true }));
    connection.on('finish', () => Object.assign(this, { finished: true }));
    this.take = (chunk) => {
      try {
        checkPattern(chunk, inOffset + this.read);
      } catch (error) {
        this.breach ??= error;
      }
      this.read += chunk.length;
    };
    connection.on('data', this.take);
  }

  /** With `isAllocated`, from the middle of a buffer that `allocate` gave. */
  write(length, isAllocated = false) {
    if (!this.connection.writable) return false;
    let bytes = pattern(length, this.outOffset + this.written);
    if (isAllocated && length > 0)
      bytes = allocate(this.transport, length + 3)
        .subarray(3)
        .fill(bytes);
    this.written += length;
    this.pendingWrites++;
    return this.connection.write(bytes, (error) => {
      this.pendingWrites--;
      if (!error && this.host.alive) this.calledBack += length;
      // From here on the buffer is the program's, whether the write succeeded or not.
      bytes.fill(0);
    });
  }

  /** Writes so many times, as fast as back-pressure lets it. */
  async pour(count, length, isAllocated = false) {
    for (let left = count; left > 0; left--) if (!this.write(length, isAllocated)) await once(this.connection, 'drain');
  }

  /** What holds whatever has happened. */
  checkAlways() {
    if (this.breach) throw this.breach;
    assert.ok(this.read <= this.peer.written, 'more was read than written');
    assert.equal(this.pendingWrites, 0, 'each write is called back once');
    if (this.sawEnd)
      assert.ok(this.read >= this.peer.calledBack, 'a clean end came before bytes that were called back');
    if (this.error) assert.ok(this.error.code && this.error.hint, this.error);
  }

  checkComplete() {
    assert.ifError(this.error);
    assert.deepEqual([this.read, this.sawEnd, this.finished], [this.peer.written, true, true]);
  }
}

/** Transports on model hosts under a virtual clock. A wait that needs time to pass must say so, so a stall is a failure. */
export class Simulation {
  #nodes = [];
  #connections = 0;

  constructor(seed = 1) {
    this.wire = new Wire({ seed, onViolation() {} });
  }

  /** @param {import('../model/host.js').HostOptions & { settings?: object, onWarning?: Function }} options */
  async addNode({ settings, onreadBytes, onWarning = () => {}, ...options }) {
    const host = this.wire.addHost(options);
    const all = { ms_async_rdma_cm: true, ...settings };
    const node = { host, onreadBytes, transport: await openBackend(backendOn(host), all, { onWarning }) };
    this.#nodes.push(node);
    return node;
  }

  /** @returns {Promise<[End, End]>} the dialer's end, and the listener's */
  async join(dialer, server) {
    // A listener fails with its device or credentials, which shows in the next `join`.
    server.listener ??= (await server.transport.listen({ allowHalfOpen: true })).on('error', () => {});
    const callback = (count, buffer) => ends[0].take(buffer.subarray(0, count));
    const onread = dialer.onreadBytes && { buffer: Buffer.alloc(dialer.onreadBytes), callback };
    const dialling = dialer.transport.connect(server.listener.addresses(), { allowHalfOpen: true, onread });
    const [client, [accepted]] = await this.until(Promise.all([dialling, once(server.listener, 'connection')]));
    const [out, back] = [1, 2].map((way) => this.#connections * 2003 + way * 1009);
    const ends = [new End(client, dialer, out, back), new End(accepted, server, back, out)];
    [ends[0].peer, ends[1].peer] = [ends[1], ends[0]];
    this.#connections++;
    return ends;
  }

  /** A broken rule of verbs is the likelier cause of a stall, so it is reported first. */
  async until(work, within = 0, isExcused = () => false) {
    try {
      return await this.wire.until(work, within);
    } finally {
      this.checkVerbs(isExcused);
    }
  }

  /** Ends these streams, reads them to the end, and waits until they have closed. */
  finish(ends, within = 0, isExcused = undefined) {
    for (const { connection } of ends) if (connection.resume().writable) connection.end();
    return this.until(Promise.all(ends.map(({ closed }) => closed)), within, isExcused);
  }

  checkVerbs(isExcused = () => false) {
    assert.ifError(this.wire.violations.find((violation) => !isExcused(violation)));
  }

  /** Closes every transport, and checks that every resource has come back. */
  async close(within = 0, isExcused = undefined) {
    for (const { host } of this.#nodes) if (!host.alive) host.removeDevice();
    await this.until(
      Promise.all(this.#nodes.map(({ transport }) => transport.close())),
      within + DRAIN_MILLISECONDS,
      isExcused,
    );
    for (const { host } of this.#nodes) {
      const open = Object.entries(host.live()).filter(([, count]) => count !== 0);
      assert.deepEqual(open, [], `${host.name} has not given everything back`);
    }
  }
}

/** A simulation with two nodes alike, and one connection between them. */
export async function connectedPair(options, seed = 1) {
  const simulation = new Simulation(seed);
  const nodes = [await simulation.addNode(options), await simulation.addNode(options)];
  const [client, server] = await simulation.join(...nodes);
  return { simulation, nodes, client, server };
}

/** A simulation with a node that dials, and one that echoes. Errors of their connections are ignored. */
export async function twoNodes(dialer, listener = dialer) {
  const simulation = new Simulation();
  const [client, server] = [await simulation.addNode(dialer), await simulation.addNode(listener)];
  const ignoreErrors = (connection) => connection.on('error', () => {});
  const listening = (await server.transport.listen()).on('connection', (peer) => ignoreErrors(peer).pipe(peer));
  const dial = () => client.transport.connect(listening.addresses()).then(ignoreErrors);
  return { simulation, client, server, dial };
}
