import type { VerblineError, Warning } from '@verbline/core';
import { diagnostic, errorCode } from '@verbline/core/internal';
import type { Drop, Messenger, Refusal, Session, StateChange } from './api.js';
import type { EventQueue } from './context.js';
import type { SessionMachine } from './session/machine.js';

/** Failures that dialling again will not fix until someone acts, so the operator is told. */
const NEEDS_ATTENTION =
  /^(ERR_VERBLINE_(AUTH|TLS|FEATURES|PROTOCOL|MSGR_V1|TYPE_MISMATCH|MESSAGE_TOO_LARGE)|EPROTONOSUPPORT)$/;

interface About {
  messenger: Messenger;
  session: Session;
}

function between({ messenger, session }: About): string {
  return `${messenger.name} to ${session.name ?? session.address}`;
}

const publishState = diagnostic<About & StateChange>('session:state', (event) => {
  const detail = event.error?.message ?? event.type;
  return `${between(event)} ${event.previous} -> ${event.state} (${event.cause}${detail ? `: ${detail}` : ''})`;
});

const publishReset = diagnostic<About & { error: Error }>('session:reset', between);

const publishDrop = diagnostic<About & Drop>(
  'session:dropped',
  (event) => `${between(event)} ${event.messages.length} messages: ${event.error.message}`,
);

const publishRefusal = diagnostic<{ messenger: Messenger } & Refusal>(
  'messenger:refused',
  ({ messenger, address, error }) => `${messenger.name} from ${address}: ${error.message}`,
);

function warnOfFailure({ name }: Messenger, peer: string, error: Error, warn: (warning: Warning) => void): void {
  const message = `${name} cannot talk to ${peer}: ${error.message}`;
  warn({ code: 'VERBLINE_SESSION_FAILING', message, hint: (error as VerblineError).hint });
}

export function reportRefusal(messenger: Messenger, refusal: Refusal, warn: (warning: Warning) => void): void {
  publishRefusal({ messenger, ...refusal });
  messenger.emit('refused', refusal);
  if (errorCode(refusal.error) === 'EPROTONOSUPPORT') warnOfFailure(messenger, 'a peer', refusal.error, warn);
}

/** Passes a session's events to its listeners, its messenger's and the diagnostics channels. */
export function relayEvents(
  machine: SessionMachine,
  about: About,
  events: EventQueue,
  warn: (warning: Warning) => void,
): void {
  const { messenger, session } = about;
  const state = (change: StateChange): void => {
    publishState({ ...about, ...change });
    session.emit('state', change);
    messenger.emit('state', change, session);
  };
  const reset = (error: Error): void => {
    publishReset({ ...about, error });
    session.emit('reset', error);
    messenger.emit('reset', error, session);
  };
  const dropped = (drop: Drop): void => {
    // Without messages, it is the data of a stream that had been ended.
    const hasMessages = drop.messages.length > 0;
    if (hasMessages) publishDrop({ ...about, ...drop });
    if (hasMessages && [session.emit('dropped', drop), messenger.emit('dropped', drop, session)].includes(true)) return;
    const message = `${messenger.name} dropped ${hasMessages ? 'messages' : "a stream's last bytes"}: ${drop.error.message}`;
    const hint =
      'Await `flush` to learn whether all has arrived, and listen for `dropped` to learn which messages have not.';
    warn({ code: 'VERBLINE_MESSAGES_DROPPED', message, hint });
  };
  machine.on('state', (change) => events.add(() => state(change)));
  machine.on('reset', (error) => events.add(() => reset(error)));
  machine.on('dropped', (drop) => events.add(() => dropped(drop)));
  machine.on('close', () => events.add(() => session.emit('close')));
  machine.on('failure', (error) => {
    if (NEEDS_ATTENTION.test(errorCode(error) ?? '')) warnOfFailure(messenger, machine.peer.label, error, warn);
  });
}
