// An echo daemon that starts as root and serves as another user. Settings come from the environment or ceph.conf.
//   VERBLINE_MS_TYPE=async+rdma node examples/daemon.js --host 192.0.2.1 --user nobody --group nogroup
import { parseArgs } from 'node:util';
import { createStack, daemonize, formatAddress, loadConfig, ready } from 'verbline';

const text = { type: 'string' };
const options = { host: text, port: text, user: text, group: text, log: text, foreground: { type: 'boolean' } };
const { host, port, user, group, log, foreground } = parseArgs({ options }).values;

// First of all, since no device can follow the process into the background. A failure below still reaches the terminal.
if (!foreground) await daemonize({ logFile: log });

const stack = await createStack(await loadConfig());
if (user) {
  process.initgroups(user, group ?? user);
  process.setgid(group ?? user);
  process.setuid(user);
}

const listener = await stack.public.listen({ host, port });
listener.on('connection', (connection) => connection.on('error', console.error).pipe(connection));
process.once('SIGTERM', () => stack.close());

console.log(`process ${process.pid}, user ${process.getuid()}, listens on ${formatAddress(listener.addresses()[0])}`);
await ready();
