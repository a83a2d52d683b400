import { setTimeout as delay } from 'node:timers/promises';
import type {
  Connection,
  DialOptions,
  Listener,
  ListenOptions,
  Transport,
  TransportAddress,
} from '@verbline/core/api/contract';
import type { TransportStats } from '@verbline/core/api/stats';
import { BACKING, type Backing, backingOf } from '@verbline/core/transport/allocate';
import type { DialTarget } from '@verbline/core/transport/dial';
import { isWildcard } from '@verbline/core/util/address';
import { checkPort, hostIn } from '@verbline/core/util/arguments';
import { Closable } from '@verbline/core/util/closable';
import { closedError, errorCode, VerblineError } from '@verbline/core/util/errors';
import { joinListeners } from './joined-listener.js';
import { type NetworkAddress, networkAddress } from './network-address.js';
import type { NetworkView } from './network-view.js';

export function checkPortRange(view: NetworkView): void {
  if (view.get('ms_bind_port_min') <= view.get('ms_bind_port_max')) return;
  const message = `${view.cite('ms_bind_port_max')} is below ${view.cite('ms_bind_port_min')}`;
  throw new VerblineError('ERR_VERBLINE_CONFIG', message, { hint: 'Set both ends of the range, the lower one first.' });
}

/** At boot, a port may still be taken, and an address, its GID or its link may not be there yet. */
const MAY_PASS = /^(EADDRINUSE|EADDRNOTAVAIL|ENETDOWN|ERR_VERBLINE_NO_(DEVICE|GID))$/;

/** One network of a stack: a transport that knows its own address and ports. */
export class NetworkTransport extends Closable implements Transport {
  readonly type: string;
  readonly [BACKING]: Backing;
  readonly #inner: Transport;
  readonly #view: NetworkView;
  readonly #closed = new AbortController();
  /** Where in the range the next search begins, so that many listeners do not each try all the ports before theirs. */
  #cursor = 0;

  constructor(inner: Transport, view: NetworkView) {
    super();
    this.type = inner.type;
    this[BACKING] = backingOf(inner);
    this.#inner = inner;
    this.#view = view;
  }

  async listen(options: ListenOptions = {}): Promise<Listener> {
    const host = hostIn("listen's options", options);
    const given = checkPort(options.port ?? 0, 0);
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#bind(host === undefined ? networkAddress(this.#view) : { host }, given, options);
      } catch (error) {
        if (!MAY_PASS.test(errorCode(error) ?? '') || attempt >= this.#view.get('ms_bind_retry_count')) throw error;
      }
      const pause = delay(this.#view.get('ms_bind_retry_delay') * 1000, undefined, { signal: this.#closed.signal });
      await pause.catch(() => Promise.reject(closedError('transport')));
    }
  }

  async connect(target: DialTarget, options?: DialOptions): Promise<Connection> {
    const bindsFirst = this.#view.get('ms_bind_before_connect') && !{ ...target, ...options }.localAddress;
    const { host, key } = bindsFirst ? networkAddress(this.#view) : { host: '', key: undefined };
    return this.#inner.connect(target, key && !isWildcard(host) ? { ...options, localAddress: host } : options);
  }

  stats(): TransportStats {
    return this.#inner.stats();
  }

  protected shutDown(): Promise<void> {
    this.#closed.abort();
    return this.#inner.close();
  }

  async #bind(own: NetworkAddress, given: number, options: ListenOptions): Promise<Listener> {
    const at = { ...options, host: own.host, port: given || own.port };
    const listener = await (at.port ? this.#inner.listen(at) : this.#bindInRange(at));
    if (!own.announced) return listener;
    const { port } = own.announced;
    const shift = port && !given ? port - listener.address().port : 0;
    const announce = (at: TransportAddress) =>
      at.host === own.host ? { ...at, ...own.announced, port: at.port + shift } : at;
    return joinListeners([listener], listener.address(), (addresses) => addresses.map(announce));
  }

  async #bindInRange(options: ListenOptions): Promise<Listener> {
    const [first, last] = [this.#view.get('ms_bind_port_min'), this.#view.get('ms_bind_port_max')];
    const exclusive = options.exclusive ?? true;
    let cause: unknown;
    const count = last - first + 1;
    // Moved at once, so that searches which run side by side begin at different ports.
    const start = this.#cursor++;
    for (let place = start; place < start + count; place++) {
      try {
        const listener = await this.#inner.listen({ ...options, exclusive, port: first + (place % count) });
        // A list's offsets must not carry an outside backend out of the range that the firewall was opened for.
        if (listener.addresses().every((address) => address.port <= last)) {
          this.#cursor = Math.max(this.#cursor, place + 1);
          return listener;
        }
        await listener.close();
      } catch (error) {
        if (errorCode(error) !== 'EADDRINUSE') throw error;
        cause = error;
      }
    }
    const message = `listen EADDRINUSE ${options.host}: no room for ${this.type} in ports ${first} to ${last}`;
    const hint = 'Widen ms_bind_port_min and ms_bind_port_max, or stop the programs that hold the ports.';
    throw new VerblineError('EADDRINUSE', message, { hint, cause, syscall: 'listen', address: options.host });
  }
}
