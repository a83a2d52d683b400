// For sibling packages. Users cannot import this file, so it may change freely.
export { addressInfo, isWildcard, LOOPBACK, resolveHost } from './address.js';
export {
  checkHost,
  checkInteger,
  checkObject,
  checkPort,
  checkSignal,
  hostIn,
  invalidArgument,
  MAX_TIMEOUT,
} from './arguments.js';
export { startDeadline, untilAborted } from './deadline.js';
export { diagnostic, warningSink } from './diagnostics.js';
export { checkDial, type Dial, noCommonType } from './dial.js';
export { Emitter } from './emitter.js';
export { abortError, addHint, closedError, errorCode, socketError } from './errors.js';
export { QueueingListener } from './listener.js';
export { DEFAULT_MS_TYPE, parseMsType } from './ms-type.js';
export { transportSettings } from './open-backend.js';
export { parseSettings } from './parse-settings.js';
export { BackendRegistry } from './registry.js';
export { isFaultCounter } from './stats.js';
export { dialTcp, listenTcp } from './tcp.js';
export { escapeText, formatBytes, nearest } from './text.js';
