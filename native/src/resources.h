// JavaScript holds numbers, never pointers. This table owns what they name, and frees it in dependency order.
#pragma once

#include <memory>
#include <set>
#include <unordered_map>

#include "arguments.h"

namespace verbline {

using Handle = uint32_t;

struct Resource {
  Resource() = default;
  Resource(const Resource&) = delete;
  virtual ~Resource() = default;

  Handle handle = 0;
  Resource* parent = nullptr;
  // Queues come before regions, so that a device stops using memory before it goes.
  std::set<std::pair<int, Handle>> children;
  virtual int CloseOrder() const { return 0; }
  // Stops work on another thread, which closing any other resource might wait for.
  virtual void Interrupt() {}
};

// One for each thread that loads the addon.
class Resources {
 public:
  static Resources& Of(Napi::Env env) { return *env.GetInstanceData<Resources>(); }

  template <typename Kind>
  Kind& Add(std::unique_ptr<Kind> resource, Resource* parent) {
    do ++last_;
    while (last_ == 0 || table_.count(last_));
    Kind& added = *resource;
    added.handle = last_;
    added.parent = parent;
    if (parent) parent->children.insert({added.CloseOrder(), last_});
    table_[last_] = std::move(resource);
    return added;
  }

  template <typename Kind>
  Kind* Find(Handle handle) {
    auto found = table_.find(handle);
    return found == table_.end() ? nullptr : dynamic_cast<Kind*>(found->second.get());
  }

  void Close(Handle handle) {
    Resource* resource = Find<Resource>(handle);
    if (!resource) return;
    while (!resource->children.empty()) Close(resource->children.begin()->second);
    if (resource->parent) resource->parent->children.erase({resource->CloseOrder(), handle});
    table_.erase(handle);
  }

  // The thread is ending. It must wait until libuv has let go of our watchers.
  void CloseAll(napi_async_cleanup_hook_handle hook) {
    WatcherOpened();
    cleanup_ = hook;
    for (auto& entry : table_) entry.second->Interrupt();
    while (!table_.empty()) {
      Resource* root = table_.begin()->second.get();
      while (root->parent) root = root->parent;
      Close(root->handle);
    }
    WatcherClosed();
  }

  void WatcherOpened() { ++watchers_; }
  void WatcherClosed() {
    if (--watchers_ == 0 && cleanup_) napi_remove_async_cleanup_hook(cleanup_);
  }

 private:
  std::unordered_map<Handle, std::unique_ptr<Resource>> table_;
  Handle last_ = 0;
  int watchers_ = 0;
  napi_async_cleanup_hook_handle cleanup_ = nullptr;
};

// Call this after reading any property of an argument: a getter may close the resource.
template <typename Kind>
Kind& Lookup(Napi::Value handle) {
  Kind* resource = Resources::Of(handle.Env()).Find<Kind>(Word(handle, "a handle"));
  if (!resource) throw SystemError(handle.Env(), "handle", EBADF);
  return *resource;
}

inline Napi::Value HandleOf(Napi::Env env, const Resource& resource) { return Napi::Number::New(env, resource.handle); }

inline void Close(Call call) { Resources::Of(call.Env()).Close(Word(call[0], "a handle")); }

}  // namespace verbline
