// Completion queues and queue pairs.
#pragma once

#include <algorithm>
#include <mutex>

#include "device.h"
#include "qp-attributes.h"

namespace verbline {

struct CompletionQueue : Resource, PolledQueue {
  CompletionQueue(Napi::Env env, Device& owner, int entries, uint64_t charge, uint64_t ceiling)
      : device(owner), pin(env, charge, ceiling) {
    PolledQueue* self = this;
    cq = Made(env, "ibv_create_cq", Verbs().create_cq(device.context, entries, self, device.channel, 0));
    device.queues.push_back(self);
  }

  ~CompletionQueue() override {
    device.queues.erase(std::find(device.queues.begin(), device.queues.end(), this));
    // A queue that could not be destroyed may still raise events, which must not reach this object.
    static PolledQueue abandoned;
    cq->cq_context = &abandoned;
    Verbs().destroy_cq(cq);
  }

  Device& device;
  Pin pin;
};

// A queue pair as another thread sees it: null once it is destroyed.
struct SharedQp {
  explicit SharedQp(ibv_qp* shared) : qp(shared) {}
  std::mutex mutex;
  ibv_qp* qp;
};

struct QueuePair : Resource {
  QueuePair(Napi::Env env, CompletionQueue& queue, const Domain* domain, ibv_qp_cap capacity, uint64_t charge, uint64_t ceiling)
      : device(queue.device), own_pd(domain ? domain->pd : nullptr), pin(env, charge, ceiling) {
    ibv_qp_init_attr attributes{};
    attributes.qp_context = &handle;
    attributes.send_cq = attributes.recv_cq = queue.cq;
    attributes.cap = capacity;
    attributes.qp_type = IBV_QPT_RC;
    // Some providers refuse a capacity without setting errno.
    errno = 0;
    qp = Verbs().create_qp(own_pd ? own_pd.get() : device.pd, &attributes);
    if (!qp) throw SystemError(env, "ibv_create_qp", errno ? errno : EINVAL);
    max_inline = attributes.cap.max_inline_data;
  }

  ~QueuePair() override {
    if (shared) {
      std::lock_guard lock(shared->mutex);
      shared->qp = nullptr;
    }
    static Handle abandoned = 0;
    qp->qp_context = &abandoned;
    Verbs().destroy_qp(qp);
  }

  Device& device;
  const std::shared_ptr<ibv_pd> own_pd;
  Pin pin;
  ibv_qp* qp;
  std::shared_ptr<SharedQp> shared;
  uint32_t max_inline;
  // Nothing may follow a request that was not posted, or the stream would have a gap.
  bool post_failed = false;
};

inline Napi::Value CreateCq(Call call) {
  Device& device = Lookup<Device>(call[0]);
  auto queue = std::make_unique<CompletionQueue>(call.Env(), device, Word(call[1], "entries", 1 << 24),
                                                 ByteCount(call[2], "charge"), ByteCount(call[3], "ceiling"));
  return HandleOf(call.Env(), Resources::Of(call.Env()).Add(std::move(queue), &device));
}

inline Napi::Value CreateQp(Call call) {
  Napi::Env env = call.Env();
  CompletionQueue& queue = Lookup<CompletionQueue>(call[0]);
  ibv_qp_cap capacity{};
  capacity.max_send_wr = Word(call[1], "sendDepth", 1 << 20);
  capacity.max_recv_wr = Word(call[2], "receiveDepth", 1 << 20);
  capacity.max_inline_data = Word(call[3], "inline", 4096);
  capacity.max_send_sge = capacity.max_recv_sge = 1;
  if (capacity.max_send_wr == 0 || capacity.max_recv_wr == 0) throw SystemError(env, "ibv_create_qp", EINVAL);
  const Domain* domain = call[6].IsUndefined() ? nullptr : &Lookup<Domain>(call[6]);
  if (domain && domain->parent != &queue.device) throw SystemError(env, "handle", EBADF);
  auto owned = std::make_unique<QueuePair>(env, queue, domain, capacity, ByteCount(call[4], "charge"), ByteCount(call[5], "ceiling"));
  Napi::Object result = Napi::Object::New(env);
  uint32_t number = owned->qp->qp_num, max_inline = owned->max_inline;
  Napi::Value handle = HandleOf(env, Resources::Of(env).Add(std::move(owned), &queue));
  result["handle"] = handle;
  result["number"] = number;
  result["maxInline"] = max_inline;
  return result;
}

class ModifyWorker : public Napi::AsyncWorker {
 public:
  ModifyWorker(Napi::Function callback, std::shared_ptr<SharedQp> shared, const ibv_qp_attr& attributes, int mask)
      : AsyncWorker(callback, "verbline"), shared_(std::move(shared)), attributes_(attributes), mask_(mask) {}

 private:
  void Execute() override {
    std::lock_guard lock(shared_->mutex);
    failure_ = shared_->qp ? ErrnoOf(Verbs().modify_qp(shared_->qp, &attributes_, mask_)) : EBADF;
  }

  // The C calls, since the wrappers abort when a worker is being terminated.
  void OnOK() override {
    napi_value receiver, number;
    if (napi_get_global(Env(), &receiver) != napi_ok || napi_create_int32(Env(), -failure_, &number) != napi_ok) return;
    napi_call_function(Env(), receiver, Callback().Value(), 1, &number, nullptr);
  }

  std::shared_ptr<SharedQp> shared_;
  ibv_qp_attr attributes_;
  int mask_;
  int failure_ = 0;
};

inline void ModifyQpOffThread(Call call) {
  ibv_qp_attr attributes{};
  int mask = ReadQpAttributes(Record(call[1], "attributes"), attributes);
  Napi::Function callback = Callback(call[2], "callback");
  QueuePair& pair = Lookup<QueuePair>(call[0]);
  if (!pair.shared) pair.shared = std::make_shared<SharedQp>(pair.qp);
  (new ModifyWorker(callback, pair.shared, attributes, mask))->Queue();
}

inline void ModifyQp(Call call) {
  ibv_qp_attr attributes{};
  int mask = ReadQpAttributes(Record(call[1], "attributes"), attributes);
  Check(call.Env(), "ibv_modify_qp", Verbs().modify_qp(Lookup<QueuePair>(call[0]).qp, &attributes, mask));
}

}  // namespace verbline
