// The real addon at a card's pace.
import t from 'tap';
import { createTransport } from 'verbline';
import { testRegions } from './suite.js';

testRegions(t, { name: 'bypass', type: 'async+rdma', create: (settings) => createTransport('async+rdma', settings) });
