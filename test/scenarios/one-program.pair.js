// What works within one host fails between two, or travels in the wrong traffic class and so runs lossy.
import t from 'tap';
import { roceUdpPort, startCapture } from '../lab/capture.js';
import { meet } from '../lab/pair.js';
import { checkEcho, checkQueuePairs, startClient, startServer } from './harness/echo-program.js';
import {
  checkNoRnr,
  closed,
  echo,
  isFull,
  labHost,
  MiB,
  oneForEachDevice,
  rdmaSetups,
  roundTrip,
  scenario,
  serve,
  tcpSetup,
  transportFor,
} from './harness/scenario.js';

const mebibytes = isFull ? 256 : 4;

scenario(
  t,
  `one program echoes ${mebibytes} MiB between two hosts`,
  async (t, setup) => {
    const server = labHost === 1 ? await startServer(t, setup) : undefined;
    const port = await meet('listening', server?.port);
    const client = labHost === 2 ? await startClient(t, setup, port, mebibytes) : undefined;
    await meet('connected');
    checkQueuePairs(t, setup, server ?? client);
    await meet('counted');
    if (client) await checkEcho(t, client, mebibytes);
    else t.equal(await server.exited, 0);
    checkNoRnr(t, setup);
  },
  isFull ? [tcpSetup, ...oneForEachDevice] : oneForEachDevice,
);

/** The management datagrams of rdma-cm go to queue pair 1, and the kernel chooses their class. */
const isOfOurQueuePairs = ({ destinationPort, payload }) =>
  destinationPort === roceUdpPort && payload.readUIntBE(5, 3) !== 1;

scenario(
  t,
  'each end marks all its packets with its own traffic class',
  async (t, setup) => {
    const trafficClass = labHost === 1 ? 104 : 184;
    const transport = await transportFor(t, setup, { ms_async_rdma_dscp: trafficClass });
    const listener = await serve(transport, setup.host, echo);
    const packets = startCapture(setup.netdev);
    const connection = await transport.connect(await meet('listening', listener.at));
    for (const length of [10, 50_000, MiB]) await roundTrip(connection, length);
    await closed(connection.end());
    await meet('done');
    const ours = packets().filter((packet) => packet.source === setup.host && isOfOurQueuePairs(packet));
    t.ok(ours.length > 50, `${ours.length} packets were seen, as dialer and as listener`);
    t.same([...new Set(ours.map((packet) => packet.trafficClass))], [trafficClass]);
    checkNoRnr(t, setup);
  },
  rdmaSetups.filter(({ type }) => type === 'async+rdma'),
);
