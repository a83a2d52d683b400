import type { Heartbeats, Messenger } from '@verbline/messenger';

/** The counts that each process of a load keeps, and that are summed for the report. */
export function newCounters() {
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

export type Counters = ReturnType<typeof newCounters>;

export function sumCounters(all: Counters[]): Counters {
  const sum = newCounters();
  for (const key of Object.keys(sum) as (keyof Counters)[]) for (const counters of all) sum[key] += counters[key];
  return sum;
}

/** Adds what the messengers and heartbeats have counted by themselves. */
export function collectCounters(own: Counters, messengers: Messenger[], heartbeats: Heartbeats[] = []): Counters {
  const counters = { ...own };
  for (const session of messengers.flatMap((messenger) => messenger.sessions())) {
    const { reconnects, failovers } = session.stats();
    counters.reconnects += reconnects;
    counters.failovers += failovers;
  }
  for (const { state, answered, missed } of heartbeats.flatMap((each) => each.status())) {
    counters.heartbeatsAnswered += answered;
    counters.heartbeatsMissed += missed;
    counters.heartbeatPaths++;
    if (state === 'up') counters.heartbeatPathsUp++;
  }
  return counters;
}

/** Breaks the connection of one open session, chosen at random. */
export function cutOne(messengers: Messenger[], counters: Counters): void {
  const open = messengers.flatMap((messenger) => messenger.sessions()).filter(({ state }) => state === 'open');
  const victim = open[Math.floor(Math.random() * open.length)];
  victim?.disconnect();
  if (victim) counters.cuts++;
}
