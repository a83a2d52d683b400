// Requests and replies that outlive their connection. Give it a list and take the RDMA device away: it goes on over TCP.
// Give it a host on each of two cards, and it goes on over the other.
//   node examples/failover.js async+rdma,async+posix 192.0.2.1 600
//   node examples/failover.js async+rdma 192.0.2.1,198.51.100.1 600
import { setTimeout as delay } from 'node:timers/promises';
import { createTransport } from 'verbline';
import { createMessenger } from 'verbline/messenger';

const ADD = 0x1001;
const [msType, hosts, count = '4'] = process.argv.slice(2);
const host = hosts?.split(',');
const transport = await createTransport(msType);

let total = 0;
const server = await createMessenger(transport, { name: 'osd.0' });
server.handle(ADD, ({ front }) => {
  total += Number(front);
  return { front: String(total) };
});
const address = await server.bind({ host });

const client = await createMessenger(transport, { name: 'osd.1' });
await client.bind({ host });
const session = client.connect(address);
session.on('state', ({ state, type }) => console.log(type ? `${state} on ${type}` : state));

for (let amount = 1; amount <= Number(count); amount++) {
  const reply = session.request({ type: ADD, front: String(amount) });
  // As a fault would. The request is still handled exactly once.
  if (amount === 3) session.disconnect();
  console.log(`+${amount} = ${(await reply).front} over ${session.type}`);
  await delay(100);
}

await Promise.all([client.close(), server.close()]);
await transport.close();
