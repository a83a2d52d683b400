// The options with which ping, perf, cat and proxy say where to listen and whom to dial.
import type { ListenOptions } from '@verbline/core/api/contract';
import type { HostPort } from '@verbline/core/util/address';
import { type Command, Option } from 'commander';
import * as parse from './parse.js';
import { usageError } from './report.js';
import type { ListeningOptions } from './serve.js';

export interface EndpointOptions extends ListeningOptions {
  listen?: true | Partial<HostPort>;
  host?: string;
  port?: number;
  connect?: HostPort;
}

const WHEN_LISTENING = 'Options when listening:';

/** `usage` has the help of each option, and the port that `--connect` takes where none is given. */
export function endpointOptions(
  command: Command,
  usage: { listen: string; connect?: string; defaultPort?: number },
): void {
  const { listen, connect = 'the server, as an option', defaultPort } = usage;
  const ports = `${defaultPort ? `${defaultPort} with --listen, else ` : ''}the first free one from ms_bind_port_min`;
  const parseListen = (text: string) => (/^\d+$/.test(text) ? { port: parse.port(text) } : parse.address(text));
  const network = new Option('--network <which>', 'which configured network to use').choices(['public', 'cluster']);
  command
    .option('-l, --listen [host:port]', listen, parseListen)
    .option('--host <address>', "where to listen (default: the network's address, or else loopback)")
    .option('--port <number>', `the port to listen on (default: ${ports})`, parse.port)
    .option('--connect <host:port>', connect, defaultPort ? parse.addressOr(defaultPort) : parse.address)
    .addOption(network.default('public'))
    .optionsGroup(WHEN_LISTENING)
    .option('--daemonize', 'go into the background once listening; a failure before that is still printed')
    .option('--pid-file <file>', 'hold the process id there while running')
    .option('--log-file <file>', 'append messages there')
    .option('--setuser <user>', 'change to this user, and its groups, before listening')
    .option('--setgroup <group>', 'change to this group before listening')
    .option('--metrics <host:port>', 'serve Prometheus metrics there, over TCP', parse.address)
    .optionsGroup('Options:');
}

export function listenAddress({ listen, host, port }: EndpointOptions, defaultPort: number): ListenOptions {
  const inline = typeof listen === 'object' ? listen : {};
  if ((inline.host && host !== undefined) || (inline.port !== undefined && port !== undefined)) {
    throw usageError('The address to listen on is given twice', 'Write --listen HOST:PORT, or --host and --port.');
  }
  return { host: inline.host ?? host, port: inline.port ?? port ?? defaultPort };
}

/** The server to dial, from the operand or `--connect`, for a command that either listens or dials. */
export function dialAddress(command: Command, options: EndpointOptions): HostPort | undefined {
  const [operand] = command.processedArgs as [HostPort?];
  if ([operand, options.connect, options.listen].filter(Boolean).length > 1) {
    throw usageError('Give one server to dial, or --listen, and not both', `See 'verbline ${command.name()} --help'.`);
  }
  const target = operand ?? options.connect;
  const { long } =
    command.options.find((each) => each.helpGroupHeading === WHEN_LISTENING && each.attributeName() in options) ?? {};
  if (long && !options.listen) throw usageError(`${long} is only for listening`, `Add --listen, or leave ${long} out.`);
  if (target && (options.host !== undefined || options.port !== undefined)) {
    throw usageError('--host and --port say where to listen', 'To dial, give HOST:PORT alone.');
  }
  if (target?.port === 0) throw usageError('Port 0 cannot be dialled', 'Give the port that the server printed.');
  return target;
}
