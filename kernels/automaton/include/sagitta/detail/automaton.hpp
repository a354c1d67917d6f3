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
  std::int64_t work;         ///< See Tracks::work.
  int missing_capacity;      ///< The cell count of a pass that did not fit, or 0.
  bool too_many_cells;
};

/// Throws an Error if the event was too crowded. Its later passes were then skipped.
void throw_if_crowded(const CellDemand& demand);

/// One pass's seeding. There is room for at least `least_capacity` cells; if more are needed there
/// are no seeds, and `demand` tells the caller to start again.
struct SeedingJob {
  HitGrid grid;
  Geometry geometry;
  PairTable pairs;
  PassCuts cuts;
  std::int64_t least_capacity;
  CellDemand* demand;
};

/// Enough cells for a usual event at the first try, without asking much for a huge and sparse one.
inline std::int64_t first_cell_capacity(std::int64_t hits) {
  return min<std::int64_t>(16 * hits, 4'000'000);
}

/// Queues the cellular automaton: doublets become cells, cells link, and each hit that is the
/// middle of a good chain gives a seed.
template <class Space>
void find_cell_seeds(const Space& exec, Workspace<Space>& work, const SeedingJob& job, Seeds seeds);

/// Queues the neighbour automaton: each hit picks its straightest pair of neighbours, and each
/// chain of mutual links gives a seed.
template <class Space>
void find_neighbour_seeds(const Space& exec, Workspace<Space>& work, const SeedingJob& job,
                          Seeds seeds);

}  // namespace sagitta::detail
