export { type ExposeOptions, exposeRegion, type Region, type RegionAccess, type RegionEvents } from './owner/region.js';
export type { RegionPath } from './peer/paths.js';
export { type CallOptions, openRegion, type Piece, type RemoteRegion, type WriteOptions } from './peer/remote.js';
