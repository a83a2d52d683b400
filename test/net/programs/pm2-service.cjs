// Knows nothing of verbline. It answers with the type of its connection.
const http = require('node:http');

const server = http.createServer(({ socket }, response) => response.end(socket.type ?? 'plain'));
server.listen(process.env.PORT);
process.on('SIGINT', () => server.close(() => process.exit()));
