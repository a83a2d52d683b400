// One two-way stream of raw buffers, which is gRPC's quickest way to echo: no protobuf, and no call for each message.
import { promisify } from 'node:util';
import { Client, credentials, Server, ServerCredentials } from '@grpc/grpc-js';

const path = '/bench.Echo/Stream';
const asIs = (bytes) => bytes;
const options = { 'grpc.max_receive_message_length': -1, 'grpc.enable_channelz': 0, 'grpc.enable_http_proxy': 0 };

export async function serve({ host }) {
  const server = new Server(options);
  server.register(path, (call) => call.pipe(call), asIs, asIs, 'bidi');
  return promisify(server.bindAsync).call(server, `${host}:0`, ServerCredentials.createInsecure());
}

export function open({ host }, port, { size, depth = 1 }) {
  const client = new Client(`${host}:${port}`, credentials.createInsecure(), options);
  const call = client.makeBidiStreamRequest(path, asIs, asIs);
  const message = Buffer.alloc(size);
  return {
    run: (count) =>
      new Promise((resolve) => {
        let sent = 0;
        let received = 0;
        const refill = () => {
          for (; sent < count && sent - received < depth; sent++) call.write(message);
        };
        call.on('data', function onReply() {
          if (++received < count) return refill();
          call.off('data', onReply);
          resolve();
        });
        refill();
      }),
    async close() {
      await new Promise((resolve) => call.on('status', resolve).end());
      client.close();
    },
  };
}
