#pragma once

#include <cstdint>
#include <sagitta/detail/claimant.hpp>
#include <sagitta/detail/hit_grid.hpp>
#include <sagitta/detail/seed.hpp>

namespace sagitta::detail {

/// What a call asked of the follower, summed on the device. It starts as zeros.
struct FollowingDemand {
  std::uint64_t hit_tests;  ///< Charged to a WorkMeter.
};

void throw_if_crowded(const FollowingDemand& demand);

/// Queues the growing of `seeds[i]` into claimant i, for each of `claimants.count`.
template <class Space>
void follow_seeds(const Space& exec, const HitGrid& grid, const Geometry& geometry,
                  const PassCuts& cuts, const Seed* seeds, FollowingDemand* demand,
                  const Claimants& claimants);

}  // namespace sagitta::detail
