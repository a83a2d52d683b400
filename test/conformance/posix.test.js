import { posix } from 'verbline/posix';
import { ipv6AddressOf, runSuite } from './run-suite.js';

// A posix connection is a net.Socket, so this run is what makes the suite's expectations TCP's own.
runSuite(posix, { module: import.meta.resolve('verbline/posix'), ipv6Host: ipv6AddressOf('lo') });
