import { type Transport, VerblineError, type Warning } from '@verbline/core';
import {
  type AnyBackend,
  type BackendRegistry,
  openAnyBackend,
  settingsOf,
  transportSpecs,
} from '@verbline/core/internal';
import { joinFailures } from './failures.js';
import { ListTransport } from './list-transport.js';
import { fallbackHosts } from './network-address.js';
import type { NetworkView } from './network-view.js';

/** Probes a network's backends, and gives its transport. Rejects if none of them can run here. */
export async function openNetwork(
  view: NetworkView,
  registry: BackendRegistry,
  warn: (warning: Warning) => void,
): Promise<Transport> {
  const backends = view.types().map((type) => registry.get(type));
  if (backends.length === 1) return openMember(backends[0] as AnyBackend, view, warn);

  const members = await Promise.all(
    backends.map(async (backend) => ({
      type: backend.name,
      portOffset: backend.portOffset ?? 0,
      hostOnly: backend.hostOnly ?? false,
      transport: await openMember(backend, view, warn).catch((error: Error) => error),
    })),
  );
  const failures = members.map(({ transport }) => transport).filter((outcome) => outcome instanceof Error);
  if (failures.length === members.length) throw joinFailures(failures);
  return new ListTransport(members, {
    readyTimeout: view.get('ms_connection_ready_timeout') * 1000,
    fallbackHosts: () => fallbackHosts(view),
    warn,
  });
}

/** A refusal gains the lines that caused it, since a backend knows its settings but not where they stand. */
export async function openMember(
  backend: AnyBackend,
  view: NetworkView,
  onWarning: (warning: Warning) => void,
): Promise<Transport> {
  const keys = Object.keys({ ...transportSpecs, ...settingsOf(backend) });
  try {
    return await openAnyBackend(backend, view.inputs(keys), { onWarning });
  } catch (error) {
    if (!(error instanceof VerblineError) || view.config.sources.identity === undefined) throw error;
    const words = new Set(`${error.message} ${error.hint}`.match(/\w+/g));
    const causes = ['ms_type', ...keys.filter((key) => words.has(key) && view.isSet(key))];
    const message = `${error.message}\nChosen by ${causes.map((key) => view.cite(key)).join(', ')}`;
    throw new VerblineError(error.code, message, { hint: error.hint, cause: error.cause });
  }
}
