// Verbs and rdma-cm for JavaScript, with no policy. ../index.d.cts describes each function.
#include "cm.h"
#include "data-path.h"
#include "tcp-probe.h"

namespace verbline {

static Napi::Object Init(Napi::Env env, Napi::Object exports) {
  auto* resources = new Resources();
  env.SetInstanceData(resources);
  auto close_all = [](napi_async_cleanup_hook_handle hook, void* table) { static_cast<Resources*>(table)->CloseAll(hook); };
  if (napi_add_async_cleanup_hook(env, close_all, resources, nullptr) != napi_ok) throw Napi::Error::New(env);

  exports["loadLibrary"] = Napi::Function::New<LoadLibrary>(env);
  exports["listDevices"] = Napi::Function::New<ListDevices>(env);
  exports["pinnedBytes"] = Napi::Function::New<PinnedBytes>(env);
  exports["close"] = Napi::Function::New<Close>(env);
  exports["setRef"] = Napi::Function::New<SetRef>(env);
  exports["credentialsHold"] = Napi::Function::New<CredentialsHold>(env);

  exports["openDevice"] = Napi::Function::New<OpenDevice>(env);
  exports["queryPort"] = Napi::Function::New<QueryPort>(env);
  exports["createDomain"] = Napi::Function::New<CreateDomain>(env);
  exports["createCq"] = Napi::Function::New<CreateCq>(env);
  exports["createQp"] = Napi::Function::New<CreateQp>(env);
  exports["modifyQp"] = Napi::Function::New<ModifyQp>(env);
  exports["modifyQpOffThread"] = Napi::Function::New<ModifyQpOffThread>(env);
  exports["allocate"] = Napi::Function::New<Allocate>(env);
  exports["allocateBuffer"] = Napi::Function::New<AllocateBuffer>(env);
  exports["mapBuffer"] = Napi::Function::New<MapBuffer>(env);
  exports["renewPages"] = Napi::Function::New<RenewPages>(env);
  exports["registerBuffer"] = Napi::Function::New<RegisterBuffer>(env);
  exports["post"] = Napi::Function::New<Post>(env);
  exports["poll"] = Napi::Function::New<Poll>(env);
  exports["wake"] = Napi::Function::New<Wake>(env);
  exports["arm"] = Napi::Function::New<Arm>(env);

  exports["probeSocket"] = Napi::Function::New<ProbeSocket>(env);

  exports["cmOpen"] = Napi::Function::New<CmOpen>(env);
  exports["cmNextEvent"] = Napi::Function::New<CmNextEvent>(env);
  exports["cmCreateId"] = Napi::Function::New<CmCreateId>(env);
  exports["cmBinding"] = Napi::Function::New<CmBinding>(env);
  exports["cmSetTrafficClass"] = Napi::Function::New<CmSetTrafficClass>(env);
  exports["cmListen"] = Napi::Function::New<CmListen>(env);
  exports["cmResolveAddress"] = Napi::Function::New<CmResolveAddress>(env);
  exports["cmResolveRoute"] = Napi::Function::New<CmResolveRoute>(env);
  exports["cmAttributes"] = Napi::Function::New<CmAttributes>(env);
  exports["cmConnect"] = Napi::Function::New<CmConnect>(env);
  exports["cmCancelConnect"] = Napi::Function::New<CmCancelConnect>(env);
  exports["cmAccept"] = Napi::Function::New<CmAccept>(env);
  exports["cmEstablish"] = Napi::Function::New<CmEstablish>(env);
  exports["cmReject"] = Napi::Function::New<CmReject>(env);
  exports["cmDisconnect"] = Napi::Function::New<CmDisconnect>(env);
  exports["cmReleaseRemoved"] = Napi::Function::New<CmReleaseRemoved>(env);
  return exports;
}

}  // namespace verbline

using verbline::Init;
NODE_API_MODULE(verbline, Init)
