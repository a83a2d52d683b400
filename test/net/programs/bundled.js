// What is bundled: a request through a messenger, and its metrics. Usage: MS_TYPE
import { createTransport } from 'verbline';
import * as http from 'verbline/http';
import { createMessenger } from 'verbline/messenger';
import * as metrics from 'verbline/metrics';
import * as net from 'verbline/net';

async function main() {
  const transport = await createTransport(process.argv[2]);
  const server = await createMessenger(transport, { name: 'osd.0' });
  server.handle(1, ({ data }) => ({ data }));
  const client = await createMessenger(transport, { name: 'client.a' });
  const { data } = await client.connect(await server.bind()).request({ type: 1, data: Buffer.alloc(100_000) });
  console.log(transport.type, data.length, [http.serve, net.attach, metrics.registerMetrics].every(Boolean));
  await Promise.all([client.close(), server.close()]);
}

void main();
