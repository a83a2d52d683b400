// A device context of our own, with its protection domain, completion channel and events.
#pragma once

#include <cstdlib>

#include "libraries.h"
#include "mapping.h"
#include "spin.h"
#include "watcher.h"

namespace verbline {

struct Request {
  enum Kind : uint32_t { kSignalled = 1, kInline = 2, kReceive = 4, kRead = 8, kWrite = 16 };
  uint32_t qp;
  uint16_t kind, offset_high;
  uint32_t wr_id, region, offset, length, key, address_low, address_high;
};

struct Completion {
  uint32_t qp, wr_id, status, length;
};

constexpr uint32_t kMaxRequests = 1024;
constexpr uint32_t kMaxCompletions = 256;

struct PolledQueue {
  ibv_cq* cq = nullptr;
  bool armed = false;
};

struct Device : Watched {
  ~Device() override {
    watcher.reset();
    event_watcher.reset();
    if (channel) Verbs().destroy_comp_channel(channel);
    if (pd) Verbs().dealloc_pd(pd);
    if (context) Verbs().close_device(context);
  }

  ibv_context* context = nullptr;
  ibv_pd* pd = nullptr;
  ibv_comp_channel* channel = nullptr;
  Watcher::Pointer event_watcher;
  std::vector<PolledQueue*> queues;
  size_t next_queue = 0;
  // The index of the one queue that had completions at the last poll that found any.
  size_t only_busy = 0;
  uint32_t polls = 0;
  std::shared_ptr<Mapping> requests, completions;
  Spinner spinner;
};

// A further protection domain of a device. Its regions close with it, and a queue pair keeps `pd` for itself.
struct Domain : Resource {
  Domain(Napi::Env env, Device& device) : pd(Made(env, "ibv_alloc_pd", Verbs().alloc_pd(device.context)), Verbs().dealloc_pd) {}
  int CloseOrder() const override { return 1; }

  const std::shared_ptr<ibv_pd> pd;
};

inline Napi::Value CreateDomain(Call call) {
  Device& device = Lookup<Device>(call[0]);
  return HandleOf(call.Env(), Resources::Of(call.Env()).Add(std::make_unique<Domain>(call.Env(), device), &device));
}

using DeviceList = std::unique_ptr<ibv_device*[], void (*)(ibv_device**)>;

inline DeviceList ListOfDevices(Napi::Env env) {
  Require(env, Verbs());
  RequireDescriptors(env, "ibv_get_device_list");
  return {Made(env, "ibv_get_device_list", Verbs().get_device_list(nullptr)), Verbs().free_device_list};
}

// libibverbs keeps the name that a device had when it first saw it, but the verbs node stays through a rename.
inline const char* NodeOf(const ibv_device* device) { return device->dev_name[0] ? device->dev_name : device->name; }

inline Napi::Value ListDevices(Call call) {
  DeviceList list = ListOfDevices(call.Env());
  Napi::Array names = Napi::Array::New(call.Env());
  for (uint32_t index = 0; list[index]; index++) names.Set(index, NodeOf(list[index]));
  return names;
}

// Kernels before 5.13 need libibverbs to hide registered pages from children.
inline void PrepareForFork() {
  constexpr int kForkUnneeded = 2;
  [[maybe_unused]] static const bool done =
      (Verbs().is_fork_initialized && Verbs().is_fork_initialized() == kForkUnneeded) || Verbs().fork_init() == 0;
}

// Every event is acknowledged before JavaScript runs: destroying a queue would wait for that forever.
inline bool FetchCompletionEvent(Device& device) {
  ibv_cq* cq;
  void* queue;
  if (Verbs().get_cq_event(device.channel, &cq, &queue) != 0) return false;
  Verbs().ack_cq_events(cq, 1);
  static_cast<PolledQueue*>(queue)->armed = false;
  return true;
}

inline bool FetchAsyncEvent(Device& device, Napi::Env env, bool broken, Watcher::Arguments& arguments) {
  int type = IBV_EVENT_DEVICE_FATAL;
  uintptr_t qp = 0;
  ibv_async_event event;
  if (!broken && Verbs().get_async_event(device.context, &event) == 0) {
    type = event.event_type;
    if (type == IBV_EVENT_QP_FATAL || type == IBV_EVENT_QP_REQ_ERR || type == IBV_EVENT_QP_ACCESS_ERR) {
      qp = *static_cast<Handle*>(event.element.qp->qp_context);
    }
    Verbs().ack_async_event(&event);
  } else if (!broken && (errno == EAGAIN || errno == EINTR)) {
    return false;
  }
  arguments = {Napi::Number::New(env, type), Napi::Number::New(env, qp)};
  return true;
}

inline Napi::Object LimitsOf(Napi::Env env, ibv_context* context) {
  ibv_device_attr attributes{};
  Check(env, "ibv_query_device", Verbs().query_device(context, &attributes));
  Napi::Object limits = Napi::Object::New(env);
  limits["maxQueueDepth"] = attributes.max_qp_wr;
  limits["maxQueuePairs"] = attributes.max_qp;
  limits["maxCqEntries"] = attributes.max_cqe;
  limits["maxRegions"] = attributes.max_mr;
  limits["maxScatter"] = attributes.max_sge;
  limits["maxReadsIssued"] = attributes.max_qp_init_rd_atom;
  limits["maxReadsServed"] = attributes.max_qp_rd_atom;
  limits["maxReadsServedInAll"] = attributes.max_res_rd_atom;
  return limits;
}

inline Napi::Value OpenDevice(Call call) {
  Napi::Env env = call.Env();
  std::string node = Text(call[0], "node");
  Napi::Function on_completion = Callback(call[1], "onCompletion");
  Napi::Function on_event = Callback(call[2], "onEvent");
  DeviceList list = ListOfDevices(env);
  size_t index = 0;
  while (list[index] && node != NodeOf(list[index])) index++;
  if (!list[index]) throw SystemError(env, "ibv_open_device", ENODEV);

  Napi::Object opened = Napi::Object::New(env);
  PrepareForFork();
  auto owned = std::make_unique<Device>();
  Device& device = *owned;
  device.context = Made(env, "ibv_open_device", Verbs().open_device(list[index]));
  device.command_fd = device.context->cmd_fd;
  device.pd = Made(env, "ibv_alloc_pd", Verbs().alloc_pd(device.context));
  device.channel = Made(env, "ibv_create_comp_channel", Verbs().create_comp_channel(device.context));
  device.requests = std::make_shared<Mapping>(env, kMaxRequests * sizeof(Request));
  device.completions = std::make_shared<Mapping>(env, kMaxCompletions * sizeof(Completion));
  device.watcher = Watcher::Start(device.channel->fd, on_completion, [&device](Napi::Env, bool, Watcher::Arguments&) {
    return FetchCompletionEvent(device);
  });
  device.event_watcher = Watcher::Start(device.context->async_fd, on_event, [&device](auto&&... arguments) {
    return FetchAsyncEvent(device, arguments...);
  });
  opened["pageBytes"] = static_cast<double>(sysconf(_SC_PAGESIZE));
  opened["limits"] = LimitsOf(env, device.context);
  opened["requests"] = WrapBuffer(env, device.requests, device.requests->size);
  opened["completions"] = WrapBuffer(env, device.completions, device.completions->size);
  opened["handle"] = HandleOf(env, Resources::Of(env).Add(std::move(owned), nullptr));
  return opened;
}

inline Napi::Value QueryPort(Call call) {
  ibv_port_attr attributes{};
  auto* compatible = reinterpret_cast<_compat_ibv_port_attr*>(&attributes);
  Check(call.Env(), "ibv_query_port",
        Verbs().query_port(Lookup<Device>(call[0]).context, Word(call[1], "port", UINT8_MAX), compatible));
  Napi::Object port = Napi::Object::New(call.Env());
  port["active"] = attributes.state == IBV_PORT_ACTIVE;
  port["lid"] = attributes.lid;
  port["needsGrh"] = (attributes.flags & IBV_QPF_GRH_REQUIRED) != 0;
  port["mtu"] = 128 << attributes.active_mtu;
  return port;
}

}  // namespace verbline
