// sockaddr to and from JavaScript.
#pragma once

#include "arguments.h"

namespace verbline {

struct SocketAddress {
  SocketAddress(Napi::Value host, uint32_t port) {
    std::string text = Text(host, "host");
    if (uv_ip4_addr(text.c_str(), port, &v4) != 0 && uv_ip6_addr(text.c_str(), port, &v6) != 0) {
      WrongType(host.Env(), "host", "an IP address");
    }
  }

  union {
    sockaddr any;
    sockaddr_in v4;
    sockaddr_in6 v6;
  };
};

inline Napi::Value DescribeAddress(Napi::Env env, const sockaddr_storage& address) {
  char text[INET6_ADDRSTRLEN] = "";
  const auto& v4 = reinterpret_cast<const sockaddr_in&>(address);
  const auto& v6 = reinterpret_cast<const sockaddr_in6&>(address);
  bool is_v4 = address.ss_family == AF_INET;
  if (!is_v4 && address.ss_family != AF_INET6) return env.Undefined();
  is_v4 ? uv_ip4_name(&v4, text, sizeof text) : uv_ip6_name(&v6, text, sizeof text);
  Napi::Object info = Napi::Object::New(env);
  info["address"] = static_cast<const char*>(text);
  info["family"] = is_v4 ? "IPv4" : "IPv6";
  info["port"] = ntohs(is_v4 ? v4.sin_port : v6.sin6_port);
  return info;
}

}  // namespace verbline
