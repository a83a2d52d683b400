import { ticksOf } from '../device/provider.js';
import type { VerbsSettings } from '../settings.js';

/** The least that a working path moves within one timeout. rxe retries for ever, so without it nothing would give up. */
const LEAST_BYTES_EACH_TIMEOUT = 32 * 1024;
/** TCP, which carries iWARP, fills a slow link's queue so far that nothing at all may come for this many timeouts. */
const QUEUE_TIMEOUTS = 6;

/** Shared by a device's connections to one host. */
export interface HostSilence {
  ticks: number;
  /** Ticks for which bulk data may still fill a queue on the path. */
  queueTicks: number;
  connections: number;
}

/** Tells a dead host, whose device answers nothing, from a slow path and from a frozen process. */
export class Keepalive {
  wantsProbe = false;
  wantsPing = false;
  /** Set by the endpoint when the peer's device, or its process, has shown that it is there. */
  heardDevice = false;
  heardProcess = false;
  /** Starts or stops asking the peer's kernel, and gives the seconds since that last answered. */
  askKernel: ((isOn: boolean) => number) | undefined;
  readonly #settings: VerbsSettings;
  readonly #host: HostSilence;
  readonly #frozenTimeout: number;
  #interval = 0;
  #deviceSilence = 0;
  #processSilence = 0;
  #probeAge: number | undefined;
  #movedBytes = 0;

  constructor(settings: VerbsSettings, host: HostSilence, frozenTimeout: number) {
    this.#host = host;
    this.#settings = settings;
    this.#frozenTimeout = frozenTimeout;
    this.setInterval();
  }

  setInterval(seconds: number = this.#settings.ms_async_rdma_keepalive_interval): void {
    this.#interval = ticksOf(seconds);
  }

  /** On iWARP, call it each tick with the count of bytes so far, both ways. */
  noteMoved(bytes: number): void {
    const isBulk = (bytes - this.#movedBytes) >>> 0 >= LEAST_BYTES_EACH_TIMEOUT;
    this.#movedBytes = bytes;
    if (isBulk) this.#host.queueTicks = ticksOf(QUEUE_TIMEOUTS * this.#settings.ms_async_rdma_keepalive_timeout);
  }

  /** Gives the reason once the peer counts as gone. A probe may have to wait behind `bytesAhead`. */
  tick(bytesAhead: number): string | undefined {
    if (this.heardProcess) this.#processSilence = 0;
    if (this.heardProcess || this.heardDevice) {
      if (this.#probeAge) this.askKernel?.(false);
      this.#deviceSilence = this.#host.ticks = 0;
      this.#probeAge = undefined;
    }
    this.heardProcess = this.heardDevice = false;
    return this.#checkDevice(bytesAhead) ?? this.#checkProcess();
  }

  #checkDevice(bytesAhead: number): string | undefined {
    const timeout = this.#settings.ms_async_rdma_keepalive_timeout;
    if (this.#probeAge === undefined) {
      if (this.#interval === 0 || ++this.#deviceSilence < this.#interval) return undefined;
      this.#probeAge = 0;
      this.wantsProbe = true;
      return undefined;
    }
    // A probe waits behind data. The socket's keepalives, or that host's other connections, show a path that is only slow.
    const isUp = (this.askKernel?.(true) ?? timeout) < timeout || this.#host.ticks < ticksOf(timeout);
    const limit = timeout * (isUp ? 1 + Math.floor(bytesAhead / LEAST_BYTES_EACH_TIMEOUT) : 1);
    const isLate = ++this.#probeAge >= ticksOf(limit) && this.#host.queueTicks <= 0;
    return isLate ? `its device did not answer a probe within ${limit} s` : undefined;
  }

  #checkProcess(): string | undefined {
    if (this.#frozenTimeout === 0) return undefined;
    const limit = Math.max(2, ticksOf(this.#frozenTimeout));
    if (++this.#processSilence === Math.ceil(limit / 4)) this.wantsPing = true;
    if (this.#processSilence <= limit) return undefined;
    return `its process was silent for ${this.#frozenTimeout} s (ms_async_rdma_frozen_timeout)`;
  }
}
