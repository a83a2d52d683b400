// ibv_qp_attr to and from a JavaScript object, whose fields make the mask.
#pragma once

#include "libraries.h"

namespace verbline {

#define VERBLINE_QP_NUMBERS(FIELD)                                   \
  FIELD("pkeyIndex", pkey_index, IBV_QP_PKEY_INDEX)                  \
  FIELD("port", port_num, IBV_QP_PORT)                               \
  FIELD("remoteQpNumber", dest_qp_num, IBV_QP_DEST_QPN)              \
  FIELD("receivePsn", rq_psn, IBV_QP_RQ_PSN)                         \
  FIELD("readsServed", max_dest_rd_atomic, IBV_QP_MAX_DEST_RD_ATOMIC) \
  FIELD("minRnrTimer", min_rnr_timer, IBV_QP_MIN_RNR_TIMER)          \
  FIELD("sendPsn", sq_psn, IBV_QP_SQ_PSN)                            \
  FIELD("readsIssued", max_rd_atomic, IBV_QP_MAX_QP_RD_ATOMIC)       \
  FIELD("ackTimeout", timeout, IBV_QP_TIMEOUT)                       \
  FIELD("retryCount", retry_cnt, IBV_QP_RETRY_CNT)                   \
  FIELD("rnrRetry", rnr_retry, IBV_QP_RNR_RETRY)

// Says whether the field is present.
template <typename Number>
bool ReadField(Napi::Object from, const char* name, Number& into) {
  Napi::Value value = from.Get(name);
  if (value.IsUndefined()) return false;
  into = static_cast<Number>(Word(value, name, std::numeric_limits<Number>::max()));
  return true;
}

inline ibv_qp_state StateOf(Napi::Value value) {
  std::string name = Text(value, "state");
  if (name == "init") return IBV_QPS_INIT;
  if (name == "rtr") return IBV_QPS_RTR;
  if (name == "rts") return IBV_QPS_RTS;
  if (name == "error") return IBV_QPS_ERR;
  WrongType(value.Env(), "state", "init, rtr, rts or error");
}

inline void ReadPath(Napi::Object path, ibv_ah_attr& into) {
  ReadField(path, "port", into.port_num);
  ReadField(path, "lid", into.dlid);
  ReadField(path, "serviceLevel", into.sl);
  ReadField(path, "sourcePathBits", into.src_path_bits);
  ReadField(path, "staticRate", into.static_rate);
  Napi::Value value = path.Get("global");
  if (value.IsUndefined()) return;
  Napi::Object global = Record(value, "global");
  into.is_global = 1;
  memcpy(into.grh.dgid.raw, CopyOfBytes(global.Get("gid"), "gid", 16, 16).data(), 16);
  ReadField(global, "sourceGidIndex", into.grh.sgid_index);
  ReadField(global, "hopLimit", into.grh.hop_limit);
  ReadField(global, "trafficClass", into.grh.traffic_class);
  ReadField(global, "flowLabel", into.grh.flow_label);
}

// Gives the mask.
inline int ReadQpAttributes(Napi::Object from, ibv_qp_attr& into) {
  int mask = IBV_QP_STATE;
  into.qp_state = StateOf(from.Get("state"));
#define VERBLINE_READ(name, field, bit) \
  if (ReadField(from, name, into.field)) mask |= bit;
  VERBLINE_QP_NUMBERS(VERBLINE_READ)
  if (uint16_t mtu; ReadField(from, "mtu", mtu)) {
    int code = IBV_MTU_256;
    while (code < IBV_MTU_4096 && (128 << code) < mtu) code++;
    if ((128 << code) != mtu) WrongType(from.Env(), "mtu", "a power of two from 256 to 4096");
    into.path_mtu = static_cast<ibv_mtu>(code);
    mask |= IBV_QP_PATH_MTU;
  }
  if (Napi::Value access = from.Get("remoteAccess"); !access.IsUndefined()) {
    into.qp_access_flags = access.ToBoolean() ? IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE : 0;
    mask |= IBV_QP_ACCESS_FLAGS;
  }
  if (Napi::Value path = from.Get("path"); !path.IsUndefined()) {
    ReadPath(Record(path, "path"), into.ah_attr);
    mask |= IBV_QP_AV;
  }
  return mask;
}

inline Napi::Object WritePath(Napi::Env env, const ibv_ah_attr& from) {
  Napi::Object path = Napi::Object::New(env);
  path["port"] = from.port_num;
  path["lid"] = from.dlid;
  path["serviceLevel"] = from.sl;
  path["sourcePathBits"] = from.src_path_bits;
  path["staticRate"] = from.static_rate;
  if (!from.is_global) return path;
  Napi::Object global = Napi::Object::New(env);
  global["gid"] = Napi::Buffer<uint8_t>::Copy(env, from.grh.dgid.raw, 16);
  global["sourceGidIndex"] = from.grh.sgid_index;
  global["hopLimit"] = from.grh.hop_limit;
  global["trafficClass"] = from.grh.traffic_class;
  global["flowLabel"] = from.grh.flow_label;
  path["global"] = global;
  return path;
}

inline Napi::Object WriteQpAttributes(Napi::Env env, const ibv_qp_attr& from, int mask) {
  Napi::Object into = Napi::Object::New(env);
#define VERBLINE_WRITE(name, field, bit) \
  if (mask & bit) into[name] = from.field;
  VERBLINE_QP_NUMBERS(VERBLINE_WRITE)
  if (mask & IBV_QP_PATH_MTU) into["mtu"] = 128 << from.path_mtu;
  if (mask & IBV_QP_ACCESS_FLAGS) into["remoteAccess"] = (from.qp_access_flags & IBV_ACCESS_REMOTE_READ) != 0;
  if (mask & IBV_QP_AV) into["path"] = WritePath(env, from.ah_attr);
  return into;
}

}  // namespace verbline
