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
    if (self.fetch_(env, status < 0, arguments)) self.CallWhileAsked(arguments);
  }

  static void OnIdle(uv_idle_t* idle) {
    uv_idle_stop(idle);
    static_cast<Watcher*>(idle->data)->CallWhileAsked({});
  }

  // What JavaScript may answer.
  enum Next : int32_t { kStop, kAgain, kAgainAtTopLevel };

  // Node runs ticks and promises after each call, so JavaScript can go on polling without scheduling anything.
  void CallWhileAsked(const Arguments& arguments) {
    for (int32_t next = kAgain; (next == kAgain || next == kAgainAtTopLevel) && !uv_is_closing(AsHandle());) {
      Napi::HandleScope scope(callback_.Env());
      next = next == kAgain ? CallInScope(arguments) : CallAtTopLevel();
    }
  }

  // The C calls, since the wrappers abort when a worker is being terminated.
  int32_t CallInScope(const Arguments& arguments) {
    napi_value callback = callback_.Value(), result = nullptr;
    napi_status status = napi_make_callback(callback_.Env(), context_, callback, callback, arguments.size(), arguments.data(), &result);
    // A tick that throws takes the answer with it, which may have been to go on.
    if (status != napi_ok && arguments.empty() && !uv_is_closing(AsHandle())) Wake();
    return Answer(status, result);
  }

  // With no callback scope open, Node's parsers run ticks between their own callbacks, as they do on TCP.
  int32_t CallAtTopLevel() {
    napi_env env = callback_.Env();
    napi_value callback = callback_.Value(), yes, result = nullptr;
    if (napi_get_boolean(env, true, &yes) != napi_ok) return kStop;
    napi_status status = napi_call_function(env, callback, callback, 1, &yes, &result);
    int32_t next = Answer(status, result);
    napi_callback_scope ticks;
    if (napi_open_callback_scope(env, callback, context_, &ticks) == napi_ok) napi_close_callback_scope(env, ticks);
    Answer(napi_ok, nullptr);
    return next;
  }

  // Also reports what was thrown as an uncaught exception.
  int32_t Answer(napi_status status, napi_value result) {
    napi_env env = callback_.Env();
    int32_t next = kStop;
    bool pending = false;
    napi_is_exception_pending(env, &pending);
    if (pending && napi_get_and_clear_last_exception(env, &result) == napi_ok) napi_fatal_exception(env, result);
    else if (status == napi_ok && result) napi_get_value_int32(env, result, &next);
    return next;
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
