// Bounded busy polling, which gives way to whatever else Node's event loop has to do.
#pragma once

#include <poll.h>
#include <sched.h>

#include "arguments.h"

namespace verbline {

class Spinner {
 public:
  // Calls `look` until it finds something. Gives its count, 0 at the deadline, or -1 if the event loop has other work;
  // the next call then goes on with what is left of the time. `yields` lets a peer or a software device have this
  // processor, which on a busy host gives a whole time slice away.
  template <typename Look>
  int Spin(Napi::Env env, uint64_t microseconds, bool yields, Look look) {
    int count = look();
    if (count == 0 && microseconds > 0) count = LookAgain(env, microseconds * 1000, yields, look);
    if (count >= 0) deadline_ = 0;
    return count;
  }

 private:
  // Asking the kernel for other events is a system call, which a prompt answer never costs.
  static constexpr uint64_t kBetweenLoopChecks = 12'000;

  template <typename Look>
  int LookAgain(Napi::Env env, uint64_t nanoseconds, bool yields, Look look) {
    uv_loop_t* loop = nullptr;
    if (napi_get_uv_event_loop(env, &loop) != napi_ok) return 0;
    // The clock can be a system call too, so it is read last.
    for (uint64_t checked_at = 0; uv_backend_timeout(loop) != 0 || !uv_loop_alive(loop);) {
      for (int looks = yields ? 1 : 8; looks > 0; looks--) {
        yields ? void(sched_yield()) : Pause();
        if (int count = look()) return count;
      }
      uint64_t now = uv_hrtime();
      if (deadline_ == 0) deadline_ = now + nanoseconds;
      if (now >= deadline_) return 0;
      if (checked_at == 0) checked_at = now;
      if (now - checked_at < kBetweenLoopChecks) continue;
      pollfd others = {uv_backend_fd(loop), POLLIN, 0};
      if (poll(&others, 1, 0) > 0) return -1;
      checked_at = now;
    }
    // Immediates that never end would otherwise keep a spin going with no clock read.
    if (deadline_ == 0) deadline_ = uv_hrtime() + nanoseconds;
    return uv_hrtime() < deadline_ ? -1 : 0;
  }

  static void Pause() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
  }

  uint64_t deadline_ = 0;
};

}  // namespace verbline
