import { diagnostic } from '@verbline/core/internal';
import type { Drop, Messenger, Refusal, Session, StateChange } from './api.js';

interface About {
  messenger: Messenger;
  session: Session;
}

function between({ messenger, session }: About): string {
  return `${messenger.name} to ${session.name ?? session.address}`;
}

export const publishState = diagnostic<About & StateChange>('session:state', (event) => {
  const detail = event.error?.message ?? event.type;
  return `${between(event)} ${event.previous} -> ${event.state} (${event.cause}${detail ? `: ${detail}` : ''})`;
});

export const publishReset = diagnostic<About & { error: Error }>('session:reset', between);

export const publishDrop = diagnostic<About & Drop>(
  'session:dropped',
  (event) => `${between(event)} ${event.messages.length} messages: ${event.error.message}`,
);

export const publishRefusal = diagnostic<{ messenger: Messenger } & Refusal>(
  'messenger:refused',
  ({ messenger, address, error }) => `${messenger.name} from ${address}: ${error.message}`,
);
