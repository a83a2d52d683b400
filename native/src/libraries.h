// libibverbs and librdmacm, loaded at first use so that the addon itself needs neither.
#pragma once

#include <dlfcn.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "arguments.h"

namespace verbline {

class Library {
 public:
  std::string failure;

 protected:
  explicit Library(const char* file) : file_(file), handle_(dlopen(file, RTLD_NOW)) {
    if (!handle_) failure = dlerror();
  }

  void* Optional(const char* symbol) { return handle_ ? dlsym(handle_, symbol) : nullptr; }

  void* Required(const char* symbol) {
    void* found = Optional(symbol);
    if (!found && failure.empty()) failure = std::string(file_) + " is too old: it lacks " + symbol;
    return found;
  }

 private:
  const char* file_;
  void* handle_;
};

#define VERBLINE_SYMBOL(prefix, name) \
  decltype(&prefix##name) name = reinterpret_cast<decltype(&prefix##name)>(Required(#prefix #name))

// Posting, polling and arming are inline in the headers and need no symbol.
struct VerbsLibrary : Library {
  VerbsLibrary() : Library("libibverbs.so.1") {}
  VERBLINE_SYMBOL(ibv_, get_device_list);
  VERBLINE_SYMBOL(ibv_, free_device_list);
  VERBLINE_SYMBOL(ibv_, open_device);
  VERBLINE_SYMBOL(ibv_, close_device);
  VERBLINE_SYMBOL(ibv_, query_device);
  VERBLINE_SYMBOL(ibv_, query_port);
  VERBLINE_SYMBOL(ibv_, alloc_pd);
  VERBLINE_SYMBOL(ibv_, dealloc_pd);
  VERBLINE_SYMBOL(ibv_, reg_mr);
  VERBLINE_SYMBOL(ibv_, dereg_mr);
  VERBLINE_SYMBOL(ibv_, create_comp_channel);
  VERBLINE_SYMBOL(ibv_, destroy_comp_channel);
  VERBLINE_SYMBOL(ibv_, create_cq);
  VERBLINE_SYMBOL(ibv_, destroy_cq);
  VERBLINE_SYMBOL(ibv_, get_cq_event);
  VERBLINE_SYMBOL(ibv_, ack_cq_events);
  VERBLINE_SYMBOL(ibv_, get_async_event);
  VERBLINE_SYMBOL(ibv_, ack_async_event);
  VERBLINE_SYMBOL(ibv_, create_qp);
  VERBLINE_SYMBOL(ibv_, modify_qp);
  VERBLINE_SYMBOL(ibv_, destroy_qp);
  VERBLINE_SYMBOL(ibv_, fork_init);
  // From rdma-core 35.
  int (*is_fork_initialized)() = reinterpret_cast<int (*)()>(Optional("ibv_is_fork_initialized"));
};

struct CmLibrary : Library {
  CmLibrary() : Library("librdmacm.so.1") {}
  VERBLINE_SYMBOL(rdma_, create_event_channel);
  VERBLINE_SYMBOL(rdma_, destroy_event_channel);
  VERBLINE_SYMBOL(rdma_, get_cm_event);
  VERBLINE_SYMBOL(rdma_, ack_cm_event);
  VERBLINE_SYMBOL(rdma_, create_id);
  VERBLINE_SYMBOL(rdma_, destroy_id);
  VERBLINE_SYMBOL(rdma_, set_option);
  VERBLINE_SYMBOL(rdma_, bind_addr);
  VERBLINE_SYMBOL(rdma_, listen);
  VERBLINE_SYMBOL(rdma_, resolve_addr);
  VERBLINE_SYMBOL(rdma_, resolve_route);
  VERBLINE_SYMBOL(rdma_, init_qp_attr);
  VERBLINE_SYMBOL(rdma_, connect);
  VERBLINE_SYMBOL(rdma_, establish);
  VERBLINE_SYMBOL(rdma_, accept);
  VERBLINE_SYMBOL(rdma_, reject);
  VERBLINE_SYMBOL(rdma_, disconnect);
};

// Never destroyed: a worker thread may still be using it while the process exits.
template <typename Kind>
const Kind& Loaded() {
  static const Kind* library = new Kind();
  return *library;
}

inline const VerbsLibrary& Verbs() { return Loaded<VerbsLibrary>(); }
inline const CmLibrary& Cm() { return Loaded<CmLibrary>(); }

inline void Require(Napi::Env env, const Library& library) {
  if (!library.failure.empty()) throw Napi::Error::New(env, library.failure);
}

// Short of descriptors, both libraries report a missing device or kernel module, and some of that they remember.
// No call of theirs needs more than this many at once.
inline void RequireDescriptors(Napi::Env env, const char* call) {
  int spare[4], count = 0;
  while (count < 4 && (spare[count] = eventfd(0, EFD_CLOEXEC)) >= 0) count++;
  int failure = count < 4 ? errno : 0;
  while (count > 0) close(spare[--count]);
  if (failure) throw SystemError(env, call, failure);
}

inline Napi::Value LoadLibrary(Call call) {
  RequireDescriptors(call.Env(), "dlopen");
  const std::string& failure = Text(call[0], "name") == "cm" ? Cm().failure : Verbs().failure;
  return failure.empty() ? call.Env().Undefined() : Napi::String::New(call.Env(), failure);
}

}  // namespace verbline
