// Registered memory. All that a device writes is a mapping of our own.
#pragma once

#include "device.h"

namespace verbline {

constexpr uint32_t kMaxRegionBytes = 1u << 30;

struct Region : Resource {
  enum class Use { kPool, kReadTarget, kExposed };

  Region(Napi::Env env, Device& device, Use region_use, int access, void* start, size_t length, uint64_t ceiling)
      : use(region_use), pin(env, Pin::PagesOf(start, length), ceiling) {
    mr = Made(env, "ibv_reg_mr", Verbs().reg_mr(device.pd, start, length, access));
  }

  ~Region() override {
    Deregister();
    // A Buffer may keep the addresses until it is collected, but need not keep the pages.
    if (use == Use::kPool && mapping) madvise(mapping->data, mapping->size, MADV_DONTNEED);
  }

  int Deregister() {
    int result = mr ? Verbs().dereg_mr(mr) : 0;
    mr = nullptr;
    // The device may still write to the pinned pages, so cut them loose from addresses that will be used again.
    if (result != 0 && mapping) madvise(mapping->data, mapping->size, MADV_DONTNEED);
    return result;
  }

  int CloseOrder() const override { return 1; }

  const Use use;
  Pin pin;
  ibv_mr* mr = nullptr;
  std::shared_ptr<Mapping> mapping;
  Napi::Reference<Napi::Uint8Array> exposed;
};

inline Region& AddOwnedRegion(Call call, Region::Use use, int access = 0) {
  Napi::Env env = call.Env();
  Device& device = Lookup<Device>(call[0]);
  uint32_t length = Word(call[1], "length", kMaxRegionBytes);
  uint64_t ceiling = ByteCount(call[2], "ceiling");
  auto mapping = use == Region::Use::kReadTarget ? device.block_cache->Take(env, length) : std::make_shared<Mapping>(env, length);
  auto region = std::make_unique<Region>(env, device, use, IBV_ACCESS_LOCAL_WRITE | access, mapping->data, length, ceiling);
  region->mapping = std::move(mapping);
  return Resources::Of(env).Add(std::move(region), &device);
}

inline Napi::Value Allocate(Call call) {
  Region& region = AddOwnedRegion(call, Region::Use::kPool);
  Napi::Value handle = HandleOf(call.Env(), region);
  Napi::Value bytes = WrapBuffer(call.Env(), region.mapping, region.mr->length);
  Napi::Object result = Napi::Object::New(call.Env());
  result["handle"] = handle;
  result["bytes"] = bytes;
  return result;
}

inline Napi::Value CreateReadTarget(Call call) {
  int access = call[3].ToBoolean() ? IBV_ACCESS_REMOTE_WRITE : 0;
  return HandleOf(call.Env(), AddOwnedRegion(call, Region::Use::kReadTarget, access));
}

inline Napi::Value TakeReadTarget(Call call) {
  Region& region = Lookup<Region>(call[0]);
  if (region.use != Region::Use::kReadTarget) throw SystemError(call.Env(), "handle", EBADF);
  size_t length = region.mr->length;
  std::shared_ptr<Mapping> mapping = region.mapping;
  int result = region.Deregister();
  Resources::Of(call.Env()).Close(region.handle);
  Check(call.Env(), "ibv_dereg_mr", result);
  return WrapBuffer(call.Env(), std::move(mapping), length);
}

// The addon never touches these bytes, and the device only reads pinned pages, so freeing them early cannot crash.
inline Napi::Value Expose(Call call) {
  Napi::Env env = call.Env();
  Device& device = Lookup<Device>(call[0]);
  Napi::Uint8Array bytes = Bytes(call[1], "bytes", 1, kMaxRegionBytes);
  uint64_t ceiling = ByteCount(call[2], "ceiling");
  auto region = std::make_unique<Region>(env, device, Region::Use::kExposed, IBV_ACCESS_REMOTE_READ, bytes.Data(),
                                         bytes.ElementLength(), ceiling);
  region->exposed = Napi::Persistent(bytes);
  uint32_t key = region->mr->rkey;
  Napi::Value address = Napi::BigInt::New(env, static_cast<uint64_t>(reinterpret_cast<uintptr_t>(bytes.Data())));
  Napi::Value handle = HandleOf(env, Resources::Of(env).Add(std::move(region), &device));
  Napi::Object result = Napi::Object::New(env);
  result["handle"] = handle;
  result["address"] = address;
  result["key"] = key;
  return result;
}

inline void Trim(Call call) { Lookup<Device>(call[0]).block_cache->Trim(); }

}  // namespace verbline
