// How an rdma-cm id and a queue pair's owner share one life.
import type { CmEvent } from '../cm.js';
import type { Tenant } from '../engine/tenant.js';
import { deviceFailed, REMOVED } from '../failures.js';
import type { CmMember } from './cm-hub.js';
import type { Site } from './site.js';

/** Makes the id go with the tenant, and posts the first receives. */
export function tie(site: Site, member: CmMember, tenant: Tenant, remoteAccess: boolean): void {
  const { id } = member;
  if (id.abandon) tenant.whenSafe = id.abandon.bind(id);
  tenant.onRelease(() => {
    id.disconnect();
    member.release();
  });
  const attributes = site.isIwarp ? { pkeyIndex: 0, port: tenant.port } : id.attributesFor('init');
  tenant.qp.modify({ ...attributes, state: 'init', remoteAccess });
  tenant.postReceives();
}

/** Once set-up is over, the id's troubles are the tenant's. */
export function follow(member: CmMember, tenant: Tenant): void {
  member.onLost = (error) => tenant.abort(error);
  member.id.onEvent = ({ kind }: CmEvent) => {
    if (kind === 'device-removal') tenant.abort(deviceFailed(tenant.engine.name, REMOVED));
    else if (kind !== 'established' && kind !== 'address-change' && kind !== 'other') tenant.disconnected();
  };
}
