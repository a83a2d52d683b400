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
  int wanted = call[1].ToBoolean(), timeout = 0;
  socklen_t timeout_length = sizeof timeout;
  Check(env, "getsockopt", getsockopt(fd, IPPROTO_TCP, TCP_USER_TIMEOUT, &timeout, &timeout_length));
  // Setting the idle time again would send one more keepalive each time.
  if (wanted != (timeout > 0)) {
    // In place of a count of tries, since the caller decides when to give up.
    set(IPPROTO_TCP, TCP_USER_TIMEOUT, wanted ? INT32_MAX : 0);
    set(IPPROTO_TCP, TCP_KEEPINTVL, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, 1);
    set(SOL_SOCKET, SO_KEEPALIVE, wanted);
  }
  tcp_info info{};
  socklen_t length = sizeof info;
  Check(env, "getsockopt", getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &length));
  return Napi::Number::New(env, info.tcpi_last_ack_recv);
}

}  // namespace verbline
