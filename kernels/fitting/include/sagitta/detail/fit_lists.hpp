#pragma once

#include <sagitta/detail/hit.hpp>
#include <sagitta/launch.hpp>
#include <sagitta/track_fit.hpp>
#include <sagitta/workspace.hpp>

namespace sagitta::detail {

/// Track t has hits[offsets[t]] up to hits[offsets[t + 1]]. All indices are valid.
struct HitLists {
  const int* offsets;
  int* hits;
  std::int64_t hit_bound;
  DeviceCount count;
};

/// Queues putting each list in the order of flight.
template <class Space>
void order_lists(const Space& exec, Workspace<Space>& work, const Hit* by_index,
                 const HitLists& lists);

/// The same, and fitting each.
template <class Space>
void fit_lists(const Space& exec, Workspace<Space>& work, const Geometry& geometry,
               const Hit* by_index, const HitLists& lists, TrackFit* fits);

}  // namespace sagitta::detail
