import { isOutOfDescriptors, outOfDescriptors } from '../device/errors.js';

/** The address from which this host would reach `host`. Connecting a UDP socket asks the routes and sends nothing. */
export async function sourceAddressFor(host: string): Promise<string | undefined> {
  const { createSocket } = await import('node:dgram');
  const socket = createSocket(host.includes(':') ? 'udp6' : 'udp4');
  try {
    return await new Promise((resolve, reject) => {
      socket.on('error', (error) => (isOutOfDescriptors(error) ? reject(outOfDescriptors(error)) : resolve(undefined)));
      socket.bind({ exclusive: true }, () => {
        socket.connect(9, host, (error?: Error) => resolve(error ? undefined : socket.address().address));
      });
    });
  } finally {
    socket.close();
  }
}
