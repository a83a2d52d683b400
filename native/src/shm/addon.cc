// Shared-memory connections for JavaScript. It needs no RDMA header or library. ../../index.d.cts describes each function.
#include "regions.h"

namespace verbline {

static Napi::Value Write(Call call) {
  // A large write is published in pieces, so that the peer copies one out while we copy the next in.
  constexpr size_t kPieceBytes = 32 << 10;
  Socket& socket = Connected(call[0]);
  Rings& rings = *socket.rings;
  auto [data, end] = Span(call[1]);
  size_t at = ByteCount(call[2], "offset"), start = at;
  int cpu = sched_getcpu();
  rings.NoteCpu(cpu);
  socket.Activate();
  while (at < end) {
    uint32_t wanted = std::min(kPieceBytes, end - at), count = rings.Write(data + at, wanted);
    at += count;
    if (count < wanted) break;
    if (rings.Unpublished() >= kPieceBytes && !rings.PeerIsOn(cpu)) socket.Publish();
  }
  if (at < end || !call[3].ToBoolean()) socket.Publish();
  socket.has_event |= rings.IsCorrupt();
  return Napi::Number::New(call.Env(), at - start);
}

static Napi::Value Read(Call call) {
  Socket& socket = Connected(call[0]);
  auto [data, length] = Span(call[1]);
  uint32_t count = socket.rings->Read(data, length);
  socket.rings->NoteCpu(sched_getcpu());
  socket.WakePeer(Control::kForRoom);
  return Napi::Number::New(call.Env(), count);
}

static void AddState(Call call) {
  Socket& socket = Connected(call[0]);
  uint32_t state = Word(call[1], "state", Control::kAllStates);
  socket.rings->AddState(state);
  // The peer learns of the others when the socket closes.
  if (state == Control::kEnded) socket.WakePeer(Control::kForData);
}

static Napi::Value Trim(Call call) { return Napi::Boolean::New(call.Env(), Connected(call[0]).rings->Trim()); }

static Napi::Object Init(Napi::Env env, Napi::Object exports) {
  auto* resources = new Resources();
  env.SetInstanceData(resources);
  auto close_all = [](napi_async_cleanup_hook_handle hook, void* table) { static_cast<Resources*>(table)->CloseAll(hook); };
  if (napi_add_async_cleanup_hook(env, close_all, resources, nullptr) != napi_ok) throw Napi::Error::New(env);

  exports["open"] = Napi::Function::New<Open>(env);
  exports["close"] = Napi::Function::New<Close>(env);
  exports["setRef"] = Napi::Function::New<SetRef>(env);
  exports["wake"] = Napi::Function::New<Wake>(env);
  exports["poll"] = Napi::Function::New<Poll>(env);
  exports["arm"] = Napi::Function::New<Arm>(env);

  exports["listen"] = Napi::Function::New<Listen>(env);
  exports["accept"] = Napi::Function::New<Accept>(env);
  exports["connect"] = Napi::Function::New<Connect>(env);
  exports["isListening"] = Napi::Function::New<IsListening>(env);
  exports["localSource"] = Napi::Function::New<LocalSource>(env);
  exports["peerName"] = Napi::Function::New<PeerName>(env);
  exports["peerUid"] = Napi::Function::New<PeerUid>(env);
  exports["sendStatus"] = Napi::Function::New<SendStatus>(env);
  exports["sendRings"] = Napi::Function::New<SendRings>(env);
  exports["receiveStatus"] = Napi::Function::New<ReceiveStatus>(env);

  exports["write"] = Napi::Function::New<Write>(env);
  exports["read"] = Napi::Function::New<Read>(env);
  exports["addState"] = Napi::Function::New<AddState>(env);
  exports["trim"] = Napi::Function::New<Trim>(env);

  exports["mapBuffer"] = Napi::Function::New<MapBuffer>(env);
  exports["share"] = Napi::Function::New<Share>(env);
  exports["unshare"] = Napi::Function::New<Unshare>(env);
  exports["sendRegion"] = Napi::Function::New<SendRegion>(env);
  exports["receiveRegion"] = Napi::Function::New<ReceiveRegion>(env);
  exports["copyRegion"] = Napi::Function::New<CopyRegion>(env);
  return exports;
}

}  // namespace verbline

using verbline::Init;
NODE_API_MODULE(verbline_shm, Init)
