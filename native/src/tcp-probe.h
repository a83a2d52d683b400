// Asks a TCP socket whether the peer's kernel still answers, with keepalives, which put no byte into the stream.
#pragma once

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "arguments.h"

namespace verbline {

inline Napi::Value ProbeSocket(Call call) {
  Napi::Env env = call.Env();
  int fd = Word(call[0], "fd", INT32_MAX);
  auto set = [&](int level, int option, int value) { Check(env, "setsockopt", setsockopt(fd, level, option, &value, sizeof value)); };
  // As many tries as Linux allows, since the caller decides when to give up.
  set(IPPROTO_TCP, TCP_KEEPCNT, 127);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 1);
  set(SOL_SOCKET, SO_KEEPALIVE, call[1].ToBoolean());
  tcp_info info{};
  socklen_t length = sizeof info;
  Check(env, "getsockopt", getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &length));
  return Napi::Number::New(env, info.tcpi_last_ack_recv);
}

}  // namespace verbline
