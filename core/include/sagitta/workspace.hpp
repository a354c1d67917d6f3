#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <sagitta/kokkos_versions.hpp>
#include <sagitta/spaces.hpp>
#include <vector>

namespace sagitta {

template <class Space>
class Scratch;

/// Scratch memory for Sagitta's calls. It grows to the largest need seen and then allocates no
/// more. No result lives in it. It serves one host thread at a time.
template <class Space>
class Workspace {
 public:
  explicit Workspace(const Space& exec);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// Bytes of scratch held in the memory of `Space`. A GPU holds a fixed 128 KiB besides.
  [[nodiscard]] std::size_t capacity() const;

 private:
  friend class Scratch<Space>;
  using Block = Kokkos::View<std::byte*, typename Space::memory_space>;
  static constexpr std::size_t mailbox_bytes = 8192;

  Block allocate(std::size_t bytes) const;
  void* take(std::int64_t count, std::size_t element_bytes);
  std::uint64_t* signals(std::int64_t count);
  std::byte* host_room(std::size_t bytes);
  void open(const Space& exec);
  void close(std::size_t used, std::size_t overflow_blocks) noexcept;

  Space exec_;
  Block block_;
  std::vector<Block> overflow_;  // what did not fit; merged into block_ when the call ends
  Kokkos::View<std::byte*, typename detail::MailboxMemory<Space>::Type> mailbox_;
  Kokkos::View<std::byte*, Kokkos::HostSpace> host_room_;
  Block signals_;
  std::uint32_t signal_uses_ = 0;
  std::size_t used_ = 0;
  std::size_t peak_ = 0;
  int depth_ = 0;
};

/// A stack frame in a Workspace: what it hands out is given back when it ends. Kernels already
/// queued on the instance may go on using that memory, since the next user queues behind them.
template <class Space>
class Scratch {
 public:
  Scratch(const Space& exec, Workspace<Space>& work)
      : work_(work), used_(work.used_), overflow_blocks_(work.overflow_.size()) {
    work.open(exec);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { work_.close(used_, overflow_blocks_); }

  /// Uninitialised memory for `count` elements, aligned to 128 bytes on a GPU and 64 on the host.
  template <class T>
  [[nodiscard]] T* take(std::int64_t count) {
    return static_cast<T*>(work_.take(count, sizeof(T)));
  }

  /// How many elements `take` could hand out without growing the workspace.
  template <class T>
  [[nodiscard]] std::int64_t spare() const {
    const std::size_t size = work_.block_.size();
    return size > work_.used_ ? static_cast<std::int64_t>((size - work_.used_) / sizeof(T)) : 0;
  }

  /// A small record that a kernel writes with plain stores and the host reads after `wait`.
  /// All frames of a workspace share it.
  template <class T>
  [[nodiscard]] T* mailbox() const {
    static_assert(sizeof(T) <= Workspace<Space>::mailbox_bytes);
    return reinterpret_cast<T*>(work_.mailbox_.data());
  }

  /// A second such record, for a value that is read at once; it leaves the mailbox as it is.
  template <class T>
  [[nodiscard]] T* reply() const {
    static_assert(sizeof(T) <= Workspace<Space>::mailbox_bytes);
    return reinterpret_cast<T*>(work_.mailbox_.data() + Workspace<Space>::mailbox_bytes);
  }

  /// `count` words for teams to signal through. Each is zero, or as the last user left it: users
  /// return counters to zero and tag all else with the call (see detail/tile_chain.hpp). That
  /// spares a GPU the launch that would clear them.
  [[nodiscard]] std::uint64_t* signals(std::int64_t count) { return work_.signals(count); }

  /// Host memory, for work that a GPU hands over. All frames share it, so it has one user at a
  /// time.
  [[nodiscard]] std::byte* host_room(std::size_t bytes) { return work_.host_room(bytes); }

  /// Waits for this call's instance, and no other.
  void wait(const char* label) const { detail::wait_for(work_.exec_, label); }

 private:
  [[maybe_unused]] detail::TurnGuard turn_;
  Workspace<Space>& work_;
  std::size_t used_;
  std::size_t overflow_blocks_;
};

namespace detail {

/// Calls `queue(T* result)`, waits for the instance, and returns what the kernels left there.
template <class T, class Space, class Queue>
T await_result(const char* label, const Space& exec, Workspace<Space>& work, Queue queue) {
  const Scratch scratch(exec, work);
  T* result = scratch.template reply<T>();
  queue(result);
  scratch.wait(label);
  return *result;
}

}  // namespace detail

#define SAGITTA_DECLARE_WORKSPACE(Space) extern template class Workspace<Space>;
SAGITTA_FOR_EACH_SPACE(SAGITTA_DECLARE_WORKSPACE)
#undef SAGITTA_DECLARE_WORKSPACE

}  // namespace sagitta
