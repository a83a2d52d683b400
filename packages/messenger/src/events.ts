import { diagnostic, warningSink } from '@verbline/core/util/diagnostics';
import { errorCode, type VerblineError } from '@verbline/core/util/errors';
import { Queue } from '@verbline/core/util/queue';
import type { CommonOptions, Drop, Messenger, Refusal, Session, StateChange } from './api.js';
import { captureContext } from './context.js';
import { guarded } from './errors.js';
import type { SessionMachine } from './session/machine.js';

/** Failures that dialling again will not fix until someone acts, so the operator is told. */
const NEEDS_ATTENTION =
  /^(ERR_VERBLINE_(AUTH|TLS|CONFIG|FEATURES|PROTOCOL|MSGR_V1|TYPE_MISMATCH|MESSAGE_TOO_LARGE)|EPROTONOSUPPORT)$/;

type About = { messenger: Messenger; session: Session };

const between = ({ messenger, session }: About): string => `${messenger.name} to ${session.name ?? session.address}`;
const publish = {
  state: diagnostic<About & StateChange>('session:state', (event) => {
    const detail = event.error?.message ?? event.type;
    return `${between(event)} ${event.previous} -> ${event.state} (${event.cause}${detail ? `: ${detail}` : ''})`;
  }),
  reset: diagnostic<About & { error: Error }>('session:reset', between),
  dropped: diagnostic<About & Drop>('session:dropped', (event) => {
    return `${between(event)} ${event.messages.length} messages: ${event.error.message}`;
  }),
  refused: diagnostic<{ messenger: Messenger } & Refusal>('messenger:refused', (event) => {
    return `${event.messenger.name} from ${event.address}: ${event.error.message}`;
  }),
};

/**
 * Emits a messenger's events in their order, once the change that caused them is complete. It is flushed before each
 * message, so that a session's `reset` comes before anything from the new peer.
 */
export class Events {
  /** That of `createMessenger`. */
  readonly context = captureContext();
  readonly messenger: Messenger;
  refusals = 0;
  readonly #queue = new Queue<() => void>();
  readonly #warn: ReturnType<typeof warningSink>;

  constructor(messenger: Messenger, onWarning: CommonOptions['onWarning']) {
    this.messenger = messenger;
    this.#warn = warningSink(onWarning);
  }

  warn(code: string, message: string, hint: string): void {
    this.context(this.#warn, { code, message, hint });
  }

  add(emit: () => void): void {
    if (this.#queue.length === 0) queueMicrotask(() => this.flush());
    this.#queue.push(emit);
  }

  flush(): void {
    while (this.#queue.length > 0) guarded(this.context, this.#queue.shift());
  }

  refused(refusal: Refusal): void {
    const { messenger } = this;
    this.refusals++;
    if (errorCode(refusal.error) === 'EPROTONOSUPPORT') this.#warnOfFailure('a peer', refusal.error);
    this.add(() => publish.refused({ messenger, ...refusal }));
    this.add(() => messenger.emit('refused', refusal));
  }

  /** Passes a session's events to its listeners, its messenger's and the diagnostics channels. */
  relay(machine: SessionMachine, session: Session): void {
    const { messenger } = this;
    const relay = (event: 'state' | 'reset' | 'dropped', value: object, fields = value): boolean => {
      publish[event]({ messenger, session, ...fields } as never);
      return [session.emit(event, value as never), messenger.emit(event, value as never, session)].includes(true);
    };
    const dropped = (drop: Drop): void => {
      // Without messages, it is the data of a stream that had been ended.
      if (drop.messages.length > 0 && relay('dropped', drop)) return;
      const what = drop.messages.length > 0 ? 'messages' : "a stream's last bytes";
      const hint = 'Await `flush` to learn whether all has arrived, and listen for `dropped` to learn what has not.';
      this.warn('VERBLINE_MESSAGES_DROPPED', `${messenger.name} dropped ${what}: ${drop.error.message}`, hint);
    };
    machine.on('reset', (error) => this.add(() => relay('reset', error, { error })));
    machine.on('dropped', (drop) => this.add(() => dropped(drop)));
    machine.on('close', () => this.add(() => session.emit('close')));
    machine.on('state', (change) => {
      this.add(() => relay('state', change));
      if (NEEDS_ATTENTION.test(errorCode(change.error) ?? '')) this.#warnOfFailure(machine.peer.label, change.error);
    });
  }

  #warnOfFailure(peer: string, error: unknown): void {
    const { message, hint } = error as VerblineError;
    this.warn('VERBLINE_SESSION_FAILING', `${this.messenger.name} cannot talk to ${peer}: ${message}`, hint);
  }
}
