import { VerblineError } from '@verbline/core';

export function hex(value: number | bigint): string {
  return `0x${value.toString(16)}`;
}

/** The peer sent something that msgr2.1 does not allow. */
export function protocolError(what: string): VerblineError {
  return new VerblineError('ERR_VERBLINE_PROTOCOL', `The peer broke the msgr2 protocol: ${what}`, {
    hint: 'Check that the address is a messenger, and that both ends have the same ms_type.',
  });
}

export function corruptionError(part: string, isZero = false): VerblineError {
  const hint = isZero
    ? "Its checksum is 0, as Ceph writes with `ms_crc_data = false`. Give this end the cluster's value of that option."
    : "Look at the link's error counters, and check that a sender with `copy: false` leaves its buffer alone.";
  return new VerblineError('ERR_VERBLINE_CORRUPT', `A frame's ${part} failed its integrity check`, { hint });
}

export function tooLargeError(size: number | undefined, limit: number, whose = 'the session'): VerblineError {
  const message = `A message${size ? ` of ${size} bytes` : ''} is over the ${limit} bytes that ${whose} allows`;
  return new VerblineError('ERR_VERBLINE_MESSAGE_TOO_LARGE', message, {
    hint: 'Send it as a stream, or raise ms_max_message_size on both ends.',
  });
}

export function authError(message: string, hint: string): VerblineError {
  return new VerblineError('ERR_VERBLINE_AUTH', message, { hint });
}

export function missingFeatures(who: string, features: bigint): Error {
  return new VerblineError('ERR_VERBLINE_FEATURES', `${who} lacks the required feature bits ${hex(features)}`, {
    hint: 'Upgrade the end that lacks them, or change `features`.',
  });
}

export function timeoutError(message: string, hint: string, cause?: unknown): VerblineError {
  return new VerblineError('ETIMEDOUT', message, { hint, cause });
}

export function handshakeTimeout(milliseconds: number): VerblineError {
  const hint = 'Check that the peer is a messenger, that it is not stopped, and that both ends have the same ms_type.';
  return timeoutError(`The msgr2 handshake got no further within ${milliseconds} ms`, hint);
}

export function injectedError(): VerblineError {
  const hint = 'Nothing to fix in a test. Otherwise unset ms_inject_socket_failures, and do not call `disconnect`.';
  return new VerblineError('ERR_VERBLINE_INJECTED', 'The connection was broken on purpose', { hint });
}

export function detachedError(): VerblineError {
  const hint = 'Leave a buffer alone until the call that took it has settled, or with `copy: false` until `flush`.';
  return new VerblineError('ERR_INVALID_STATE', 'A buffer was transferred or resized before it had been sent', {
    hint,
  });
}

export function sessionClosed(peer: string, state: string, cause?: Error): VerblineError {
  const hint = 'Call `connect` again for a new session.';
  return new VerblineError('ERR_VERBLINE_SESSION_CLOSED', `The session with ${peer} is ${state}`, { hint, cause });
}

/** The reason of a handler's signal. */
export function cancelledError(what: 'request' | 'stream'): Error {
  const hint = 'Nothing to fix: the caller has aborted it, or has stopped waiting.';
  return Object.assign(new VerblineError('ABORT_ERR', `The ${what} was cancelled`, { hint }), { name: 'AbortError' });
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/** What a listener throws is uncaught, as on any emitter, but must leave the messenger's state whole. */
export function guarded<Argument>(emit: (argument: Argument) => unknown, argument?: Argument): unknown {
  try {
    return emit(argument as Argument);
  } catch (error) {
    return void process.nextTick(() => {
      throw error;
    });
  }
}
