import { once } from 'node:events';
import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { type Connection, VerblineError } from '@verbline/core';
import { checkObject, escapeText, invalidArgument } from '@verbline/core/internal';
import type { Claim, TlsOptions } from '../api.js';
import { asError, authError, ignore } from '../errors.js';

type NodeTls = typeof import('node:tls') & typeof import('@verbline/core/net');

function namesItsCertificate({ name, certificate }: Claim): boolean {
  const alternatives = certificate.subjectAltName?.split(', ') ?? [];
  return alternatives.includes(`DNS:${name}`) || (certificate.subject ?? '').split('\n').includes(`CN=${name}`);
}

function handshakeError(cause: unknown): VerblineError {
  const reason = (cause as { reason?: string }).reason ?? asError(cause).message;
  return new VerblineError('ERR_VERBLINE_TLS', `The TLS handshake failed: ${escapeText(reason)}`, {
    hint: 'Give both ends `tls`, with certificates that are in date and that the `ca` of the other has signed.',
    cause,
  });
}

/** TLS 1.3 with certificates on both sides, over any connection. */
export class Tls {
  readonly #node: NodeTls;
  readonly #material: Omit<TlsOptions, 'authorize'> & { minVersion: 'TLSv1.3' };
  readonly #context: ReturnType<NodeTls['createSecureContext']>;
  readonly #authorize: NonNullable<TlsOptions['authorize']>;

  private constructor(node: NodeTls, { ca, cert, key, passphrase, crl, authorize = namesItsCertificate }: TlsOptions) {
    this.#node = node;
    this.#material = { ca, cert, key, passphrase, crl, minVersion: 'TLSv1.3' };
    this.#authorize = authorize;
    try {
      this.#context = node.createSecureContext(this.#material);
    } catch (cause) {
      const message = `The TLS key or certificate is of no use: ${asError(cause).message}`;
      const hint = 'Pass the contents of the PEM files, not their paths, and the key that belongs to the certificate.';
      throw new VerblineError('ERR_VERBLINE_TLS', message, { hint, cause });
    }
  }

  static async create(options: TlsOptions): Promise<Tls> {
    checkObject('tls', options);
    for (const part of ['ca', 'cert', 'key'] as const) {
      // Without a `ca`, Node would trust every public authority.
      if (!options[part]?.length) throw invalidArgument(`tls.${part}`, 'the contents of a PEM file', undefined);
    }
    if (options.authorize !== undefined && typeof options.authorize !== 'function') {
      throw invalidArgument('tls.authorize', 'a function', options.authorize);
    }
    return new Tls({ ...(await import('node:tls')), ...(await import('@verbline/core/net')) }, options);
  }

  /** Resolves once the peer's certificate has been verified. Destroying the connection makes it reject. */
  async secure(connection: Connection, role: 'client' | 'server'): Promise<TLSSocket> {
    try {
      const plain = this.#node.asSocket(connection);
      const socket = await (role === 'client' ? this.#dial(plain) : this.#accept(plain));
      if (!socket.authorized) throw new Error(`its certificate was refused (${socket.authorizationError})`);
      return socket;
    } catch (cause) {
      connection.destroy();
      throw handshakeError(cause);
    }
  }

  async checkClaim(socket: TLSSocket, name: string | undefined, address: string | undefined): Promise<void> {
    const certificate = socket.getPeerX509Certificate();
    if (name !== undefined && certificate && (await this.#authorize({ name, certificate, address })) === true) return;
    throw authError(
      `The certificate "${escapeText(certificate?.subject ?? '')}" may not claim the name ${name ?? 'that it withheld'}`,
      'Put the entity name in the common name or a DNS name of the certificate, or allow it in `tls.authorize`.',
    );
  }

  #dial(connection: Socket): Promise<TLSSocket> {
    // A certificate names an entity and not a host, and `checkClaim` checks that.
    const options = { secureContext: this.#context, rejectUnauthorized: true, checkServerIdentity: () => undefined };
    const socket = this.#node.connect({ socket: connection, ...options }).on('error', ignore);
    return new Promise((resolve, reject) => {
      once(socket, 'secureConnect').then(() => resolve(socket), reject);
      socket.once('close', () => reject(new Error('the connection closed')));
    });
  }

  #accept(connection: Socket): Promise<TLSSocket> {
    // Only a server verifies a client's certificate, and only one of its own tells which connection a socket is for.
    // It is told not to reject, since it would then hide the reason; `secure` rejects instead.
    const server = this.#node.createServer({ ...this.#material, requestCert: true, rejectUnauthorized: false });
    return new Promise((resolve, reject) => {
      server.once('secureConnection', (socket) => resolve(socket.on('error', ignore))).on('tlsClientError', reject);
      server.emit('connection', connection);
    });
  }
}
