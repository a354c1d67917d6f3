#pragma once

#include <cstdint>
#include <sagitta/detail/hit_grid.hpp>
#include <sagitta/detail/seed.hpp>
#include <sagitta/workspace.hpp>

namespace sagitta::detail {

/// What a call asked of the automaton, summed on the device. It starts as zeros.
struct CellDemand {
  std::uint64_t hit_tests;   ///< Charged to a WorkMeter.
  std::uint64_t link_tests;  ///< Likewise.
  std::int64_t cells;        ///< Of all passes.
  int missing_capacity;      ///< The cell count of a pass that did not fit, or 0.
};

/// Throws an Error if the event was too crowded. Its later passes were then skipped.
void throw_if_crowded(const CellDemand& demand);

/// Queues one pass's seeding: doublets become cells, cells link, and each hit that is the middle
/// of a good chain gives a seed. There is room for at least `least_capacity` cells; if more are
/// needed there are no seeds, and `demand` tells the caller to start again.
template <class Space>
void find_cell_seeds(const Space& exec, Workspace<Space>& work, const HitGrid& grid,
                     const Geometry& geometry, PairTable pairs, const PassCuts& cuts,
                     std::int64_t least_capacity, CellDemand* demand, Seeds seeds);

}  // namespace sagitta::detail
