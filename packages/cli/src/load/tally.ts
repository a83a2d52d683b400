import type { Heartbeats, Messenger } from '@verbline/messenger';

/** The counts that each process of a load keeps, and that are summed for the report. */
export function newTally() {
  return {
    /** Requests that daemons have served. */
    served: 0,
    replicated: 0,
    lost: 0,
    doubled: 0,
    wrong: 0,
    failed: 0,
    cuts: 0,
    /** Each end counts its own, so one broken connection makes two. */
    reconnects: 0,
    failovers: 0,
    heartbeatsAnswered: 0,
    heartbeatsMissed: 0,
    heartbeatPaths: 0,
    heartbeatPathsUp: 0,
  };
}

export type Tally = ReturnType<typeof newTally>;

export function sumTallies(tallies: Tally[]): Tally {
  const sum = newTally();
  for (const key of Object.keys(sum) as (keyof Tally)[]) for (const tally of tallies) sum[key] += tally[key];
  return sum;
}

/** Adds what the messengers and heartbeats have counted by themselves. */
export function completeTally(own: Tally, messengers: Messenger[], heartbeats: Heartbeats[]): Tally {
  const tally = { ...own };
  for (const session of messengers.flatMap((messenger) => messenger.sessions())) {
    const { reconnects, failovers } = session.stats();
    tally.reconnects += reconnects;
    tally.failovers += failovers;
  }
  for (const { state, answered, missed } of heartbeats.flatMap((each) => each.status())) {
    tally.heartbeatsAnswered += answered;
    tally.heartbeatsMissed += missed;
    tally.heartbeatPaths++;
    if (state === 'up') tally.heartbeatPathsUp++;
  }
  return tally;
}

/** Breaks the connection of one open session, chosen at random. */
export function cutOne(messengers: Messenger[], tally: Tally): void {
  const open = messengers.flatMap((messenger) => messenger.sessions()).filter(({ state }) => state === 'open');
  const victim = open[Math.floor(Math.random() * open.length)];
  victim?.disconnect();
  if (victim) tally.cuts++;
}
