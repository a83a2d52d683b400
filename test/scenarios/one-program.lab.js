// A transport that is "pluggable" needs changes to the program, or root, or quietly runs on TCP.
import t from 'tap';
import { checkEcho, checkQueuePairs, startClient, startServer } from './harness/echo-program.js';
import { asOrdinaryUser, checkNoRnr, isFull, oneForEachDevice, scenario, tcpSetup } from './harness/scenario.js';

const mebibytes = isFull ? 256 : 12;

const runBoth = (prefix) => async (t, setup) => {
  const server = await startServer(t, setup, prefix);
  const client = await startClient(t, setup, server.port, mebibytes, prefix);
  for (const end of [server, client]) checkQueuePairs(t, setup, end);
  await checkEcho(t, client, mebibytes);
  t.equal(await server.exited, 0);
  checkNoRnr(t, setup);
};

const setups = [tcpSetup, ...oneForEachDevice];
scenario(t, `one program echoes ${mebibytes} MiB between two processes`, runBoth([]), setups);
scenario(t, 'and as an ordinary user under ulimit -l 8192', runBoth(asOrdinaryUser), setups);
