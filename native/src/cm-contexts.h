// librdmacm keeps a context open on each device that it has used, and the removal of rxe or siw waits until that is
// closed. The library closes it only when it lists the devices again and finds at least one, so never for a host's
// last device. We therefore point such a context's descriptors at /dev/null, which it can still close later.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <map>
#include <mutex>
#include <shared_mutex>

#include "libraries.h"

namespace verbline {

class CmContexts {
 public:
  // Never destroyed: a worker thread may still be using it while the process exits.
  static CmContexts& OfProcess() {
    static auto* contexts = new CmContexts();
    return *contexts;
  }

  // To be held over a call in which librdmacm may close a context, whose descriptors' numbers are then free.
  std::shared_lock<std::shared_mutex> MayClose() { return std::shared_lock(closing_); }

  void Note(const ibv_context* context) {
    if (!context) return;
    std::lock_guard lock(mutex_);
    ino_t file = InodeOf(context->cmd_fd);
    Held& held = held_[context->cmd_fd];
    if (held.file == file) return;
    held = {context->async_fd, file, context->device->dev_path, InodeOf(context->device->dev_path)};
  }

  // Gives the number of contexts that are still held.
  size_t ReleaseRemoved() {
    std::unique_lock closing(closing_, std::try_to_lock);
    std::lock_guard lock(mutex_);
    for (auto next = held_.begin(); closing && next != held_.end();) {
      const auto& [command_fd, held] = *next;
      bool is_open = InodeOf(command_fd) == held.file;
      bool is_removed = InodeOf(held.node_path.c_str()) != held.node;
      next = !is_open || (is_removed && Detach(command_fd, held.async_fd)) ? held_.erase(next) : std::next(next);
    }
    return held_.size();
  }

 private:
  struct Held {
    int async_fd;
    ino_t file;
    // In sysfs. Another device may take the path, but not the inode.
    std::string node_path;
    ino_t node;
  };

  static ino_t InodeOf(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_ino : 0;
  }

  static ino_t InodeOf(const char* path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
  }

  static bool Detach(int command_fd, int async_fd) {
    int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (null < 0) return false;
    for (int fd : {async_fd, command_fd}) dup3(null, fd, O_CLOEXEC);
    close(null);
    return true;
  }

  std::shared_mutex closing_;
  std::mutex mutex_;
  // By command descriptor.
  std::map<int, Held> held_;
};

inline Napi::Value CmReleaseRemoved(Call call) {
  return Napi::Number::New(call.Env(), static_cast<double>(CmContexts::OfProcess().ReleaseRemoved()));
}

}  // namespace verbline
