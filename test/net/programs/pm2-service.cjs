// Knows nothing of verbline. It answers with the type of its connection.
const cluster = require('node:cluster');
const http = require('node:http');

const server = http.createServer(({ socket }, response) => response.end(socket.type ?? 'plain'));
server.listen(process.env.PORT);
// With `server.close` alone, Node's primary keeps for ever a connection that it hands to a worker which is exiting.
process.on('SIGINT', () => cluster.worker.disconnect());
process.on('disconnect', () => process.exit());
