import t from 'tap';
import { ticksOf } from '../dist/device/provider.js';
import { Keepalive } from '../dist/protocol/keepalive.js';

const settings = { ms_async_rdma_keepalive_interval: 10, ms_async_rdma_keepalive_timeout: 10 };

/** The seconds after which a connection that hears nothing gives up. */
function patience({ bytesAhead = 0, kernelAnswers = false, othersAreHeard = false, movedBytes = 0 }) {
  const host = { ticks: 0, queueTicks: 0, connections: 2 };
  const keepalive = Object.assign(new Keepalive(settings, host, 0), { askKernel: () => (kernelAnswers ? 0 : 99) });
  for (let ticks = 1; ; ticks++) {
    host.ticks = othersAreHeard ? 0 : ticks;
    host.queueTicks--;
    keepalive.noteMoved(movedBytes);
    if (keepalive.tick(bytesAhead)) return ticks / ticksOf(1);
  }
}

t.equal(patience({ bytesAhead: 2 ** 20 }), 20, 'a dead host is found, whatever was sent');
t.equal(patience({ kernelAnswers: true }), 20, 'so is a path that carries only TCP');
t.equal(patience({ kernelAnswers: true, bytesAhead: 2 ** 17 }), 60, 'bytes ahead of the probe give it longer');
t.equal(patience({ othersAreHeard: true, bytesAhead: 2 ** 17 }), 60, 'also if only other connections are heard');
t.equal(Math.floor(patience({ movedBytes: 2 ** 20 })), 60, 'on iWARP, bulk does even if nothing is heard');
t.equal(patience({ movedBytes: 100 }), 20, 'but a few bytes do not');
