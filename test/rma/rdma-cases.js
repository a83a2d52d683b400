// What verbline/rma promises besides on RDMA.
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { allocate, register } from 'verbline';
import { exposeRegion, openRegion } from 'verbline/rma';
import { DeviceContext } from '../../packages/verbs/dist/context.js';
import { READ, REMOTE_WRITE, SIGNALLED } from '../../packages/verbs/dist/device/device.js';
import { WrKind } from '../../packages/verbs/dist/protocol/protocol.js';
import { eventually } from '../wait.js';
import { exposeAndOpen, failureOf, isAll, KiB, MiB, transportFor, uncheckedPeer } from './support.js';

function countProbes(t, provider) {
  const { device } = DeviceContext.all(provider)[0].poller;
  const probes = { count: 0 };
  device.queueTransfer = (qp, wrId, ...rest) => {
    if (wrId === WrKind.probe) probes.count++;
    Object.getPrototypeOf(device).queueTransfer.call(device, qp, wrId, ...rest);
  };
  t.teardown(() => delete device.queueTransfer);
  return probes;
}

/** @type {Record<string, (t: import('tap').Test, setup: import('./support.js').Setup & { provider: object }) => Promise<void>>} */
export const rdmaCases = {
  async 'a buffer from allocate is not copied, and the owner sends and receives nothing'(t, setup) {
    const { owner, peer, remote } = await exposeAndOpen(t, setup);
    const [own, ordinary] = [allocate(peer, 64 * KiB + 7), Buffer.alloc(1000)];
    await Promise.all([remote.read(own.subarray(7), 0), remote.write(own.subarray(0, 7), 0)]);
    t.has(peer.stats().rdma, { zeroCopyBytesIn: 64 * KiB, zeroCopyBytesOut: 7, copiedBytesIn: 0, copiedBytesOut: 0 });
    await Promise.all([remote.read(ordinary.subarray(0, 900), 0), remote.write(ordinary.subarray(900), 0)]);
    t.has(peer.stats().rdma, { copiedBytesIn: 900, copiedBytesOut: 100 });
    t.has(owner.stats(), { bytesRead: 0, bytesWritten: 0, rdma: { sends: 0 } });
  },

  async 'a registered view is not copied, and is unpinned only once its calls have settled'(t, setup) {
    const { owner, peer, region, remote } = await exposeAndOpen(t, setup, {
      settings: { ms_async_rdma_max_pinned: '1G' },
    });
    const listener = await owner.listen({ host: setup.host });
    const [[accepted], connection] = await Promise.all([
      once(listener, 'connection'),
      peer.connect(listener.addresses()),
    ]);
    const whole = Buffer.from(new SharedArrayBuffer(4 * MiB));
    const view = whole.subarray(101);
    const [target, source] = [view.subarray(0, 64 * KiB), view.subarray(MiB, MiB + 64 * KiB).fill(5)];
    const registration = register(peer, view);
    await remote.read(whole.subarray(100, 102), 0);
    await remote.read(target, 0);
    t.ok(target.equals(region.buffer));
    t.has(peer.stats().rdma, { copiedBytesIn: 2, zeroCopyBytesIn: 64 * KiB });

    const received = accepted.toArray();
    const calls = [remote.write(source, 0), once(connection.resume().end(source), 'close')];
    for (const { poller } of DeviceContext.all(setup.provider)) poller.flush();
    const pinned = setup.provider.pinnedBytes();
    registration[Symbol.dispose]();
    await Promise.all(calls);
    t.ok(isAll(region.buffer, 5) && Buffer.concat(await received).equals(source));
    t.ok(peer.stats().rdma.zeroCopyBytesOut > 64 * KiB, 'the region and the connection both used it');
    await eventually(() => setup.provider.pinnedBytes() < pinned - 3 * MiB);
    await remote.read(target, 0);
    t.has(peer.stats().rdma, { copiedBytesIn: 2 + 64 * KiB }, 'later calls copy');
    t.throws(() => register(peer, new SharedArrayBuffer(2 ** 30)), { code: 'ERR_VERBLINE_MEMORY_LIMIT' });
  },

  async "a caller's buffer is open to the owner for no more than its read"(t, setup) {
    const { peer, region } = await exposeAndOpen(t, setup);
    const { device } = DeviceContext.all(setup.provider)[0].poller;
    const [open, opened] = [new Set(), []];
    device.createDomain = () => {
      const domain = Object.getPrototypeOf(device).createDomain.call(device);
      const { register } = domain;
      domain.register = (bytes, access, ceiling) => {
        const made = register(bytes, access, ceiling);
        const release = made.release.bind(made);
        if (access === 0) return made;
        opened.push([bytes.byteOffset, bytes.length]);
        open.add(made);
        return Object.assign(made, { release: () => open.delete(made) && release() });
      };
      return domain;
    };
    t.teardown(() => delete device.createDomain);
    const [remote, buffer] = [await openRegion(peer, region.token), allocate(peer, 100 * KiB)];
    await remote.write(buffer.subarray(0, region.size), 0);
    await remote.read(buffer.subarray(5, 5 + region.size), 0);
    t.strictSame([opened, open.size], [setup.type === 'async+iwarp' ? [[5, region.size]] : [], 0]);
  },

  async 'with one token, the right key does not reach another region'(t, setup) {
    const { owner, peer, region } = await exposeAndOpen(t, setup);
    const other = await exposeRegion(owner, { size: 100, access: 'read-write', host: setup.host });
    const { carrier: rightful } = await uncheckedPeer(peer, other.token);
    for (const [what, { address, key }, isWrite] of [
      ['reading another region', rightful.region, false],
      ['writing another region', rightful.region, true],
    ]) {
      const { carrier, call } = await uncheckedPeer(peer, region.token);
      Object.assign(carrier.region, { address, key });
      const bytes = Buffer.alloc(100, 7);
      t.match(await call(isWrite, bytes, 0), { code: 'ECONNRESET' }, what);
      t.ok(isAll(bytes, 7) && isAll(other.buffer, 0), 'no byte moved');
    }
  },

  async "an ordinary connection's queue pair cannot reach a region, and a region's port gives none"(t, setup) {
    const { owner, peer, region } = await exposeAndOpen(t, setup);
    const { carrier, addresses } = await uncheckedPeer(peer, region.token);
    t.match(await failureOf(peer.connect(addresses)), { code: 'ECONNREFUSED', message: /serves only regions/ });

    const listener = await owner.listen({ host: setup.host });
    listener.on('connection', (connection) => connection.on('error', () => {}));
    const connection = await peer.connect(listener.addresses());
    const { device, targets } = DeviceContext.all(setup.provider)[0].poller;
    const endpoint = [...targets.values()].at(-2);
    const target = device.allocate(1, 2 ** 40, REMOTE_WRITE);
    [region.buffer[0], target.bytes[0]] = [1, 2];
    const { key, address } = carrier.region;
    device.queueTransfer(endpoint.qp, WrKind.probe, READ | SIGNALLED, target, 0, 1, key, address);
    device.submit();
    await eventually(() => !endpoint.isWorking);
    // Its socket is sound, so both ends would wait a while for that.
    connection.resetAndDestroy();
    t.not(target.bytes[0], 1);
  },

  async 'a region past the limit on pinned memory is refused, and closing one makes room'(t, setup) {
    const transport = await transportFor(t, setup, {
      ms_async_rdma_max_pinned: setup.provider.pinnedBytes() * 2 + 4 * MiB,
    });
    const { pinnedLimit, pinnedBytes } = transport.stats().rdma;
    const options = { size: Math.floor(((pinnedLimit * 7) / 8 - pinnedBytes) * 0.8), host: setup.host };
    const refusal = {
      code: 'ERR_VERBLINE_MEMORY_LIMIT',
      message: /cannot be pinned: .* is [\d.]+ MiB/,
      hint: /^Raise/,
    };
    t.match(await failureOf(exposeRegion(transport, { ...options, size: pinnedLimit })), refusal);
    const first = await exposeRegion(transport, options);
    t.match(await failureOf(exposeRegion(transport, { ...options, size: Math.floor((pinnedLimit * 7) / 8) })), refusal);
    await first.close();
    t.has(await openRegion(transport, (await exposeRegion(transport, options)).token), { size: options.size });
  },

  async 'keepalive probes do not disturb transfers'(t, setup) {
    const settings = { ms_async_rdma_keepalive_interval: 0.25 };
    const { peer, region, remote } = await exposeAndOpen(t, setup, { settings });
    const [expected, idle] = [Buffer.from(region.buffer), await openRegion(peer, region.token)];
    const probes = countProbes(t, setup.provider);
    const bytes = Buffer.from(expected);
    while (probes.count < 1) await Promise.all([remote.write(expected, 0), remote.read(bytes, 0), nextTurn()]);
    await idle.read(bytes, 0);
    t.ok(bytes.equals(expected));
  },

  async 'with no memory for copies, transfers still complete'(t, setup) {
    const settings = { ms_async_rdma_send_buffers: 1, ms_async_rdma_buffer_size: 4096 };
    const { peer, region, remote } = await exposeAndOpen(t, setup, { settings });
    const remotes = [remote, await openRegion(peer, region.token)];
    const targets = remotes.map(() => Buffer.alloc(region.size));
    await Promise.all(remotes.map((each, index) => each.read(targets[index], 0)));
    t.ok(targets.every((target) => target.equals(region.buffer)));
  },
};
