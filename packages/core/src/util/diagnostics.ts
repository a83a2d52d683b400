import { channel } from 'node:diagnostics_channel';
import { debuglog } from 'node:util';
import type { Warning } from '../backend/backend.js';
import { escapeText } from './text.js';

const debug = debuglog('verbline');

/**
 * Makes the publisher for the channel `verbline:<name>`. With NODE_DEBUG=verbline each event is also logged, in the
 * words that `describe` gives.
 */
export function diagnostic<Event>(name: string, describe: (event: Event) => string): (event: Event) => void {
  const target = channel(`verbline:${name}`);
  return (event) => {
    if (target.hasSubscribers) target.publish(event);
    if (debug.enabled) debug('%s %s', name, escapeText(describe(event), 2000));
  };
}

const publishWarning = diagnostic<Warning>('warning', ({ code, message }) => `${code} ${message}`);
const MAX_REMEMBERED_WARNINGS = 100;

/** Sends warnings to `onWarning`, or else to `process.emitWarning`, which hears each one once. */
export function warningSink(onWarning: ((warning: Warning) => void) | undefined): (warning: Warning) => void {
  const said = new Set<string>();
  return (warning) => {
    publishWarning(warning);
    if (onWarning) return onWarning(warning);
    if (said.has(warning.message) || said.size >= MAX_REMEMBERED_WARNINGS) return;
    said.add(warning.message);
    process.emitWarning(warning.message, { type: 'VerblineWarning', code: warning.code, detail: warning.hint });
  };
}
