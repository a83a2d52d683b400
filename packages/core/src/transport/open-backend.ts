import type { Transport } from '../api/contract.js';
import type { Backend, BackendContext, Driver, ProbeResult, Warning } from '../backend/backend.js';
import { type KnownBackend, known, parseSpecs } from '../backend/parse-settings.js';
import { AUTOMATIC, saysAutomatic, spec } from '../backend/setting-spec.js';
import { warningSink } from '../util/diagnostics.js';
import { VerblineError } from '../util/errors.js';
import { leaveGarbageAlone } from '../util/garbage.js';
import { type CommonSettings, DEFAULT_SETTINGS } from './allocate.js';
import { DriverTransport } from './driver-transport.js';

/** The settings that hold for every backend. */
export const transportSpecs = {
  ms_connection_ready_timeout: spec.number({
    default: DEFAULT_SETTINGS.readyTimeout / 1000,
    isAutomatic: true,
    min: 0.001,
    max: 86400,
    description:
      'Seconds that set-up may take. Unset, it is 10, and starts again up to five times on an overloaded host.',
  }),
  ms_close_timeout: spec.number({
    default: DEFAULT_SETTINGS.closeTimeout / 1000,
    max: 86400,
    description: 'Seconds for which a close waits for a peer that takes no bytes, before it resets the connection.',
  }),
  ms_collect_garbage: spec.boolean({
    default: true,
    description:
      'Has V8 collect received buffers young while bulk data flows. Turning it off holds for the whole thread.',
  }),
  ms_rma_max_peers: spec.integer({
    default: DEFAULT_SETTINGS.maxPeers,
    min: 1,
    description: 'Peers that may have one region open.',
  }),
  ms_rma_timeout: spec.number({
    default: DEFAULT_SETTINGS.callTimeout / 1000,
    min: 0.05,
    max: 86400,
    description: 'Seconds that a read or write of a region may take, unless the call says otherwise.',
  }),
};

export interface OpenOptions {
  /** Hears what the operator should know, such as a lowered setting. The default is `process.emitWarning`. */
  onWarning?: (warning: Warning) => void;
}

/** Checks a backend's settings, probes it, and gives its transport. Rejects if the backend cannot run here. */
export async function openBackend(backend: Backend, settings: object = {}, options?: OpenOptions): Promise<Transport> {
  return openKnownBackend(known(backend), settings, options);
}

export async function openKnownBackend(
  backend: KnownBackend,
  settings: object,
  options: OpenOptions = {},
): Promise<Transport> {
  const common = commonOf(settings, options);
  const own = backend.parse?.(settings) ?? parseSpecs(backend.specs, settings);
  checkProbe(backend.name, await backend.probe(own));
  return new DriverTransport(backend.name, backend.create(own, common), common);
}

/** Gives the driver of a built-in backend, at once. Throws if it cannot run here. */
export function openDriver(backend: KnownBackend, settings: object, context: BackendContext): Driver {
  const own = parseSpecs(backend.specs, settings);
  checkProbe(backend.name, backend.probe(own) as ProbeResult);
  return backend.create(own, context);
}

function checkProbe(name: string, probe: ProbeResult): void {
  if (probe.usable) return;
  const { code = 'ERR_VERBLINE_UNAVAILABLE', reason, hint } = probe;
  throw new VerblineError(code, `${name} cannot run: ${reason}`, { hint });
}

/** What the settings that hold for every backend give a driver, and the transport around it. */
export function commonOf(settings: object, options: OpenOptions): CommonSettings {
  const common = parseSpecs(transportSpecs, settings);
  if (!common.ms_collect_garbage) leaveGarbageAlone();
  return {
    readyTimeout: Math.ceil(common.ms_connection_ready_timeout * 1000),
    closeTimeout: common.ms_close_timeout * 1000,
    maxPeers: common.ms_rma_max_peers,
    callTimeout: common.ms_rma_timeout * 1000,
    warn: warningSink(options.onWarning),
    isSet: (key) => !saysAutomatic((settings as Record<string, unknown>)[key] ?? AUTOMATIC),
  };
}
