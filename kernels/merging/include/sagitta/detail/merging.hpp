#pragma once

#include <sagitta/detail/fit_lists.hpp>

namespace sagitta::detail {

/// Queues merging: each track picks the nearest inner piece that it joins, and each inner piece
/// keeps the nearest of those that picked it. `lists` has each track's hits by ascending index.
/// Their labels become 1 + the lowest hit of the merged track.
template <class Space>
void merge_pieces(const Space& exec, Workspace<Space>& work, const Geometry& geometry,
                  const Hit* by_index, const HitLists& lists, float max_chi2, int* labels);

}  // namespace sagitta::detail
