#pragma once

#include <sagitta/scalar.hpp>

namespace sagitta::detail {

/// Sorts numbers in place, by `threads` threads of which this is number `rank`; `sync()` makes them
/// wait for one another. Batcher's network, with all comparators pointing one way, takes any size.
template <class T, class Sync>
KOKKOS_FORCEINLINE_FUNCTION void bitonic_sort(T* items, int size, int rank, int threads,
                                              Sync sync) {
  for (int run = 1; run < size; run *= 2) {
    for (int gap = run; gap > 0; gap /= 2) {
      const int to_partner = gap == run ? 2 * run - 1 : gap;
      for (int pair = rank;; pair += threads) {
        const int low = 2 * pair - (pair & (gap - 1));
        const int high = low ^ to_partner;
        if (low >= size) break;
        if (high >= size) continue;
        const T a = items[low];
        const T b = items[high];
        items[low] = min(a, b);
        items[high] = max(a, b);
      }
      sync();
    }
  }
}

}  // namespace sagitta::detail
