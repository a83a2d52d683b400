// Unix sockets with abstract names, which leave no file behind, and the passing of a connection's memory over them.
#pragma once

#include <sys/un.h>

#include "poll-set.h"

namespace verbline {

constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

struct Name {
  static constexpr size_t kStart = offsetof(sockaddr_un, sun_path) + 1;

  Name() = default;
  explicit Name(Napi::Value value) {
    std::string text = Text(value, "a name");
    if (kStart + text.size() > sizeof address) throw SystemError(value.Env(), "bind", ENAMETOOLONG);
    text.copy(address.sun_path + 1, text.size());
    length = kStart + text.size();
  }

  sockaddr* Pointer() { return reinterpret_cast<sockaddr*>(&address); }
  std::string ToString() const {
    bool is_abstract = length > kStart && length <= sizeof address && address.sun_path[0] == 0;
    return is_abstract ? std::string(address.sun_path + 1, length - kStart) : "";
  }

  sockaddr_un address = {AF_UNIX, {}};
  socklen_t length = sizeof address;
};

// One word, and room for one descriptor.
struct Reply {
  explicit Reply() {
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = control;
    message.msg_controllen = sizeof control;
  }
  Reply(const Reply&) = delete;

  uint32_t status = 0;
  iovec data = {&status, sizeof status};
  alignas(cmsghdr) char control[CMSG_LEN(sizeof(int))] = {};
  msghdr message = {};
};

inline std::unique_ptr<Descriptor> BoundSocket(Napi::Env env, Name name) {
  auto made = std::make_unique<Descriptor>(env, "socket", socket(AF_UNIX, SOCK_STREAM | kSocketFlags, 0));
  Check(env, "bind", bind(made->fd, name.Pointer(), name.length));
  return made;
}

inline Napi::Value Watch(Napi::Env env, PollSet& set, std::unique_ptr<Descriptor> descriptor) {
  auto socket = std::make_unique<Socket>(set, std::move(descriptor));
  epoll_event wanted = {EPOLLIN | EPOLLRDHUP | EPOLLET, {socket.get()}};
  if (epoll_ctl(set.epoll.fd, EPOLL_CTL_ADD, socket->Fd(), &wanted) != 0) {
    int number = errno;
    // Making an error can run a setter, which may close the set.
    socket.reset();
    throw SystemError(env, "epoll_ctl", number);
  }
  return HandleOf(env, Resources::Of(env).Add(std::move(socket), &set));
}

inline Napi::Value Listen(Call call) {
  PollSet& set = Lookup<PollSet>(call[0]);
  auto socket = BoundSocket(call.Env(), Name(call[1]));
  Check(call.Env(), "listen", listen(socket->fd, SOMAXCONN));
  return Watch(call.Env(), set, std::move(socket));
}

inline Napi::Value Connect(Call call) {
  PollSet& set = Lookup<PollSet>(call[0]);
  Name peer(call[2]);
  auto socket = BoundSocket(call.Env(), Name(call[1]));
  int result = connect(socket->fd, peer.Pointer(), peer.length);
  if (result < 0 && errno == EAGAIN) return call.Env().Undefined();
  Check(call.Env(), "connect", result);
  return Watch(call.Env(), set, std::move(socket));
}

inline Napi::Value Accept(Call call) {
  Socket& listener = Lookup<Socket>(call[0]);
  int accepted = accept4(listener.Fd(), nullptr, nullptr, kSocketFlags);
  if (accepted < 0 && errno == EAGAIN) return call.Env().Undefined();
  return Watch(call.Env(), listener.set, std::make_unique<Descriptor>(call.Env(), "accept", accepted));
}

inline Napi::Value PeerName(Call call) {
  Name name;
  Check(call.Env(), "getpeername", getpeername(Lookup<Socket>(call[0]).Fd(), name.Pointer(), &name.length));
  return Napi::String::New(call.Env(), name.ToString());
}

inline Napi::Value PeerUid(Call call) {
  ucred peer;
  socklen_t length = sizeof peer;
  Check(call.Env(), "getsockopt", getsockopt(Lookup<Socket>(call[0]).Fd(), SOL_SOCKET, SO_PEERCRED, &peer, &length));
  return Napi::Number::New(call.Env(), peer.uid);
}

inline Socket& WithoutRings(Napi::Value handle) {
  Socket& socket = Lookup<Socket>(handle);
  if (socket.rings) throw SystemError(handle.Env(), "handle", EISCONN);
  return socket;
}

inline void SendRefusal(Call call) {
  uint32_t status = Word(call[1], "status");
  send(Lookup<Socket>(call[0]).Fd(), &status, sizeof status, MSG_DONTWAIT | MSG_NOSIGNAL);
}

inline void SendRings(Call call) {
  Napi::Env env = call.Env();
  Socket& socket = WithoutRings(call[0]);
  uint32_t size = Word(call[1], "size", Rings::kMaxSize);
  Descriptor file(env, "memfd_create", memfd_create("verbline-shm", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  Rings::Prepare(env, file.fd, size);
  socket.rings.emplace(env, file.fd, true);
  socket.Activate();
  Reply reply;
  cmsghdr* header = CMSG_FIRSTHDR(&reply.message);
  header->cmsg_len = sizeof reply.control;
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  memcpy(CMSG_DATA(header), &file.fd, sizeof file.fd);
  if (sendmsg(socket.Fd(), &reply.message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0) throw SystemError(env, "sendmsg", errno);
}

inline Napi::Value ReceiveRings(Call call) {
  Napi::Env env = call.Env();
  Socket& socket = WithoutRings(call[0]);
  Reply reply;
  ssize_t count = recvmsg(socket.Fd(), &reply.message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (count < 0 && errno == EAGAIN) return env.Undefined();
  if (count <= 0) throw SystemError(env, "recvmsg", count < 0 ? errno : ECONNRESET);
  std::optional<Descriptor> file;
  cmsghdr* header = CMSG_FIRSTHDR(&reply.message);
  if (header && header->cmsg_type == SCM_RIGHTS && header->cmsg_len == sizeof reply.control) {
    int received;
    memcpy(&received, CMSG_DATA(header), sizeof received);
    file.emplace(env, "recvmsg", received);
  }
  if (count != sizeof reply.status) throw SystemError(env, "recvmsg", EPROTO);
  if (reply.status == 0) {
    if (!file) throw SystemError(env, "recvmsg", reply.message.msg_flags & MSG_CTRUNC ? EMFILE : EPROTO);
    socket.rings.emplace(env, file->fd, false);
    // The peer may have written and gone already, and epoll does not say so twice.
    socket.has_event = true;
    socket.Activate();
  }
  return Napi::Number::New(env, reply.status);
}

}  // namespace verbline
