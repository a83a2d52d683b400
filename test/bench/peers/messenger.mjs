import { createTransport } from 'verbline';
import { createMessenger } from 'verbline/messenger';

const echo = 0x1001;

export async function serve({ type, host, settings }) {
  const messenger = await createMessenger(await createTransport(type, settings), { name: 'osd.0' });
  messenger.handle(echo, ({ data }) => ({ data }));
  return messenger.bind({ host });
}

export async function open({ type, settings }, address, { size, depth = 1, connections = 1 }) {
  const transport = await createTransport(type, settings);
  const messenger = await createMessenger(transport, { name: 'client.bench' });
  const sessions = Array.from({ length: connections }, (_, index) =>
    messenger.connect(address, { anonymous: index > 0 }),
  );
  const data = Buffer.alloc(size);
  return {
    async run(count) {
      let left = count;
      const lane = async (session) => {
        while (left-- > 0) {
          const reply = await session.request({ type: echo, data });
          if (reply.data.length !== size) throw new Error(`${reply.data.length} bytes came back for ${size}`);
        }
      };
      await Promise.all(sessions.flatMap((session) => Array.from({ length: depth }, () => lane(session))));
    },
    close: () => messenger.close().then(() => transport.close()),
  };
}
