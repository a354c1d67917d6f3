#pragma once

#include <sagitta/detail/claimant.hpp>
#include <sagitta/workspace.hpp>

namespace sagitta::detail {

/// Who holds each hit. Both arrays start as zeros and serve pass after pass.
struct HitOwners {
  int* labels;  ///< 1 + the lowest hit of its track, or 0.
  Rank* bids;
  std::int64_t hit_count;
};

/// Queues the sharing out of hits, with the outcome of taking claimants one at a time by falling
/// rank: each gets those of its hits that are still free, unless it has lost too many.
/// It uses the claimants up.
template <class Space>
void settle_claims(const Space& exec, Workspace<Space>& work, const Claimants& claimants,
                   HitOwners owners);

}  // namespace sagitta::detail
