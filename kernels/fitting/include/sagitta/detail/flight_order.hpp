#pragma once

#include <sagitta/detail/hit.hpp>
#include <sagitta/detail/ranking.hpp>

namespace sagitta::detail {

/// Puts hit indices in the order of flight: by distance from the beam line at the innermost hit.
KOKKOS_INLINE_FUNCTION void order_along_track(const Hit* by_index, int* hits, int count,
                                              Rank* keys) {
  Rank innermost = 0;
  for (int k = 0; k < count; ++k)
    innermost = max(innermost, rank_of(-by_index[hits[k]].r, hits[k]));
  if (count == 0) return;
  const Real z = by_index[index_of(innermost)].z;
  for (int k = 0; k < count; ++k) {
    const Hit& hit = by_index[hits[k]];
    keys[k] = rank_of(-(square(hit.r) + square(hit.z - z)), hits[k]);
  }
  // Shell's sort: short, in place, and quick for both ten hits and thousands.
  for (int gap = count / 3 | 1;; gap = gap / 3 | 1) {
    for (int k = gap; k < count; ++k) {
      const Rank key = keys[k];
      int place = k;
      for (; place >= gap && keys[place - gap] < key; place -= gap) keys[place] = keys[place - gap];
      keys[place] = key;
    }
    if (gap == 1) break;
  }
  for (int k = 0; k < count; ++k) hits[k] = index_of(keys[k]);
}

}  // namespace sagitta::detail
