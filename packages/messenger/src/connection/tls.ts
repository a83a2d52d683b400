import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { Connection } from '@verbline/core/api/contract';
import { checkObject, invalidArgument } from '@verbline/core/util/arguments';
import { ignore, VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import type { Claim, TlsOptions } from '../api.js';
import { asError, authError } from '../errors.js';

function namesItsCertificate({ name, certificate }: Claim): boolean {
  const alternatives = certificate.subjectAltName?.split(', ') ?? [];
  return alternatives.includes(`DNS:${name}`) || (certificate.subject ?? '').split('\n').includes(`CN=${name}`);
}

function unusableKey(cause: Error): never {
  const hint = 'Pass the contents of the PEM files, not their paths, and the key that belongs to the certificate.';
  const message = `The TLS key or certificate is of no use: ${cause.message}`;
  throw new VerblineError('ERR_VERBLINE_TLS', message, { hint, cause });
}

function failHandshake(cause: unknown): never {
  const reason = (cause as { reason?: string }).reason ?? asError(cause).message;
  throw new VerblineError('ERR_VERBLINE_TLS', `The TLS handshake failed: ${escapeText(reason)}`, {
    hint: 'Give both ends `tls`, with certificates that are in date and that the `ca` of the other has signed.',
    cause,
  });
}

export type Tls = Awaited<ReturnType<typeof createTls>>;

/** TLS 1.3 with certificates on both sides, over any connection. */
export async function createTls(options: TlsOptions) {
  checkObject('tls', options);
  const { ca, cert, key, passphrase, crl, authorize = namesItsCertificate } = options;
  for (const part of ['ca', 'cert', 'key'] as const) {
    // Without a `ca`, Node would trust every public authority.
    if (!options[part]?.length) throw invalidArgument(`tls.${part}`, 'the contents of a PEM file', undefined);
  }
  if (typeof authorize !== 'function') throw invalidArgument('tls.authorize', 'a function', authorize);
  const [tls, { asSocket }] = await Promise.all([import('node:tls'), import('@verbline/core/socket/net-socket')]);
  const material = { ca, cert, key, passphrase, crl, minVersion: 'TLSv1.3' } as const;
  const secureContext = await Promise.resolve(material).then(tls.createSecureContext).catch(unusableKey);

  const handshake = (socket: Socket, role: 'client' | 'server'): Promise<TLSSocket> =>
    new Promise((resolve, reject) => {
      if (role === 'client') {
        // A certificate names an entity and not a host, and `checkClaim` checks that.
        const own = { socket, secureContext, rejectUnauthorized: true, checkServerIdentity: () => undefined };
        const secured: TLSSocket = tls.connect(own, () => resolve(secured)).on('error', reject);
        return void secured.once('close', () => reject(new Error('the connection closed')));
      }
      // Only a server verifies a client's certificate, and only one of its own tells which connection a socket is for.
      // It is told not to reject, since it would then hide the reason; `secure` rejects instead.
      const server = tls.createServer({ ...material, requestCert: true, rejectUnauthorized: false });
      server.once('secureConnection', (secured) => resolve(secured.on('error', ignore))).on('tlsClientError', reject);
      server.emit('connection', socket);
    });

  return {
    /** Resolves once the peer's certificate has been verified. Destroying the connection makes it reject. */
    async secure(connection: Connection, role: 'client' | 'server'): Promise<TLSSocket> {
      const socket = await handshake(asSocket(connection), role).catch(failHandshake);
      return socket.authorized ? socket : failHandshake(`its certificate was refused (${socket.authorizationError})`);
    },

    async checkClaim(socket: TLSSocket, name: string | undefined, address: string | undefined): Promise<void> {
      const certificate = socket.getPeerX509Certificate();
      if (name !== undefined && certificate && (await authorize({ name, certificate, address })) === true) return;
      throw authError(
        `The certificate "${escapeText(certificate?.subject ?? '')}" may not claim the name ${name ?? 'that it withheld'}`,
        'Put the entity name in the common name or a DNS name of the certificate, or allow it in `tls.authorize`.',
      );
    },
  };
}
