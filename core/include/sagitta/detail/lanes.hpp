#pragma once

// Every warp intrinsic and memory-order instruction lives here. Lanes are threads that run in
// step: 32 consecutive threads of a team on a GPU, and one thread alone on the host. All lanes
// must reach a collective together.

#include <Kokkos_Core.hpp>
#include <bit>
#include <cstdint>
#include <sagitta/scalar.hpp>
#include <sagitta/spaces.hpp>
#include <thread>

#if defined(__CUDA_ARCH__)
#define SAGITTA_DEVICE_OR_HOST(on_device, on_host) on_device
#define SAGITTA_UNROLL _Pragma("unroll")
#define SAGITTA_KEEP_ROLLED _Pragma("unroll 1")
#else
#define SAGITTA_DEVICE_OR_HOST(on_device, on_host) on_host
#define SAGITTA_UNROLL
#define SAGITTA_KEEP_ROLLED
#endif

namespace sagitta::detail {

/// The width in a kernel of `Space`, for launch sizes and array bounds.
template <class Space>
inline constexpr int lane_count = runs_on_host<Space> ? 1 : 32;

KOKKOS_FORCEINLINE_FUNCTION int popcount(std::uint32_t x) {
  return SAGITTA_DEVICE_OR_HOST(__popc(x), std::popcount(x));
}

/// 32 for 0.
KOKKOS_FORCEINLINE_FUNCTION int leading_zeros(std::uint32_t x) {
  return SAGITTA_DEVICE_OR_HOST(__clz(static_cast<int>(x)), std::countl_zero(x));
}

/// 32 for 0.
KOKKOS_FORCEINLINE_FUNCTION int trailing_zeros(std::uint32_t x) {
  return SAGITTA_DEVICE_OR_HOST(__clz(static_cast<int>(__brev(x))), std::countr_zero(x));
}

namespace lanes {

inline constexpr std::uint32_t everyone = 0xFFFFFFFFU;

/// The width where this code is running.
KOKKOS_FORCEINLINE_FUNCTION constexpr int width() { return SAGITTA_DEVICE_OR_HOST(32, 1); }

KOKKOS_FORCEINLINE_FUNCTION int index() {
  int lane = 0;
#if defined(__CUDA_ARCH__)
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
#endif
  return lane;
}

/// The mask of the lanes before this one.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t below() { return (1U << index()) - 1; }

/// Waits for all lanes and makes their writes visible to one another.
KOKKOS_FORCEINLINE_FUNCTION void sync() { SAGITTA_DEVICE_OR_HOST(__syncwarp(), ); }

/// The mask of the lanes that pass true.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t ballot(bool vote) {
  return SAGITTA_DEVICE_OR_HOST(__ballot_sync(everyone, vote), vote ? 1U : 0U);
}

KOKKOS_FORCEINLINE_FUNCTION bool any(bool vote) {
  return SAGITTA_DEVICE_OR_HOST(__any_sync(everyone, vote) != 0, vote);
}

/// The mask of the lanes whose byte equals this lane's.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t peers([[maybe_unused]] std::uint32_t byte) {
#if defined(__CUDA_ARCH__)
  // A vote for each bit is several times faster than the match instruction.
  std::uint32_t same = everyone;
#pragma unroll
  for (int bit = 0; bit < 8; ++bit) {
    std::uint32_t agree;
    asm volatile(
        "{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, -1;"
        "  @!set not.b32 %0, %0; }"
        : "=r"(agree)
        : "r"(byte & (1U << bit)));
    same &= agree;
  }
  return same;
#else
  return 1;
#endif
}

/// The number that lane `source` passes.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T shuffle(T value, [[maybe_unused]] int source) {
  return SAGITTA_DEVICE_OR_HOST(__shfl_sync(everyone, value, source), value);
}

/// The number of the lane `distance` below, or this lane's own where there is none.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T shuffle_up(T value, [[maybe_unused]] int distance) {
  return SAGITTA_DEVICE_OR_HOST(__shfl_up_sync(everyone, value, distance), value);
}

/// The number of lane `index() ^ mask`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T shuffle_xor(T value, [[maybe_unused]] int mask) {
  return SAGITTA_DEVICE_OR_HOST(__shfl_xor_sync(everyone, value, mask), value);
}

/// Joins neighbours pairwise, then pairs of pairs, and gives every lane the result.
template <class T, class Join>
KOKKOS_FORCEINLINE_FUNCTION T reduce(T value, Join join) {
  SAGITTA_UNROLL
  for (int mask = 1; mask < width(); mask *= 2) value = join(value, shuffle_xor(value, mask));
  return value;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T sum(T value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
    return __reduce_add_sync(everyone, value);
  } else
#endif
    return reduce(value, [](T a, T b) { return a + b; });
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T least(T value) {
  return reduce(value, [](T a, T b) { return min(a, b); });
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T greatest(T value) {
  return reduce(value, [](T a, T b) { return max(a, b); });
}

/// The sum over this lane and those before it.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T inclusive_sum(T value) {
  SAGITTA_UNROLL
  for (int distance = 1; distance < width(); distance *= 2) {
    const T earlier = shuffle_up(value, distance);
    if (index() >= distance) value += earlier;
  }
  return value;
}

/// Replaces N shared numbers by their exclusive sums, and gives every lane the total.
template <int N, class T>
KOKKOS_FORCEINLINE_FUNCTION T exclusive_scan(T* values) {
  constexpr int each = (N + width() - 1) / width();
  const int first = index() * each;
  T own = 0;
  for (int k = 0; k < each; ++k) own += first + k < N ? values[first + k] : 0;
  const T inclusive = inclusive_sum(own);
  T running = inclusive - own;
  for (int k = 0; k < each && first + k < N; ++k) {
    const T value = values[first + k];
    values[first + k] = running;
    running += value;
  }
  return shuffle(inclusive, width() - 1);
}

}  // namespace lanes

/// Tells the compiler that `memory` is level-0 team scratch, which has faster instructions.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* in_team_scratch(T* memory) {
#if defined(__CUDA_ARCH__)
  __builtin_assume(__isShared(memory));
#endif
  return memory;
}

/// Adds one to a counter that only this team uses, and returns the old count. A host team must be
/// one thread.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t count_in_team(std::uint32_t* counter) {
  return SAGITTA_DEVICE_OR_HOST(atomicAdd(counter, 1U), (*counter)++);
}

/// Orders this thread's earlier memory accesses before its later ones, as all teams see them.
KOKKOS_FORCEINLINE_FUNCTION void memory_fence() {
  SAGITTA_DEVICE_OR_HOST(__threadfence(), __atomic_thread_fence(__ATOMIC_SEQ_CST));
}

/// Reads, in one piece and past any cache, an integer in global memory that another team writes.
template <std::integral T>
KOKKOS_FORCEINLINE_FUNCTION T load_relaxed(const T* source) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8);
#if defined(__CUDA_ARCH__)
  T value;
  if constexpr (sizeof(T) == 4) {
    asm volatile("ld.relaxed.gpu.b32 %0, [%1];" : "=r"(value) : "l"(source) : "memory");
  } else {
    asm volatile("ld.relaxed.gpu.b64 %0, [%1];" : "=l"(value) : "l"(source) : "memory");
  }
  return value;
#else
  return __atomic_load_n(source, __ATOMIC_RELAXED);
#endif
}

template <std::integral T>
KOKKOS_FORCEINLINE_FUNCTION void store_relaxed(T* target, std::type_identity_t<T> value) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8);
#if defined(__CUDA_ARCH__)
  if constexpr (sizeof(T) == 4) {
    asm volatile("st.relaxed.gpu.b32 [%0], %1;" ::"l"(target), "r"(value) : "memory");
  } else {
    asm volatile("st.relaxed.gpu.b64 [%0], %1;" ::"l"(target), "l"(value) : "memory");
  }
#else
  __atomic_store_n(target, value, __ATOMIC_RELAXED);
#endif
}

/// With a later atomic, hands this thread's earlier accesses to a `load_acquire` that sees that
/// atomic. It is cheaper than `memory_fence`.
KOKKOS_FORCEINLINE_FUNCTION void release_fence() {
#if defined(__CUDA_ARCH__)
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
#else
  __atomic_thread_fence(__ATOMIC_RELEASE);
#endif
}

/// `load_relaxed` of two neighbouring words in one request. They are aligned to 16 bytes.
KOKKOS_FORCEINLINE_FUNCTION void load_relaxed_pair(const std::uint64_t* source,
                                                   std::uint64_t& first, std::uint64_t& second) {
#if defined(__CUDA_ARCH__)
  asm volatile("ld.relaxed.gpu.v2.b64 {%0, %1}, [%2];"
               : "=l"(first), "=l"(second)
               : "l"(source)
               : "memory");
#else
  first = load_relaxed(source);
  second = load_relaxed(source + 1);
#endif
}

KOKKOS_FORCEINLINE_FUNCTION int load_acquire(const int* source) {
#if defined(__CUDA_ARCH__)
  int value;
  asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(value) : "l"(source) : "memory");
  return value;
#else
  return __atomic_load_n(source, __ATOMIC_ACQUIRE);
#endif
}

/// Asks a CPU for the memory `bytes` past `address`, which need not exist.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address,
                                          [[maybe_unused]] int bytes) {
  SAGITTA_DEVICE_OR_HOST(, __builtin_prefetch(static_cast<const char*>(address) + bytes));
}

/// Belongs in every loop that waits for another team, whose host thread may need this core.
KOKKOS_FORCEINLINE_FUNCTION void let_others_run() {
  SAGITTA_DEVICE_OR_HOST(, std::this_thread::yield());
}

}  // namespace sagitta::detail
