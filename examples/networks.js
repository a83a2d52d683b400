// Takes the public and the cluster network from a file, and carries a line over each.
//   node examples/networks.js examples/networks.conf osd.3
import { text } from 'node:stream/consumers';
import { createStack, formatAddress, loadConfig } from 'verbline';

const [file, name = 'osd.3'] = process.argv.slice(2);
const stack = await createStack(await loadConfig({ file, name }));

for (const network of ['public', 'cluster']) {
  const listener = await stack[network].listen();
  listener.on('connection', (connection) => connection.on('error', console.error).end(`hello from ${name}`));
  const addresses = listener.addresses();
  const connection = await stack[network].connect(addresses);
  console.log(`${network}: ${await text(connection)} at ${formatAddress(addresses[0])} over ${connection.type}`);
}
await stack.close();
