// For sibling packages: the part of core that does not load zod, which takes longer to load than Node does to start.
export { formatAddress, parseAddress } from './address.js';
export { checkInteger, checkObject, invalidArgument, MAX_TIMEOUT } from './arguments.js';
export { DEFAULT_TIMEOUTS, DriverTransport, transportsInUse } from './driver-transport.js';
export { errorCode, VerblineError } from './errors.js';
export { DEFAULT_MS_TYPE } from './ms-type.js';
export { dialTcp, listenTcp } from './tcp.js';
