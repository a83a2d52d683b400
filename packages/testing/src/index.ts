export { createMemoryBackend, type MemoryBackend, type MemoryOptions } from './backend.js';
export type { MemoryTarget } from './faults.js';
