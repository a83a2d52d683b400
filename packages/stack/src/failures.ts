import { type ErrorDetails, errorCode, VerblineError } from '@verbline/core/util/errors';

export function hintOf(error: Error): string | undefined {
  return (error as Partial<ErrorDetails>).hint;
}

/** One error with a line for each of several. It takes its code and address from `chief`, by default the first. */
export function joinFailures(errors: Error[], lines = errors.map(({ message }) => message), chief = errors[0]): Error {
  const { syscall, address, port } = chief as Partial<ErrorDetails>;
  return new VerblineError(errorCode(chief) ?? 'ERR_VERBLINE_UNAVAILABLE', lines.join('\n'), {
    hint: [...new Set(errors.map(hintOf))].filter(Boolean).join(' ') || 'See `cause` for what went wrong.',
    cause: errors.length === 1 ? chief : new AggregateError(errors),
    ...(syscall !== undefined && { syscall, address, port }),
  });
}
