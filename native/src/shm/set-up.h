// Unix sockets with abstract names, which leave no file behind, and the passing of a connection's memory over them.
#pragma once

#include <sys/un.h>

#include "../socket-address.h"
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

  void Send(Napi::Env env, int socket, int sent) {
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    header->cmsg_len = sizeof control;
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), &sent, sizeof sent);
    if (sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0) throw SystemError(env, "sendmsg", errno);
  }

  ssize_t Receive(Napi::Env env, int socket) {
    message.msg_controllen = sizeof control;
    ssize_t count = recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    cmsghdr* header = count > 0 ? CMSG_FIRSTHDR(&message) : nullptr;
    if (header && header->cmsg_type == SCM_RIGHTS && header->cmsg_len == sizeof control) {
      int received;
      memcpy(&received, CMSG_DATA(header), sizeof received);
      file.emplace(env, "recvmsg", received);
    }
    return count;
  }

  std::optional<Descriptor> file;
  uint32_t status = 0;
  iovec data = {&status, sizeof status};
  alignas(cmsghdr) char control[CMSG_LEN(sizeof(int))] = {};
  msghdr message = {};
};

inline std::unique_ptr<Descriptor> NewSocket(Napi::Env env) {
  return std::make_unique<Descriptor>(env, "socket", socket(AF_UNIX, SOCK_STREAM | kSocketFlags, 0));
}

inline std::unique_ptr<Descriptor> BoundSocket(Napi::Env env, Name name) {
  auto made = NewSocket(env);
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

// An error object would cost more than the calls, so the usual outcomes are numbers.
inline Napi::Value Connect(Call call) {
  PollSet& set = Lookup<PollSet>(call[0]);
  Name peer(call[1]);
  auto made = call[2].IsUndefined() ? NewSocket(call.Env()) : BoundSocket(call.Env(), Name(call[2]));
  int result = connect(made->fd, peer.Pointer(), peer.length);
  if (result < 0 && (errno == EAGAIN || errno == ECONNREFUSED)) return Napi::Number::New(call.Env(), -errno);
  Check(call.Env(), "connect", result);
  return Watch(call.Env(), set, std::move(made));
}

inline Napi::Value IsListening(Call call) {
  Name name(call[0]);
  auto probe = NewSocket(call.Env());
  return Napi::Boolean::New(call.Env(), connect(probe->fd, name.Pointer(), name.length) == 0 || errno == EAGAIN);
}

// Asks the routing table, which alone knows of local routes. With ip_nonlocal_bind, a bind alone would take any address.
inline Napi::Value LocalSource(Call call) {
  Napi::Env env = call.Env();
  SocketAddress target(call[0], 0);
  auto source = [&](bool binds) -> Napi::Value {
    Descriptor probe(env, "socket", socket(target.any.sa_family, SOCK_DGRAM | kSocketFlags, 0));
    sockaddr_storage own;
    socklen_t length = sizeof own;
    bool has_route = (!binds || bind(probe.fd, &target.any, sizeof target) == 0) && connect(probe.fd, &target.any, sizeof target) == 0;
    if (!has_route || getsockname(probe.fd, reinterpret_cast<sockaddr*>(&own), &length) != 0) return env.Undefined();
    bool is_own = target.any.sa_family == AF_INET ? !IN_MULTICAST(ntohl(target.v4.sin_addr.s_addr))
                                                  : IN6_ARE_ADDR_EQUAL(&reinterpret_cast<sockaddr_in6&>(own).sin6_addr, &target.v6.sin6_addr);
    return is_own ? DescribeAddress(env, own) : env.Undefined();
  };
  return target.any.sa_family == AF_INET && source(true).IsUndefined() ? env.Undefined() : source(false);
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

inline Napi::Value SendStatus(Call call) {
  uint32_t status = Word(call[1], "status");
  return Napi::Boolean::New(call.Env(), send(Lookup<Socket>(call[0]).Fd(), &status, sizeof status, MSG_DONTWAIT | MSG_NOSIGNAL) > 0);
}

inline void SendRings(Call call) {
  Napi::Env env = call.Env();
  Socket& socket = WithoutRings(call[0]);
  uint32_t size = Word(call[1], "size", Rings::kMaxSize);
  bool awaits_status = call[2].ToBoolean();
  SpareDescriptor::Lease lease(socket.set.spare);
  Descriptor file(env, "memfd_create", NewFile());
  Rings::Prepare(env, file.fd, size);
  socket.rings.emplace(env, file.fd, true);
  socket.awaits_status = awaits_status;
  socket.Activate();
  Reply().Send(env, socket.Fd(), file.fd);
}

inline Napi::Value ReceiveStatus(Call call) {
  Napi::Env env = call.Env();
  Socket& socket = Lookup<Socket>(call[0]);
  if (!socket.awaits_status) throw SystemError(env, "handle", EISCONN);
  Reply reply;
  SpareDescriptor::Lease lease(socket.set.spare);
  ssize_t count = reply.Receive(env, socket.Fd());
  if (count < 0 && errno == EAGAIN) return env.Undefined();
  if (count <= 0) throw SystemError(env, "recvmsg", count < 0 ? errno : ECONNRESET);
  if (count != sizeof reply.status) throw SystemError(env, "recvmsg", EPROTO);
  if (reply.status == 0) {
    if (!socket.rings && !reply.file) throw SystemError(env, "recvmsg", reply.message.msg_flags & MSG_CTRUNC ? EMFILE : EPROTO);
    if (!socket.rings) socket.rings.emplace(env, reply.file->fd, false);
    socket.awaits_status = false;
    // The peer may have written and gone already, and epoll does not say so twice.
    socket.has_event = true;
    socket.Activate();
  }
  return Napi::Number::New(env, reply.status);
}

}  // namespace verbline
