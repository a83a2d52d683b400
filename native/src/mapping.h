// Page-aligned memory of our own, and the process's count of what is pinned.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <memory>

#include "arguments.h"

namespace verbline {

// Shared between the addon and a Buffer, so that it outlives whichever lets go first.
struct Mapping {
  Mapping(Napi::Env env, size_t length) : size(length) {
    void* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw SystemError(env, "mmap", errno);
    data = static_cast<uint8_t*>(mapped);
    // A child only execs, and forking would copy every pinned page first.
    madvise(data, size, MADV_DONTFORK);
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

inline Napi::Value PinnedBytes(Call call) { return Napi::Number::New(call.Env(), static_cast<double>(Pin::total)); }

}  // namespace verbline
