#pragma once

// The order of flight: by distance from the beam line at a track's innermost hit.

#include <sagitta/detail/bitonic_sort.hpp>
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
    ranks[k] = ~flight_rank(by_index[hits[k]], innermost);
  Group::sync();
  bitonic_sort(ranks, count, Group::lane(), Group::width(), [] { Group::sync(); });
  for (int k = Group::lane(); k < count; k += Group::width()) hits[k] = index_of(~ranks[k]);
  Group::sync();
}

}  // namespace sagitta::detail
