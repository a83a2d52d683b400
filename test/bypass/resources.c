// The functions that libibverbs exports: the device, and making and destroying its resources.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared.h"

// The header wraps these in macros, and the signatures are libibverbs's own.
#undef ibv_query_port
#undef ibv_reg_mr
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { REMOTE_ACCESS = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE };

char *arena;
struct counts *counts;
uint64_t wire_delay_ns = 1000;

static struct ibv_device device = {.node_type = IBV_NODE_CA, .transport_type = IBV_TRANSPORT_IB, .name = "bypass0"};

struct channel {
  struct ibv_comp_channel verbs;
  uint32_t number;
};

static bool has_quirk(const char *name) {
  const char *chosen = getenv("BYPASS_QUIRK");
  return chosen && strcmp(chosen, name) == 0;
}

static void require(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "bypass stand-in: %s: %s\n", what, strerror(errno));
  abort();
}

static const char *file_name(char path[PATH_MAX], const char *kind, uint32_t number) {
  snprintf(path, PATH_MAX, "%s/%s-%u", getenv("BYPASS_DIR"), kind, number);
  return path;
}

static void *map_file(const char *kind, uint32_t number, uint64_t size) {
  char path[PATH_MAX];
  int file = open(file_name(path, kind, number), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  require(file >= 0 && ftruncate(file, size) == 0, path);
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  require(memory != MAP_FAILED && madvise(memory, size, MADV_DONTDUMP) == 0, path);
  close(file);
  return memory;
}

static void attach(void) {
  arena = map_file("arena", 0, (uint64_t)MAX_SLOTS * SLOT_BYTES);
  counts = memset(map_file("counts", getpid(), sizeof *counts), 0, sizeof *counts);
  if (getenv("BYPASS_WIRE_NS")) wire_delay_ns = strtoull(getenv("BYPASS_WIRE_NS"), NULL, 10);
}

// Numbers are never used twice, so a late message cannot reach another queue.
static uint32_t new_number(void) {
  uint32_t number = ++((struct registry *)arena)->last_slot;
  errno = ENOSPC;
  require(number < MAX_SLOTS, "too many queues in one run");
  return number;
}

static void *zeroed(size_t size) {
  void *memory = calloc(1, size);
  require(memory, "calloc");
  return memory;
}

struct ibv_device **ibv_get_device_list(int *count) {
  struct ibv_device **list = zeroed(2 * sizeof *list);
  list[0] = &device;
  if (count) *count = 1;
  return list;
}

void ibv_free_device_list(struct ibv_device **list) { free(list); }

struct ibv_context *ibv_open_device(struct ibv_device *chosen) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, attach);
  struct ibv_context *context = zeroed(sizeof *context);
  context->device = chosen;
  context->ops = data_path;
  context->cmd_fd = open("/dev/null", O_WRONLY | O_CLOEXEC);
  context->async_fd = eventfd(0, EFD_CLOEXEC);
  return context;
}

int ibv_close_device(struct ibv_context *context) {
  close(context->cmd_fd);
  close(context->async_fd);
  free(context);
  return 0;
}

int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *attributes) {
  *attributes = (struct ibv_device_attr){
      .max_qp = MAX_SLOTS / 2,
      .max_qp_wr = MAX_QUEUE_DEPTH,
      .max_sge = 1,
      .max_cqe = MAX_CQ_ENTRIES - 1,
      .max_mr = MAX_REGIONS / 2,
      .max_qp_rd_atom = 16,
      .max_qp_init_rd_atom = 16,
      .phys_port_cnt = 1,
  };
  return 0;
}

int ibv_query_port(struct ibv_context *context, uint8_t port, struct _compat_ibv_port_attr *result) {
  struct ibv_port_attr *attributes = (struct ibv_port_attr *)result;
  attributes->state = IBV_PORT_ACTIVE;
  attributes->max_mtu = attributes->active_mtu = IBV_MTU_4096;
  attributes->gid_tbl_len = attributes->pkey_tbl_len = attributes->lid = 1;
  attributes->link_layer = IBV_LINK_LAYER_INFINIBAND;
  attributes->flags = has_quirk("grh-required") ? IBV_QPF_GRH_REQUIRED : 0;
  return 0;
}

struct ibv_pd *ibv_alloc_pd(struct ibv_context *context) {
  struct ibv_pd *pd = zeroed(sizeof *pd);
  *pd = (struct ibv_pd){.context = context, .handle = new_number()};
  return pd;
}

int ibv_dealloc_pd(struct ibv_pd *pd) {
  free(pd);
  return 0;
}

// This pins the pages, under the same limit as a card. A card must also be told of them, which costs far more.
struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *start, size_t length, int access) {
  if (mlock(start, length) != 0) return NULL;
  uint32_t key, none;
  do {
    key = ++((struct registry *)arena)->last_key;
    none = 0;
  } while (key == 0 || !atomic_compare_exchange_strong(&region_of(key)->key, &none, key));
  struct region *region = region_of(key);
  region->domain = pd->handle;
  region->access = access;
  region->start = (uintptr_t)start;
  region->length = length;
  counts->registrations++;
  counts->open_regions++;
  if (access & REMOTE_ACCESS) counts->open_remote_regions++;
  struct ibv_mr *mr = zeroed(sizeof *mr);
  *mr = (struct ibv_mr){.context = pd->context, .pd = pd, .addr = start, .length = length, .lkey = key, .rkey = key};
  return mr;
}

int ibv_dereg_mr(struct ibv_mr *mr) {
  struct region *region = region_of(mr->lkey);
  counts->open_regions--;
  if (region->access & REMOTE_ACCESS) counts->open_remote_regions--;
  region->key = 0;
  munlock(mr->addr, mr->length);
  free(mr);
  return 0;
}

// A channel is a named pipe, which carries the numbers of its completion queues.
struct ibv_comp_channel *ibv_create_comp_channel(struct ibv_context *context) {
  char path[PATH_MAX];
  uint32_t number = new_number();
  if (mkfifo(file_name(path, "channel", number), 0600) != 0) return NULL;
  int pipe = open(path, O_RDWR | O_CLOEXEC);
  if (pipe < 0) return NULL;
  struct channel *channel = zeroed(sizeof *channel);
  *channel = (struct channel){{.context = context, .fd = pipe}, number};
  return &channel->verbs;
}

int ibv_destroy_comp_channel(struct ibv_comp_channel *channel) {
  close(channel->fd);
  free(channel);
  return 0;
}

void notify(uint32_t channel, uint32_t cq) {
  // Only the last pipe stays open, so that a test which counts descriptors finds them flat.
  static __thread uint32_t last_channel;
  static __thread int pipe = -1;
  if (channel != last_channel) {
    char path[PATH_MAX];
    if (pipe >= 0) close(pipe);
    pipe = open(file_name(path, "channel", last_channel = channel), O_RDWR | O_CLOEXEC);
  }
  require(write(pipe, &cq, sizeof cq) == sizeof cq, "waking a peer");
}

int ibv_get_cq_event(struct ibv_comp_channel *channel, struct ibv_cq **cq, void **cq_context) {
  for (uint32_t number; read(channel->fd, &number, sizeof number) == sizeof number;) {
    *cq = ((struct shared_cq *)slot(number))->owner;
    if (!*cq) continue;
    *cq_context = (*cq)->cq_context;
    return 0;
  }
  return -1;
}

struct ibv_cq *ibv_create_cq(struct ibv_context *context, int entries, void *cq_context, struct ibv_comp_channel *channel,
                             int vector) {
  errno = EINVAL;
  if (entries < 1 || entries >= MAX_CQ_ENTRIES) return NULL;
  struct completion_queue *cq = zeroed(sizeof *cq);
  cq->verbs = (struct ibv_cq){
      .context = context, .channel = channel, .cq_context = cq_context, .handle = new_number(), .cqe = entries};
  struct shared_cq *shared = slot(cq->verbs.handle);
  while (shared->mask < (uint32_t)entries - 1) shared->mask = 2 * shared->mask + 1;
  shared->channel = channel ? ((struct channel *)channel)->number : 0;
  return shared->owner = &cq->verbs;
}

int ibv_destroy_cq(struct ibv_cq *cq) {
  ((struct shared_cq *)slot(cq->handle))->owner = NULL;
  free(cq);
  return 0;
}

struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attributes) {
  uint32_t *max_inline = &attributes->cap.max_inline_data;
  // Broadcom's provider leaves errno as it was.
  if (has_quirk("inline-refused") && *max_inline > 96) return NULL;
  if (has_quirk("inline-lowered") && *max_inline > 48) *max_inline = 48;
  struct queue_pair *qp = zeroed(sizeof *qp);
  qp->max_inline = *max_inline;
  qp->verbs = (struct ibv_qp){
      .context = pd->context,
      .qp_context = attributes->qp_context,
      .pd = pd,
      .send_cq = attributes->send_cq,
      .recv_cq = attributes->recv_cq,
      .qp_num = new_number(),
      .qp_type = IBV_QPT_RC,
  };
  struct shared_qp *shared = slot(qp->verbs.qp_num);
  shared->pid = getpid();
  shared->domain = pd->handle;
  shared->recv_cq = attributes->recv_cq->handle;
  return shared->owner = &qp->verbs;
}

int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attributes, int mask) {
  if ((mask & IBV_QP_AV) && !attributes->ah_attr.is_global && has_quirk("grh-required")) return EINVAL;
  if ((mask & IBV_QP_STATE) && attributes->qp_state == IBV_QPS_ERR) flush((struct queue_pair *)qp);
  if (!(mask & IBV_QP_DEST_QPN)) return 0;
  if (attributes->dest_qp_num == 0 || attributes->dest_qp_num >= MAX_SLOTS) return EINVAL;
  ((struct queue_pair *)qp)->peer = attributes->dest_qp_num;
  return 0;
}

int ibv_destroy_qp(struct ibv_qp *qp) {
  struct shared_qp *shared = slot(qp->qp_num);
  shared->owner = NULL;
  // The first page stays, since the peer may be in the middle of a send.
  long page = sysconf(_SC_PAGESIZE);
  require(madvise((char *)shared + page, SLOT_BYTES - page, MADV_REMOVE) == 0, "freeing a queue pair");
  free(qp);
  return 0;
}

int ibv_get_async_event(struct ibv_context *context, struct ibv_async_event *event) {
  errno = EAGAIN;
  return -1;
}

void ibv_ack_async_event(struct ibv_async_event *event) {}
void ibv_ack_cq_events(struct ibv_cq *cq, unsigned count) {}
int ibv_fork_init(void) { return 0; }
enum ibv_fork_status ibv_is_fork_initialized(void) { return IBV_FORK_UNNEEDED; }
