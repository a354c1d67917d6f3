#include <algorithm>
#include <exception>
#include <new>
#include <sagitta/detail/huge_pages.hpp>
#include <sagitta/error.hpp>
#include <sagitta/workspace.hpp>
#include <string>

namespace sagitta {
namespace {

constexpr std::size_t largest_request = std::size_t{1} << 56;
/// The counters come on top, so that a number of tiles that is a power of two just fits.
constexpr std::size_t kept_signal_bytes = (std::size_t{128} << 10) + 256;

/// Signals carry a 30-bit call number, so they are cleared before one could come round again.
constexpr std::uint32_t uses_between_clearings = 1U << 29;

template <class Space>
void clear(const Space& exec, void* memory, std::size_t bytes) {
  if constexpr (runs_on_host<Space>) {
    std::fill_n(static_cast<char*>(memory), bytes, 0);
  } else {
    using Bytes = Kokkos::View<char*, typename Space::memory_space, Kokkos::MemoryUnmanaged>;
    Kokkos::deep_copy(exec, Bytes(static_cast<char*>(memory), bytes), 0);
  }
}

constexpr const char* block_label = "sagitta::workspace";
constexpr std::align_val_t host_alignment{64};

/// Freeing a View waits for every instance, so host threads that grow their workspaces would take
/// turns. Host blocks are therefore plain memory, of which tools still hear.
std::byte* allocate_on_host(std::size_t bytes) {
  void* const memory = ::operator new(bytes, host_alignment);
  detail::ask_for_huge_pages(memory, bytes);
  Kokkos::Profiling::allocateData(Kokkos::Profiling::make_space_handle("Host"), block_label, memory,
                                  bytes);
  return static_cast<std::byte*>(memory);
}

template <class Block>
void free_on_host(const Block& block) {
  if (block.data() == nullptr) return;
  Kokkos::Profiling::deallocateData(Kokkos::Profiling::make_space_handle("Host"), block_label,
                                    block.data(), block.size());
  ::operator delete(block.data(), host_alignment);
}

std::size_t round_up(std::size_t bytes) {
  constexpr std::size_t alignment = 256;
  return (bytes + alignment - 1) / alignment * alignment;
}

template <class Space>
bool same_queue([[maybe_unused]] const Space& a, [[maybe_unused]] const Space& b) {
  if constexpr (runs_on_host<Space>) {
    return true;  // host kernels have ended when their launch returns
  } else {
    return a.cuda_stream() == b.cuda_stream();
  }
}

}  // namespace

template <class Space>
Workspace<Space>::Workspace(const Space& exec)
    : exec_(exec),
      mailbox_(Kokkos::view_alloc(Kokkos::WithoutInitializing, "sagitta::workspace::mailbox"),
               2 * mailbox_bytes) {
  if constexpr (!runs_on_host<Space>) signals_ = allocate(kept_signal_bytes);
}

template <class Space>
Workspace<Space>::~Workspace() {
  detail::wait_for(exec_, "sagitta::workspace::release");
  if constexpr (runs_on_host<Space>) free_on_host(block_);
}

template <class Space>
std::size_t Workspace<Space>::capacity() const {
  std::size_t bytes = block_.size();
  for (const Block& block : overflow_) bytes += block.size();
  return bytes;
}

template <class Space>
typename Workspace<Space>::Block Workspace<Space>::allocate(std::size_t bytes) const {
  try {
    if constexpr (runs_on_host<Space>) {
      return Block(allocate_on_host(bytes), bytes);
    } else {
      return Block(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(block_label)),
                   bytes);
    }
  } catch (const std::exception&) {
    throw Error("out of memory: the workspace holds " + std::to_string(capacity()) +
                " bytes and needs " + std::to_string(bytes) + " more");
  }
}

template <class Space>
void* Workspace<Space>::take(std::int64_t count, std::size_t element_bytes) {
  if (static_cast<std::size_t>(count) > largest_request / element_bytes) {
    throw Error("the workspace cannot hold " + std::to_string(count) + " elements");
  }
  const std::size_t bytes = round_up(static_cast<std::size_t>(count) * element_bytes);
  void* memory = nullptr;
  if (used_ + bytes <= block_.size()) {
    memory = block_.data() + used_;
  } else {
    memory = overflow_.emplace_back(allocate(bytes)).data();
  }
  used_ += bytes;
  peak_ = std::max(peak_, used_);
  return memory;
}

template <class Space>
std::uint64_t* Workspace<Space>::signals(std::int64_t count) {
  const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(std::uint64_t);
  if (bytes > signals_.size()) {
    void* memory = take(count, sizeof(std::uint64_t));
    clear(exec_, memory, bytes);
    return static_cast<std::uint64_t*>(memory);
  }
  if (signal_uses_++ % uses_between_clearings == 0) clear(exec_, signals_.data(), signals_.size());
  return reinterpret_cast<std::uint64_t*>(signals_.data());
}

template <class Space>
std::byte* Workspace<Space>::host_room(std::size_t bytes) {
  if (bytes > host_room_.size()) {
    host_room_ = {};
    host_room_ = decltype(host_room_)(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, "sagitta::workspace::host_room"), bytes);
  }
  return host_room_.data();
}

template <class Space>
void Workspace<Space>::open(const Space& exec) {
  if (!same_queue(exec, exec_)) {
    if (depth_ > 0) throw Error("the workspace is in use by a call on another instance");
    detail::wait_for(exec_, "sagitta::workspace::change_instance");
  }
  if (depth_ == 0) exec_ = exec;
  ++depth_;
}

template <class Space>
void Workspace<Space>::close(std::size_t used, std::size_t overflow_blocks) noexcept {
  used_ = used;
  --depth_;
  if (overflow_.size() > overflow_blocks) {
    detail::wait_for(exec_, "sagitta::workspace::grow");
    if constexpr (runs_on_host<Space>) {
      std::for_each(overflow_.begin() + overflow_blocks, overflow_.end(), free_on_host<Block>);
    }
    overflow_.resize(overflow_blocks);
  }
  if (depth_ > 0 || peak_ <= block_.size()) return;

  // Growing by at least an eighth keeps slowly rising inputs from allocating on every call.
  const std::size_t bytes = std::max(peak_, round_up(block_.size() + block_.size() / 8));
  detail::wait_for(exec_, "sagitta::workspace::grow");
  if constexpr (runs_on_host<Space>) free_on_host(block_);
  block_ = Block();
  try {
    block_ = allocate(bytes);
  } catch (const Error&) {
    peak_ = 0;  // this call has its result; the next one asks again and reports a failure
  }
}

#define SAGITTA_INSTANTIATE(Space) template class Workspace<Space>;
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta
