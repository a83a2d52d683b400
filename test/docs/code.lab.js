import t from 'tap';
import { extractBlocks, runBlocks } from './blocks.js';

await runBlocks(t, extractBlocks(), 'lab');
