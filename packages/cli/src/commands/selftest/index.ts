import { type Transport, VerblineError, type Warning } from '@verbline/core';
import { resolveHost } from '@verbline/core/transport/resolve';
import type { HostPort } from '@verbline/core/util/address';
import { NetworkView } from '@verbline/stack/internal';
import { nativeProvider, sourceAddressFor } from '@verbline/verbs';
import { type Command, InvalidArgumentError } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import { listenForEchoes } from '../../shared/echo/server.js';
import * as parse from '../../shared/parse.js';
import { usageError } from '../../shared/report.js';
import { listenerService, serve } from '../../shared/serve.js';
import { rdma } from './backends.js';
import { openTarget } from './checks.js';
import { createReport, formatReport, formatResult, type Run, redact, titleOf } from './report.js';
import { runTests, testsOf } from './run.js';
import { findTargets, givenSettings, type Target } from './targets.js';

const DEFAULT_PORT = 7480;

interface Options {
  listen?: boolean;
  host?: string;
  port: number;
  only?: RegExp;
  timeout: number;
}

export function define(command: Command): void {
  command
    .description(
      'Tries each RDMA device with each way to connect: checks of the card, and then the conformance suite. Ends ' +
        'with a report to attach to a bug, and exits with 1 if a test failed.',
    )
    .argument('[host[:port]]', 'a second host that runs `verbline selftest --listen`', parse.addressOr(DEFAULT_PORT))
    .option('-l, --listen', "answer another host's checks, on each device's address")
    .option('--host <address>', 'use only this local address, and the device behind it')
    .option('--port <number>', 'the first of three ports to listen on', parse.integer(1, 65533), DEFAULT_PORT)
    .option('--only <pattern>', 'run only the tests whose names match, such as card:', parsePattern)
    .option('--timeout <seconds>', 'how long one test may take', parse.seconds(0.001), 120);
  examples(command, [
    ['Try every device of this host', 'verbline selftest'],
    ['Answer a second host', 'verbline selftest --listen'],
    ['Try the device that reaches it', 'verbline selftest 192.0.2.1'],
  ]);
  action<Options>(command, async (context, options) => {
    const [named] = command.processedArgs as [HostPort?];
    if (named && options.listen) throw usageError('Give a host or --listen, and not both', 'Run one on each host.');
    const view = new NetworkView(context.config(), 'public');
    const probe = nativeProvider().probe({ cm: false });
    if (!probe.usable)
      throw new VerblineError('ERR_VERBLINE_UNAVAILABLE', `There is nothing to test: ${probe.reason}`, probe);
    const peer = named && { ...named, host: (await resolveHost(named.host))[0] as string };
    const local = options.host ?? (peer && (await routeTo(peer.host)));
    const targets = findTargets(view, local);
    if (targets.every(({ skip }) => skip)) throw nothingToTry(targets, local);
    if (options.listen) await answer(context, targets, options.port);
    else await test(context, view, targets, options, peer);
  });
}

function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

async function routeTo(host: string): Promise<string> {
  const local = await sourceAddressFor(host);
  if (local !== undefined) return local;
  throw new VerblineError('ENETUNREACH', `There is no route to ${host}`, { hint: 'Give an address that it printed.' });
}

function nothingToTry(targets: Target[], local: string | undefined): VerblineError {
  const reasons = new Set(targets.map(({ port, skip }) => `${port.device} port ${port.port}: ${skip}`));
  const none = `no RDMA port fits the settings${local ? ` and the local address ${local}` : ''}`;
  return new VerblineError('ERR_VERBLINE_NO_DEVICE', `There is nothing to test: ${[...reasons].join('; ') || none}`, {
    hint: '`verbline devices` shows each port, its state and its addresses.',
  });
}

function answer(context: Context, targets: Target[], firstPort: number): Promise<unknown> {
  // InfiniBand ports with no address of their own share one, which the first of them takes.
  const usable = targets.filter(({ skip }) => !skip).reverse();
  const chosen = [...new Map(usable.map((target) => [`${target.host} ${target.setup}`, target])).values()].reverse();
  const start = async () => {
    const transports = await Promise.all(chosen.map((target) => openTarget(target, context.warn)));
    const listeners = chosen.map(({ host, portOffset }, index) =>
      listenForEchoes(transports[index] as Transport, { host, port: firstPort + portOffset }, true),
    );
    return listenerService(await Promise.all(listeners), transports);
  };
  return serve(context, {}, start, async () => {});
}

async function test(context: Context, view: NetworkView, targets: Target[], options: Options, peer?: HostPort) {
  const warnings = new Set<string>();
  const onWarning = ({ message }: Warning): void => void warnings.add(message);
  const progress = (line: string): unknown => context.json || process.stderr.write(`${line}\n`);
  const runs: Run[] = [];
  for (const target of targets) {
    const tests = testsOf(target, { ...options, peer, onWarning });
    if (tests.length === 0) throw usageError('--only matches no test', 'Try card:, transfer: or closing:.');
    const run: Run = { device: target.port.device, port: target.port.port, setup: target.setup, results: [] };
    runs.push(run);
    progress(titleOf(run));
    const skipped = [{ name: 'all', skip: target.skip, run: async () => {} }];
    for await (const result of runTests(target.skip ? skipped : tests)) {
      progress(formatResult(result));
      run.results.push({ ...result, detail: result.detail && redact(result.detail) });
    }
  }
  const report = createReport(targets, givenSettings(view, rdma), runs, [...warnings], peer !== undefined);
  context.print(report, formatReport(report));
  if (!report.ok) process.exitCode = 1;
}
