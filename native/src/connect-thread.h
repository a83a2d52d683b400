// rdma_connect on a thread of its own, since siw makes its TCP connection within that call: towards a host that
// drops packets it blocks for minutes. A new thread has the credentials of its maker, which a pool's need not.
#pragma once

#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>

#include <atomic>

#include "libraries.h"

namespace verbline {

class ConnectThread {
 public:
  // `wake_fd` is an eventfd, raised if the call fails. Success shows as a CM event.
  ConnectThread(Napi::Env env, rdma_cm_id* id, rdma_conn_param parameters, std::string data, int wake_fd)
      : id_(id), parameters_(parameters), data_(std::move(data)), wake_fd_(wake_fd), cancel_key_(CancelKey(env)) {
    parameters_.private_data = data_.data();
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    int result = pthread_create(&thread_, &attributes, Run, this);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    Check(env, "pthread_create", result);
  }
  ConnectThread(const ConnectThread&) = delete;
  ~ConnectThread() {
    Cancel();
    pthread_join(thread_, nullptr);
  }

  // Does not wait, since the kernel may be in a sleep that no signal ends. A call that is cut short fails with ECANCELED.
  void Cancel() {
    if (!returned_) pthread_cancel(thread_);
  }

  bool Returned() const { return returned_; }

  // An errno, given once.
  int TakeFailure() { return failure_.exchange(0); }

 private:
  // glibc cancels a thread by unwinding it with libgcc, whose frames a C++ runtime that is linked in cannot read. So Run
  // has nothing to clean up, and a key's destructor hears of the cancellation.
  static pthread_key_t CancelKey(Napi::Env env) {
    static pthread_key_t key;
    static int failure = pthread_key_create(&key, [](void* self) { static_cast<ConnectThread*>(self)->Finish(ECANCELED); });
    Check(env, "pthread_key_create", failure);
    return key;
  }

  static void* Run(void* argument) {
    auto& self = *static_cast<ConnectThread*>(argument);
    pthread_setspecific(self.cancel_key_, &self);
    int result = self.connect_(self.id_, &self.parameters_);
    int failure = ErrnoOf(result);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, nullptr);
    pthread_setspecific(self.cancel_key_, nullptr);
    self.Finish(failure);
    return nullptr;
  }

  void Finish(int failure) {
    failure_ = failure;
    returned_ = true;
    if (failure != 0) eventfd_write(wake_fd_, 1);
  }

  rdma_cm_id* id_;
  rdma_conn_param parameters_;
  std::string data_;
  int wake_fd_;
  pthread_key_t cancel_key_;
  decltype(&rdma_connect) connect_ = Cm().connect;
  pthread_t thread_;
  std::atomic<bool> returned_{false};
  std::atomic<int> failure_{0};
};

}  // namespace verbline
