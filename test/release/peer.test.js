import t from 'tap';
import { testReleasedPeer } from './peer.js';

await testReleasedPeer(t, [{ name: 'TCP', type: 'async+posix', settings: {}, host: '127.0.0.1' }]);
