#pragma once

#include <sagitta/detail/lanes.hpp>

namespace sagitta::detail {

/// Joins the values within each group of `width` neighbouring lanes, of those in `mask`.
template <class T, class Join>
KOKKOS_FORCEINLINE_FUNCTION T reduce_in_groups(T value, [[maybe_unused]] Join join,
                                               [[maybe_unused]] int width,
                                               [[maybe_unused]] std::uint32_t mask) {
#if defined(__CUDA_ARCH__)
  for (int step = 1; step < width; step *= 2)
    value = join(value, __shfl_xor_sync(mask, value, step));
#endif
  return value;
}

/// `Width` neighbouring lanes that share one task on a GPU, and one thread on the host. Groups may
/// branch apart, but all lanes of a group must reach a collective together.
template <int Width>
struct LaneGroup {
  static KOKKOS_FORCEINLINE_FUNCTION constexpr int width() {
    return SAGITTA_DEVICE_OR_HOST(Width, 1);
  }
  static KOKKOS_FORCEINLINE_FUNCTION int lane() { return lanes::index() & (width() - 1); }

  /// Waits for the group and makes its writes visible within it.
  static KOKKOS_FORCEINLINE_FUNCTION void sync() { SAGITTA_DEVICE_OR_HOST(__syncwarp(mask()), ); }

  template <class T, class Join>
  static KOKKOS_FORCEINLINE_FUNCTION T reduce(T value, Join join) {
    return reduce_in_groups(value, join, Width, mask());
  }

  template <class T>
  static KOKKOS_FORCEINLINE_FUNCTION T sum(T value) {
    return reduce(value, [](T a, T b) { return a + b; });
  }

  template <class T>
  static KOKKOS_FORCEINLINE_FUNCTION T least(T value) {
    return reduce(value, [](T a, T b) { return min(a, b); });
  }

  template <class T>
  static KOKKOS_FORCEINLINE_FUNCTION T greatest(T value) {
    return reduce(value, [](T a, T b) { return max(a, b); });
  }

  /// The sum over the lanes before this one.
  static KOKKOS_FORCEINLINE_FUNCTION int sum_before(int value) {
    int through = value;
#if defined(__CUDA_ARCH__)
#pragma unroll
    for (int step = 1; step < Width; step *= 2) {
      const int earlier = __shfl_up_sync(mask(), through, step, Width);
      if (lane() >= step) through += earlier;
    }
#endif
    return through - value;
  }

 private:
  static KOKKOS_FORCEINLINE_FUNCTION std::uint32_t mask() {
    return lanes::everyone >> (32 - Width) << (lanes::index() & -Width);
  }
};

}  // namespace sagitta::detail
