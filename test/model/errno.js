const SYSCALLS = { attributesFor: 'rdma_init_qp_attr', accept: 'rdma_accept', establish: 'rdma_establish' };

/** An error as the addon throws it. @param {string} code @param {string} call */
export function errno(code, call) {
  return Object.assign(new Error(`${call} failed: ${code}`), { code, syscall: SYSCALLS[call] ?? call });
}
