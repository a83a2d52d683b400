// Watches a descriptor on Node's own loop.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <functional>
#include <vector>

#include "resources.h"

namespace verbline {

class Watcher {
 public:
  using Arguments = std::vector<napi_value>;
  // Takes one event from the descriptor, and says whether to call JavaScript. `broken` ends the watch.
  using Fetch = std::function<bool(Napi::Env, bool broken, Arguments&)>;

  // libuv needs the memory until its close callback, so deleting only starts that.
  struct Stop {
    void operator()(Watcher* watcher) const {
      for (uv_handle_t* open : {watcher->AsHandle(), reinterpret_cast<uv_handle_t*>(&watcher->idle_)}) uv_close(open, Closed);
    }

    static void Closed(uv_handle_t* handle) {
      Watcher* closed = static_cast<Watcher*>(handle->data);
      if (--closed->open_handles_ == 0) {
        Resources& resources = closed->resources_;
        delete closed;
        resources.WatcherClosed();
      }
    }
  };
  using Pointer = std::unique_ptr<Watcher, Stop>;

  static Pointer Start(int fd, Napi::Function callback, Fetch fetch) {
    Napi::Env env = callback.Env();
    uv_loop_t* loop = nullptr;
    if (napi_get_uv_event_loop(env, &loop) != napi_ok) throw Napi::Error::New(env);
    Check(env, "fcntl", fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK));
    std::unique_ptr<Watcher> watcher(new Watcher(callback, std::move(fetch)));
    Check(env, "uv_poll_init", uv_poll_init(loop, &watcher->poll_, fd));
    uv_idle_init(loop, &watcher->idle_);
    uv_unref(reinterpret_cast<uv_handle_t*>(&watcher->idle_));
    watcher->poll_.data = watcher->idle_.data = watcher.get();
    watcher->resources_.WatcherOpened();
    watcher->SetRef(false);
    uv_poll_start(&watcher->poll_, UV_READABLE, OnReadable);
    return Pointer(watcher.release());
  }

  void SetRef(bool keep_alive) { keep_alive ? uv_ref(AsHandle()) : uv_unref(AsHandle()); }

  // Calls JavaScript in the loop's next iteration, with no event.
  void Wake() { uv_idle_start(&idle_, OnIdle); }

 private:
  Watcher(Napi::Function callback, Fetch fetch)
      : resources_(Resources::Of(callback.Env())),
        callback_(Napi::Persistent(callback)),
        context_(callback.Env(), "verbline"),
        fetch_(std::move(fetch)) {}

  uv_handle_t* AsHandle() { return reinterpret_cast<uv_handle_t*>(&poll_); }

  static void OnReadable(uv_poll_t* poll, int status, int) {
    Watcher& self = *static_cast<Watcher*>(poll->data);
    Napi::Env env = self.callback_.Env();
    Napi::HandleScope scope(env);
    Arguments arguments;
    if (self.fetch_(env, status < 0, arguments)) self.CallWhileTrue(arguments);
  }

  static void OnIdle(uv_idle_t* idle) {
    uv_idle_stop(idle);
    static_cast<Watcher*>(idle->data)->CallWhileTrue({});
  }

  // Node runs ticks and promises after each call, so JavaScript can go on polling without scheduling anything.
  void CallWhileTrue(const Arguments& arguments) {
    while (CallOnce(arguments) && !uv_is_closing(AsHandle())) {
    }
  }

  // The C calls, since the wrappers abort when a worker is being terminated.
  bool CallOnce(const Arguments& arguments) {
    Napi::Env env = callback_.Env();
    Napi::HandleScope scope(env);
    napi_value callback = callback_.Value(), result;
    if (napi_make_callback(env, context_, callback, callback, arguments.size(), arguments.data(), &result) == napi_ok) {
      bool again = false;
      return napi_get_value_bool(env, result, &again) == napi_ok && again;
    }
    bool pending = false;
    napi_is_exception_pending(env, &pending);
    if (!pending || napi_get_and_clear_last_exception(env, &result) != napi_ok) return false;
    napi_fatal_exception(env, result);
    return false;
  }

  uv_poll_t poll_;
  uv_idle_t idle_;
  int open_handles_ = 2;
  Resources& resources_;
  Napi::FunctionReference callback_;
  Napi::AsyncContext context_;
  Fetch fetch_;
};

// A device or a CM channel: a descriptor for commands, bound to the credentials that opened it, and one for events.
struct Watched : Resource {
  int command_fd = -1;
  Watcher::Pointer watcher;
};

inline void Wake(Call call) { Lookup<Watched>(call[0]).watcher->Wake(); }

inline void SetRef(Call call) { Lookup<Watched>(call[0]).watcher->SetRef(call[1].ToBoolean()); }

// The kernel compares credentials before it looks at a command, so an empty one asks exactly that.
inline Napi::Value CredentialsHold(Call call) {
  bool refused = write(Lookup<Watched>(call[0]).command_fd, "", 0) < 0 && errno == EACCES;
  return Napi::Boolean::New(call.Env(), !refused);
}

}  // namespace verbline
