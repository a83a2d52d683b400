import t from 'tap';
import { createMemoryBackend } from 'verbline/testing';
import { testHttp } from './suite.js';

const host = '127.0.0.1';
testHttp(t, { name: 'TCP', type: 'async+posix', host });
testHttp(t, {
  name: 'connections that are not sockets',
  type: 'async+memory',
  host,
  backends: [createMemoryBackend()],
});
