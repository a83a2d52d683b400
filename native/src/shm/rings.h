// One connection's shared memory: a ring of bytes for each direction. docs/wire-format.md has the layout.
//
// The peer can write anywhere in it at any moment. So each end keeps its own indexes in private memory, reads each of
// the peer's once and checks it, and masks every offset. JavaScript is given copies, never a view.
#pragma once

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "../arguments.h"

namespace verbline {

constexpr int kSizeSeals = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL;

inline int NewFile() { return memfd_create("verbline-shm", MFD_CLOEXEC | MFD_ALLOW_SEALING); }

// Gives -1 for a file that could raise SIGBUS: one that can shrink, or one of huge pages, which can run out.
inline off_t SafeSizeOf(int file) {
  struct statfs system;
  struct stat status;
  constexpr int kTmpfsMagic = 0x01021994;  // musl has no header with it
  int seals = fcntl(file, F_GET_SEALS);
  bool is_safe = seals >= 0 && (seals & F_SEAL_SHRINK) && fstatfs(file, &system) == 0 && system.f_type == kTmpfsMagic;
  return is_safe && fstat(file, &status) == 0 ? status.st_size : -1;
}

// What one end publishes. Words that change at different times have cache lines of their own.
struct Control {
  enum State : uint32_t { kEnded = 1, kClosed = 2, kReset = 4, kAllStates = 7 };
  enum Wait : uint32_t { kForData = 1, kForRoom = 2 };

  // Bytes written, and the value of that count which lies at offset 0 of this end's ring.
  alignas(128) std::atomic<uint32_t> head;
  std::atomic<uint32_t> base;
  std::atomic<uint32_t> state;
  // One more than the processor on which this end last ran.
  std::atomic<uint32_t> cpu;
  // Bytes read from the other end's ring.
  alignas(128) std::atomic<uint32_t> tail;
  // Set by this end before it sleeps, and cleared by the end that wakes it.
  alignas(128) std::atomic<uint32_t> waits;
};

class Rings {
 public:
  // A multiple of every page size.
  static constexpr uint32_t kControlBytes = 64 << 10;
  static constexpr uint32_t kMinSize = 64 << 10, kMaxSize = 256 << 20;

  static bool IsValidSize(uint64_t size) { return size >= kMinSize && size <= kMaxSize && (size & (size - 1)) == 0; }

  // Gives a new file its size, which can never change.
  static void Prepare(Napi::Env env, int file, uint32_t size) {
    Check(env, "ftruncate", ftruncate(file, kControlBytes + 2 * off_t{size}));
    Check(env, "fcntl", fcntl(file, F_ADD_SEALS, kSizeSeals));
  }

  Rings(Napi::Env env, int file, bool accepted) {
    off_t size = (SafeSizeOf(file) - kControlBytes) / 2;
    if (!IsValidSize(size)) throw SystemError(env, "mmap", EPROTO);
    size_ = size;
    void* mapped = mmap(nullptr, MappedBytes(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) throw SystemError(env, "mmap", errno);
    // A core dump would fill every hole, and a huge page would make an idle connection cost megabytes.
    for (int advice : {MADV_DONTFORK, MADV_DONTDUMP, MADV_NOHUGEPAGE}) madvise(mapped, MappedBytes(), advice);
    memory_ = static_cast<uint8_t*>(mapped);
    own_ = static_cast<Control*>(mapped) + accepted;
    peer_ = static_cast<Control*>(mapped) + !accepted;
    out_ = memory_ + kControlBytes + (accepted ? size_ : 0);
    in_ = memory_ + kControlBytes + (accepted ? 0 : size_);
  }
  Rings(const Rings&) = delete;
  ~Rings() { munmap(memory_, MappedBytes()); }

  uint32_t Unread() const { return peer_head_ - tail_; }
  uint32_t PeerState() const { return peer_state_; }
  // The peer published an index that cannot be right.
  bool IsCorrupt() const { return corrupt_; }
  // As of now, and after all that this thread has read and written.
  bool IsPeerOpen() const {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    return peer_->state.load(std::memory_order_relaxed) == 0;
  }
  bool PeerIsOn(int cpu) const { return peer_->cpu.load(std::memory_order_relaxed) == uint32_t(cpu) + 1; }

  // Copies as much as fits, and says how much. The peer sees it after `Publish`.
  uint32_t Write(const uint8_t* data, uint32_t length) {
    // Reading the peer's tail costs a cache miss, so small writes do it once for each page.
    bool leaves_page = (head_ - base_) % kPageBytes + length >= kPageBytes;
    if ((leaves_page || length > Room()) && IsDrained()) Rewind();
    uint32_t count = corrupt_ ? 0 : std::min(length, Room());
    wants_room_ = count < length;
    if (count == 0) return 0;
    uint32_t offset = (head_ - base_) & (size_ - 1), first = std::min(count, size_ - offset);
    memcpy(out_ + offset, data, first);
    memcpy(out_, data + first, count - first);
    touched_ = std::max(touched_, offset + first);
    head_ += count;
    return count;
  }

  uint32_t Unpublished() const { return head_ - published_; }
  void Publish() { own_->head.store(published_ = head_, std::memory_order_release); }

  // Takes no more than `Refresh` has seen.
  uint32_t Read(uint8_t* target, size_t length) {
    uint32_t count = std::min<size_t>(length, Unread());
    if (count == 0) return 0;
    uint32_t offset = (tail_ - peer_base_) & (size_ - 1), first = std::min(count, size_ - offset);
    memcpy(target, in_ + offset, first);
    memcpy(target + first, in_, count - first);
    own_->tail.store(tail_ += count, std::memory_order_release);
    return count;
  }

  // Says whether the peer has written, changed its state or made the room that was wanted.
  bool Refresh() {
    if (corrupt_) return false;
    // In this order, so that an end comes with the last head, and a head with its base.
    uint32_t state = peer_->state.load(std::memory_order_acquire);
    uint32_t head = peer_->head.load(std::memory_order_acquire);
    bool changed = state != peer_state_ || head != peer_head_;
    if (changed) {
      bool wrote_after_end = peer_state_ != 0 && head != peer_head_;
      bool is_bad_state = state > Control::kAllStates || (peer_state_ & ~state);
      if (head - peer_head_ > size_ - Unread() || wrote_after_end || is_bad_state) return corrupt_ = true;
      peer_base_ = peer_->base.load(std::memory_order_relaxed);
      peer_head_ = head;
      peer_state_ = state;
    }
    if (!wants_room_) return changed;
    IsDrained();
    wants_room_ = Room() < RoomWorthWaking();
    return changed || !wants_room_ || corrupt_;
  }

  // Whether the peer has read all that was written.
  bool IsDrained() {
    uint32_t tail = peer_->tail.load(std::memory_order_acquire);
    if (tail - peer_tail_ > head_ - peer_tail_) corrupt_ = true;
    else peer_tail_ = tail;
    return peer_tail_ == head_;
  }

  void AddState(uint32_t state) { own_->state.store(state_ |= state, std::memory_order_release); }
  void NoteCpu(int cpu) {
    if (cpu != cpu_) own_->cpu.store((cpu_ = cpu) + 1, std::memory_order_relaxed);
  }

  // Asks to be woken. Call `Refresh` afterwards, for what came just before.
  void Arm() {
    own_->waits.store(Control::kForData | (wants_room_ ? uint32_t{Control::kForRoom} : 0), std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }
  void Disarm() { own_->waits.store(0, std::memory_order_relaxed); }

  // Whether the peer sleeps until what has just happened. It is then the caller's to wake.
  bool TakeWaiter(Control::Wait event) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (!(peer_->waits.load(std::memory_order_acquire) & event)) return false;
    uint32_t room = size_ - (peer_->head.load(std::memory_order_relaxed) - tail_);
    return (event == Control::kForData || room >= RoomWorthWaking()) && peer_->waits.exchange(0) != 0;
  }

  // Gives all but the first page of our ring back to the kernel. False while the peer has yet to read from it.
  bool Trim() {
    static const uint32_t page = sysconf(_SC_PAGESIZE);
    if (touched_ <= page) return true;
    if (!IsDrained()) return corrupt_;
    madvise(out_ + page, size_ - page, MADV_REMOVE);
    touched_ = 0;
    Rewind();
    return true;
  }

 private:
  static constexpr uint32_t kPageBytes = 4096;

  size_t MappedBytes() const { return kControlBytes + 2 * size_t{size_}; }
  uint32_t Room() const { return size_ - (head_ - peer_tail_); }
  uint32_t RoomWorthWaking() const { return size_ / 4; }
  // An empty ring starts again at offset 0, so that a reader who keeps up costs few pages.
  void Rewind() { own_->base.store(base_ = head_, std::memory_order_relaxed); }

  uint8_t *memory_, *out_, *in_;
  Control *own_, *peer_;
  uint32_t size_;
  uint32_t head_ = 0, published_ = 0, base_ = 0, tail_ = 0, state_ = 0, touched_ = 0;
  uint32_t peer_head_ = 0, peer_base_ = 0, peer_tail_ = 0, peer_state_ = 0;
  int cpu_ = -1;
  bool wants_room_ = false, corrupt_ = false;
};

}  // namespace verbline
