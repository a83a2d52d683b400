// `node --import verbline/register`, or `-r`, which allows no top-level await.
import { writeSync } from 'node:fs';
import { watchTls } from '@verbline/core/socket/net-socket';
import { VerblineError } from '@verbline/core/util/errors';
import type { Stack } from '@verbline/stack';
import { checkNode } from './checks.js';
import { routeDials } from './preload/connect.js';
import { routeListens } from './preload/listen.js';
import { holdEarlyMessages } from './preload/primary.js';
import { RouteTable } from './preload/route-table.js';
import { guardSends } from './send-guard.js';

const environment = (): string =>
  String(Object.entries(process.env).filter(([name]) => /^(VERBLINE|CEPH)_/.test(name)));

function orExit<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof VerblineError)) throw error;
    writeSync(2, `verbline/register: ${error.message} [${error.code}]\n${error.hint}\n`);
    process.exit(1);
  }
}

let atStart: string | undefined = environment();
let routes = orExit(() => new RouteTable());

/** pm2 and dotenv set the environment after a preload has run, so the first use looks again. */
function table(): RouteTable {
  if (atStart !== undefined && atStart !== environment()) routes = orExit(() => new RouteTable());
  atStart = undefined;
  return routes;
}

const close = async (): Promise<void> => void (await Promise.all([stack.public.close(), stack.cluster.close()]));

/** The preload's own transports, for `stats()` and `verbline/metrics`. */
export const stack: Stack = {
  get public() {
    return table().open('public').transport;
  },
  get cluster() {
    return table().open('cluster').transport;
  },
  get config() {
    return table().config;
  },
  close,
  [Symbol.asyncDispose]: close,
};

if (!routes.isOff) {
  orExit(checkNode);
  watchTls();
  guardSends();
  routeDials(table);
  routeListens(table);
  holdEarlyMessages();
}
