import { type Transport, VerblineError, type Warning } from '@verbline/core';
import type { KnownBackend } from '@verbline/core/backend/parse-settings';
import type { BackendRegistry } from '@verbline/core/backend/registry';
import type { Member } from '@verbline/core/move/contract';
import { GroupDriver } from '@verbline/core/move/group-driver';
import { DriverTransport } from '@verbline/core/transport/driver-transport';
import { commonOf, openDriver, openKnownBackend, transportSpecs } from '@verbline/core/transport/open-backend';
import { joinFailures } from './failures.js';
import { type ListMember, ListTransport } from './list-transport.js';
import { fallbackHosts } from './network-address.js';
import type { NetworkView } from './network-view.js';

/** Probes a network's backends, and gives its transport. Rejects if none of them can run here. */
export async function openNetwork(
  view: NetworkView,
  registry: BackendRegistry,
  warn: (warning: Warning) => void,
): Promise<Transport> {
  const backends = view.types().map((type) => registry.get(type));
  if (backends.length === 1) return openMember(backends[0] as KnownBackend, view, warn);

  const outside = backends
    .filter((backend) => backend.parse)
    .map(async (backend): Promise<ListMember> => {
      const { name: type, portOffset, hostOnly } = backend;
      return { type, portOffset, hostOnly, transport: await openMember(backend, view, warn).catch((error) => error) };
    });
  return openList(view, registry, warn, await Promise.all(outside));
}

/** The built-in members are opened here, and share one transport. */
export function openList(
  view: NetworkView,
  registry: BackendRegistry,
  warn: (warning: Warning, isFault?: boolean) => void,
  outside: ListMember[] = [],
): ListTransport {
  const backends = view.types().map((type) => registry.get(type));
  const settings = view.inputs(backends.flatMap(keysOf));
  const context = commonOf(settings, { onWarning: warn });
  const drivers: Member[] = [];
  const driver = new GroupDriver(drivers, context);
  const transport = new DriverTransport(view.types().join(), driver, context);
  const members = backends.map((backend): ListMember => {
    const { name: type, hostOnly } = backend;
    if (backend.parse) return outside.find((member) => member.type === type) as ListMember;
    try {
      drivers.push({ type, driver: openDriver(backend, settings, context) });
      return { type, hostOnly, transport, builtIn: drivers.at(-1) };
    } catch (error) {
      return { type, hostOnly, transport: withCauses(error, backend, view) };
    }
  });
  const failures = members.map((member) => member.transport).filter((outcome) => outcome instanceof Error);
  if (failures.length === members.length) throw joinFailures(failures);
  const options = { readyTimeout: context.readyTimeout, fallbackHosts: () => fallbackHosts(view), warn };
  return new ListTransport(members, { transport, driver }, options);
}

export function openMember(
  backend: KnownBackend,
  view: NetworkView,
  onWarning: (warning: Warning) => void,
): Promise<Transport> {
  return openKnownBackend(backend, view.inputs(keysOf(backend)), { onWarning }).catch((error) => {
    throw withCauses(error, backend, view);
  });
}

function keysOf(backend: KnownBackend): string[] {
  return Object.keys({ ...transportSpecs, ...backend.specs });
}

/** A refusal gains the lines that caused it, since a backend knows its settings but not where they stand. */
function withCauses(error: unknown, backend: KnownBackend, view: NetworkView): Error {
  if (!(error instanceof VerblineError) || view.config.sources.identity === undefined) return error as Error;
  const words = new Set(`${error.message} ${error.hint}`.match(/\w+/g));
  const causes = ['ms_type', ...keysOf(backend).filter((key) => words.has(key) && view.isSet(key))];
  const message = `${error.message}\nChosen by ${causes.map((key) => view.cite(key)).join(', ')}`;
  return new VerblineError(error.code, message, { hint: error.hint, cause: error.cause });
}
