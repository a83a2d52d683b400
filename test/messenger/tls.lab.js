import t from 'tap';
import { rdmaSetups } from '../lab/devices.js';
import { inLab } from './fixture.js';
import { authority, talksInPrivate } from './tls.js';

const issue = authority();
for (const setup of rdmaSetups) await t.test(`TLS over ${setup.name}`, (t) => talksInPrivate(t, inLab(setup), issue));
