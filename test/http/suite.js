import { createTransport } from 'verbline';
import { testClosing } from './closing.js';
import { testLibraries } from './libraries.js';
import { testNodeServers } from './node-servers.js';

export function testHttp(t, { name, type, settings, host, backends }) {
  const open = async (t) => {
    const transport = await createTransport(type, settings, { backends });
    t.teardown(() => transport.close());
    return transport;
  };
  t.test(name, async (t) => {
    testNodeServers(t, { host, open });
    testLibraries(t, { host, open });
    testClosing(t, { host, open });
  });
}
