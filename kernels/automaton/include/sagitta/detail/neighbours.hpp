#pragma once

#include <sagitta/detail/cell_rules.hpp>

namespace sagitta::detail {

/// A chain's seed is three of its hits, this many links apart: far enough to fix a direction, yet
/// near enough to ignore what lies between.
KOKKOS_FORCEINLINE_FUNCTION int seed_spacing(int length) { return min((length - 1) / 2, 3); }

/// The pair that each hit picked, by hit index; −1 for none.
struct Neighbours {
  int* below;
  int* above;

  /// The next hit outward in a chain, or −1.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int next(int hit) const {
    return above[hit] >= 0 && below[above[hit]] == hit ? above[hit] : -1;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int advanced(int hit, int steps) const {
    for (int k = 0; k < steps; ++k) hit = above[hit];
    return hit;
  }

  /// The length of the chain that starts at this hit, or 0 if none of `min_length` does.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int chain_from(int hit, int min_length) const {
    if (below[hit] < 0 || above[below[hit]] == hit) return 0;
    int length = 0;
    for (; hit >= 0; hit = next(hit)) ++length;
    return length >= min_length ? length : 0;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Seed seed(const CellRules& rules, const Hit* by_index,
                                                      int first, int length) const {
    const int steps = seed_spacing(length);
    const int middle = advanced(first, steps);
    return rules.chain_seed(by_index[first], by_index[middle], by_index[advanced(middle, steps)]);
  }
};

}  // namespace sagitta::detail
