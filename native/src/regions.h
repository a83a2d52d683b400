// Registered memory. A region keeps its memory alive, whatever JavaScript does.
#pragma once

#include <optional>

#include "device.h"

namespace verbline {

constexpr uint32_t kMaxRegionBytes = 1u << 30;

struct Region : Resource {
  // Without a ceiling it does not count as pinned.
  Region(Napi::Env env, ibv_pd* pd, int access, void* data, size_t length, std::optional<uint64_t> ceiling)
      : pin(env, ceiling ? Pin::PagesOf(data, length) : 0, ceiling.value_or(0)) {
    mr = Made(env, "ibv_reg_mr", Verbs().reg_mr(pd, data, length, access));
  }

  ~Region() override {
    Verbs().dereg_mr(mr);
    // A Buffer may keep the addresses until it is collected, but need not keep the pages.
    if (pool) madvise(pool->data, pool->size, MADV_DONTNEED);
  }

  int CloseOrder() const override { return 1; }

  Pin pin;
  ibv_mr* mr = nullptr;
  // Where it begins in its ArrayBuffer, from which a request's offset counts.
  size_t start = 0;
  // One of these holds its memory.
  std::shared_ptr<Mapping> pool;
  std::shared_ptr<void> buffer;
};

// What a region belongs to: a device, which stands for its first protection domain, or a further domain.
struct Owner {
  Resource& resource;
  ibv_pd* pd;
};

inline Owner OwnerOf(Napi::Value handle) {
  if (auto* domain = Resources::Of(handle.Env()).Find<Domain>(Word(handle, "a handle"))) return {*domain, domain->pd.get()};
  Device& device = Lookup<Device>(handle);
  return {device, device.pd};
}

inline int AccessOf(Napi::Value remote) {
  constexpr uint32_t kRemote = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE;
  return IBV_ACCESS_LOCAL_WRITE | (Word(remote, "access", kRemote) & kRemote);
}

inline Napi::Object Describe(Napi::Env env, const Region& region) {
  Napi::Value handle = HandleOf(env, region);
  Napi::Value address = Napi::Number::New(env, static_cast<double>(reinterpret_cast<uintptr_t>(region.mr->addr)));
  uint32_t key = region.mr->rkey;
  Napi::Object result = Napi::Object::New(env);
  result["handle"] = handle;
  result["address"] = address;
  result["key"] = key;
  return result;
}

inline Napi::Value Allocate(Call call) {
  Napi::Env env = call.Env();
  Owner owner = OwnerOf(call[0]);
  uint32_t length = Word(call[1], "length", kMaxRegionBytes);
  uint64_t ceiling = ByteCount(call[2], "ceiling");
  int access = AccessOf(call[3]);
  auto mapping = std::make_shared<Mapping>(env, length);
  auto region = std::make_unique<Region>(env, owner.pd, access, mapping->data, length, ceiling);
  region->pool = mapping;
  Napi::Object result = Describe(env, Resources::Of(env).Add(std::move(region), &owner.resource));
  result["bytes"] = WrapBuffer(env, mapping, length);
  return result;
}

// Memory that the program holds, and that any device may register. It and its charge last while it or a region of it lives.
struct PinnedBuffer {
  PinnedBuffer(Napi::Env env, size_t length, uint64_t charge, uint64_t ceiling) : pin(env, charge, ceiling), mapping(env, length) {}
  ~PinnedBuffer() { all.erase(mapping.data); }

  Pin pin;
  Mapping mapping;
  static inline thread_local std::unordered_map<const uint8_t*, std::weak_ptr<Mapping>> all;
};

inline Napi::Value AddBuffer(Napi::Env env, size_t length, uint64_t charge, uint64_t ceiling) {
  auto buffer = std::make_shared<PinnedBuffer>(env, length, charge, ceiling);
  std::shared_ptr<Mapping> mapping(buffer, &buffer->mapping);
  PinnedBuffer::all[mapping->data] = mapping;
  // It is pinned whole anyway, and a device has fewer pages to look up.
  madvise(mapping->data, length, MADV_HUGEPAGE);
  return WrapBuffer(env, mapping, length);
}

inline Napi::Value MapBuffer(Call call) { return Tagged(AddBuffer(call.Env(), ByteCount(call[0], "length"), 0, 0)); }

inline Napi::Value AllocateBuffer(Call call) {
  uint64_t length = ByteCount(call[0], "length");
  if (length > kMaxRegionBytes) throw SystemError(call.Env(), "mmap", ENOMEM);
  return AddBuffer(call.Env(), length, Pin::PagesOf(nullptr, length), ByteCount(call[1], "ceiling"));
}

// Of the buffer that this is a view of.
inline std::shared_ptr<Mapping> MappingOf(Napi::Uint8Array bytes) {
  auto found = PinnedBuffer::all.find(bytes.Data() - bytes.ByteOffset());
  if (found == PinnedBuffer::all.end()) WrongType(bytes.Env(), "bytes", "what allocateBuffer or mapBuffer gave");
  return found->second.lock();
}

// A SharedArrayBuffer that this thread has registered. It cannot be detached or shrink, so a reference keeps it in place.
class SharedBuffer {
 public:
  static std::shared_ptr<SharedBuffer> Of(Napi::Uint8Array bytes) {
    auto& known = all_[bytes.Data() - bytes.ByteOffset()];
    auto shared = known.lock();
    if (!shared) known = shared = std::make_shared<SharedBuffer>(bytes);
    // As for a Mapping. The allocator may hand the pages out again, so it is undone at the end.
    uint8_t* end = bytes.Data() + bytes.ElementLength();
    if (end > shared->end_) shared->Advise(end, MADV_DONTFORK);
    return shared;
  }

  explicit SharedBuffer(Napi::Uint8Array bytes) : view_(Napi::Persistent(bytes)), data_(bytes.Data() - bytes.ByteOffset()) {}
  ~SharedBuffer() {
    Advise(end_, MADV_DOFORK);
    all_.erase(data_);
  }

 private:
  void Advise(uint8_t* end, int advice) {
    static const uintptr_t page = sysconf(_SC_PAGESIZE);
    uint8_t* first = data_ + -reinterpret_cast<uintptr_t>(data_) % page;
    if ((end_ = end) > first) madvise(first, (end - first) / page * page, advice);
  }

  Napi::Reference<Napi::Uint8Array> view_;
  uint8_t *data_, *end_ = nullptr;
  static inline thread_local std::unordered_map<const uint8_t*, std::weak_ptr<SharedBuffer>> all_;
};

inline void RenewPages(Call call) {
  constexpr size_t kStep = 2 << 20;
  std::shared_ptr<Mapping> mapping = MappingOf(Bytes(call[0], "bytes", 1, SIZE_MAX));
  for (size_t at = 0; at < mapping->size; at += kStep) {
    uint8_t* start = mapping->data + at;
    std::vector<uint8_t> kept(start, start + std::min(kStep, mapping->size - at));
    madvise(start, kept.size(), MADV_DONTNEED);
    memcpy(start, kept.data(), kept.size());
  }
}

inline Napi::Value RegisterBuffer(Call call) {
  Napi::Env env = call.Env();
  Owner owner = OwnerOf(call[0]);
  int access = AccessOf(call[2]);
  auto ceiling = call[3].IsUndefined() ? std::nullopt : std::optional(ByteCount(call[3], "ceiling"));
  auto bytes = Bytes(call[1], "bytes", 1, SIZE_MAX);
  napi_value whole;
  napi_get_typedarray_info(env, bytes, nullptr, nullptr, nullptr, &whole, nullptr);
  std::shared_ptr<void> buffer;
  if (Napi::Value(env, whole).IsArrayBuffer()) buffer = MappingOf(bytes);
  else buffer = SharedBuffer::Of(bytes);
  // With write access, pinning gives the buffer its own pages. The shared zero page would not see later writes.
  auto region = std::make_unique<Region>(env, owner.pd, access, bytes.Data(), bytes.ElementLength(), ceiling);
  region->start = bytes.ByteOffset();
  region->buffer = std::move(buffer);
  return Describe(env, Resources::Of(env).Add(std::move(region), &owner.resource));
}

}  // namespace verbline
