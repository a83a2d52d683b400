// What a short program pays: with a port, the import and one TCP connection. Without, Node's own start.
const port = Number(process.argv[2]);
if (port) {
  const { createTransport } = await import('verbline');
  const transport = await createTransport('async+posix');
  (await transport.connect({ port })).destroy();
}
