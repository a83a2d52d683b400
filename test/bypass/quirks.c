// Asks for 128 inline bytes, a path with no GRH, and an inline SEND of 100 bytes, and prints the device's answers.
#include <errno.h>
#include <infiniband/verbs.h>
#include <stdio.h>

int main(void) {
  struct ibv_context *context = ibv_open_device(ibv_get_device_list(NULL)[0]);
  struct ibv_pd *pd = ibv_alloc_pd(context);
  struct ibv_cq *cq = ibv_create_cq(context, 8, NULL, NULL, 0);
  struct ibv_qp_init_attr asked = {.send_cq = cq, .recv_cq = cq, .cap = {4, 4, 1, 1, 128}, .qp_type = IBV_QPT_RC};
  errno = 0;
  struct ibv_qp *qp = ibv_create_qp(pd, &asked);
  if (!qp) return printf("refused, errno %d\n", errno) < 0;

  struct ibv_qp_attr path = {.dest_qp_num = qp->qp_num};
  int modified = ibv_modify_qp(qp, &path, IBV_QP_AV | IBV_QP_DEST_QPN);
  char message[100] = {0};
  struct ibv_sge piece = {(uintptr_t)message, sizeof message, 0};
  struct ibv_send_wr send = {.sg_list = &piece, .num_sge = 1, .opcode = IBV_WR_SEND, .send_flags = IBV_SEND_INLINE}, *bad;
  int posted = ibv_post_send(qp, &send, &bad);
  printf("granted %u, path with no GRH %d, inline SEND %d\n", asked.cap.max_inline_data, modified, posted);
}
