#pragma once

// How Sagitta starts its element-wise kernels. Bodies are named functors: under nvcc, a lambda on
// a host back end is an indirect call for each element.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <sagitta/spaces.hpp>
#include <type_traits>

namespace sagitta::detail {

/// Passes a functor as a kernel argument. Kokkos would send a large one through constant memory,
/// which makes instances wait for one another.
template <class Policy>
auto lightweight(const Policy& policy) {
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

/// Calls `body(i)` for i in [0, count), where every i costs about the same.
template <class Space, class Body>
void for_each_index(const char* label, const Space& exec, std::int64_t count, const Body& body) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
  Kokkos::parallel_for(label, lightweight(Policy(exec, 0, count)), body);
}

constexpr std::int64_t divide_up(std::int64_t count, std::int64_t by) {
  return (count + by - 1) / by;
}

template <class T>
struct Fill {
  T* values;
  T value;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const { values[i] = value; }
};

/// Queues setting `count` contiguous elements to `value`.
template <class Space, class T>
void fill(const char* label, const Space& exec, T* values, std::int64_t count,
          std::type_identity_t<T> value) {
  for_each_index(label, exec, count, Fill<T>{values, value});
}

/// A count that an earlier kernel wrote, with a bound that the host knows.
struct DeviceCount {
  const int* value;
  std::int64_t bound;
};

template <class Body, int Lanes>
struct UpToCount {
  const int* count;
  int groups;
  Body body;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int thread) const {
    const std::int64_t end = *count;
    for (std::int64_t i = unsigned(thread) / Lanes; i < end; i += groups) body(static_cast<int>(i));
  }
};

/// Calls `body(i)` for i in [0, *count.value) without waiting for the device. The cost may differ
/// widely from one i to the next. Small blocks spread a short range over a whole GPU, where each
/// call is made by all lanes of a LaneGroup<Lanes>, and `Resident` blocks bound the registers.
template <int BlockSize = 128, int Lanes = 1, int Resident = 0, class Space, class Body>
void for_each_index(const char* label, const Space& exec, DeviceCount count, const Body& body) {
  if constexpr (runs_on_host<Space>) {
    using Policy =
        Kokkos::RangePolicy<Space, Kokkos::IndexType<int>, Kokkos::Schedule<Kokkos::Dynamic>>;
    Kokkos::parallel_for(label, Policy(exec, 0, *count.value, Kokkos::ChunkSize(128)), body);
  } else {
    using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>,
                                       Kokkos::LaunchBounds<BlockSize, Resident>>;
    constexpr std::int64_t most_groups = (1 << 18) / Lanes;  // the bound may be far too high
    const auto groups = static_cast<int>(count.bound < most_groups ? count.bound : most_groups);
    Kokkos::parallel_for(label, lightweight(Policy(exec, 0, groups * Lanes)),
                         UpToCount<Body, Lanes>{count.value, groups, body});
  }
}

}  // namespace sagitta::detail
