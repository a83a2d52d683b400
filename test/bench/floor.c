// The floor: what plain C gets from an RDMA device, with no copies, sleeping on completion events.
//
//   floor listen|connect HOST PORT echo|stream SIZE COUNT
//
// Both ends take the same arguments and serve one run. The client prints the seconds that COUNT messages took,
// after a fifth as many to warm up. An echo is one SEND each way. A stream is SENDs of at most 64 KiB, 32 in flight.
#include <netdb.h>
#include <rdma/rdma_cma.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WINDOW = 32, CREDIT_EVERY = 8, SIGNAL_EVERY = 16, QUEUE_DEPTH = 128, INLINE_BYTES = 64, LARGEST_SEND = 65536 };

static struct rdma_event_channel *events;
static struct rdma_cm_id *id;
static struct ibv_comp_channel *channel;
static struct ibv_cq *cq;
static struct ibv_mr *memory;
static size_t slot_bytes, slots;
static long sends, receives;

static void require(bool holds, const char *what) {
  if (holds) return;
  perror(what);
  exit(1);
}

static struct rdma_cm_id *await_event(enum rdma_cm_event_type type) {
  struct rdma_cm_event *event;
  require(rdma_get_cm_event(events, &event) == 0, "rdma_get_cm_event");
  if (event->event != type) {
    fprintf(stderr, "%s came in place of %s\n", rdma_event_str(event->event), rdma_event_str(type));
    exit(1);
  }
  struct rdma_cm_id *subject = event->id;
  rdma_ack_cm_event(event);
  return subject;
}

static struct ibv_sge slot(size_t index, size_t length) {
  return (struct ibv_sge){(uintptr_t)memory->addr + index * slot_bytes, length, memory->lkey};
}

static void post_receive(size_t index) {
  struct ibv_sge piece = slot(index, slot_bytes);
  struct ibv_recv_wr request = {.wr_id = index, .sg_list = &piece, .num_sge = 1}, *refused;
  require(ibv_post_recv(id->qp, &request, &refused) == 0, "ibv_post_recv");
}

// Every send reads the one slot that follows the receive slots.
static void post_send(size_t length) {
  struct ibv_sge piece = slot(slots, length);
  struct ibv_send_wr request = {.sg_list = &piece, .num_sge = 1, .opcode = IBV_WR_SEND}, *refused;
  if (length <= INLINE_BYTES) request.send_flags |= IBV_SEND_INLINE;
  if (++sends % SIGNAL_EVERY == 0) request.send_flags |= IBV_SEND_SIGNALED;
  require(ibv_post_send(id->qp, &request, &refused) == 0, "ibv_post_send");
}

// Returns once one more message has come, with its slot posted again.
static void await_message(void) {
  static bool armed;
  for (;;) {
    struct ibv_wc done;
    int count = ibv_poll_cq(cq, 1, &done);
    require(count >= 0, "ibv_poll_cq");
    if (count == 1) {
      require(done.status == IBV_WC_SUCCESS, ibv_wc_status_str(done.status));
      if (done.opcode != IBV_WC_RECV) continue;
      post_receive(done.wr_id);
      receives++;
      return;
    }
    if (armed) {
      void *context;
      require(ibv_get_cq_event(channel, &cq, &context) == 0, "ibv_get_cq_event");
      ibv_ack_cq_events(cq, 1);
    } else {
      require(ibv_req_notify_cq(cq, 0) == 0, "ibv_req_notify_cq");
    }
    armed = !armed;
  }
}

static void create_queues(void) {
  struct ibv_pd *domain = ibv_alloc_pd(id->verbs);
  channel = ibv_create_comp_channel(id->verbs);
  require(domain && channel, "opening the device");
  cq = ibv_create_cq(id->verbs, 2 * QUEUE_DEPTH, NULL, channel, 0);
  size_t bytes = (slots + 1) * slot_bytes;
  void *buffer = NULL;
  require(cq && posix_memalign(&buffer, 4096, bytes) == 0, "allocating");
  memory = ibv_reg_mr(domain, memset(buffer, 0, bytes), bytes, IBV_ACCESS_LOCAL_WRITE);
  require(memory, "ibv_reg_mr");
  struct ibv_qp_init_attr queues = {
      .send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_RC, .cap = {QUEUE_DEPTH, QUEUE_DEPTH, 1, 1, INLINE_BYTES}};
  require(rdma_create_qp(id, domain, &queues) == 0, "rdma_create_qp");
  for (size_t index = 0; index < slots; index++) post_receive(index);
}

static void establish(bool is_server, const char *host, const char *port) {
  struct addrinfo *found;
  struct rdma_conn_param limits = {.retry_count = 7, .responder_resources = 1, .initiator_depth = 1};
  require(getaddrinfo(host, port, NULL, &found) == 0, host);
  events = rdma_create_event_channel();
  require(events && rdma_create_id(events, &id, NULL, RDMA_PS_TCP) == 0, "rdma_create_id");
  if (is_server) {
    require(rdma_bind_addr(id, found->ai_addr) == 0 && rdma_listen(id, 1) == 0, "listening");
    id = await_event(RDMA_CM_EVENT_CONNECT_REQUEST);
    create_queues();
    require(rdma_accept(id, &limits) == 0, "rdma_accept");
  } else {
    require(rdma_resolve_addr(id, NULL, found->ai_addr, 5000) == 0, "rdma_resolve_addr");
    await_event(RDMA_CM_EVENT_ADDR_RESOLVED);
    require(rdma_resolve_route(id, 5000) == 0, "rdma_resolve_route");
    await_event(RDMA_CM_EVENT_ROUTE_RESOLVED);
    create_queues();
    require(rdma_connect(id, &limits) == 0, "rdma_connect");
  }
  await_event(RDMA_CM_EVENT_ESTABLISHED);
  freeaddrinfo(found);
}

static void echo(bool is_server, long count) {
  for (long done = 0; done < count; done++) {
    if (is_server) await_message();
    post_send(slot_bytes);
    if (!is_server) await_message();
  }
}

// iWARP has no retry for a receiver that is not ready, so the receiver hands out credits.
static void stream(bool is_server, long count) {
  for (long done = 0; done < count; done++) {
    if (is_server) {
      await_message();
      if (receives % CREDIT_EVERY == 0) post_send(1);
    } else {
      if (sends - receives * CREDIT_EVERY == WINDOW) await_message();
      post_send(slot_bytes);
    }
  }
  while (!is_server && receives * CREDIT_EVERY < sends) await_message();
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static long in_whole_credits(long count) { return (count + CREDIT_EVERY - 1) / CREDIT_EVERY * CREDIT_EVERY; }

int main(int argc, char **argv) {
  if (argc != 7 || atol(argv[5]) < 1 || atol(argv[6]) < 1) {
    fputs("usage: floor listen|connect HOST PORT echo|stream SIZE COUNT\n", stderr);
    return 2;
  }
  bool is_server = strcmp(argv[1], "listen") == 0, is_echo = strcmp(argv[4], "echo") == 0;
  long size = atol(argv[5]), count = atol(argv[6]);
  slot_bytes = is_echo || size < LARGEST_SEND ? size : LARGEST_SEND;
  slots = is_echo ? 2 : WINDOW;
  long asked = count * (size / slot_bytes), made = is_echo ? asked : in_whole_credits(asked);
  void (*work)(bool, long) = is_echo ? echo : stream;

  establish(is_server, argv[2], argv[3]);
  work(is_server, is_echo ? made / 5 + 1 : in_whole_credits(made / 5 + 1));
  double start = now();
  work(is_server, made);
  if (is_server) {
    await_event(RDMA_CM_EVENT_DISCONNECTED);
  } else {
    printf("%.9f\n", (now() - start) * asked / made);
  }
  rdma_disconnect(id);
  return 0;
}
