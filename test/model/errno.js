const SYSCALLS = {
  attributesFor: 'rdma_init_qp_attr',
  accept: 'rdma_accept',
  establish: 'rdma_establish',
  createQueuePair: 'ibv_create_qp',
  createCq: 'ibv_create_cq',
  allocate: 'ibv_reg_mr',
};

/** An error as the addon throws it. @param {string} code @param {string} call */
export function errno(code, call) {
  return Object.assign(new Error(`${call} failed: ${code}`), { code, syscall: SYSCALLS[call] ?? call });
}
