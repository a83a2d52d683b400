// A region's memory, in a file that its peers map. A peer's JavaScript is given copies, since a view could fault.
#pragma once

#include "set-up.h"

namespace verbline {

struct RegionFile : Resource {
  RegionFile(Napi::Env env, size_t length, bool writable) : file(env, "memfd_create", NewFile()), size(length), is_writable(writable) {}

  Descriptor file;
  const size_t size;
  const bool is_writable;
  bool was_sent = false;
};

inline void Remap(Napi::Env env, uint8_t* data, size_t size, int flags, int file) {
  if (mmap(data, size, PROT_READ | PROT_WRITE, MAP_FIXED | flags, file, 0) == MAP_FAILED) throw SystemError(env, "mmap", errno);
  madvise(data, size, MADV_DONTFORK);
}

inline Napi::Value MapBuffer(Call call) {
  size_t length = ByteCount(call[0], "length");
  return Tagged(WrapBuffer(call.Env(), std::make_shared<Mapping>(call.Env(), length), length));
}

inline Napi::Value Share(Call call) {
  constexpr int kSealFutureWrite = 0x10;  // Older headers lack it
  Napi::Env env = call.Env();
  auto [data, size] = TaggedPages(call[0]);
  auto region = std::make_unique<RegionFile>(env, size, call[1].ToBoolean());
  Check(env, "ftruncate", ftruncate(region->file.fd, size));
  Remap(env, data, size, MAP_SHARED, region->file.fd);
  Check(env, "fcntl", fcntl(region->file.fd, F_ADD_SEALS, kSizeSeals | (region->is_writable ? 0 : kSealFutureWrite)));
  return HandleOf(env, Resources::Of(env).Add(std::move(region), nullptr));
}

inline void Unshare(Call call) {
  Napi::Env env = call.Env();
  RegionFile& region = Lookup<RegionFile>(call[0]);
  auto [data, size] = TaggedPages(call[1]);
  if (size != region.size) WrongType(env, "bytes", "what was shared");
  int file = region.file.fd;
  // A file that nobody else can change may stay beneath, and is copied only as the owner writes.
  if (!region.is_writable || !region.was_sent) return Remap(env, data, size, MAP_PRIVATE, file);
  // Each piece is copied aside and then moved into place, since other threads may be reading. Each stays a mapping of its own.
  off_t step = (size / 1024 | ((2 << 20) - 1)) + 1;
  for (off_t at = 0; at < off_t(size); at += step) {
    off_t length = std::min<off_t>(step, size - at);
    Mapping piece(env, length);
    for (off_t from = at, count; (from = lseek(file, from, SEEK_DATA)) >= 0 && from < at + length; from += count) {
      count = pread(file, piece.data + (from - at), at + length - from, from);
      if (count <= 0) throw SystemError(env, "pread", errno);
    }
    if (mremap(piece.data, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, data + at) == MAP_FAILED) throw SystemError(env, "mremap", errno);
    piece.data = nullptr;
    // So that the region never needs twice its size.
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, at, length);
  }
}

inline void SendRegion(Call call) {
  RegionFile& region = Lookup<RegionFile>(call[1]);
  region.was_sent = true;
  Reply().Send(call.Env(), Connected(call[0]).Fd(), region.file.fd);
}

inline Napi::Value ReceiveRegion(Call call) {
  Napi::Env env = call.Env();
  Socket& socket = Connected(call[0]);
  size_t size = ByteCount(call[1], "size");
  // The doorbells before the file are read with it, so epoll may never report them.
  socket.Activate();
  SpareDescriptor::Lease lease(socket.set.spare);
  Reply reply;
  for (int left = Socket::kSignalsEachRead; left > 0 && !reply.file && reply.Receive(env, socket.Fd()) > 0;) left--;
  if (!reply.file) return Napi::Boolean::New(env, false);
  if (SafeSizeOf(reply.file->fd) != off_t(size)) throw SystemError(env, "mmap", EPROTO);
  socket.is_region_writable = call[2].ToBoolean();
  socket.region = std::make_unique<Mapping>(env, size, reply.file->fd, socket.is_region_writable);
  return Napi::Boolean::New(env, true);
}

inline Napi::Value CopyRegion(Call call) {
  Socket& socket = Connected(call[0]);
  auto [data, length] = Span(call[1]);
  size_t position = ByteCount(call[2], "position");
  bool is_write = call[3].ToBoolean();
  bool is_allowed = socket.region && position + length <= socket.region->size && (!is_write || socket.is_region_writable);
  if (!is_allowed) throw SystemError(call.Env(), "memcpy", EACCES);
  uint8_t* place = socket.region->data + position;
  if (length > 0) memcpy(is_write ? place : data, is_write ? data : place, length);
  // An owner closes its connections before it leaves the file, so if this one is still open, the copy was in time.
  return Napi::Boolean::New(call.Env(), socket.rings->IsPeerOpen());
}

}  // namespace verbline
