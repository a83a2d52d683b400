import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../cli/processes.js';
import { deliver, ECHO, echo, Fixture } from './fixture.js';

/** Makes a certificate authority, and gives the function that issues `tls` options for a common name. */
export function authority() {
  const cwd = scratch();
  const read = (file) => readFileSync(join(cwd, file));
  const request = (name, ...more) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    const certificate = ['-x509', '-days', '2', '-subj', `/CN=${name}`, '-out', `${name}.pem`];
    execFileSync('openssl', ['req', ...key, ...certificate, ...more], { cwd, stdio: 'pipe' });
    return { key: read(`${name}.key`), cert: read(`${name}.pem`), ca: read('ca.pem') };
  };
  request('ca');
  return (name) => request(name, '-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', 'basicConstraints=CA:FALSE');
}

export async function talksInPrivate(t, setup, issue) {
  const fixture = await Fixture.open(t, setup);
  const server = await fixture.server('osd.0', { tls: issue('osd.0') });
  const client = await fixture.server('osd.1', { tls: issue('osd.1') });
  const [session, back] = [client.connect(server.address), server.connect(client.address)];
  t.same(await Promise.all([echo(session), echo(back)]), ['hello', 'hello'], 'both dial at once');
  session.disconnect();
  const data = Buffer.alloc(2 * 1024 * 1024, 'secret');
  t.ok((await session.request({ type: ECHO, data })).data.equals(data));
  await deliver(back, 'note');
  t.same([session.name, back.name, client.notes], ['osd.0', 'osd.1', ['note']]);
  await client.close();
}
