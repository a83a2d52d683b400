// Prints whether V8 keeps each socket of an HTTP exchange as a plain structure. A dictionary slows every access of Node's.
const http = require('node:http');

const isFast = new Function('object', 'return %HasFastProperties(object)');
const describe = (socket) => `${socket.type} ${isFast(socket)} ${isFast(socket._handle)}`;

const server = http.createServer(({ socket }, response) => response.end(describe(socket)));
server.listen(0, '127.0.0.1', () => {
  http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (response) => {
    const own = describe(response.socket);
    response.on('data', (other) => console.log(`${own}, ${other}`)).on('end', () => server.close());
  });
});
