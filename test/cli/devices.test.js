import { existsSync } from 'node:fs';
import t from 'tap';
import { bytesPerUnit, compareCounters } from '../../packages/cli/dist/commands/counters/index.js';
import { verbline } from './processes.js';

t.test('with no RDMA', { skip: existsSync('/sys/class/infiniband') && 'this host has RDMA' }, async (t) => {
  t.match(await verbline(['devices']), { status: 0, stdout: /^No RDMA device: .+\n {2}hint: .+/ });
  const listed = JSON.parse((await verbline(['devices', '--json'])).stdout);
  t.match(listed, { devices: { length: 0 }, unavailable: { reason: /./, hint: /./ } });
  t.match(await verbline(['counters', '--watch']), { status: 1, stderr: /no RDMA device/ });
});

t.test('only a fault that rises is marked', async (t) => {
  const port = (counters) => [{ device: 'mlx5_0', port: 1, counters }];
  const before = port({ port_xmit_data: 100, symbol_error: 7, out_of_sequence: 1, port_xmit_discards: 9 });
  const after = port({ port_xmit_data: 300, symbol_error: 7, out_of_sequence: 4, port_xmit_discards: 0 });
  t.same(compareCounters(before, after, 2)[0].counters, {
    port_xmit_data: { value: 300, perSecond: 100, risingError: false },
    symbol_error: { value: 7, perSecond: 0, risingError: false },
    out_of_sequence: { value: 4, perSecond: 1.5, risingError: true },
    port_xmit_discards: { value: 0, perSecond: 0, risingError: false },
  });
  const isMarked = (name) => compareCounters(port({ [name]: 0 }), port({ [name]: 1 }), 1)[0].counters[name].risingError;
  const faults = ['rcvd_seq_err', 'VL15_dropped', 'tcpInProtoErrors', 'tcpRetransSegs', 'ip4OutNoRoutes'];
  const healthy = ['ack_deferred', 'req_cqe_flush_error', 'sent_pkts', 'iwInRdmaSends'];
  t.same([...faults, ...healthy].filter(isMarked), faults);
  t.same(['port_xmit_data', 'ip4InOctets', 'sent_pkts'].map(bytesPerUnit), [4, 1, undefined]);
});
