// Page-aligned memory of our own, and the process's count of what is pinned.
#pragma once

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <memory>
#include <vector>

#include "arguments.h"

namespace verbline {

// Shared between the addon and a Buffer, so that it outlives whichever lets go first.
struct Mapping {
  Mapping(Napi::Env env, size_t length, int flags = 0) : size(length) {
    void* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    if (mapped == MAP_FAILED) throw SystemError(env, "mmap", errno);
    data = static_cast<uint8_t*>(mapped);
  }
  Mapping(const Mapping&) = delete;
  ~Mapping() { munmap(data, size); }

  uint8_t* data;
  const size_t size;
};

inline Napi::Value WrapBuffer(Napi::Env env, std::shared_ptr<Mapping> mapping, size_t length) {
  uint8_t* data = mapping->data;
  return Napi::Buffer<uint8_t>::New(env, data, length, [mapping](Napi::Env, uint8_t*) mutable { mapping.reset(); });
}

// Fresh pages fault in one by one, which costs more than the transfer, so collected blocks are used again.
class BlockCache : public std::enable_shared_from_this<BlockCache> {
 public:
  std::shared_ptr<Mapping> Take(Napi::Env env, size_t length) {
    size_t size = 4096;
    while (size < length) size *= 2;
    std::unique_ptr<Mapping> mapping;
    for (auto spare = spares_.rbegin(); spare != spares_.rend(); ++spare) {
      if ((*spare)->size != size) continue;
      mapping = std::move(*spare);
      spares_.erase(std::next(spare).base());
      spare_bytes_ -= size;
      break;
    }
    if (!mapping) mapping = std::make_unique<Mapping>(env, size, MAP_POPULATE);
    return {mapping.release(), [home = weak_from_this()](Mapping* returned) {
              std::unique_ptr<Mapping> owned(returned);
              if (auto block_cache = home.lock()) block_cache->Keep(std::move(owned));
            }};
  }

  void Trim() {
    spares_.clear();
    spare_bytes_ = 0;
  }

 private:
  // V8 lets about this much pile up between collections.
  static constexpr size_t kMaxSpareBytes = 128 << 20;
  static constexpr size_t kMaxSpares = 2048;

  void Keep(std::unique_ptr<Mapping> mapping) {
    if (spare_bytes_ + mapping->size > kMaxSpareBytes || spares_.size() >= kMaxSpares) return;
    spare_bytes_ += mapping->size;
    spares_.push_back(std::move(mapping));
  }

  std::vector<std::unique_ptr<Mapping>> spares_;
  size_t spare_bytes_ = 0;
};

// A share of the pinned total, which all threads have in common as they do RLIMIT_MEMLOCK.
class Pin {
 public:
  Pin(Napi::Env env, uint64_t bytes, uint64_t ceiling) : bytes_(bytes) {
    uint64_t before = total.load();
    do {
      if (bytes > 0 && before + bytes > ceiling) throw SystemError(env, "budget", ENOMEM);
    } while (!total.compare_exchange_weak(before, before + bytes));
  }
  Pin(const Pin&) = delete;
  ~Pin() { total -= bytes_; }

  static uint64_t PagesOf(const void* start, size_t length) {
    static const uintptr_t page = sysconf(_SC_PAGESIZE);
    return (reinterpret_cast<uintptr_t>(start) % page + length + page - 1) / page * page;
  }

  static inline std::atomic<uint64_t> total{0};

 private:
  const uint64_t bytes_;
};

// glibc gives freed memory back to the kernel at once, until it has seen one larger block freed. It then keeps up to
// twice that size. The block's pages are never touched, and a threshold that the user has set stays as it is.
inline void KeepFreedMemory(Call) {
  void* volatile block = malloc(31 << 20);
  free(block);
}

// Maps the heap's next bytes with one call, which costs a half to a sixth of a fault for each page. Linux before 5.14 refuses.
inline void PrefaultHeap(Call call) {
  constexpr int kPopulateWrite = 23;
  size_t length = Word(call[0], "length", 16 << 20), page = sysconf(_SC_PAGESIZE);
  void* block = aligned_alloc(page, (length + page - 1) / page * page);
  if (block) madvise(block, length, kPopulateWrite);
  free(block);
}

inline void TrimFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

inline Napi::Value PinnedBytes(Call call) { return Napi::Number::New(call.Env(), static_cast<double>(Pin::total)); }

}  // namespace verbline
