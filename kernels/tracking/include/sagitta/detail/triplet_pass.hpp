#pragma once

// Triplet seeding as a tracking pass sees it: its options, its hooks, and seeds for the follower.

#include <sagitta/detail/automaton.hpp>
#include <sagitta/detail/cell_rules.hpp>
#include <sagitta/seed_cuts.hpp>
#include <sagitta/seeding_options.hpp>

namespace sagitta::detail {

/// Loose enough to leave the last word to TripletPassCuts. `on_host` points into host memory.
SeedOptions triplet_options(const Geometry& on_host, const Pass& pass);

/// Weighs a triplet as the automaton weighs a link. A point's index is its hit's.
struct TripletPassCuts {
  static constexpr SeedHooks hooks{.add_weight = true, .veto = true};
  using Point = const SpacePoint&;

  CellRules rules;
  PairTable pairs;
  const Hit* hits;
  Occupancy occupancy;
  Real max_chi2;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION float add_weight(Point bottom, Point middle,
                                                        Point top) const {
    const bool is_listed =
        joins(hits[bottom.index], hits[middle.index]) && joins(hits[middle.index], hits[top.index]);
    return is_listed ? max(Real(no_link), link(bottom.index, middle.index, top.index).score).value
                     : no_link;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool veto(float weight, Point /*bottom*/,
                                                      Point /*middle*/, Point /*top*/) const {
    return !rules.is_seed(weight);
  }

  /// The seeder allows a point one standard deviation, so the variances are widened.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float variance(const Hit& hit, bool in_r) const {
    const Surface& surface = rules.layer(hit.layer);
    return surface.is_disc == in_r ? (max_chi2 * surface.variance_v).value : 0;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Seed seed(const TripletSeed* triplets, int i) const {
    const TripletSeed& own = triplets[i];
    int rank = 0;
    while (rank < i && triplets[i - rank - 1].middle == own.middle) ++rank;
    const Link linked = link(own.bottom, own.middle, own.top);
    return {own.middle * rules.seeds_per_hit() + rank,
            own.bottom,
            own.middle,
            own.top,
            linked.curvature,
            linked.curvature_variance};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool joins(const Hit& inner, const Hit& outer) const {
    for (int k = pairs.first[outer.layer]; k < pairs.first[outer.layer + 1]; ++k) {
      if (pairs.inner_layers[k] == inner.layer) return true;
    }
    return false;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Link link(int inner, int middle, int outer) const {
    const Real slope = rules.summarise(hits[middle], hits[outer]).slope;
    return rules.link(hits[inner], hits[middle], hits[outer],
                      rules.outer_cell(hits[middle], hits[outer], slope), occupancy);
  }
};

/// A z beyond any `max_z`, for the hits that take no part.
inline constexpr float parked_z = 2e6F;

/// Finds a pass's seeds with the triplet seeder. Unlike the automata, it waits for the device.
template <class Space>
void find_triplet_seeds(const Space& exec, Workspace<Space>& work, const SeedingJob& job,
                        const SeedOptions& options, Seeds seeds);

}  // namespace sagitta::detail
