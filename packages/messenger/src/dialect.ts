// verbline's additions to msgr2, which has no requests, chunks, credit or streams.
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import { asError } from './errors.js';
import type { AuthClient } from './wire/auth.js';

/** The two highest types are kept for replies: one for a result, and one for what a handler threw. */
export const REPLY_TYPE = 0xfffe;
export const FAILURE_TYPE = 0xffff;
export const MAX_USER_TYPE = REPLY_TYPE - 1;

/** What a frame is, in the low bits of its header's flags. Only peers that have greeted each other use them. */
export const Kind = { message: 0, open: 1, cancel: 2, data: 3, end: 4, credit: 5, close: 6, goodbye: 7 } as const;
export const KIND_MASK = 0x07;
/** On a credit frame: the sender hands that much back. */
export const UNUSED = 0x08;
/** Continues the unfinished message of its priority. */
export const NEXT_CHUNK = 0x20;
/** Each end numbers the streams that it opens, so a stream's frame says which end sent it. */
export const FROM_OPENER = 0x80;

/** The most that a chunk or a stream's frame carries. A larger message goes in chunks. */
export const CHUNK_SIZE = 256 * 1024;
/** Messages for handlers, of different priorities, that may be unfinished at once. */
export const MAX_PARTIAL_MESSAGES = 4;
/** What a frame costs beyond its segments, so that limits in bytes also bound a flood of empty ones. */
export const FRAME_OVERHEAD = 256;
/** What a session may send to handlers before it has any grant, and what an idle session or stream keeps. */
export const INITIAL_CREDIT = { session: 64 * 1024, stream: 16 * 1024 };

/** What a messenger must know whose peers are Ceph's own daemons. */
export interface CephDialect {
  /** Makes the authentication of one connection. */
  authenticate(): AuthClient;
  /** A daemon answers in ordinary messages of these types, which bear the request's tid. */
  replyTypes: readonly number[];
  /** `ms_crc_data`. If false, a segment may have 0 for its checksum. Ours are still written, since Ceph 16 checks them. */
  crcData?: boolean;
}

/** So that the three texts of a failure fit the smallest message size, even in JSON's longest escapes. */
const MAX_TEXT = { message: 400, hint: 200, code: 60 };

export function encodeFailure(thrown: unknown): { front: string } {
  const error = asError(thrown);
  const { hint } = error as { hint?: unknown };
  const failure = {
    message: String(error.message).slice(0, MAX_TEXT.message),
    code: errorCode(thrown)?.slice(0, MAX_TEXT.code),
    hint: typeof hint === 'string' ? hint.slice(0, MAX_TEXT.hint) : undefined,
  };
  return { front: JSON.stringify(failure) };
}

/** The error that a peer's handler threw, as its requester sees it. */
export function decodeFailure(front: Buffer): Error {
  let failure: Record<string, unknown> | null = null;
  try {
    failure = JSON.parse(front.toString());
  } catch {
    // The defaults below stand in for a failure that cannot be read.
  }
  const text = (key: keyof typeof MAX_TEXT, otherwise: string): string => {
    const value = failure?.[key];
    return typeof value === 'string' ? escapeText(value, MAX_TEXT[key]) : otherwise;
  };
  const error = new VerblineError(text('code', 'ERR_VERBLINE_REMOTE'), text('message', 'The handler failed'), {
    hint: text('hint', "The peer's handler threw this; look at the peer's log."),
  });
  return Object.assign(error, { remote: true });
}
