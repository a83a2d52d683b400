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
  Mapping(Napi::Env env, size_t length, int file = -1, bool is_writable = true) : size(length) {
    int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    void* mapped = mmap(nullptr, size, PROT_READ | (is_writable ? PROT_WRITE : 0), flags, file, 0);
    if (mapped == MAP_FAILED) throw SystemError(env, "mmap", errno);
    data = static_cast<uint8_t*>(mapped);
    // A child only execs, and forking would copy every pinned page first.
    madvise(data, size, MADV_DONTFORK);
  }
  Mapping(const Mapping&) = delete;
  ~Mapping() {
    if (data) munmap(data, size);
  }

  uint8_t* data;
  const size_t size;
};

inline Napi::Value WrapBuffer(Napi::Env env, std::shared_ptr<Mapping> mapping, size_t length) {
  uint8_t* data = mapping->data;
  return Napi::Buffer<uint8_t>::New(env, data, length, [mapping](Napi::Env, uint8_t*) mutable { mapping.reset(); });
}

// Marks what either addon's `mapBuffer` gave. Its pages hold nothing else, so both may replace them.
constexpr napi_type_tag kMapBufferTag = {0x7665'7262'6c69'6e65, 0x9d3c'51e7'a4b2'0f68};

inline Napi::Value Tagged(Napi::Value buffer) {
  buffer.As<Napi::Object>().TypeTag(&kMapBufferTag);
  return buffer;
}

inline std::pair<uint8_t*, size_t> TaggedPages(Napi::Value value) {
  auto bytes = Bytes(value, "bytes", 1, SIZE_MAX);
  if (!bytes.CheckTypeTag(&kMapBufferTag)) WrongType(value.Env(), "bytes", "what mapBuffer gave");
  return {bytes.Data(), bytes.ElementLength()};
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
