import t from 'tap';
import { certificateFor } from '../http/certificate.js';
import { siw, usuallyOn } from '../lab/devices.js';
import { checkCarried, checkPrimary, preloaded } from './preload.js';

for (const { name, type, host } of usuallyOn(siw)) {
  const env = { VERBLINE_MS_TYPE: type, VERBLINE_MS_ROUTES: `${host}/24:7000-7009` };

  t.test(`${name}: Fastify with fetch, ws and grpc-js`, async (t) => {
    checkCarried(t, await preloaded(['libraries.js', host, 7000], env), type, 3 * 4);
  });

  t.test(`${name}: Node's own clients and servers, from CommonJS`, async (t) => {
    const result = await preloaded(['node-modules.cjs', host, 7005], { ...env, PEM: certificateFor(host).ca });
    checkCarried(t, result, type, 14 * 4);
  });

  t.test(`${name}: a clustered program`, (t) => checkPrimary(t, env, host, 0));

  t.test(`${name}: a wildcard is also served on loopback, and a routed dial never falls back`, async (t) => {
    const program = `
      const server = net.createServer((socket) => socket.end(socket.type ?? 'tcp')).listen(7006, async () => {
        for (const host of ['${host}', '127.0.0.1']) console.log(String(await net.connect(7006, host).toArray()));
        server.close();
        const lookup = (name, options, done) => done(null, ['127.0.0.1', '${host}'].map((address) => ({ address, family: 4 })));
        const local = net.createServer().listen(7007, '127.0.0.1').unref();
        net.connect({ host: 'both.invalid', port: 7007, lookup }).on('error', (error) => console.log(error.code, error.address));
      });`;
    t.equal((await preloaded(['--eval', program], env)).printed, `${type}\ntcp\nECONNREFUSED ${host}`);
  });
}
