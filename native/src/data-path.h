// Posting and polling, in batches through the device's shared arrays.
#pragma once

#include <utility>

#include "queues.h"
#include "regions.h"

namespace verbline {

// Requests that go to one queue with one doorbell.
class Chain {
 public:
  static constexpr size_t kMaxLength = 64;

  Chain(QueuePair& pair, bool receives) : pair_(pair), receives_(receives) {}

  bool Accepts(const Request& request) const {
    return length_ < kMaxLength && request.qp == pair_.handle && bool(request.kind & Request::kReceive) == receives_;
  }

  // False if the request reaches outside its region or may not use it.
  bool Add(const Request& request, const Region* region) {
    if (!region || region->mr->pd != pair_.qp->pd) return false;
    uint64_t offset = uint64_t{request.offset_high} << 32 | request.offset;
    if (offset < region->start || offset - region->start + request.length > region->mr->length) return false;
    bool is_inline = request.kind & Request::kInline, is_read = request.kind & Request::kRead;
    if (is_inline && (is_read || request.length > pair_.max_inline)) return false;

    size_t at = length_++;
    entries_[at] = {reinterpret_cast<uintptr_t>(region->mr->addr) + offset - region->start, request.length, region->mr->lkey};
    uint64_t id = uint64_t{request.qp} << 32 | request.wr_id;
    if (receives_) {
      receive_[at] = {id, nullptr, &entries_[at], 1};
      if (at > 0) receive_[at - 1].next = &receive_[at];
      return true;
    }
    ibv_send_wr& send = send_[at] = {};
    send.wr_id = id;
    send.sg_list = &entries_[at];
    send.num_sge = 1;
    send.opcode = is_read ? IBV_WR_RDMA_READ : request.kind & Request::kWrite ? IBV_WR_RDMA_WRITE : IBV_WR_SEND;
    if (request.kind & Request::kSignalled) send.send_flags |= IBV_SEND_SIGNALED;
    if (is_inline) send.send_flags |= IBV_SEND_INLINE;
    send.wr.rdma.remote_addr = uint64_t{request.address_high} << 32 | request.address_low;
    send.wr.rdma.rkey = request.key;
    if (at > 0) send_[at - 1].next = &send;
    return true;
  }

  // Gives an errno, or 0.
  int Post() {
    ibv_send_wr* bad_send = nullptr;
    ibv_recv_wr* bad_receive = nullptr;
    errno = 0;
    int result = receives_ ? ibv_post_recv(pair_.qp, receive_, &bad_receive) : ibv_post_send(pair_.qp, send_, &bad_send);
    // When its queue fills in mid-chain, siw's library names the request that it refused, and yet may return 0.
    return result == 0 && (bad_send || bad_receive) ? ENOMEM : ErrnoOf(result);
  }

 private:
  QueuePair& pair_;
  const bool receives_;
  size_t length_ = 0;
  ibv_sge entries_[kMaxLength];
  ibv_recv_wr receive_[kMaxLength];
  ibv_send_wr send_[kMaxLength];
};

inline Napi::Value Post(Call call) {
  Napi::Env env = call.Env();
  Resources& resources = Resources::Of(env);
  Device& device = Lookup<Device>(call[0]);
  const Request* next = reinterpret_cast<const Request*>(device.requests->data);
  const Request* end = next + Word(call[1], "count", kMaxRequests);
  struct Failure {
    Handle qp;
    const char* call;
    int number;
  };
  std::vector<Failure> failures;
  while (next < end) {
    QueuePair* pair = resources.Find<QueuePair>(next->qp);
    if (!pair || &pair->device != &device || pair->post_failed) {
      next++;
      continue;
    }
    bool receives = next->kind & Request::kReceive, valid = true;
    Chain chain(*pair, receives);
    for (Region* region = nullptr; valid && next < end && chain.Accepts(*next); next++) {
      if (!region || region->handle != next->region) region = resources.Find<Region>(next->region);
      valid = chain.Add(*next, region);
    }
    if (int number = valid ? chain.Post() : EFAULT) {
      pair->post_failed = true;
      failures.push_back({pair->handle, receives ? "ibv_post_recv" : "ibv_post_send", number});
    }
  }
  if (failures.empty()) return env.Undefined();
  Napi::Array errors = Napi::Array::New(env);
  for (const Failure& failure : failures) {
    Napi::Error error = SystemError(env, failure.call, failure.number);
    error.Set("qp", Napi::Number::New(env, failure.qp));
    errors.Set(errors.Length(), error.Value());
  }
  return errors;
}

// Adds what one queue has to the results, of which there are `count` so far.
inline uint32_t PollQueue(Napi::Env env, Device& device, size_t index, uint32_t count) {
  ibv_wc polled[kMaxCompletions];
  int found = ibv_poll_cq(device.queues[index]->cq, kMaxCompletions - count, polled);
  if (found < 0) throw SystemError(env, "ibv_poll_cq", EIO);
  Completion* results = reinterpret_cast<Completion*>(device.completions->data) + count;
  for (int at = 0; at < found; at++) {
    const ibv_wc& entry = polled[at];
    uint32_t length = entry.status == IBV_WC_SUCCESS ? entry.byte_len : 0;
    results[at] = {static_cast<uint32_t>(entry.wr_id >> 32), static_cast<uint32_t>(entry.wr_id), entry.status, length};
  }
  return count + found;
}

inline uint32_t PollAll(Napi::Env env, Device& device) {
  uint32_t count = 0;
  // Each call starts at another queue, so that a busy one cannot starve the rest.
  size_t first = device.next_queue++, queues = device.queues.size();
  for (size_t turn = 0; turn < queues && count < kMaxCompletions; turn++) {
    size_t index = (first + turn) % queues;
    uint32_t before = std::exchange(count, PollQueue(env, device, index, count));
    if (count > before) device.only_busy = before == 0 ? index : SIZE_MAX;
  }
  return count;
}

// While one queue has all the traffic, every other look is at that one, so that idle queues add no latency.
inline uint32_t PollNext(Napi::Env env, Device& device, uint32_t look) {
  size_t queues = device.queues.size();
  if (device.only_busy >= queues) return PollAll(env, device);
  size_t index = look % 2 == 0 ? device.only_busy : device.next_queue++ % queues;
  uint32_t count = PollQueue(env, device, index, 0);
  if (count > 0 && index != device.only_busy) device.only_busy = SIZE_MAX;
  return count;
}

// Without a spin it looks at every queue.
inline Napi::Value Poll(Call call) {
  constexpr uint32_t kCallsEachSweep = 16;
  Napi::Env env = call.Env();
  Device& device = Lookup<Device>(call[0]);
  uint32_t spin = Word(call[1], "spinMicroseconds", 1'000'000), looks = 0;
  bool yields = call[2].ToBoolean(), sweeps = spin == 0 || yields || ++device.polls % kCallsEachSweep == 0;
  auto look = [&] { return sweeps ? PollAll(env, device) : PollNext(env, device, looks++); };
  return Napi::Number::New(env, device.spinner.Spin(env, spin, yields, look));
}

inline void Arm(Call call) {
  for (PolledQueue* queue : Lookup<Device>(call[0]).queues) {
    if (!queue->armed) Check(call.Env(), "ibv_req_notify_cq", ibv_req_notify_cq(queue->cq, 0));
    queue->armed = true;
  }
}

}  // namespace verbline
