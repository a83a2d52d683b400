import { execFileSync } from 'node:child_process';

/** A self-signed certificate for IP addresses, which serves as its own authority. */
export function certificateFor(...addresses) {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', '-'];
  const names = [
    '-subj',
    '/CN=verbline test',
    '-addext',
    `subjectAltName=${addresses.map((address) => `IP:${address}`)}`,
  ];
  const pem = execFileSync('openssl', ['req', '-x509', '-days', '2', ...key, ...names], { stdio: 'pipe' });
  return { key: pem, cert: pem, ca: pem };
}
