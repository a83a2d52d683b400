// Echoes from dealer to dealer, which has no envelope, and with no high-water mark. zeromq has no checksum.
import { Dealer } from 'zeromq';

const options = { sendHighWaterMark: 0, receiveHighWaterMark: 0, linger: 0 };

async function echoForever(socket) {
  for (;;) await socket.send(await socket.receive());
}

export async function serve({ host }) {
  const socket = new Dealer(options);
  await socket.bind(`tcp://${host}:*`);
  void echoForever(socket);
  return socket.lastEndpoint;
}

async function keepInFlight(socket, message, depth, progress) {
  for (let sent = 1; sent < depth; sent++) await socket.send(message);
  for (; ; progress.messages++) {
    await socket.send(message);
    const [reply] = await socket.receive();
    if (reply.length !== message.length) throw new Error(`${reply.length} bytes came back for ${message.length}`);
  }
}

export function start({ size, depth = 1 }, endpoint, progress) {
  const socket = new Dealer(options);
  socket.connect(endpoint);
  void keepInFlight(socket, Buffer.alloc(size, 1), depth, progress);
}
