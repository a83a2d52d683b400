import type { Listener, Transport } from '@verbline/core/api/contract';
import { resolveHost } from '@verbline/core/transport/resolve';
import { formatAddress, isLoopback, isWildcard } from '@verbline/core/util/address';
import { parseRoutes, type Route } from '@verbline/stack/internal';
import { type Command, InvalidArgumentError } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import { type EndpointOptions, endpointOptions, listenAddress } from '../../shared/endpoint.js';
import * as parse from '../../shared/parse.js';
import { usageError } from '../../shared/report.js';
import { listenerService, type Service, serve } from '../../shared/serve.js';
import { isOwnAddress } from '../../shared/this-host.js';
import { type Carrier, type End, parseEnd, UNIX, unixCarrier } from './endpoints.js';
import { Forwarder } from './forwarder.js';

interface Options extends Omit<EndpointOptions, 'listen' | 'connect'> {
  listen?: true | End[];
  connect?: End[];
  listenType?: string;
  connectType?: string;
  allow?: Route[];
  maxConnections: number;
  grace: number;
}

export function define(command: Command): void {
  command
    .description(
      'Listens on one ms_type and forwards each connection over another, so that a TCP program in any language can ' +
        'cross an RDMA fabric. Half-closes, resets and back-pressure pass through.',
    )
    .option('--listen-type <ms_type>', 'the backend to listen on (default: the configured one)')
    .option('--connect-type <ms_type>', 'the backend to forward over (default: the configured one)')
    .option('--allow <subnet>', "the clients' subnets, which a server on this host needs; may be repeated", addSubnets)
    .option('--max-connections <count>', 'refuse new connections beyond this many', parse.integer(1), 4096)
    .option('--grace <seconds>', 'how long open connections may go on after SIGTERM', parse.seconds(0), 3);
  endpointOptions(command, {
    listen: 'where to listen: [MS_TYPE://]HOST:PORT or a path; may be repeated',
    connect: 'where to forward to, in the same form; one for each --listen',
  });
  const addEnd = (text: string, earlier: unknown): End[] => [
    ...(Array.isArray(earlier) ? earlier : []),
    parseEnd(text),
  ];
  for (const option of command.options) if (/^--(listen|connect)$/.test(option.long ?? '')) option.argParser(addEnd);
  examples(command, [
    ['Beside a server', 'verbline proxy -l async+rdma://192.0.2.1:8873 --connect 127.0.0.1:873 --allow 192.0.2.0/24'],
    ['Beside its clients', 'verbline proxy -l 127.0.0.1:8873 --connect async+rdma://192.0.2.1:8873'],
  ]);
  action<Options>(command, (context, options) => {
    const forwardings = pairEnds(options);
    const open = () => Promise.all(forwardings.flat().map((end) => carrierOf(context, end)));
    return serve(context, options, () => start(context, options, forwardings), open);
  });
}

function addSubnets(text: string, earlier: Route[] = []): Route[] {
  const subnets = parseRoutes(text.replace(/(?<=^|,)[\da-f]*:[\da-f]*:[\da-f:]*(?=,|$)/gi, '[$&]'));
  if (subnets?.length && subnets.every(({ firstPort }) => firstPort === 0)) return [...earlier, ...subnets];
  throw new InvalidArgumentError('It must be subnets or addresses with no port, such as 192.0.2.0/24.');
}

/** Each `--listen` with the `--connect` of the same rank. */
function pairEnds(options: Options): [End, End][] {
  const { listen, connect = [], listenType, connectType } = options;
  const sources = Array.isArray(listen) ? listen : [{}];
  if (connect.length === 0 || connect.some(({ port, path }) => !port && !path)) {
    throw usageError('There is nowhere to forward to', 'Add --connect HOST:PORT, or the path of a Unix socket.');
  }
  if (sources.length !== connect.length) {
    const message = `--listen is given for ${sources.length} and --connect for ${connect.length} forwardings`;
    throw usageError(message, 'Write --listen ADDRESS --connect ADDRESS for each.');
  }
  if (options.allow && sources.every(({ path }) => path)) {
    throw usageError('--allow has no effect on a Unix socket', "Leave it out, and guard the socket's folder.");
  }
  return sources.map((source, index) => {
    const listen = source.path ? { host: source.path, port: 0 } : source;
    const address = listenAddress({ ...options, connect: undefined, listen }, 0);
    return [
      { type: listenType, ...source, ...address },
      { type: connectType, ...connect[index] },
    ];
  });
}

async function carrierOf(context: Context, { path, type }: End): Promise<Carrier> {
  return path ? unixCarrier(path) : context.transport(type);
}

async function start(context: Context, options: Options, forwardings: [End, End][]): Promise<Service> {
  const forwarder = new Forwarder(context, options.maxConnections, options.allow);
  const ends = forwardings.flat().filter(({ path }) => !path);
  const transports: Transport[] = [...new Set(await Promise.all(ends.map(({ type }) => context.transport(type))))];
  const listeners: Listener[] = [];
  const close = async (): Promise<void> => {
    await Promise.all(listeners.map((listener) => listener.close()));
    await forwarder.drain(options.grace * 1000);
    await Promise.all(transports.map((transport) => transport.close()));
  };
  try {
    for (const [source, { host = '', port = 0, ...target }] of forwardings) {
      const [inward, outward] = [await carrierOf(context, source), await carrierOf(context, target)];
      const listener = await inward.listen({ host: source.host, port: source.port, allowHalfOpen: true });
      listeners.push(listener);
      if (!options.allow) await refuseStrangers(listener, target.path ?? host, target.path !== undefined);
      const dial = (signal: AbortSignal) => outward.connect({ host, port, allowHalfOpen: true, signal });
      listener.on('connection', (connection) => forwarder.accept(connection, dial));
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { ...listenerService(listeners, transports), close };
}

/** A server sees the proxy as its client, and often trusts one on its own host, or one that may open its Unix socket. */
async function refuseStrangers(listener: Listener, server: string, isPath: boolean): Promise<void> {
  // The folder guards a Unix socket, and shared memory checks its peer's user.
  const open = listener.addresses().filter(({ type }) => type !== UNIX && type !== 'async+shm');
  const exposed = open.find(({ host }) => isPath || !isLoopback(host));
  if (!exposed) return;
  const isHere = (host: string): boolean => isLoopback(host) || isWildcard(host) || isOwnAddress(host);
  if (!isPath && !(await resolveHost(server).catch(() => [])).some(isHere)) return;
  throw usageError(
    `Whoever reaches ${formatAddress(exposed)} would pass for a local client of ${server}`,
    'Name the clients with --allow SUBNET. --allow 0.0.0.0/0 admits them all.',
  );
}
