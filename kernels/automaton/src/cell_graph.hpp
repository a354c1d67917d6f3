#pragma once

// What both automata share: a pass's cells, each cell's best link, and each hit's best chain.

#include <sagitta/detail/automaton.hpp>
#include <sagitta/detail/cell_rules.hpp>
#include <sagitta/detail/ranking.hpp>
#include <sagitta/detail/work_meter.hpp>

namespace sagitta::detail {

/// One pass's state. Hits are named by their place in the grid. A hit's cells are those of which
/// it is the outer hit.
struct CellGraph {
  static constexpr int none = -1;

  HitGrid grid;
  PairTable pairs;
  CellRules rules;
  WorkMeter hit_meter;
  WorkMeter link_meter;

  // For each hit.
  int* cells_end;

  // For each hit and range of curvature.
  Rank* best_chain;  ///< Of those that have the hit in the middle.
  int* chosen_cell;  ///< The outer cell of that chain.

  // For each cell.
  int* inner;
  int* outer;
  CellRules::Summary* summary;
  int* link;
  float* link_score;
  float* outward_score;

  int* cell_count;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int cells_begin(int hit) const {
    return hit == 0 ? 0 : cells_end[hit - 1];
  }

  /// Calls `visit(layer, surface, window)` for each layer that pairs with the hit's.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_window(const Hit& hit, Visit visit) const {
    for (int k = pairs.first[hit.layer]; k < pairs.first[hit.layer + 1]; ++k) {
      const int layer = pairs.inner_layers[k];
      visit(layer, rules.layer(layer), rules.window(hit, rules.layer(layer)));
    }
  }

  /// The contest of the chains that have this hit in the middle and curve like this cell.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int contest(int hit, int cell) const {
    return hit * rules.seeds_per_hit() + rules.range_of(summary[cell].curvature);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Rank chain_rank(int cell) const {
    const Real score =
        CellRules::chain_score(link_score[cell], link_score[link[cell]], outward_score[cell]);
    return rules.is_seed(score) ? rank_of(score, grid.sorted[outer[cell]].index) : 0;
  }
};

/// Queues building the graph in the caller's scratch frame, and sets `*zeroed` to 0.
template <class Space>
CellGraph build_cell_graph(const Space& exec, Workspace<Space>& work, Scratch<Space>& scratch,
                           const SeedingJob& job, int* zeroed);

}  // namespace sagitta::detail
