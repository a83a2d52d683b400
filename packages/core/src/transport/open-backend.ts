import type { Transport } from '../api/contract.js';
import type { AnyBackend, Backend, Warning } from '../backend/backend.js';
import { DEFAULT_REGION_SETTINGS } from '../backend/one-sided.js';
import { parseSettings, parseSpecs } from '../backend/parse-settings.js';
import { spec } from '../backend/setting-spec.js';
import { warningSink } from '../util/diagnostics.js';
import { VerblineError } from '../util/errors.js';
import { leaveGarbageAlone } from '../util/garbage.js';
import { DEFAULT_TIMEOUTS, DriverTransport } from './driver-transport.js';

/** The settings that hold for every backend. */
export const transportSpecs = {
  ms_connection_ready_timeout: spec.number({
    default: DEFAULT_TIMEOUTS.ready / 1000,
    min: 0.001,
    max: 86400,
    description: 'Seconds that set-up may take. Unset, it starts again up to five times on an overloaded host.',
  }),
  ms_close_timeout: spec.number({
    default: DEFAULT_TIMEOUTS.close / 1000,
    max: 86400,
    description: 'Seconds for which a close waits for a peer that takes no bytes, before it resets the connection.',
  }),
  ms_collect_garbage: spec.boolean({
    default: true,
    description:
      'Has V8 collect received buffers young while bulk data flows. Turning it off holds for the whole thread.',
  }),
  ms_rma_max_peers: spec.integer({
    default: DEFAULT_REGION_SETTINGS.maxPeers,
    min: 1,
    description: 'Peers that may have one region open.',
  }),
  ms_rma_timeout: spec.number({
    default: DEFAULT_REGION_SETTINGS.callTimeout / 1000,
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
export function openBackend(backend: Backend, settings: object = {}, options: OpenOptions = {}): Promise<Transport> {
  return openAnyBackend(backend, settings, options);
}

export async function openAnyBackend(backend: AnyBackend, settings: object, options: OpenOptions): Promise<Transport> {
  const common = parseSpecs(transportSpecs, settings);
  const own = 'settings' in backend ? parseSettings(backend.settings, settings) : parseSpecs(backend.specs, settings);
  const isSet = (key: string): boolean => (settings as Record<string, unknown>)[key] !== undefined;
  const probe = await backend.probe(own);
  if (!probe.usable) {
    const message = `${backend.name} cannot run: ${probe.reason}`;
    throw new VerblineError(probe.code ?? 'ERR_VERBLINE_UNAVAILABLE', message, { hint: probe.hint });
  }
  if (!common.ms_collect_garbage) leaveGarbageAlone();
  const ready = Math.ceil(common.ms_connection_ready_timeout * 1000);
  const warn = warningSink(options.onWarning);
  const driver = backend.create(own, { warn, readyTimeout: ready, isSet });
  const regions = {
    maxPeers: common.ms_rma_max_peers,
    callTimeout: common.ms_rma_timeout * 1000,
    readyTimeout: ready,
    warn,
  };
  const timeouts = {
    ready,
    readyIsDefault: !isSet('ms_connection_ready_timeout'),
    close: common.ms_close_timeout * 1000,
  };
  return new DriverTransport(backend.name, driver, timeouts, regions);
}
