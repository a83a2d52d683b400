import t from 'tap';
import { testHttp } from './suite.js';

testHttp(t, { name: 'TCP', type: 'async+posix', host: '127.0.0.1' });
