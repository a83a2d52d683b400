import t from 'tap';
import { rdmaSetups } from '../lab/devices.js';
import { testReleasedPeer } from './peer.js';

await testReleasedPeer(t, rdmaSetups);
