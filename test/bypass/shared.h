// What the stand-in's processes share: one sparse file, in which each queue has a slot that its number locates.
#pragma once

#include <infiniband/verbs.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define CACHE_LINE _Alignas(64)

enum {
  SLOT_BYTES = 16 << 20,
  MAX_SLOTS = 1 << 17,
  MAX_CQ_ENTRIES = 1 << 15,
  MAX_QUEUE_DEPTH = 1024,
  MAX_REGIONS = 1 << 18,
  STAGING_BYTES = 8 << 20,
  EMBEDDED_BYTES = 208,
};

struct region {
  _Atomic uint32_t key;  // 0 while the entry is free
  uint32_t domain, access;
  uint64_t start, length;
};

// Slot 0.
struct registry {
  _Atomic uint32_t last_slot, last_key;
  struct region regions[MAX_REGIONS];
};

struct cq_entry {
  CACHE_LINE _Atomic uint64_t ticket;  // its position in the queue plus one, stored last
  uint64_t visible_at, wr_id;
  uint64_t staged_at;  // where the payload is, if it is too long for `embedded`
  uint32_t qp_num, length, opcode, status;
  char embedded[EMBEDDED_BYTES];
};

// Any process adds entries, and the owner takes them.
struct shared_cq {
  uint32_t mask, channel;
  struct ibv_cq *owner;  // an address in the owning process, or null once destroyed
  CACHE_LINE _Atomic uint64_t produced;
  CACHE_LINE atomic_bool armed;
  struct cq_entry entries[MAX_CQ_ENTRIES];
};

// The peer copies long payloads into `staging`, and the owner copies them to its receive buffers when it polls.
struct shared_qp {
  struct ibv_qp *_Atomic owner;  // as above
  uint32_t pid, domain, recv_cq;
  atomic_bool has_failed;
  CACHE_LINE _Atomic uint64_t consumed;
  CACHE_LINE char staging[STAGING_BYTES];
};

_Static_assert(sizeof(struct registry) <= SLOT_BYTES && sizeof(struct shared_cq) <= SLOT_BYTES &&
                   sizeof(struct shared_qp) <= SLOT_BYTES,
               "a slot holds any one object");

// One for each process, in a file that counts.mjs reads. Keep the two in the same order.
struct counts {
  uint64_t registrations, open_regions, open_remote_regions;
  uint64_t doorbells, sends, reads, writes, polls, arms;
};

struct queue_pair {
  struct ibv_qp verbs;
  uint32_t peer, max_inline;
  uint64_t staged;  // bytes put into the peer's staging area, gaps included
  uint32_t receives_posted, receives_used;
  struct {
    uint64_t wr_id;
    struct ibv_sge buffer;
  } receives[MAX_QUEUE_DEPTH];
  // The ids of requests to a peer that has gone.
  uint32_t unanswered_count;
  uint64_t unanswered[MAX_QUEUE_DEPTH];
};

struct completion_queue {
  struct ibv_cq verbs;
  uint64_t consumed;
};

#pragma GCC visibility push(hidden)
extern char *arena;
extern struct counts *counts;
extern uint64_t wire_delay_ns;
extern const struct ibv_context_ops data_path;

static inline void *slot(uint32_t number) { return arena + (uint64_t)number * SLOT_BYTES; }
static inline struct region *region_of(uint32_t key) { return &((struct registry *)arena)->regions[key % MAX_REGIONS]; }

// Moves a queue pair to the error state.
void flush(struct queue_pair *qp);

// Makes a completion channel readable.
void notify(uint32_t channel, uint32_t cq);
#pragma GCC visibility pop
