// Knows nothing of verbline. Two workers learn their port from a message that is sent at once. Usage: HOST PORT
const cluster = require('node:cluster');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');

const host = process.argv[2];

async function main() {
  const workers = [cluster.fork(), cluster.fork()];
  for (const worker of workers) worker.send(Number(process.argv[3]));
  const [[{ port }], [other]] = await Promise.all(workers.map((worker) => once(worker, 'listening')));
  const answers = new Set();
  for (let count = 0; count < 4; count++) answers.add(await text(net.connect(port, host)));
  console.log(port === other.port, [...answers].sort().join());
  cluster.disconnect();
}

if (cluster.isPrimary) void main();
else {
  const server = net.createServer((socket) => socket.end(`${cluster.worker.id} ${socket.type}`));
  process.on('message', (port) => server.listen(port));
}
