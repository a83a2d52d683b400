// Checked access to JavaScript's values, and errors in Node's form.
#pragma once

#include <napi.h>
#include <uv.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

namespace verbline {

using Call = const Napi::CallbackInfo&;

// Verbs report failure as an errno, a negated errno, or -1 with errno set.
inline int ErrnoOf(int result) {
  if (result == -1) return errno ? errno : EIO;
  return result < 0 ? -result : result;
}

inline Napi::Error SystemError(Napi::Env env, const char* call, int number) {
  char code[64];
  uv_err_name_r(-(number ? number : EIO), code, sizeof code);
  Napi::Error error = Napi::Error::New(env, std::string(call) + " " + code);
  error.Set("code", Napi::String::New(env, code));
  error.Set("errno", Napi::Number::New(env, -number));
  error.Set("syscall", Napi::String::New(env, call));
  return error;
}

inline void Check(Napi::Env env, const char* call, int result) {
  if (result != 0) throw SystemError(env, call, ErrnoOf(result));
}

template <typename T>
T* Made(Napi::Env env, const char* call, T* result) {
  if (!result) throw SystemError(env, call, errno);
  return result;
}

[[noreturn]] inline void WrongType(Napi::Env env, const char* name, const char* expected) {
  throw Napi::TypeError::New(env, std::string(name) + " must be " + expected);
}

inline uint64_t Integer(Napi::Value value, const char* name, uint64_t max) {
  double number;
  if (napi_get_value_double(value.Env(), value, &number) != napi_ok) WrongType(value.Env(), name, "a number");
  if (!(number >= 0 && number <= static_cast<double>(max)) || number != std::floor(number)) {
    throw Napi::RangeError::New(value.Env(), std::string(name) + " must be an integer up to " + std::to_string(max));
  }
  return static_cast<uint64_t>(number);
}

inline uint32_t Word(Napi::Value value, const char* name, uint32_t max = UINT32_MAX) {
  return static_cast<uint32_t>(Integer(value, name, max));
}

inline uint64_t ByteCount(Napi::Value value, const char* name) { return Integer(value, name, (1ull << 53) - 1); }

inline std::string Text(Napi::Value value, const char* name) {
  if (!value.IsString()) WrongType(value.Env(), name, "a string");
  return value.As<Napi::String>().Utf8Value();
}

inline Napi::Object Record(Napi::Value value, const char* name) {
  if (!value.IsObject()) WrongType(value.Env(), name, "an object");
  return value.As<Napi::Object>();
}

inline Napi::Function Callback(Napi::Value value, const char* name) {
  if (!value.IsFunction()) WrongType(value.Env(), name, "a function");
  return value.As<Napi::Function>();
}

// Valid only until JavaScript runs again, since that may transfer the buffer away.
inline Napi::Uint8Array Bytes(Napi::Value value, const char* name, size_t min, size_t max) {
  if (!value.IsTypedArray() || value.As<Napi::TypedArray>().TypedArrayType() != napi_uint8_array) {
    WrongType(value.Env(), name, "a Uint8Array");
  }
  auto bytes = value.As<Napi::Uint8Array>();
  if (bytes.ElementLength() < min || bytes.ElementLength() > max) {
    throw Napi::RangeError::New(value.Env(), std::string(name) + " must have from " + std::to_string(min) + " to " +
                                                 std::to_string(max) + " bytes");
  }
  return bytes;
}

// One call into Node, where `Bytes` makes several.
inline std::pair<uint8_t*, size_t> Span(Napi::Value value) {
  napi_typedarray_type type;
  size_t length;
  void* data;
  if (napi_get_typedarray_info(value.Env(), value, &type, &length, &data, nullptr, nullptr) != napi_ok || type != napi_uint8_array) {
    WrongType(value.Env(), "bytes", "a Uint8Array");
  }
  return {static_cast<uint8_t*>(data), length};
}

inline std::string CopyOfBytes(Napi::Value value, const char* name, size_t min, size_t max) {
  auto bytes = Bytes(value, name, min, max);
  if (bytes.ElementLength() == 0) return {};
  return {reinterpret_cast<const char*>(bytes.Data()), bytes.ElementLength()};
}

}  // namespace verbline
