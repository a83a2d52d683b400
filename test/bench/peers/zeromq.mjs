// Dealer to dealer, which has no envelope, and with no high-water mark.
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

export function open(_, endpoint, { size, depth = 1 }) {
  const socket = new Dealer(options);
  socket.connect(endpoint);
  const message = Buffer.alloc(size);
  return {
    async run(count) {
      for (let sent = 0, received = 0; received < count; received++) {
        for (; sent < count && sent - received < depth; sent++) await socket.send(message);
        const [reply] = await socket.receive();
        if (reply.length !== size) throw new Error(`${reply.length} bytes came back for ${size}`);
      }
    },
    close: () => socket.close(),
  };
}
