import { diagnostic } from '@verbline/core/util/diagnostics';
import { errorCode } from '@verbline/core/util/errors';
import type { Drop, Messenger, Refusal, Session, StateChange } from './api.js';
import type { EventQueue } from './context.js';
import type { SessionMachine } from './session/machine.js';

/** Failures that dialling again will not fix until someone acts, so the operator is told. */
const NEEDS_ATTENTION =
  /^(ERR_VERBLINE_(AUTH|TLS|CONFIG|FEATURES|PROTOCOL|MSGR_V1|TYPE_MISMATCH|MESSAGE_TOO_LARGE)|EPROTONOSUPPORT)$/;

interface About {
  messenger: Messenger;
  session: Session;
}

function between({ messenger, session }: About): string {
  return `${messenger.name} to ${session.name ?? session.address}`;
}

const publish = {
  state: diagnostic<About & StateChange>('session:state', (event) => {
    const detail = event.error?.message ?? event.type;
    return `${between(event)} ${event.previous} -> ${event.state} (${event.cause}${detail ? `: ${detail}` : ''})`;
  }),
  reset: diagnostic<About & { error: Error }>('session:reset', between),
  dropped: diagnostic<About & Drop>('session:dropped', (event) => {
    return `${between(event)} ${event.messages.length} messages: ${event.error.message}`;
  }),
};

const publishRefusal = diagnostic<{ messenger: Messenger } & Refusal>('messenger:refused', (event) => {
  return `${event.messenger.name} from ${event.address}: ${event.error.message}`;
});

function warnOfFailure({ name }: Messenger, peer: string, error: Error & { hint?: string }, events: EventQueue): void {
  events.warn('VERBLINE_SESSION_FAILING', `${name} cannot talk to ${peer}: ${error.message}`, error.hint as string);
}

export function reportRefusal(messenger: Messenger, refusal: Refusal, events: EventQueue): void {
  if (errorCode(refusal.error) === 'EPROTONOSUPPORT') warnOfFailure(messenger, 'a peer', refusal.error, events);
  events.add(() => publishRefusal({ messenger, ...refusal }));
  events.add(() => messenger.emit('refused', refusal));
}

/** Passes a session's events to its listeners, its messenger's and the diagnostics channels. */
export function relayEvents(machine: SessionMachine, about: About, events: EventQueue): void {
  const { messenger, session } = about;
  const relay = (event: 'state' | 'reset' | 'dropped', value: StateChange | Error | Drop, fields: object): boolean => {
    publish[event]({ ...about, ...fields } as never);
    return [session.emit(event, value as never), messenger.emit(event, value as never, session)].includes(true);
  };
  const dropped = (drop: Drop): void => {
    // Without messages, it is the data of a stream that had been ended.
    if (drop.messages.length > 0 && relay('dropped', drop, drop)) return;
    const what = drop.messages.length > 0 ? 'messages' : "a stream's last bytes";
    const hint = 'Await `flush` to learn whether all has arrived, and listen for `dropped` to learn what has not.';
    events.warn('VERBLINE_MESSAGES_DROPPED', `${messenger.name} dropped ${what}: ${drop.error.message}`, hint);
  };
  machine.on('state', (change) => events.add(() => relay('state', change, change)));
  machine.on('reset', (error) => events.add(() => relay('reset', error, { error })));
  machine.on('dropped', (drop) => events.add(() => dropped(drop)));
  machine.on('close', () => events.add(() => session.emit('close')));
  machine.on('state', ({ error }) => {
    if (error && NEEDS_ATTENTION.test(errorCode(error) ?? ''))
      warnOfFailure(messenger, machine.peer.label, error, events);
  });
}
