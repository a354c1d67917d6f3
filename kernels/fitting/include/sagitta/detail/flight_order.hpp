#pragma once

// The order of flight: by distance from the beam line at a track's innermost hit.

#include <sagitta/detail/hit.hpp>
#include <sagitta/detail/lane_group.hpp>
#include <sagitta/detail/ranking.hpp>

namespace sagitta::detail {

/// Greatest for the innermost hit.
KOKKOS_FORCEINLINE_FUNCTION Rank inwardness(const Hit& hit) { return rank_of(-hit.r, hit.index); }

/// Falls along the track.
KOKKOS_FORCEINLINE_FUNCTION Rank flight_rank(const Hit& hit, const Hit& innermost) {
  return rank_of(-(square(hit.r) + square(hit.z - innermost.z)), hit.index);
}

inline constexpr int lanes_per_list = 16;

/// Batcher's bitonic network, in the form whose comparisons all point one way, so that it takes any
/// count. The greatest comes first.
template <class Group>
KOKKOS_FORCEINLINE_FUNCTION void sort_ranks(Rank* ranks, int count) {
  for (int half = 1; half < count; half *= 2) {
    for (int stride = half; stride > 0; stride /= 2) {
      const int to_partner = stride == half ? 2 * half - 1 : stride;
      for (int pair = Group::lane();; pair += Group::width()) {
        const int low = 2 * pair - (pair & (stride - 1));
        const int high = low ^ to_partner;
        if (low >= count) break;
        if (high >= count) continue;
        const Rank a = ranks[low];
        const Rank b = ranks[high];
        ranks[low] = max(a, b);
        ranks[high] = min(a, b);
      }
      Group::sync();
    }
  }
}

/// Puts hit indices in the order of flight. All lanes of a LaneGroup<lanes_per_list> call it.
KOKKOS_INLINE_FUNCTION void order_along_track(const Hit* by_index, int* hits, int count,
                                              Rank* ranks) {
  using Group = LaneGroup<lanes_per_list>;
  if (count == 0) return;
  Rank most_inward = 0;
  for (int k = Group::lane(); k < count; k += Group::width())
    most_inward = max(most_inward, inwardness(by_index[hits[k]]));
  const Hit innermost = by_index[index_of(Group::greatest(most_inward))];
  for (int k = Group::lane(); k < count; k += Group::width())
    ranks[k] = flight_rank(by_index[hits[k]], innermost);
  Group::sync();
  sort_ranks<Group>(ranks, count);
  for (int k = Group::lane(); k < count; k += Group::width()) hits[k] = index_of(ranks[k]);
  Group::sync();
}

}  // namespace sagitta::detail
