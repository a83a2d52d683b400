// The sockets of one thread. Those that are busy are polled in memory, and the rest wait in epoll for a doorbell.
#pragma once

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <optional>
#include <utility>

#include "../mapping.h"
#include "../spin.h"
#include "../watcher.h"
#include "rings.h"

namespace verbline {

struct Descriptor {
  Descriptor(Napi::Env env, const char* call, int result) : fd(result) {
    if (fd < 0) throw SystemError(env, call, errno);
  }
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() { close(fd); }

  const int fd;
};

// A connection's memory needs a descriptor for a moment. With this one held for it, the last free ones all go to connections.
struct SpareDescriptor {
  struct Lease {
    explicit Lease(std::shared_ptr<SpareDescriptor> from) : spare(std::move(from)) { spare->Close(); }
    ~Lease() { spare->Open(); }
    // Making an error can run a setter, which may close the set.
    std::shared_ptr<SpareDescriptor> spare;
  };

  SpareDescriptor() { Open(); }
  ~SpareDescriptor() { Close(); }
  void Open() {
    if (fd < 0) fd = eventfd(0, EFD_CLOEXEC);
  }
  void Close() {
    if (fd >= 0) close(std::exchange(fd, -1));
  }

  int fd = -1;
};

struct Event {
  // Above the peer's `Control::State`.
  enum Flag : uint32_t { kHungUp = 8, kLeftUnread = 16, kCorrupt = 32 };
  uint32_t socket, flags, unread;
};

struct Socket;

struct PollSet : Watched {
  static constexpr uint32_t kMaxEvents = 256;

  explicit PollSet(Napi::Env env) : epoll(env, "epoll_create1", epoll_create1(EPOLL_CLOEXEC)) {}
  // Before the descriptor that it watches.
  ~PollSet() override { watcher.reset(); }

  Descriptor epoll;
  std::shared_ptr<SpareDescriptor> spare = std::make_shared<SpareDescriptor>();
  std::shared_ptr<Mapping> events;
  std::vector<Socket*> active;
  size_t next = 0;
  uint32_t polls = 0;
  Spinner spinner;
};

// A Unix socket: a listener, or a connection, which has rings once it is set up.
struct Socket : Resource {
  // A region's file comes long before the first of these reads, which would drop it.
  static constexpr int kSignalsEachRead = 16;

  Socket(PollSet& owner, std::unique_ptr<Descriptor> opened) : set(owner), descriptor(std::move(opened)) {}
  ~Socket() override {
    // A child that is between fork and exec would keep the entry alive.
    epoll_ctl(set.epoll.fd, EPOLL_CTL_DEL, Fd(), nullptr);
    Deactivate();
  }

  int Fd() const { return descriptor->fd; }

  void Activate() {
    used_at = set.polls;
    if (place) return;
    place = set.active.size();
    set.active.push_back(this);
    if (rings) rings->Disarm();
  }

  void Deactivate() {
    if (!place) return;
    set.active.back()->place = place;
    set.active[*place] = set.active.back();
    set.active.pop_back();
    place.reset();
  }

  void WakePeer(Control::Wait event) {
    if (rings->TakeWaiter(event)) send(Fd(), "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
  }

  void Publish() {
    if (rings->Unpublished() == 0) return;
    rings->Publish();
    WakePeer(Control::kForData);
  }

  // Each doorbell is an edge for epoll whether or not the last was read, so they are read in batches.
  void Signalled(uint32_t what) {
    char doorbells[256];
    if (!awaits_status && ++signals % kSignalsEachRead == 0) recv(Fd(), doorbells, sizeof doorbells, MSG_DONTWAIT);
    if (what & (EPOLLRDHUP | EPOLLHUP | EPOLLERR)) hung_up = true;
    if (hung_up || awaits_status) has_event = true;
    Activate();
  }

  bool HasEvent() { return has_event |= rings && rings->Refresh(); }

  Event TakeEvent() {
    has_event = false;
    used_at = set.polls;
    if (!rings) return {handle, 0, 0};
    uint32_t flags = rings->PeerState();
    if (hung_up) flags |= rings->IsDrained() ? Event::kHungUp : Event::kHungUp | Event::kLeftUnread;
    return {handle, rings->IsCorrupt() ? Event::kCorrupt : flags, rings->Unread()};
  }

  // Leaves the socket to its doorbell, unless something has just come.
  void Sleep() {
    if (rings) rings->Arm();
    if (!HasEvent()) Deactivate();
    else if (rings) rings->Disarm();
  }

  PollSet& set;
  std::unique_ptr<Descriptor> descriptor;
  std::optional<Rings> rings;
  std::unique_ptr<Mapping> region;
  // Its index among the active sockets.
  std::optional<size_t> place;
  uint32_t used_at = 0, signals = 0;
  bool has_event = false, hung_up = false, awaits_status = true, is_region_writable = false;
};

inline Socket& Connected(Napi::Value handle) {
  Socket& socket = Lookup<Socket>(handle);
  if (!socket.rings) throw SystemError(handle.Env(), "handle", ENOTCONN);
  return socket;
}

inline bool TakeSignals(PollSet& set) {
  epoll_event ready[PollSet::kMaxEvents];
  int count = epoll_wait(set.epoll.fd, ready, PollSet::kMaxEvents, 0);
  for (int at = 0; at < count; at++) static_cast<Socket*>(ready[at].data.ptr)->Signalled(ready[at].events);
  return count > 0;
}

inline Napi::Value Open(Call call) {
  Napi::Env env = call.Env();
  auto set = std::make_unique<PollSet>(env);
  set->events = std::make_shared<Mapping>(env, PollSet::kMaxEvents * sizeof(Event));
  auto fetch = [own = set.get()](Napi::Env, bool, Watcher::Arguments&) { return TakeSignals(*own); };
  Napi::Value events = WrapBuffer(env, set->events, set->events->size);
  set->watcher = Watcher::Start(set->epoll.fd, Callback(call[0], "onSignal"), fetch);
  Napi::Object opened = Napi::Object::New(env);
  opened["handle"] = HandleOf(env, Resources::Of(env).Add(std::move(set), nullptr));
  opened["events"] = events;
  return opened;
}

// Goes on where the last full batch stopped, so that no socket starves.
inline uint32_t Sweep(PollSet& set) {
  Event* events = reinterpret_cast<Event*>(set.events->data);
  uint32_t count = 0;
  for (size_t left = set.active.size(); left > 0 && count < PollSet::kMaxEvents; left--) {
    if (++set.next >= set.active.size()) set.next = 0;
    Socket& socket = *set.active[set.next];
    if (socket.HasEvent()) events[count++] = socket.TakeEvent();
  }
  return count;
}

inline void SleepUnused(PollSet& set, uint32_t polls) {
  for (size_t at = set.active.size(); at-- > 0;) {
    if (set.polls - set.active[at]->used_at >= polls) set.active[at]->Sleep();
  }
}

// A peer on our own processor cannot answer while we spin.
inline bool AnyPeerCanRun(PollSet& set) {
  int cpu = sched_getcpu();
  auto can_run = [cpu](Socket* socket) { return socket->rings && !socket->hung_up && !socket->rings->PeerIsOn(cpu); };
  return std::any_of(set.active.begin(), set.active.end(), can_run);
}

inline Napi::Value Poll(Call call) {
  constexpr uint32_t kPollsUntilUnused = 256;
  PollSet& set = Lookup<PollSet>(call[0]);
  uint32_t spin = Word(call[1], "spinMicroseconds", 1'000'000);
  if (++set.polls % kPollsUntilUnused == 0) SleepUnused(set, kPollsUntilUnused);
  if (spin > 0 && !AnyPeerCanRun(set)) spin = 0;
  return Napi::Number::New(call.Env(), set.spinner.Spin(call.Env(), spin, false, [&set] { return Sweep(set); }));
}

inline Napi::Value Arm(Call call) {
  PollSet& set = Lookup<PollSet>(call[0]);
  SleepUnused(set, 0);
  return Napi::Number::New(call.Env(), Sweep(set));
}

}  // namespace verbline
