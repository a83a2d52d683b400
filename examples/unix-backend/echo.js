// An echo on the backend that ceph.conf names. Run: node examples/unix-backend/echo.js
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { createStack, loadConfig } from 'verbline';
import { unix } from './backend.js';

const backends = [unix];
const config = await loadConfig({ file: fileURLToPath(new URL('ceph.conf', import.meta.url)), backends });
const stack = await createStack(config, { backends });

const listener = await stack.public.listen({ host: '127.0.0.1', port: 0 });
listener.on('connection', (connection) => connection.pipe(connection));
const connection = await stack.public.connect(listener.addresses());
console.log(await text(connection.end(`hello over ${connection.type}`)));
await stack.close();
