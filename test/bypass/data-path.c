// Posting and polling. A SEND makes no system call unless its receiver is asleep.
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>

#include "shared.h"

static uint64_t now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

static bool allows(uint32_t key, uint32_t domain, uint64_t start, uint64_t length, uint32_t access) {
  const struct region *region = region_of(key);
  if (length == 0) return true;
  return key != 0 && region->key == key && region->domain == domain && (region->access & access) == access &&
         start >= region->start && length <= region->length && start - region->start <= region->length - length;
}

struct completion {
  uint64_t wr_id, staged_at;
  uint32_t qp_num, length, opcode, status;
  int wire_crossings;
  const void *embedded;
};

static void complete(uint32_t cq_number, struct completion done) {
  struct shared_cq *cq = slot(cq_number);
  uint64_t position = cq->produced++;
  struct cq_entry *entry = &cq->entries[position & cq->mask];
  entry->visible_at = done.wire_crossings ? now_ns() + done.wire_crossings * wire_delay_ns : 0;
  entry->wr_id = done.wr_id;
  entry->staged_at = done.staged_at;
  entry->qp_num = done.qp_num;
  entry->length = done.length;
  entry->opcode = done.opcode;
  entry->status = done.status;
  if (done.embedded) memcpy(entry->embedded, done.embedded, done.length);
  entry->ticket = position + 1;
  if (cq->armed && atomic_exchange(&cq->armed, false)) notify(cq->channel, cq_number);
}

static enum ibv_wc_status send_message(struct queue_pair *qp, struct ibv_sge payload) {
  struct shared_qp *peer = slot(qp->peer);
  struct completion arrival = {.qp_num = qp->peer, .length = payload.length, .opcode = IBV_WC_RECV, .wire_crossings = 1};
  if (payload.length <= EMBEDDED_BYTES) {
    arrival.embedded = (void *)payload.addr;
  } else {
    // An empty area starts again from its beginning, so that a connection touches only as many pages as it has in flight.
    uint64_t consumed = peer->consumed, at = qp->staged, used = at % STAGING_BYTES;
    bool is_empty = consumed == at;
    if (used > 0 && (is_empty || used + payload.length > STAGING_BYTES)) at += STAGING_BYTES - used;
    if (is_empty) peer->consumed = consumed = at;
    if (at + payload.length - consumed > STAGING_BYTES) return IBV_WC_RNR_RETRY_EXC_ERR;
    memcpy(peer->staging + at % STAGING_BYTES, (void *)payload.addr, payload.length);
    arrival.staged_at = at;
    qp->staged = at + payload.length;
  }
  complete(peer->recv_cq, arrival);
  return IBV_WC_SUCCESS;
}

// The kernel's copy between processes takes the place of DMA.
static enum ibv_wc_status read_or_write(struct queue_pair *qp, struct ibv_send_wr *wr, struct ibv_sge local) {
  struct shared_qp *peer = slot(qp->peer);
  bool is_read = wr->opcode == IBV_WR_RDMA_READ;
  uint32_t access = is_read ? IBV_ACCESS_REMOTE_READ : IBV_ACCESS_REMOTE_WRITE;
  if (local.length == 0) return kill(peer->pid, 0) == 0 ? IBV_WC_SUCCESS : IBV_WC_RETRY_EXC_ERR;
  if (!allows(wr->wr.rdma.rkey, peer->domain, wr->wr.rdma.remote_addr, local.length, access)) return IBV_WC_REM_ACCESS_ERR;
  struct iovec ours = {(void *)local.addr, local.length}, theirs = {(void *)wr->wr.rdma.remote_addr, local.length};
  ssize_t copied = is_read ? process_vm_readv(peer->pid, &ours, 1, &theirs, 1, 0)
                           : process_vm_writev(peer->pid, &ours, 1, &theirs, 1, 0);
  return copied == local.length ? IBV_WC_SUCCESS : IBV_WC_RETRY_EXC_ERR;
}

static int post_one(struct queue_pair *qp, struct ibv_send_wr *wr) {
  struct ibv_sge local = wr->num_sge == 1 ? *wr->sg_list : (struct ibv_sge){0};
  bool is_inline = wr->send_flags & IBV_SEND_INLINE;
  if (!qp->peer || wr->num_sge > 1 || (is_inline && local.length > qp->max_inline)) return EINVAL;
  struct completion done = {.wr_id = wr->wr_id, .qp_num = qp->verbs.qp_num, .length = local.length, .wire_crossings = 2};
  switch (wr->opcode) {
    case IBV_WR_SEND:
      counts->sends++;
      done.opcode = IBV_WC_SEND;
      done.wire_crossings = 0;
      break;
    case IBV_WR_RDMA_READ:
      counts->reads++;
      done.opcode = IBV_WC_RDMA_READ;
      break;
    case IBV_WR_RDMA_WRITE:
      counts->writes++;
      done.opcode = IBV_WC_RDMA_WRITE;
      break;
    default:
      return EINVAL;
  }
  uint32_t access = wr->opcode == IBV_WR_RDMA_READ ? IBV_ACCESS_LOCAL_WRITE : 0;
  if (!is_inline && !allows(local.lkey, qp->verbs.pd->handle, local.addr, local.length, access)) {
    done.status = IBV_WC_LOC_PROT_ERR;
  } else if (!((struct shared_qp *)slot(qp->peer))->owner || ((struct shared_qp *)slot(qp->peer))->has_failed) {
    done.status = IBV_WC_RETRY_EXC_ERR;
  } else {
    done.status = wr->opcode == IBV_WR_SEND ? send_message(qp, local) : read_or_write(qp, wr, local);
  }
  // A card would retry for seconds before it reported a peer that has gone. This never does.
  if (done.status == IBV_WC_RETRY_EXC_ERR) {
    if (qp->unanswered_count == MAX_QUEUE_DEPTH) return ENOMEM;
    qp->unanswered[qp->unanswered_count++] = wr->wr_id;
    return 0;
  }
  if (done.status != IBV_WC_SUCCESS || (wr->send_flags & IBV_SEND_SIGNALED)) complete(qp->verbs.send_cq->handle, done);
  return 0;
}

static int post_send(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **refused) {
  counts->doorbells++;
  for (; wr; wr = wr->next) {
    int error = post_one((struct queue_pair *)qp, wr);
    if (error == 0) continue;
    *refused = wr;
    return error;
  }
  return 0;
}

static int post_recv(struct ibv_qp *verbs, struct ibv_recv_wr *wr, struct ibv_recv_wr **refused) {
  struct queue_pair *qp = (struct queue_pair *)verbs;
  for (; wr; wr = wr->next) {
    if (wr->num_sge != 1 || qp->receives_posted - qp->receives_used == MAX_QUEUE_DEPTH) {
      *refused = wr;
      return wr->num_sge == 1 ? ENOMEM : EINVAL;
    }
    uint32_t index = qp->receives_posted++ % MAX_QUEUE_DEPTH;
    qp->receives[index].wr_id = wr->wr_id;
    qp->receives[index].buffer = *wr->sg_list;
  }
  return 0;
}

static enum ibv_wc_status fill_receive(struct shared_qp *shared, const struct cq_entry *entry, uint64_t *wr_id) {
  struct queue_pair *qp = (struct queue_pair *)shared->owner;
  if (qp->receives_used == qp->receives_posted) return IBV_WC_RNR_RETRY_EXC_ERR;
  uint32_t index = qp->receives_used++ % MAX_QUEUE_DEPTH;
  struct ibv_sge buffer = qp->receives[index].buffer;
  *wr_id = qp->receives[index].wr_id;
  if (entry->length > buffer.length) return IBV_WC_LOC_LEN_ERR;
  if (!allows(buffer.lkey, shared->domain, buffer.addr, entry->length, IBV_ACCESS_LOCAL_WRITE)) return IBV_WC_LOC_PROT_ERR;
  bool is_staged = entry->length > EMBEDDED_BYTES;
  memcpy((void *)buffer.addr, is_staged ? shared->staging + entry->staged_at % STAGING_BYTES : entry->embedded, entry->length);
  if (is_staged) shared->consumed = entry->staged_at + entry->length;
  return IBV_WC_SUCCESS;
}

static int poll_cq(struct ibv_cq *verbs, int wanted, struct ibv_wc *results) {
  struct completion_queue *cq = (struct completion_queue *)verbs;
  struct shared_cq *shared = slot(verbs->handle);
  int found = 0;
  counts->polls++;
  while (found < wanted) {
    const struct cq_entry *entry = &shared->entries[cq->consumed & shared->mask];
    uint64_t ticket = entry->ticket;
    if (ticket <= cq->consumed) break;
    if (ticket != ++cq->consumed) return -EOVERFLOW;
    struct shared_qp *qp = slot(entry->qp_num);
    if (!qp->owner) continue;
    struct queue_pair *own = (struct queue_pair *)qp->owner;
    bool is_flush = entry->status == IBV_WC_WR_FLUSH_ERR;
    // A message that was ahead of it in the queue has used that receive.
    if (is_flush && entry->opcode == IBV_WC_RECV && own->receives_used == own->receives_posted) continue;
    // Leaving it for a later poll would lose a wake-up, since its sender has already looked at `armed`.
    while (entry->visible_at && now_ns() < entry->visible_at) continue;
    struct ibv_wc *result = &results[found++];
    *result = (struct ibv_wc){
        .wr_id = entry->wr_id, .status = entry->status, .opcode = entry->opcode, .byte_len = entry->length, .qp_num = entry->qp_num};
    if (entry->opcode == IBV_WC_RECV) result->status = fill_receive(qp, entry, &result->wr_id);
    if (is_flush) result->status = IBV_WC_WR_FLUSH_ERR;
  }
  return found;
}

void flush(struct queue_pair *qp) {
  struct shared_qp *shared = slot(qp->verbs.qp_num);
  if (atomic_exchange(&shared->has_failed, true)) return;
  struct completion flushed = {.qp_num = qp->verbs.qp_num, .opcode = IBV_WC_RECV, .status = IBV_WC_WR_FLUSH_ERR};
  for (uint32_t at = qp->receives_used; at != qp->receives_posted; at++) complete(shared->recv_cq, flushed);
  flushed.opcode = IBV_WC_SEND;
  for (uint32_t at = 0; at < qp->unanswered_count; at++) {
    flushed.wr_id = qp->unanswered[at];
    complete(qp->verbs.send_cq->handle, flushed);
  }
}

static int req_notify_cq(struct ibv_cq *cq, int solicited_only) {
  (void)solicited_only;
  counts->arms++;
  ((struct shared_cq *)slot(cq->handle))->armed = true;
  return 0;
}

const struct ibv_context_ops data_path = {
    .post_send = post_send, .post_recv = post_recv, .poll_cq = poll_cq, .req_notify_cq = req_notify_cq};
