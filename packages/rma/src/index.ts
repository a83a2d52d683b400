export { type ExposeOptions, exposeRegion, type Region, type RegionAccess } from './region.js';
export { type CallOptions, openRegion, type RemoteRegion } from './remote.js';
