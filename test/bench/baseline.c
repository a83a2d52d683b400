// What plain C gets from an RDMA device, with no copies of its own.
//
//   baseline HOST request|stream|read|write|readv SIZE DEPTH WARM_UP_SECONDS SECONDS
//
// It forks its own server, and prints messages per second. A message goes as SENDs of at most 64 KiB, 32 in flight, or
// as one READ or WRITE, DEPTH in flight, or for readv as READs of 4 KiB, in chains of which only the last is signalled.
// With -DBYPASS it is for the stand-in, and spins. Otherwise it connects by rdma-cm, and sleeps on completion events.
#include <infiniband/verbs.h>
#include <netdb.h>
#include <rdma/rdma_cma.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { WINDOW = 32, CREDIT_EVERY = 8, SIGNAL_EVERY = 16, QUEUE_DEPTH = 128, INLINE_BYTES = 64, LARGEST_SEND = 65536 };
enum { READS_IN_FLIGHT = 16, FENCE_AFTER_BYTES = 256 << 10 };

static struct ibv_comp_channel *channel;
static struct ibv_cq *cq;
static struct ibv_qp *qp;
static struct ibv_mr *memory;
static size_t piece_bytes, slots = WINDOW + 1;
static int access_flags = IBV_ACCESS_LOCAL_WRITE;
static long depth;
static uint64_t remote_address;
static uint32_t remote_key;
static long sends, receives;
static int to_other_end;

static void require(bool holds, const char *what) {
  if (holds) return;
  perror(what);
  exit(1);
}

static struct ibv_sge slot(size_t index, size_t length) {
  return (struct ibv_sge){(uintptr_t)memory->addr + index * piece_bytes, length, memory->lkey};
}

static void post_receive(size_t index) {
  struct ibv_sge piece = slot(index, piece_bytes);
  struct ibv_recv_wr request = {.wr_id = index, .sg_list = &piece, .num_sge = 1}, *refused;
  require(ibv_post_recv(qp, &request, &refused) == 0, "ibv_post_recv");
}

// Every send reads the one slot that follows the receive slots.
static void post_send(size_t length) {
  struct ibv_sge piece = slot(WINDOW, length);
  struct ibv_send_wr request = {.sg_list = &piece, .num_sge = 1, .opcode = IBV_WR_SEND}, *refused;
  if (length <= INLINE_BYTES) request.send_flags |= IBV_SEND_INLINE;
  if (++sends % SIGNAL_EVERY == 0) request.send_flags |= IBV_SEND_SIGNALED;
  require(ibv_post_send(qp, &request, &refused) == 0, "ibv_post_send");
}

static struct ibv_wc await_completion(void) {
  static bool armed;
  for (;;) {
    struct ibv_wc done;
    int count = ibv_poll_cq(cq, 1, &done);
    require(count == 0 || (count == 1 && done.status == IBV_WC_SUCCESS), "ibv_poll_cq");
    if (count == 1) return done;
    if (!channel) continue;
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

// Returns once one more SEND has come, with its slot posted again.
static void await_piece(void) {
  struct ibv_wc done;
  do done = await_completion();
  while (done.opcode != IBV_WC_RECV);
  post_receive(done.wr_id);
  receives++;
}

// Makes all that a queue pair needs, and gives its attributes.
static struct ibv_qp_init_attr create_queues(struct ibv_context *context) {
  struct ibv_pd *domain = ibv_alloc_pd(context);
  cq = ibv_create_cq(context, 2 * QUEUE_DEPTH, NULL, channel, 0);
  size_t bytes = slots * piece_bytes;
  void *buffer = NULL;
  require(domain && cq && posix_memalign(&buffer, 4096, bytes) == 0, "opening the device");
  memory = (ibv_reg_mr)(domain, memset(buffer, 1, bytes), bytes, access_flags);
  require(memory, "ibv_reg_mr");
  return (struct ibv_qp_init_attr){
      .send_cq = cq, .recv_cq = cq, .qp_type = IBV_QPT_RC, .cap = {QUEUE_DEPTH, QUEUE_DEPTH, 1, 1, INLINE_BYTES}};
}

// Gives the other process's number, once that has got this far too.
static uint32_t swap(uint32_t number) {
  require(write(to_other_end, &number, 4) == 4 && read(to_other_end, &number, 4) == 4, "the other end");
  return number;
}

#ifdef BYPASS
static void establish(bool is_server, const char *host) {
  (void)is_server, (void)host;
  struct ibv_qp_init_attr attributes = create_queues(ibv_open_device(ibv_get_device_list(NULL)[0]));
  qp = ibv_create_qp(memory->pd, &attributes);
  require(qp, "ibv_create_qp");
  struct ibv_qp_attr path = {.dest_qp_num = swap(qp->qp_num)};
  require(ibv_modify_qp(qp, &path, IBV_QP_DEST_QPN) == 0, "ibv_modify_qp");
}
#else
// An id with no event channel makes each call wait for its outcome.
static void establish(bool is_server, const char *host) {
  struct addrinfo *found;
  struct rdma_cm_id *id;
  require(getaddrinfo(host, NULL, NULL, &found) == 0, host);
  require(rdma_create_id(NULL, &id, NULL, RDMA_PS_TCP) == 0, "rdma_create_id");
  // siw needs the same port of TCP, which the CM's own choice ignores. So TCP chooses one for each end.
  int tcp = socket(found->ai_family, SOCK_STREAM, 0);
  require(bind(tcp, found->ai_addr, found->ai_addrlen) == 0, "bind");
  require(getsockname(tcp, found->ai_addr, &found->ai_addrlen) == 0, "getsockname");
  uint16_t peer_port = swap(((struct sockaddr_in *)found->ai_addr)->sin_port);
  close(tcp);
  require(rdma_bind_addr(id, found->ai_addr) == 0, "rdma_bind_addr");
  if (is_server) {
    require(rdma_listen(id, 1) == 0, "listening");
    swap(0);
    require(rdma_get_request(id, &id) == 0, "rdma_get_request");
  } else {
    // The port is at the same offset in an IPv6 address.
    ((struct sockaddr_in *)found->ai_addr)->sin_port = peer_port;
    swap(0); // The server is listening.
    require(rdma_resolve_addr(id, NULL, found->ai_addr, 5000) == 0 && rdma_resolve_route(id, 5000) == 0, "resolving");
  }
  channel = ibv_create_comp_channel(id->verbs);
  struct ibv_qp_init_attr attributes = create_queues(id->verbs);
  require(channel && rdma_create_qp(id, memory->pd, &attributes) == 0, "rdma_create_qp");
  qp = id->qp;
  struct rdma_conn_param limits = {.retry_count = 7, .responder_resources = READS_IN_FLIGHT, .initiator_depth = READS_IN_FLIGHT};
  require((is_server ? rdma_accept : rdma_connect)(id, &limits) == 0, "connecting");
}
#endif

static void request(bool is_server, long pieces) {
  for (long piece = 0; is_server && piece < pieces; piece++) await_piece();
  for (long piece = 0; piece < pieces; piece++) post_send(piece_bytes);
  for (long piece = 0; !is_server && piece < pieces; piece++) await_piece();
}

// iWARP has no retry for a receiver that is not ready, so the receiver hands out credits.
static void stream(bool is_server, long pieces) {
  for (long piece = 0; piece < pieces; piece++) {
    if (is_server) {
      await_piece();
      if (receives % CREDIT_EVERY == 0) post_send(1);
    } else {
      if (sends - receives * CREDIT_EVERY == WINDOW) await_piece();
      post_send(piece_bytes);
    }
  }
}

// Its completion counts as that many messages.
static void post_transfer(enum ibv_wr_opcode opcode, size_t length, long messages) {
  struct ibv_sge piece = slot(0, length);
  struct ibv_send_wr request = {.wr_id = messages, .sg_list = &piece, .num_sge = 1, .opcode = opcode}, *refused;
  request.send_flags = IBV_SEND_SIGNALED | (opcode == IBV_WR_RDMA_WRITE && length <= INLINE_BYTES ? IBV_SEND_INLINE : 0);
  request.wr.rdma.remote_addr = remote_address;
  request.wr.rdma.rkey = remote_key;
  require(ibv_post_send(qp, &request, &refused) == 0, "ibv_post_send");
}

// On iWARP a WRITE completes once TCP has it, so a READ behind it is what shows that it has arrived.
static void transfer(enum ibv_wr_opcode opcode) {
  static long unfenced;
  bool needs_fence = opcode == IBV_WR_RDMA_WRITE && qp->context->device->transport_type == IBV_TRANSPORT_IWARP;
  while (sends - receives == depth) receives += await_completion().wr_id;
  post_transfer(opcode, piece_bytes, !needs_fence);
  sends++;
  if (!needs_fence || (++unfenced < depth && unfenced * piece_bytes < FENCE_AFTER_BYTES)) return;
  post_transfer(IBV_WR_RDMA_READ, 1, unfenced);
  unfenced = 0;
}

static void read_remote(bool is_server, long pieces) {
  (void)pieces;
  is_server ? (void)pause() : transfer(IBV_WR_RDMA_READ);
}

static void write_remote(bool is_server, long pieces) {
  (void)pieces;
  is_server ? (void)pause() : transfer(IBV_WR_RDMA_WRITE);
}

// Piece i of the region goes to place 389 i of the buffer, as pages of a cache might.
static void read_batch(bool is_server, long pieces) {
  enum { CHAIN = 32 };
  if (is_server) return (void)pause();
  for (long first = 0; first < pieces; first += CHAIN) {
    struct ibv_sge places[CHAIN];
    struct ibv_send_wr chain[CHAIN], *refused;
    for (long at = 0; at < CHAIN; at++) {
      places[at] = slot((first + at) * 389 % pieces, piece_bytes);
      chain[at] = (struct ibv_send_wr){.next = chain + at + 1, .sg_list = places + at, .num_sge = 1, .opcode = IBV_WR_RDMA_READ};
      chain[at].wr.rdma.remote_addr = remote_address + (first + at) * piece_bytes;
      chain[at].wr.rdma.rkey = remote_key;
    }
    chain[CHAIN - 1].next = NULL;
    chain[CHAIN - 1].send_flags = IBV_SEND_SIGNALED;
    for (; sends - receives == QUEUE_DEPTH / CHAIN; receives++) await_completion();
    require(ibv_post_send(qp, chain, &refused) == 0, "ibv_post_send");
    sends++;
  }
  for (; receives < sends; receives++) await_completion();
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

// Gives messages per second. The clock can be a system call, so it is read once in a batch.
static double run(void (*work)(bool, long), long pieces, double seconds) {
  double began = now(), elapsed = 0;
  long messages = 0;
  for (; elapsed < seconds; elapsed = now() - began) {
    for (long sent = 0; sent < 64; sent += pieces, messages++) work(false, pieces);
  }
  return messages / elapsed;
}

int main(int argc, char **argv) {
  long size = argc == 7 ? atol(argv[3]) : 0, pieces = (size + LARGEST_SEND - 1) / LARGEST_SEND;
  if (size < 1 || (pieces > WINDOW && strcmp(argv[2], "readv") != 0) || (depth = atol(argv[4])) < 1 || depth > WINDOW) {
    fputs("usage: baseline HOST PATTERN SIZE DEPTH WARM_UP_SECONDS SECONDS, with up to 2 MiB and 32\n", stderr);
    return 2;
  }
  void (*work)(bool, long) = strcmp(argv[2], "stream") == 0 ? stream : request;
  bool is_one_sided = strcmp(argv[2], "read") == 0 || strcmp(argv[2], "write") == 0;
  if (is_one_sided) {
    work = argv[2][0] == 'r' ? read_remote : write_remote;
    pieces = slots = 1;
  } else if (strcmp(argv[2], "readv") == 0) {
    work = read_batch;
    pieces = slots = size / 4096;
    is_one_sided = true;
  }
  if (is_one_sided) access_flags |= IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE;
  piece_bytes = size / pieces;
  int ends[2];
  require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "socketpair");
  pid_t server = fork();
  bool is_server = server == 0;
  require(server >= 0 && (!is_server || prctl(PR_SET_PDEATHSIG, SIGKILL) == 0), "fork");
  to_other_end = ends[is_server];
  close(ends[!is_server]);

  establish(is_server, argv[1]);
  for (size_t index = 0; !is_one_sided && index + 1 < slots; index++) post_receive(index);
  remote_address = (uint64_t)swap((uint64_t)(uintptr_t)memory->addr >> 32) << 32;
  remote_address |= swap((uintptr_t)memory->addr);
  remote_key = swap(memory->rkey);
  while (is_server) work(true, pieces);
  run(work, pieces, atof(argv[5]));
  printf("%f\n", run(work, pieces, atof(argv[6])));
  kill(server, SIGKILL);
  return 0;
}
