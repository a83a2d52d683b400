import { VerblineError } from '@verbline/core';

/** The peer sent something that msgr2.1 does not allow. */
export function protocolError(what: string): VerblineError {
  return new VerblineError('ERR_VERBLINE_PROTOCOL', `The peer broke the msgr2 protocol: ${what}`, {
    hint: 'Check that the address is a messenger, and that both ends have the same ms_type.',
  });
}

export function corruptionError(part: string): VerblineError {
  return new VerblineError('ERR_VERBLINE_CORRUPT', `A frame's ${part} failed its integrity check`, {
    hint: "Look at the link's error counters, and check that the sender leaves a buffer alone until it is flushed.",
  });
}

export function tooLargeError(size: number, limit: number, whose: 'this end' | 'the peer'): VerblineError {
  const message = `A message of ${size} bytes is over the ${limit} that ${whose} allows`;
  return new VerblineError('ERR_VERBLINE_MESSAGE_TOO_LARGE', message, {
    hint: 'Send it in parts, or raise ms_max_message_size on both ends.',
  });
}

export function authError(message: string, hint: string, cause?: unknown): VerblineError {
  return new VerblineError('ERR_VERBLINE_AUTH', message, { hint, cause });
}

export function timeoutError(message: string, hint: string, cause?: unknown): VerblineError {
  return new VerblineError('ETIMEDOUT', message, { hint, cause });
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/** Runs a user's listeners. What they throw is uncaught, as on any emitter, but leaves the messenger's state whole. */
export function isolate(work: () => void): void {
  try {
    work();
  } catch (error) {
    rethrowLater(error);
  }
}

export function rethrowLater(error: unknown): void {
  process.nextTick(() => {
    throw error;
  });
}

export function ignore(): void {}
