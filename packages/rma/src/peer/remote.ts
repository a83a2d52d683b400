import type { Transport } from '@verbline/core/api/contract';
import { backingOf } from '@verbline/core/transport/allocate';
import { bytesOf, checkInteger, checkTimeout, invalidArgument, signalOf } from '@verbline/core/util/arguments';
import { Closable } from '@verbline/core/util/closable';
import { onAbort, startDeadline } from '@verbline/core/util/deadline';
import { abortError, closedError, VerblineError } from '@verbline/core/util/errors';
import { timedOut } from '../errors.js';
import { Call, Part } from './call.js';
import { Paths, type RegionPath } from './paths.js';

const MAX_PIECES = 65_536;
/** The default deadline is counted in this many ticks of one timer, since a timer for each call costs more than a READ. */
const TICKS_TO_DEADLINE = 32;
/** A link that is silent for so long is left for one that is not, in time for its calls to finish there. */
const TICKS_TO_LEAVE = 4;

export interface CallOptions {
  /** Aborting rejects with an `AbortError`. */
  signal?: AbortSignal;
  /** Milliseconds until `ETIMEDOUT`. The default is `ms_rma_timeout`, or for `openRegion` `ms_connection_ready_timeout`. */
  timeout?: number;
}

export interface WriteOptions extends CallOptions {
  /** A u32, which the owner's `notification` event gets once all bytes of this call are in place. */
  notify?: number;
}

export interface Piece {
  buffer: ArrayBufferView | ArrayBufferLike;
  position: number;
}

/** Another process's region. A buffer belongs to its call until that settles, and is never touched afterwards. */
export type RemoteRegion = Readonly<Pick<Remote, keyof Remote>>;

/** Connects to the region that `token` names, by the first of the transport's backends that its owner has too. */
export async function openRegion(
  transport: Transport,
  token: string,
  options: CallOptions = {},
): Promise<RemoteRegion> {
  const paths = new Paths(transport, token);
  const { signal, timeout } = checkOptions(options);
  const stopWatching = signal && onAbort(signal, () => void paths.close(abortError(signal)));
  await paths.open(timeout).finally(stopWatching);
  return new Remote(paths, backingOf(transport).settings.callTimeout);
}

class Remote extends Closable {
  /** The backend that carries it, or the first of its paths. */
  type: string;
  size: number;
  access: 'read' | 'read-write';
  readonly #paths: Paths;
  readonly #timeout: number;
  /** Why new calls are refused. */
  #failure: Error | undefined;
  #ticks = 0;
  #cancelTick: (() => void) | undefined;

  constructor(paths: Paths, timeout: number) {
    super();
    this.#paths = paths;
    this.#timeout = timeout;
    this.type = (this.paths.find(({ state }) => state === 'up') as RegionPath).type;
    this.size = paths.info.size;
    this.access = paths.info.isWritable ? 'read-write' : 'read';
    onAbort(paths.ended.signal, () => {
      this.#failure = paths.ended.signal.reason;
      this.#cancelTick?.();
    });
  }

  /** As they are now. */
  get paths(): RegionPath[] {
    return this.#paths.list();
  }

  /** Fills `buffer` with the bytes from `position` on. */
  read(buffer: Piece['buffer'], position: number, options?: CallOptions): Promise<void> {
    return this.#call(false, [{ buffer, position }], options);
  }

  /** Resolves once the bytes are in the region. One that rejects may still take effect, in whole or in part. */
  write(buffer: Piece['buffer'], position: number, options?: WriteOptions): Promise<void> {
    return this.#call(true, [{ buffer, position }], options);
  }

  /** Up to 65,536 pieces, in any order. If one is not allowed, none starts. */
  readv(pieces: readonly Piece[], options?: CallOptions): Promise<void> {
    return this.#call(false, pieces, options);
  }

  writev(pieces: readonly Piece[], options?: WriteOptions): Promise<void> {
    return this.#call(true, pieces, options);
  }

  /** Lets outstanding calls settle, then disconnects. Rejects if the owner may have missed a notification. */
  protected async shutDown(): Promise<void> {
    const paths = this.#paths;
    const { scheduler } = paths;
    const { unconfirmed } = scheduler.notifier;
    const until = (isDone: () => unknown): Promise<void> =>
      new Promise((resolve) => {
        scheduler.onProgress = () => isDone() && resolve();
        scheduler.onProgress();
      });
    await until(() => !scheduler.oldest);
    const cancel = startDeadline(this.#timeout, () => void paths.close(timedOut('write', paths.owner, this.#timeout)));
    await until(() => unconfirmed.length === 0 || this.#failure).finally(cancel);
    await paths.close(closedError('remote region'));
    if (unconfirmed.length > 0) throw this.#failure;
  }

  #call(isWrite: boolean, pieces: readonly Piece[], options: WriteOptions | undefined): Promise<void> {
    const call = new Call(isWrite, this.#paths.scheduler);
    try {
      this.#check(call, pieces);
      if (options !== undefined) this.#watch(call, checkOptions(options));
    } catch (error) {
      return Promise.reject(error);
    }
    if (options?.timeout === undefined) call.startTick = this.#ticks;
    this.#cancelTick ??= startDeadline(this.#timeout / TICKS_TO_DEADLINE, this.#tick);
    this.#paths.scheduler.add(call);
    return call.promise;
  }

  #check(call: Call, pieces: readonly Piece[]): void {
    if (this.closing) throw closedError('remote region');
    if (this.#failure) throw this.#failure;
    if (!Array.isArray(pieces)) throw invalidArgument('pieces', 'an array of { buffer, position }', pieces);
    if (pieces.length > MAX_PIECES) checkInteger('The number of pieces', pieces.length, 0, MAX_PIECES);
    for (let index = 0; index < pieces.length; index++) {
      const piece = pieces[index];
      try {
        const bytes = bytesOf('buffer', piece?.buffer);
        const { position } = piece;
        if (!(Number.isInteger(position) && position >= 0 && position + bytes.length <= this.size))
          throw outOfRange(bytes.length, position, this.size);
        if (bytes.length > 0) call.parts.push(new Part(call, bytes, position));
      } catch (error) {
        if (pieces.length > 1) (error as Error).message += `, in piece ${index}`;
        throw error;
      }
    }
    if (!call.isWrite || this.access === 'read-write') return;
    const hint = "Have the owner expose it with access: 'read-write'.";
    throw new VerblineError('EACCES', 'The region is read-only', { hint });
  }

  #watch(call: Call, { signal, timeout, notify }: WriteOptions): void {
    if (notify !== undefined && !call.isWrite) throw invalidArgument('notify', 'left out of a read', notify);
    if (notify !== undefined) call.notify = checkInteger('notify', notify, 0, 2 ** 32 - 1);
    const stopWatching = signal && onAbort(signal, () => call.fail(abortError(signal)));
    const cancelDeadline = timeout ? startDeadline(timeout, () => this.#expire(call, timeout)) : undefined;
    call.cleanUp = () => {
      stopWatching?.();
      cancelDeadline?.();
    };
  }

  readonly #tick = (): void => {
    const period = this.#timeout / TICKS_TO_DEADLINE;
    const oldest = ++this.#ticks - TICKS_TO_DEADLINE;
    const expired: Call[] = [];
    for (let call = this.#paths.scheduler.oldest; call; call = call.newer) {
      if (call.startTick < oldest) expired.push(call);
      else if (call.startTick !== Number.POSITIVE_INFINITY) break;
    }
    for (const call of expired) this.#expire(call, this.#timeout);
    const hasOther = this.#paths.links.some((link) => link.quietTicks === 0);
    for (const link of this.#paths.links) {
      // What only the owner's process can answer says nothing of a card.
      const isDue = link.carrier === link ? link.isWaiting : link.load > 0;
      if (isDue && link.quietTicks++ >= TICKS_TO_LEAVE && hasOther)
        this.#paths.drop(link, timedOut('read', link.owner, TICKS_TO_LEAVE * period));
    }
    const isBusy = this.#paths.scheduler.oldest || this.#paths.links.some((link) => link.isWaiting);
    this.#cancelTick = isBusy ? startDeadline(period, this.#tick) : undefined;
  };

  /** A request that a device has cannot be withdrawn. Only the end of its link gets the buffer back. */
  #expire(call: Call, timeout: number): void {
    const error = timedOut(call.isWrite ? 'write' : 'read', this.#paths.owner, timeout);
    call.fail(error);
    for (const link of call.isSettled ? [] : this.#paths.links) if (link.has(call)) this.#paths.drop(link, error);
  }
}

function checkOptions(options: CallOptions): CallOptions {
  signalOf(options, 'an object such as { signal, timeout }');
  if (options.timeout !== undefined) checkTimeout('timeout', options.timeout);
  return options;
}

function outOfRange(length: number, position: number, size: number): RangeError {
  checkInteger('position', position, 0, size);
  const message = `${length} bytes at position ${position} pass the end of the region, which has ${size}`;
  const hint = 'Keep the position plus the length of the buffer within remote.size.';
  return Object.assign(new RangeError(message), { code: 'ERR_OUT_OF_RANGE', hint });
}
