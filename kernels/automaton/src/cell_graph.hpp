#pragma once

// What both automata share: a pass's cells, each cell's best link, and each hit's best chain.

#include <sagitta/detail/automaton.hpp>
#include <sagitta/detail/cell_rules.hpp>
#include <sagitta/detail/ranking.hpp>
#include <sagitta/detail/work_meter.hpp>

namespace sagitta::detail {

/// One pass's state. Hits are named by their place in the grid. A hit's cells are those of which
/// it is the outer hit. If they are many, they lie in buckets by slope, so a link looks at few.
struct CellGraph {
  static constexpr int none = -1;
  static constexpr int fewest_cells_to_sort = 128;
  static constexpr int cells_per_bucket = 4;

  struct Buckets {
    int* ends;
    int count;  ///< 0 if the hit's cells are not sorted.
  };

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

  int* bucket_ends;
  int* cell_count;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int cells_begin(int hit) const {
    return hit == 0 ? 0 : cells_end[hit - 1];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Buckets buckets_of(int hit) const {
    const int cells = cells_end[hit] - cells_begin(hit);
    return {bucket_ends + cells_begin(hit) / cells_per_bucket,
            cells < fewest_cells_to_sort ? 0 : cells / cells_per_bucket};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int bucket_of(const Hit& hit, Real slope,
                                                          int count) const {
    const Real place = clamp(rules.slope_share(hit, slope), 0, 1) * static_cast<float>(count);
    return min(static_cast<int>(place.value), count - 1);
  }

  /// Those of a hit's cells that may have the slope to continue an outer cell.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION HitGrid::Run cells_near(
      int hit, const CellRules::Outer& cell) const {
    const Buckets buckets = buckets_of(hit);
    if (buckets.count == 0) return {cells_begin(hit), cells_end[hit]};
    const Real reach = 1.001F * cell.slope_tolerance;  // beyond any rounding in may_link
    const int first = bucket_of(grid.sorted[hit], cell.slope - reach, buckets.count);
    const int last = bucket_of(grid.sorted[hit], cell.slope + reach, buckets.count);
    return {first == 0 ? cells_begin(hit) : buckets.ends[first - 1], buckets.ends[last]};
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
