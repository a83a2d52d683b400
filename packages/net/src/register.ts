// `node --import verbline/register`: sends the connections that `ms_routes` names through a transport.
import { writeSync } from 'node:fs';
import { VerblineError } from '@verbline/core';
import { checkNode } from './check-node.js';
import { intercept } from './intercept.js';
import { holdEarlyMessages } from './primary.js';
import { RouteTable } from './route-table.js';

try {
  checkNode();
  intercept(await RouteTable.load());
  holdEarlyMessages();
} catch (error) {
  if (!(error instanceof VerblineError)) throw error;
  writeSync(2, `verbline/register: ${error.message} [${error.code}]\n${error.hint}\n`);
  process.exit(1);
}
