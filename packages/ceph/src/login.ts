import { randomBytes } from 'node:crypto';
import type { Config } from '@verbline/config';
import { VerblineError } from '@verbline/core/util/errors';
import { splitList } from '@verbline/core/util/text';
import {
  AUTH_METHODS,
  type AuthClient,
  type AuthDone,
  type AuthOutcome,
  type AuthRefusal,
  type AuthRequest,
  CONNECTION_MODES,
  Encoder,
  type EntityName,
  encodeEntityName,
  formatEntityName,
  parseCephName,
} from '@verbline/messenger/internal';
import type { MonitorSession } from './api.js';
import { answerChallenge, openReply } from './cephx.js';
import { type Credential, findKey } from './keyring.js';

type Method = MonitorSession['auth'];
type Mode = MonitorSession['mode'];

const MONITOR_LOGIN = 10;
const EOPNOTSUPP = 95;

/** Who we are and what we offer. The key is read once, so that it outlasts a change of user. */
export interface LoginPlan {
  name: EntityName;
  /** By preference; never empty. */
  methods: Method[];
  modes: Mode[];
  /** Absent if cephx is not allowed, and an error if it is but there is no key. */
  credential: Credential | Error | undefined;
}

export function planLogin(config: Config): LoginPlan {
  const list = (key: string): string[] => splitList(String(config.get(key)).toLowerCase());
  const [older, current] = [list('auth_supported'), list('auth_client_required')];
  // Ceph 20 ignores the older option, so a stale `none` there must not keep us from a cluster that wants cephx.
  const allowed = [...new Set([...older, ...current.filter((method) => older.length === 0 || method === 'cephx')])];
  const modes = list('ms_mon_client_mode') as Mode[];
  const credential = allowed.includes('cephx') ? findKey(config) : undefined;
  const methods = allowed.filter((method): method is Method => {
    if (method === 'none') return modes.includes('crc');
    return method === 'cephx' && modes.length > 0 && !(credential instanceof Error);
  });
  if (methods.length > 0) return { name: parseCephName(config.name), methods, modes, credential };
  if (credential instanceof Error) throw credential;
  const message = `auth_client_required = ${allowed.join(', ')} with ms_mon_client_mode = ${modes.join(' ')} leaves no way to log in`;
  throw new VerblineError('ERR_VERBLINE_CONFIG', message, {
    hint: 'Allow cephx with secure or crc, or none with crc. gss is not supported.',
  });
}

/** One connection's way through the methods that both ends allow. */
export class Login implements AuthClient {
  /** When the transport gave a connection. */
  connectedAt: number | undefined;
  /** Whether the peer has shown that it speaks msgr2. */
  hasBegun = false;
  mode: Mode = 'crc';
  readonly name: EntityName;
  readonly #plan: LoginPlan;
  #methods: Method[];

  constructor(plan: LoginPlan) {
    this.name = plan.name;
    this.#plan = plan;
    this.#methods = plan.methods;
  }

  get method(): Method {
    return this.#methods[0] as Method;
  }

  connected(): this {
    this.connectedAt = performance.now();
    return this;
  }

  start(): AuthRequest {
    this.hasBegun = true;
    const modes = this.method === 'none' ? (['crc'] as const) : this.#plan.modes;
    return {
      method: AUTH_METHODS[this.method],
      modes: modes.map((mode) => CONNECTION_MODES[mode]),
      payload: encodeEntityName(new Encoder().u8(MONITOR_LOGIN), this.name).u64(0).finish(),
    };
  }

  more(payload: Buffer): Buffer {
    if (this.method === 'cephx') return this.proof(payload);
    throw unaskedChallenge();
  }

  proof(challenge: Buffer): Buffer {
    if (!this.#plan.methods.includes('cephx')) throw unaskedChallenge();
    return answerChallenge(this.#credential.key, challenge, randomBytes(8).readBigUInt64LE());
  }

  /** msgr v1 is offered every method at once, and does not say which it would have taken. */
  refusedOnV1(result: number): VerblineError {
    const { methods } = this.#plan;
    if (methods.includes('cephx') && result !== -EOPNOTSUPP) return this.#wrongKey();
    const other = methods.includes('cephx') ? AUTH_METHODS.none : AUTH_METHODS.cephx;
    return this.#nothingInCommon({ methods: [other], modes: [CONNECTION_MODES.crc] });
  }

  /** A rejected key is never a reason to go on without one. */
  refused(refusal: AuthRefusal): AuthRequest {
    if (this.method === 'cephx' && refusal.result !== -EOPNOTSUPP) throw this.#wrongKey();
    const left = this.#methods.slice(1).filter((method) => refusal.methods.includes(AUTH_METHODS[method]));
    if (left.length === 0) throw this.#nothingInCommon(refusal);
    this.#methods = left;
    return this.start();
  }

  done({ mode, payload }: AuthDone): AuthOutcome {
    this.mode = mode === CONNECTION_MODES.secure ? 'secure' : 'crc';
    return this.method === 'cephx' ? openReply(this.#credential.key, payload) : {};
  }

  get #credential(): Credential {
    return this.#plan.credential as Credential;
  }

  #wrongKey(): VerblineError {
    const name = formatEntityName(this.name);
    const message = `The monitor rejected the key of ${name} from ${this.#credential.source}`;
    return new VerblineError('ERR_VERBLINE_AUTH', message, {
      hint: `The key is wrong, ${name} is unknown or has no mon caps, or the cluster does not allow ${this.#credential.key.type} keys. Compare it with \`ceph auth get ${name}\`.`,
    });
  }

  #nothingInCommon(refusal: Pick<AuthRefusal, 'methods' | 'modes'>): VerblineError {
    const { credential, methods, modes } = this.#plan;
    if (credential instanceof VerblineError && refusal.methods.includes(AUTH_METHODS.cephx)) {
      const { code, message, hint } = credential;
      return new VerblineError(code, `The monitor requires cephx. ${message}`, { hint });
    }
    const theirs = `${namesOf(AUTH_METHODS, refusal.methods)} in ${namesOf(CONNECTION_MODES, refusal.modes)} mode`;
    const ours = `${methods.join(' or ')} in ${modes.join(' or ')} mode`;
    return new VerblineError('ERR_VERBLINE_AUTH_METHOD', `The monitor takes ${theirs}, and we offer ${ours}`, {
      hint: 'Change auth_client_required or ms_mon_client_mode to suit. Secure mode needs cephx.',
    });
  }
}

function unaskedChallenge(): VerblineError {
  return new VerblineError('ERR_VERBLINE_PROTOCOL', 'The monitor sent a challenge to a login without a key', {
    hint: 'Check that the address is a monitor.',
  });
}

function namesOf(table: Record<string, number>, numbers: number[]): string {
  const name = (number: number) => Object.keys(table).find((key) => table[key] === number) ?? `number ${number}`;
  return numbers.slice(0, 8).map(name).join(' or ') || 'nothing';
}
