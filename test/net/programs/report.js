// Loaded beside the preload. At exit it prints the bytes that each backend carried.
import cluster from 'node:cluster';
import { subscribe } from 'node:diagnostics_channel';

const connections = [];
subscribe('verbline:connection:open', ({ connection }) => connections.push(connection));
process.on('exit', () => {
  const bytes = {};
  for (const { type, bytesWritten, bytesRead } of connections)
    bytes[type] = (bytes[type] ?? 0) + bytesWritten + bytesRead;
  if (cluster.isPrimary) console.log(JSON.stringify(bytes));
});
