#pragma once

// What makes two hits a cell, and two cells a link.

#include <sagitta/detail/hit.hpp>
#include <sagitta/detail/material.hpp>
#include <sagitta/detail/seed.hpp>

namespace sagitta::detail {

/// Two hits, seen as part of a helix from the beam line.
struct Doublet {
  Real chord;
  Real curvature;

  KOKKOS_FORCEINLINE_FUNCTION Doublet(const Hit& inner, const Hit& outer)
      : chord(length(outer.xy - inner.xy)),
        curvature(2 * cross(inner.xy, outer.xy) / (chord * inner.r * outer.r)) {}
};

/// The length of an arc over a chord, to 1% for turns up to 120°.
KOKKOS_FORCEINLINE_FUNCTION Real arc_length(Real chord, Real curvature) {
  const Real s = min(square(0.5F * chord * curvature), 1);
  return chord * (1 + s * (1.0F / 6 + s * (0.075F + s * s * 0.14F)));
}

struct Link {
  Real score;  ///< Not above `no_link` when the cells do not link.
  Real curvature;
  Real curvature_variance;
};

inline constexpr float no_link = -1e30F;

class CellRules {
 public:
  CellRules(const Geometry& geometry, const PassCuts& cuts)
      : layers_(geometry.layers),
        inverse_bending_squared_(1 / square(momentum_per_field_and_radius * geometry.strongest_bz)),
        max_curvature_(momentum_per_field_and_radius * geometry.strongest_bz / cuts.min_pt),
        max_z0_(cuts.max_z0),
        share_per_z0_(0.5F / (max_z0_ + 1)),
        impact_variance_(square(cuts.impact) + geometry.beam_variance_xy),
        max_impact_(3 * sqrt(impact_variance_)),
        scattering_scale_(square(cuts.scattering)),
        max_chi2_(cuts.max_link_chi2),
        sigmas_(sqrt(max_chi2_)),
        min_seed_score_(cuts.min_seed_score),
        seeds_per_hit_(cuts.seeds_per_hit),
        thins_chains_(cuts.thin_chains),
        seeks_straightest_(cuts.seeding == Seeding::neighbours) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int seeds_per_hit() const { return seeds_per_hit_; }

  /// Which of its middle hit's seeds a chain competes for, by its outer cell's curvature.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int range_of(Real curvature) const {
    const auto ranges = static_cast<float>(seeds_per_hit_);
    return static_cast<int>(
        clamp(0.5F * ranges * (1 + curvature / max_curvature_), 0, ranges - 1).value);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool thins_chains() const { return thins_chains_; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Surface& layer(int index) const {
    return layers_[index];
  }

  /// Where on an inner layer a hit's partners may lie.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Window window(const Hit& outer, const Surface& inner) const {
    const Real curvature = min(max_curvature_, 1.9F / outer.r);
    const Real outer_turn = asin(0.5F * curvature * outer.r);
    const Real slack = 3 * sqrt(inner.variance_v + layer(outer.layer).variance_v);
    Real min_r = inner.position - inner.half_thickness;
    Real min_v = highest<float>();
    Real max_v = lowest<float>();
    if (inner.is_disc) {
      const Real side = outer.z > inner.position ? 1.0F : -1.0F;
      const Real near = side * inner.position - inner.half_thickness - max_z0_;
      const Real far = side * inner.position + inner.half_thickness + max_z0_;
      if (!(far > 0)) return Window::none();
      const Real least_share = near > 0 ? near / (side * outer.z - max_z0_) : 0;
      const Real most_share = min(far / (side * outer.z + max_z0_), 1);
      min_v = least_share * outer.r - slack;
      max_v = 2 * unit_at(most_share * outer_turn).y / curvature + slack;
      min_r = max(min_v, max(inner.min_v, 1));
      if (min_r > inner.max_v + slack) return Window::none();
    }
    if (!(min_r < outer.r)) return Window::none();
    const Real inner_turn = asin(0.5F * curvature * min_r);
    if (!inner.is_disc) {
      const Real shares[] = {inner_turn / outer_turn,
                             min((inner.position + inner.half_thickness) / outer.r, 1)};
      for (const Real share : shares) {
        const Real reach = (1 - share) * max_z0_ + slack;
        min_v = min(min_v, share * outer.z - reach);
        max_v = max(max_v, share * outer.z + reach);
      }
      if (min_v > inner.max_v + slack || max_v < inner.min_v - slack) return Window::none();
    }
    const Real half_width =
        outer_turn - inner_turn +
        (max_impact_ * (outer.r - min_r) / outer.r + 4 * sqrt(inner.variance_u)) / min_r;
    return Window::around(outer.phi, half_width, min_v, max_v);
  }

  /// What the first, quick test of a link needs of its inner cell.
  struct Summary {
    Real slope;  ///< dz per transverse path; NaN for two hits that make no cell.
    Real curvature;
    Real curvature_slack;  ///< This cell's share of the change that a link allows.
  };

  /// For a hit in the window of `outer`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Summary summarise(const Hit& inner,
                                                              const Hit& outer) const {
    const Doublet doublet(inner, outer);
    const Real curvature = min(abs(doublet.curvature), max_curvature_);
    const Real slope = (outer.z - inner.z) / arc_length(doublet.chord, curvature);
    const Real z0 = inner.z - slope * arc_length(inner.r, curvature);
    const bool is_cell = inner.r < outer.r && abs(z0) <= max_z0_;
    return {is_cell ? slope : not_a_number(), doublet.curvature,
            turn_slack(inner, outer, doublet) / outer.r};
  }

  /// Where a slope lies among those of a hit's cells, from about 0 to 1. It never falls as the
  /// slope rises.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real slope_share(const Hit& outer, Real slope) const {
    return 0.5F + (slope * outer.r - outer.z) * share_per_z0_;
  }

  /// What the links of one outer cell have in common.
  struct Outer {
    Doublet doublet;
    Real slope;
    Real slope_tolerance;
    Real curvature_slack;
    Real scattering;  ///< The variance of the angle at the middle hit, for a unit curvature.
    Real mass_term;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_link(const Summary& inner) const {
      return all_of(
          abs(inner.slope - slope) <= slope_tolerance,
          abs(inner.curvature - doublet.curvature) <= curvature_slack + inner.curvature_slack);
    }

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real angle_variance(Real curvature) const {
      return scattering * square(curvature) * (1 + mass_term * square(curvature));
    }
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Outer outer_cell(const Hit& middle, const Hit& outer,
                                                             Real slope) const {
    const Surface& surface = layer(middle.layer);
    const Doublet doublet(middle, outer);
    const Real stretch = 1 + square(slope);
    const Real inverse_p_squared = inverse_bending_squared_ / stretch;
    const Real outward = dot(outer.xy - middle.xy, middle.xy) / (doublet.chord * middle.r);
    Outer cell{doublet,
               slope,
               0,
               0,
               scattering_scale_ * surface.crossing_scatter * obliquity(surface, slope, outward) *
                   inverse_p_squared,
               square(pion_mass) * inverse_p_squared};

    const Real softest =
        min(abs(doublet.curvature) + 2 * (max_impact_ + 0.5F) / (middle.r * outer.r),
            1.5F * max_curvature_);
    const Real measured =
        12 * (z_variance(middle, slope) + z_variance(outer, slope)) / square(doublet.chord);
    const Real scattered = cell.angle_variance(softest) * stretch;
    cell.slope_tolerance = sigmas_ * sqrt(measured + scattered * stretch);
    cell.curvature_slack =
        (turn_slack(middle, outer, doublet) + 2 * sigmas_ * sqrt(1.5F * scattered)) / middle.r;
    return cell;
  }

  /// The score is the log of the odds that the inner hit is the outer cell's continuation.
  /// Between neighbours it is minus the χ² of the two kinks.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Link link(const Hit& inner, const Hit& middle,
                                                      const Hit& outer, const Outer& cell,
                                                      Occupancy occupancy) const {
    const Doublet first(inner, middle);
    const Doublet& second = cell.doublet;
    const Real stretch = 1 + square(cell.slope);
    const Real a = 1 / first.chord;
    const Real b = 1 / second.chord;
    const auto kink_variance = [&](Real at_inner, Real at_middle, Real at_outer) {
      return at_inner * square(a) + at_middle * square(a + b) + at_outer * square(b);
    };

    // Two circles through the beam line meet at an angle when the track misses that line.
    const Real turn = 0.5F * middle.r * (second.curvature - first.curvature);
    const Real turn_per_impact = (outer.r - inner.r) / (inner.r * outer.r);
    const Real from_impact = impact_variance_ * square(turn_per_impact);
    const Real from_hits = kink_variance(u_variance(inner, first), u_variance(middle, second),
                                         u_variance(outer, second));
    // Layers nearer the beam scatter too, which also makes the track miss it.
    const Real from_scattering = 1.5F * stretch * cell.angle_variance(second.curvature);
    const Real turn_variance = from_impact + from_hits + from_scattering;
    if (!(square(turn) <= max_chi2_ * turn_variance)) return {no_link, 0, 0};

    const Real impact = turn / turn_per_impact * from_impact / turn_variance;
    const Real curvature = second.curvature + 2 * impact / (middle.r * outer.r);
    const Real tilt = (outer.z - middle.z) / arc_length(second.chord, curvature) -
                      (middle.z - inner.z) / arc_length(first.chord, curvature);
    const Real tilt_variance =
        kink_variance(z_variance(inner, cell.slope), z_variance(middle, cell.slope),
                      z_variance(outer, cell.slope)) +
        cell.angle_variance(curvature) * square(stretch);
    const Real chi2 = square(turn) / turn_variance + square(tilt) / tilt_variance;
    if (!(chi2 <= max_chi2_ && abs(curvature) <= 1.5F * max_curvature_)) return {no_link, 0, 0};
    if (seeks_straightest_) return {-chi2, 0, 0};

    const Surface& surface = layer(inner.layer);
    const Real projection = surface.is_disc ? max(abs(cell.slope), least_incidence) : 1;
    const Real area =
        two_pi<float> * sqrt(turn_variance * tilt_variance) * square(first.chord) / projection;
    const Real unexplained =
        (from_hits + from_scattering) * 4 / square(min(first.chord + second.chord, middle.r));
    const Real unconstrained = turn_variance * 4 / square(middle.r);
    return {-0.5F * chi2 - log(area * occupancy.density(inner, surface)), curvature,
            min(4 * unexplained, 4 * unconstrained)};
  }

  /// A link's score, with those of the best links that continue it inward and outward.
  KOKKOS_FORCEINLINE_FUNCTION static Real chain_score(Real own, Real inward, Real outward) {
    return own + max(0, inward) + max(0, outward);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_seed(Real chain_score) const {
    return seeks_straightest_ || chain_score >= min_seed_score_;
  }

  /// The seed of a chain of neighbours, which takes its curvature from the beam line.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Seed chain_seed(const Hit& inner, const Hit& middle,
                                                            const Hit& outer) const {
    const Doublet doublet(inner, outer);
    const Real error = turn_slack(inner, outer, doublet) / inner.r + 0.05F * abs(doublet.curvature);
    return {inner.index, inner.index, middle.index, outer.index, doublet.curvature, square(error)};
  }

 private:
  /// Twice the turn that the impact and the resolution allow a doublet at either end.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real turn_slack(const Hit& inner, const Hit& outer,
                                                            const Doublet& doublet) const {
    const Real from_impact = impact_variance_ * square((outer.r - inner.r) / (inner.r * outer.r));
    const Real from_hits =
        (u_variance(inner, doublet) + u_variance(outer, doublet)) / square(doublet.chord);
    return 2 * sigmas_ * sqrt(from_impact + from_hits);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real z_variance(const Hit& hit, Real slope) const {
    const Surface& surface = layer(hit.layer);
    return surface.is_disc ? surface.variance_v * square(slope) : surface.variance_v;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real u_variance(const Hit& hit,
                                                            const Doublet& doublet) const {
    const Surface& surface = layer(hit.layer);
    const Real sine = 0.5F * doublet.curvature * hit.r;
    return surface.variance_u + (surface.is_disc ? surface.variance_v * square(sine) : 0);
  }

  const Surface* layers_;
  Real inverse_bending_squared_;
  Real max_curvature_;
  Real max_z0_;
  Real share_per_z0_;
  Real impact_variance_;
  Real max_impact_;
  Real scattering_scale_;
  Real max_chi2_;
  Real sigmas_;
  Real min_seed_score_;
  int seeds_per_hit_;
  bool thins_chains_;
  bool seeks_straightest_;
};

}  // namespace sagitta::detail
