// Registered memory. All that a device writes is a mapping of our own.
#pragma once

#include "device.h"

namespace verbline {

constexpr uint32_t kMaxRegionBytes = 1u << 30;

struct Region : Resource {
  enum class Use { kPool, kReadTarget, kExposed, kBuffer };

  Region(Napi::Env env, Device& device, Use region_use, int access, void* start, size_t length, uint64_t ceiling)
      : use(region_use), pin(env, use == Use::kBuffer ? 0 : Pin::PagesOf(start, length), ceiling) {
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
    if (result != 0 && mapping && use != Use::kBuffer) madvise(mapping->data, mapping->size, MADV_DONTNEED);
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

// Memory that the program holds, and that any device may send from. It counts as pinned while it or a region of it lives.
struct PinnedBuffer {
  PinnedBuffer(Napi::Env env, size_t length, uint64_t ceiling) : pin(env, Pin::PagesOf(nullptr, length), ceiling), mapping(env, length) {}
  ~PinnedBuffer() { all.erase(mapping.data); }

  Pin pin;
  Mapping mapping;
  static inline thread_local std::unordered_map<const uint8_t*, std::weak_ptr<Mapping>> all;
};

inline Napi::Value AllocateBuffer(Call call) {
  uint64_t length = ByteCount(call[0], "length");
  if (length > kMaxRegionBytes) throw SystemError(call.Env(), "mmap", ENOMEM);
  auto buffer = std::make_shared<PinnedBuffer>(call.Env(), length, ByteCount(call[1], "ceiling"));
  std::shared_ptr<Mapping> mapping(buffer, &buffer->mapping);
  PinnedBuffer::all[mapping->data] = mapping;
  return WrapBuffer(call.Env(), mapping, length);
}

inline Napi::Value RegisterBuffer(Call call) {
  Napi::Env env = call.Env();
  Device& device = Lookup<Device>(call[0]);
  auto found = PinnedBuffer::all.find(Bytes(call[1], "bytes", 1, kMaxRegionBytes).Data());
  if (found == PinnedBuffer::all.end()) WrongType(env, "bytes", "what allocateBuffer gave");
  std::shared_ptr<Mapping> mapping = found->second.lock();
  // With write access, pinning gives the buffer its own pages. The shared zero page would not see later writes.
  auto region = std::make_unique<Region>(env, device, Region::Use::kBuffer, IBV_ACCESS_LOCAL_WRITE, mapping->data, mapping->size, 0);
  region->mapping = std::move(mapping);
  return HandleOf(env, Resources::Of(env).Add(std::move(region), &device));
}

inline void Trim(Call call) {
  Lookup<Device>(call[0]).block_cache->Trim();
  TrimFreedMemory();
}

}  // namespace verbline
