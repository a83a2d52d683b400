import { checkInteger, checkObject, invalidArgument } from '@verbline/core/util/arguments';
import { VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import type { z } from 'zod';
import type { IncomingRequest, Messenger, RequestOptions, SendOptions, Session } from './api.js';
import { MAX_USER_TYPE } from './dialect.js';
import { asError, hex } from './errors.js';

export interface JsonSchemas<Body extends z.ZodType, Reply extends z.ZodType> {
  body: Body;
  /** Without it, a reply carries nothing. */
  reply?: Reply;
  priority?: number;
}

/** A message type whose body is JSON in the front segment. Both ends check it, so neither trusts the other. */
export interface JsonMessage<Body extends z.ZodType, Reply extends z.ZodType> {
  readonly type: number;
  send(session: Session, body: z.input<Body>, options?: SendOptions): Promise<void>;
  request(session: Session, body: z.input<Body>, options?: RequestOptions): Promise<z.output<Reply>>;
  /** As the messenger's own `handle`. A body that fails its schema never reaches the handler. */
  handle(
    messenger: Messenger,
    handler: (
      body: z.output<Body>,
      session: Session,
      request: IncomingRequest,
    ) => z.input<Reply> | Promise<z.input<Reply>>,
  ): () => void;
}

function badJson(what: string, problem: string, cause: unknown): VerblineError {
  return new VerblineError('ERR_VERBLINE_BAD_MESSAGE', `${what} is wrong: ${escapeText(problem, 300)}`, {
    hint: 'Give both ends the same schema, with only values that JSON can carry.',
    cause,
  });
}

function attempt<Result>(what: string, convert: () => Result): Result {
  try {
    return convert();
  } catch (error) {
    throw badJson(what, asError(error).message, error);
  }
}

function decode<Schema extends z.ZodType>(schema: Schema, what: string, text: string): z.output<Schema> {
  const result = schema.safeParse(text === '' ? undefined : attempt(what, () => JSON.parse(text)));
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ` : '') + message);
  throw badJson(what, problems.join('; '), result.error);
}

/** Checks the value as the peer will see it, after JSON has changed or left out what it cannot carry. */
function encode(schema: z.ZodType, what: string, value: unknown): string {
  const text = attempt(what, () => JSON.stringify(value)) ?? '';
  decode(schema, what, text);
  return text;
}

/** Defines a message type by zod schemas, for those who would rather not handle buffers. */
export function jsonMessage<Body extends z.ZodType, Reply extends z.ZodType = z.ZodVoid>(
  type: number,
  schemas: JsonSchemas<Body, Reply>,
): JsonMessage<Body, Reply> {
  checkInteger('type', type, 0, MAX_USER_TYPE);
  checkObject('the schemas', schemas);
  const { body, reply, priority } = schemas;
  if (typeof body?.safeParse !== 'function') throw invalidArgument('body', 'a zod schema', body);
  if (reply && typeof reply.safeParse !== 'function') throw invalidArgument('reply', 'a zod schema', reply);
  const aBody = `The body of message type ${hex(type)}`;
  const aReply = `The reply to message type ${hex(type)}`;
  return {
    type,
    send: async (session, value, options) =>
      session.send({ type, priority, front: encode(body, aBody, value) }, options),
    async request(session, value, options) {
      const { front } = await session.request({ type, priority, front: encode(body, aBody, value) }, options);
      return (reply && decode(reply, aReply, front.toString())) as z.output<Reply>;
    },
    handle: (messenger, handler) =>
      messenger.handle(type, async (request, session) => {
        const result = await handler(decode(body, aBody, request.front.toString()), session, request);
        return { front: reply && encode(reply, aReply, result) };
      }),
  };
}
