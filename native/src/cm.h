// rdma-cm, for queue pairs that it does not own. librdmacm never closes its own device contexts, which have the
// credentials that it first had, so nothing is created on those.
#pragma once

#include <optional>

#include "cm-contexts.h"
#include "connect-thread.h"
#include "device.h"
#include "qp-attributes.h"
#include "socket-address.h"
#include "watcher.h"

namespace verbline {

struct CmChannel : Watched {
  ~CmChannel() override {
    watcher.reset();
    failure_watcher.reset();
    if (failure_fd >= 0) close(failure_fd);
    if (channel) Cm().destroy_event_channel(channel);
  }

  rdma_event_channel* channel = nullptr;
  // Counts the failures of connecting threads.
  int failure_fd = -1;
  Watcher::Pointer failure_watcher;
  // The ids whose threads are not yet joined.
  std::set<Handle> connecting;
};

struct CmId : Resource {
  explicit CmId(rdma_cm_id* created) : id(created) { id->context = this; }

  ~CmId() override {
    connecting.reset();
    if (parent) static_cast<CmChannel*>(parent)->connecting.erase(handle);
    // Destroying fails after a change of credentials; closing the channel then frees the id.
    id->context = nullptr;
    auto may_close = CmContexts::OfProcess().MayClose();
    Cm().destroy_id(id);
  }

  void Interrupt() override { connecting.reset(); }

  rdma_cm_id* id;
  std::unique_ptr<ConnectThread> connecting;
};

// The kernel would make any call wait for a connect that is under way.
inline rdma_cm_id* IdOf(Call call) {
  CmId& id = Lookup<CmId>(call[0]);
  if (id.connecting && !id.connecting->Returned()) throw SystemError(call.Env(), "handle", EBUSY);
  return id.id;
}

inline Napi::Value CmOpen(Call call) {
  Napi::Env env = call.Env();
  Napi::Function on_readable = Callback(call[0], "onReadable");
  Require(env, Cm());
  RequireDescriptors(env, "rdma_create_event_channel");
  auto owned = std::make_unique<CmChannel>();
  owned->channel = Made(env, "rdma_create_event_channel", Cm().create_event_channel());
  owned->command_fd = owned->channel->fd;
  owned->watcher = Watcher::Start(owned->command_fd, on_readable, [](auto&&...) { return true; });
  int fd = owned->failure_fd = eventfd(0, EFD_CLOEXEC | EFD_SEMAPHORE);
  Check(env, "eventfd", fd < 0 ? -1 : 0);
  owned->failure_watcher = Watcher::Start(fd, on_readable, [fd](auto&&...) {
    eventfd_t count;
    return eventfd_read(fd, &count) == 0;
  });
  return HandleOf(env, Resources::Of(env).Add(std::move(owned), nullptr));
}

inline Napi::Value CmCreateId(Call call) {
  CmChannel& channel = Lookup<CmChannel>(call[0]);
  rdma_cm_id* id;
  Check(call.Env(), "rdma_create_id", Cm().create_id(channel.channel, &id, nullptr, RDMA_PS_TCP));
  return HandleOf(call.Env(), Resources::Of(call.Env()).Add(std::make_unique<CmId>(id), &channel));
}

inline Napi::Object DescribeEvent(Napi::Env env, int type, int status, Handle id, const std::vector<uint8_t>& data) {
  Napi::Object event = Napi::Object::New(env);
  event["type"] = type;
  event["status"] = status;
  event["id"] = id;
  event["data"] = data.empty() ? Napi::Buffer<uint8_t>::New(env, 0) : Napi::Buffer<uint8_t>::Copy(env, data.data(), data.size());
  return event;
}

// A connect that failed on its thread is reported like one that failed later.
inline Napi::Value NextConnectFailure(Napi::Env env, CmChannel& channel) {
  for (auto next = channel.connecting.begin(); next != channel.connecting.end();) {
    CmId& id = *Resources::Of(env).Find<CmId>(*next++);
    if (!id.connecting || !id.connecting->Returned()) continue;
    int failure = id.connecting->TakeFailure();
    id.connecting.reset();
    channel.connecting.erase(id.handle);
    if (failure != 0) return DescribeEvent(env, RDMA_CM_EVENT_CONNECT_ERROR, -failure, id.handle, {});
  }
  return env.Undefined();
}

// The event is copied and acknowledged before JavaScript sees it: destroying its id would wait for that forever.
inline Napi::Value CmNextEvent(Call call) {
  Napi::Env env = call.Env();
  CmChannel& channel = Lookup<CmChannel>(call[0]);
  if (Napi::Value failure = NextConnectFailure(env, channel); !failure.IsUndefined()) return failure;
  rdma_cm_event* fetched;
  auto may_close = CmContexts::OfProcess().MayClose();
  if (Cm().get_cm_event(channel.channel, &fetched) != 0) {
    if (errno == EAGAIN || errno == EINTR) return env.Undefined();
    throw SystemError(env, "rdma_get_cm_event", errno);
  }
  const rdma_cm_event event = *fetched;
  const auto* start = static_cast<const uint8_t*>(event.param.conn.private_data);
  const std::vector<uint8_t> data(start, start + (start ? event.param.conn.private_data_len : 0));
  CmContexts::OfProcess().Note(event.id->verbs);
  Cm().ack_cm_event(fetched);
  may_close.unlock();

  bool is_request = event.event == RDMA_CM_EVENT_CONNECT_REQUEST;
  auto* subject = static_cast<CmId*>((is_request ? event.listen_id : event.id)->context);
  if (subject) subject->Interrupt();
  Handle request_id = is_request ? Resources::Of(env).Add(std::make_unique<CmId>(event.id), &channel).handle : 0;
  Napi::Object result = DescribeEvent(env, event.event, event.status, subject ? subject->handle : 0, data);
  if (is_request) result["requestId"] = request_id;
  return result;
}

inline Napi::Value CmBinding(Call call) {
  Napi::Env env = call.Env();
  const rdma_cm_id id = *Lookup<CmId>(call[0]).id;
  Napi::Object binding = Napi::Object::New(env);
  if (id.verbs) {
    binding["device"] = static_cast<const char*>(id.verbs->device->name);
    binding["node"] = NodeOf(id.verbs->device);
  }
  binding["port"] = id.port_num;
  binding["local"] = DescribeAddress(env, id.route.addr.src_storage);
  binding["remote"] = DescribeAddress(env, id.route.addr.dst_storage);
  return binding;
}

inline void CmSetTrafficClass(Call call) {
  uint8_t value = Word(call[1], "trafficClass", UINT8_MAX);
  Check(call.Env(), "rdma_set_option", Cm().set_option(IdOf(call), RDMA_OPTION_ID, RDMA_OPTION_ID_TOS, &value, sizeof value));
}

inline void CmListen(Call call) {
  SocketAddress address(call[1], Word(call[2], "port", UINT16_MAX));
  int backlog = Word(call[3], "backlog", INT32_MAX);
  // As with TCP, so that connections left by an earlier listener do not hold the port. Two listeners still collide.
  int on = 1;
  rdma_cm_id* id = IdOf(call);
  if (address.v4.sin_port != 0) Cm().set_option(id, RDMA_OPTION_ID, RDMA_OPTION_ID_REUSEADDR, &on, sizeof on);
  Check(call.Env(), "rdma_set_option", Cm().set_option(id, RDMA_OPTION_ID, RDMA_OPTION_ID_AFONLY, &on, sizeof on));
  RequireDescriptors(call.Env(), "rdma_bind_addr");
  auto may_close = CmContexts::OfProcess().MayClose();
  Check(call.Env(), "rdma_bind_addr", Cm().bind_addr(id, &address.any));
  CmContexts::OfProcess().Note(id->verbs);
  Check(call.Env(), "rdma_listen", Cm().listen(id, backlog));
}

inline void CmResolveAddress(Call call) {
  SocketAddress remote(call[1], Word(call[2], "port", UINT16_MAX));
  std::optional<SocketAddress> local;
  if (!call[3].IsUndefined()) local.emplace(call[3], 0);
  int timeout = Word(call[4], "timeout", INT32_MAX);
  RequireDescriptors(call.Env(), "rdma_resolve_addr");
  Check(call.Env(), "rdma_resolve_addr", Cm().resolve_addr(IdOf(call), local ? &local->any : nullptr, &remote.any, timeout));
}

// librdmacm follows a null pointer if an id has no device yet.
inline rdma_cm_id* BoundIdOf(Call call, const char* name) {
  rdma_cm_id* id = IdOf(call);
  if (!id->verbs) throw SystemError(call.Env(), name, EINVAL);
  return id;
}

inline void CmResolveRoute(Call call) {
  const char* name = "rdma_resolve_route";
  Check(call.Env(), name, Cm().resolve_route(BoundIdOf(call, name), Word(call[1], "timeout", INT32_MAX)));
}

inline Napi::Value CmAttributes(Call call) {
  const char* name = "rdma_init_qp_attr";
  ibv_qp_attr attributes{};
  attributes.qp_state = StateOf(call[1]);
  int mask = 0;
  Check(call.Env(), name, Cm().init_qp_attr(BoundIdOf(call, name), &attributes, &mask));
  Napi::Object result = WriteQpAttributes(call.Env(), attributes, mask);
  result["state"] = call[1];
  return result;
}

inline rdma_conn_param ReadParameters(Napi::Value value, std::string& data) {
  Napi::Object from = Record(value, "parameters");
  data = CopyOfBytes(from.Get("data"), "data", 0, UINT8_MAX);
  rdma_conn_param parameters{};
  parameters.private_data = data.data();
  parameters.private_data_len = data.size();
  ReadField(from, "qpNumber", parameters.qp_num);
  ReadField(from, "reads", parameters.initiator_depth);
  parameters.responder_resources = parameters.initiator_depth;
  ReadField(from, "retryCount", parameters.retry_count);
  ReadField(from, "rnrRetry", parameters.rnr_retry_count);
  return parameters;
}

inline void CmConnect(Call call) {
  const char* name = "rdma_connect";
  std::string data;
  rdma_conn_param parameters = ReadParameters(call[1], data);
  rdma_cm_id* id = BoundIdOf(call, name);
  if (call[2].ToBoolean()) {
    CmId& owner = Lookup<CmId>(call[0]);
    auto& channel = *static_cast<CmChannel*>(owner.parent);
    owner.connecting = std::make_unique<ConnectThread>(call.Env(), id, parameters, data, channel.failure_fd);
    channel.connecting.insert(owner.handle);
  } else {
    Check(call.Env(), name, Cm().connect(id, &parameters));
  }
}

inline void CmCancelConnect(Call call) {
  CmId& id = Lookup<CmId>(call[0]);
  if (id.connecting) id.connecting->Cancel();
}

inline void CmAccept(Call call) {
  const char* name = "rdma_accept";
  std::string data;
  rdma_conn_param parameters = ReadParameters(call[1], data);
  Check(call.Env(), name, Cm().accept(BoundIdOf(call, name), &parameters));
}

inline void CmEstablish(Call call) {
  const char* name = "rdma_establish";
  Check(call.Env(), name, Cm().establish(BoundIdOf(call, name)));
}

inline void CmReject(Call call) {
  const char* name = "rdma_reject";
  std::string data = CopyOfBytes(call[1], "data", 0, UINT8_MAX);
  Check(call.Env(), name, Cm().reject(BoundIdOf(call, name), data.data(), data.size()));
}

// It fails harmlessly once the peer has disconnected.
inline void CmDisconnect(Call call) {
  CmId& id = Lookup<CmId>(call[0]);
  id.Interrupt();
  if (id.id->verbs) Cm().disconnect(id.id);
}

}  // namespace verbline
