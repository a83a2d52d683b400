import { randomInt } from 'node:crypto';
import { addressKey, canBeDialled, formatAddresses, fromWire } from '../address.js';
import type { Greeting } from '../wire/auth.js';
import type { Control } from '../wire/control.js';
import type { EntityType } from '../wire/entity.js';
import type { EntityAddress } from '../wire/entity-address.js';
import { type Peer, wrongPeer } from '../wire/handshake.js';

export function randomNonce(): number {
  return randomInt(1, 2 ** 32);
}

/** Who a messenger is to its peers. */
export interface LocalEntity extends Greeting {
  readonly features: { supported: bigint; required: bigint };
  readonly usesTls: boolean;
  /** Its backends, by preference. */
  readonly types: string[];
  /** What it is known by while it is not bound. */
  readonly nonce: number;
  /** Raised for each attempt to connect, so that a peer can tell their order. */
  globalSeq: number;
}

export interface PeerOptions {
  addresses: EntityAddress[];
  /** What the user expects to find there. */
  name?: string;
  type?: EntityType;
  anonymous?: boolean;
}

/** Who a session's peer is, and who we are to it. */
export class SessionPeer {
  /** Where to dial it. */
  readonly addresses: EntityAddress[];
  name: string | undefined;
  /** The type that it must have, if there is one. */
  readonly type: EntityType | undefined;
  features = 0n;
  /** Undefined for one of Ceph's. */
  greeting: Greeting | undefined;
  /** The addresses by which it knows us. They are fixed by the first connection, since it finds the session by them. */
  identity: EntityAddress[] = [];
  /** The type that it showed when it last connected. */
  lastType: EntityType | undefined;
  readonly local: LocalEntity;
  /** Files the session under one more address, unless another session has it. Its messenger sets this. */
  claim!: (key: string) => boolean;
  #isNameFixed: boolean;
  #isAnonymous: boolean;

  constructor(local: LocalEntity, { addresses, name, type, anonymous = false }: PeerOptions) {
    this.local = local;
    this.addresses = addresses;
    this.name = name;
    this.type = type;
    this.#isNameFixed = name !== undefined;
    this.#isAnonymous = anonymous;
  }

  /** For errors. */
  get label(): string {
    return (this.name === undefined ? '' : `${this.name} at `) + formatAddresses(this.addresses);
  }

  /** Whether the peer could dial us, were it to have something to send. */
  get canReachUs(): boolean {
    return canBeDialled(this.identity) && addressKey(this.identity) === addressKey(this.local.addresses);
  }

  /** Under TLS, a stranger may not step into a session whose peer has yet to show its name. */
  get isUnproven(): boolean {
    return this.local.usesTls && !this.#isNameFixed;
  }

  expect(name: string): void {
    if (this.name !== undefined && this.name !== name) throw wrongPeer(this.name, name);
    this.name = name;
    this.#isNameFixed = true;
  }

  mayBe({ name }: Peer): boolean {
    return !this.#isNameFixed || name === undefined || name === this.name;
  }

  /** Throws if it is not who it should be. */
  #verify(peer: Peer): void {
    if (!this.mayBe(peer)) throw wrongPeer(peer.name as string, this.name as string);
    this.name = peer.name ?? this.name;
    this.lastType = peer.type;
    this.greeting = peer.greeting;
    if (this.local.usesTls) this.#isNameFixed = true;
  }

  accepted(peer: Peer): void {
    this.#verify(peer);
    if (this.identity.length === 0) this.identity = this.local.addresses;
  }

  dialled(peer: Peer, type: string): void {
    this.#verify(peer);
    const { local } = this;
    const announced = fromWire(peer.greeting?.addresses ?? [], type);
    // The address that we dialled may be another name for ourselves, or for a peer with which we have a session.
    // It keeps one session for each of our addresses, so a second one needs an address of its own.
    if (announced.length > 0 && !this.#isAnonymous) {
      const key = addressKey(announced);
      const isOurs = key !== addressKey(local.addresses) && this.claim(key);
      this.#isAnonymous = !isOurs && this.identity.length === 0;
    }
    if (this.identity.length > 0) return;
    const nonce = this.#isAnonymous ? randomNonce() : local.nonce;
    const unbound: EntityAddress = { kind: 'any', nonce, host: peer.seesUsAs.host, port: 0 };
    this.identity = local.addresses.length > 0 && !this.#isAnonymous ? local.addresses : [unbound];
  }

  identified(ident: Control<'CLIENT_IDENT' | 'SERVER_IDENT'>): void {
    this.features = ident.supported & this.local.features.supported;
    if (this.name === undefined && ident.gid >= 0n) this.name = `${this.lastType}.${ident.gid}`;
  }
}
