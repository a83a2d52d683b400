import { randomBytes } from 'node:crypto';
import type { Config } from '@verbline/config';
import { VerblineError } from '@verbline/core/util/errors';
import { splitList } from '@verbline/core/util/text';
import * as wire from '@verbline/messenger/internal';
import type { MonitorSession } from './api.js';
import { answerChallenge, openReply } from './cephx.js';
import { type Credential, findKey } from './keyring.js';

type Method = MonitorSession['auth'];
type Mode = MonitorSession['mode'];
type Refusal = wire.Body<'AUTH_BAD_METHOD'>;

/** Who we are and what we offer. The key is read once, so that it outlasts a change of user. */
export interface LoginPlan {
  name: string;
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
  if (methods.length > 0) return { name: wire.checkCephName(config.name), methods, modes, credential };
  if (credential instanceof Error) throw credential;
  const message = `auth_client_required = ${allowed.join(', ')} with ms_mon_client_mode = ${modes.join(' ')} leaves no way to log in`;
  throw new VerblineError('ERR_VERBLINE_CONFIG', message, {
    hint: 'Allow cephx with secure or crc, or none with crc. gss is not supported.',
  });
}

/** One connection's way through the methods that both ends allow. */
export class Login implements wire.AuthClient {
  /** When the transport gave a connection. */
  connectedAt: number | undefined;
  /** Whether the peer has shown that it speaks msgr2. */
  hasBegun = false;
  mode: Mode = 'crc';
  #methods: Method[];

  constructor(readonly plan: LoginPlan) {
    this.#methods = plan.methods;
  }

  get method(): Method {
    return this.#methods[0] as Method;
  }

  connected(): this {
    this.connectedAt = performance.now();
    return this;
  }

  start(): wire.Body<'AUTH_REQUEST'> {
    this.hasBegun = true;
    const modes = this.method === 'none' ? (['crc'] as const) : this.plan.modes;
    return {
      method: wire.AUTH_METHODS[this.method],
      modes: modes.map((mode) => wire.CONNECTION_MODES[mode]),
      payload: wire.encodeLogin(this.plan.name, 'mon'),
    };
  }

  /** `offered` are the methods of which the monitor has chosen one. */
  more(challenge: Buffer, offered = [this.method]): Buffer {
    if (!offered.includes('cephx')) {
      const message = 'The monitor sent a challenge to a login without a key';
      throw new VerblineError('ERR_VERBLINE_PROTOCOL', message, { hint: 'Check that the address is a monitor.' });
    }
    return answerChallenge(this.#credential.key, challenge, randomBytes(8).readBigUInt64LE());
  }

  /** msgr v1 is offered every method at once, and does not say which it would have taken. */
  refusedOnV1(result: number): VerblineError {
    const { methods } = this.plan;
    if (methods.includes('cephx') && result !== wire.NOT_SUPPORTED) return this.#wrongKey();
    const other = methods.includes('cephx') ? wire.AUTH_METHODS.none : wire.AUTH_METHODS.cephx;
    return this.#nothingInCommon({ methods: [other], modes: [wire.CONNECTION_MODES.crc] });
  }

  /** A rejected key is never a reason to go on without one. */
  refused(refusal: Refusal): wire.Body<'AUTH_REQUEST'> {
    if (this.method === 'cephx' && refusal.result !== wire.NOT_SUPPORTED) throw this.#wrongKey();
    const left = this.#methods.slice(1).filter((method) => refusal.methods.includes(wire.AUTH_METHODS[method]));
    if (left.length === 0) throw this.#nothingInCommon(refusal);
    this.#methods = left;
    return this.start();
  }

  done({ mode, payload }: wire.Body<'AUTH_DONE'>): wire.AuthOutcome {
    this.mode = mode === wire.CONNECTION_MODES.secure ? 'secure' : 'crc';
    return this.method === 'cephx' ? openReply(this.#credential.key, payload) : {};
  }

  get #credential(): Credential {
    return this.plan.credential as Credential;
  }

  #wrongKey(): VerblineError {
    const { name } = this.plan;
    const message = `The monitor rejected the key of ${name} from ${this.#credential.source}`;
    return new VerblineError('ERR_VERBLINE_AUTH', message, {
      hint: `The key is wrong, ${name} is unknown or has no mon caps, or the cluster does not allow ${this.#credential.key.type} keys. Compare it with \`ceph auth get ${name}\`.`,
    });
  }

  #nothingInCommon(refusal: Pick<Refusal, 'methods' | 'modes'>): VerblineError {
    const { credential, methods, modes } = this.plan;
    if (credential instanceof VerblineError && refusal.methods.includes(wire.AUTH_METHODS.cephx)) {
      const { code, message, hint } = credential;
      return new VerblineError(code, `The monitor requires cephx. ${message}`, { hint });
    }
    const theirs = `${namesOf(wire.AUTH_METHODS, refusal.methods)} in ${namesOf(wire.CONNECTION_MODES, refusal.modes)} mode`;
    const ours = `${methods.join(' or ')} in ${modes.join(' or ')} mode`;
    return new VerblineError('ERR_VERBLINE_AUTH_METHOD', `The monitor takes ${theirs}, and we offer ${ours}`, {
      hint: 'Change auth_client_required or ms_mon_client_mode to suit. Secure mode needs cephx.',
    });
  }
}

function namesOf(table: Record<string, number>, numbers: number[]): string {
  const name = (number: number) => Object.keys(table).find((key) => table[key] === number) ?? `number ${number}`;
  return numbers.slice(0, 8).map(name).join(' or ') || 'nothing';
}
