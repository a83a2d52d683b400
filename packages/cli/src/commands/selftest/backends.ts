// The conformance suite's second process imports its backend from here.
export { iwarp } from '@verbline/iwarp';
export { rdma } from '@verbline/rdma';
