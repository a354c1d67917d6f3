#pragma once

// The formulas that define a seed. The kernels and host_reference share them.

#include <sagitta/detail/real.hpp>
#include <sagitta/seed_cuts.hpp>
#include <sagitta/seeding_options.hpp>

namespace sagitta::detail::seeding {

/// Measured from the beam line.
struct alignas(16) Position {
  Real x;
  Real y;
  Real z;
  Real r;
};

struct alignas(8) Variance {
  Real r;
  Real z;
};

/// Where a doublet's other point lies, as the sign of its r minus the middle's.
inline constexpr float inward = -1;
inline constexpr float outward = 1;

/// A doublet in its middle's frame, where circles through the middle are lines in u and v.
struct alignas(16) Doublet {
  Real cot;
  Real u;
  Real v;
  Real error;  ///< The variance of `cot`.

  /// 1 / length²
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real nearness() const { return u * u + v * v; }
};

/// A point in the role of the middle.
struct Middle {
  Position at;
  Variance variance;
  Vec2 radial;

  KOKKOS_FORCEINLINE_FUNCTION Middle(const Position& position, const Variance& own)
      : at(position), variance(own), radial{position.x / position.r, position.y / position.r} {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Doublet doublet(const Position& other,
                                                            const Variance& others,
                                                            float side) const {
    const Vec2 step{other.x - at.x, other.y - at.y};
    const Real inverse_square = 1 / dot(step, step);
    const Real cot = side * (other.z - at.z) * sqrt(inverse_square);
    return {cot, dot(radial, step) * inverse_square, cross(radial, step) * inverse_square,
            (variance.z + others.z + square(cot) * (variance.r + others.r)) * inverse_square};
  }
};

/// The line v = a u + b through two doublets.
struct Circle {
  Real a;
  Real b;

  KOKKOS_FORCEINLINE_FUNCTION Circle(const Doublet& bottom, const Doublet& top)
      : a((top.v - bottom.v) / (top.u - bottom.u)), b(bottom.v - a * bottom.u) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real secant_squared() const { return 1 + square(a); }
  /// Half the signed curvature.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real q() const { return b / sqrt(secant_squared()); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real impact(Real middle_r) const {
    return abs((a - b * middle_r) * middle_r);
  }
};

/// Checked options, and what follows from them. R is the radius of the softest seed.
struct Rules {
  SeedOptions options;
  Real momentum_per_radius;  ///< With the field's sign.
  Real inverse_diameter;     ///< 1 / 2R
  Real impact_term;          ///< d (1 − d / 2R) for the largest impact d; infinite beyond R.
  Real softest_kink;         ///< The largest kink in θ at min_pt.
  Real stiffest_scattering;  ///< Its square at max_scattering_pt,
  Real scattering_per_q2;    ///< and for each q².

  /// Throws as `check` does.
  explicit Rules(const SeedOptions& chosen);

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Position position(Real x, Real y, Real z) const {
    const Vec2 across{x - options.beam_x, y - options.beam_y};
    return {across.x, across.y, z, length(across)};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool takes_part(const Position& point) const {
    return point.r < options.max_r && point.z >= options.min_z && point.z <= options.max_z;
  }

  /// It has no branch and no division, since it runs on every candidate.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_doublet(const Position& middle,
                                                            const Position& other,
                                                            float side) const {
    constexpr float least_length_squared = 1e-18F;  // keeps 1 / length⁴ finite
    const Real dr = side * (other.r - middle.r);
    const Real dz = side * (other.z - middle.z);
    const Real lever = middle.r * dz;
    const Vec2 m{middle.x, middle.y};
    const Vec2 o{other.x, other.y};
    const Real along = dot(m, o);
    const Real length_squared = dot(o - m, o - m);
    // A circle of radius R through both has its centre c at
    // |c|² = R² + along ± 2 R cross √(1 / length² − 1 / 4R²), to be above (R − d)².
    const Real reach = along * inverse_diameter + impact_term;
    return all(dr > options.min_dr,
               dr<options.max_dr, abs(dz) < options.max_dz, abs(dz) < options.max_cot_theta * dr,
                  lever<(middle.z - options.min_collision_z) * dr, lever>(middle.z -
                                                                          options.max_collision_z) *
                      dr,
                  along> 0,
               length_squared > least_length_squared,
               square(reach) * length_squared >
                   square(cross(m, o)) * (1 - length_squared * square(inverse_diameter)));
  }

  /// The square of the difference in cot θ that the variances do not explain.
  static KOKKOS_FORCEINLINE_FUNCTION Real kink(const Middle& middle, const Doublet& bottom,
                                               const Doublet& top) {
    const Real difference = abs(bottom.cot - top.cot);
    if (bottom.error + top.error == 0) return square(difference);
    const Real shared = bottom.cot * top.cot * middle.variance.r + middle.variance.z;
    const Real variance =
        bottom.error + top.error + 2 * shared * sqrt(bottom.nearness() * top.nearness());
    return square(max(Real(0), difference - sqrt(max(Real(0), variance))));
  }

  /// Every test is one that NaN fails, which also rejects doublets of equal u.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_triplet(const Middle& middle,
                                                            const Doublet& bottom,
                                                            const Doublet& top,
                                                            const Circle& circle) const {
    const Real unexplained = kink(middle, bottom, top);
    const Real stretch = 1 + square(bottom.cot);
    const Real secant_squared = circle.secant_squared();
    const bool scatters_little =
        any(unexplained <= stiffest_scattering * stretch,
            unexplained * secant_squared <= scattering_per_q2 * square(circle.b) * stretch);
    return all(unexplained <= square(softest_kink) * stretch, is_finite(secant_squared.value),
               square(circle.b) <= secant_squared * square(inverse_diameter), scatters_little,
               circle.impact(middle.at.r) <= options.max_impact);
  }

  /// With `are_apart`, what lets a triplet confirm another of the same bottom and middle.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool bend_alike(Real q, Real other_q) const {
    return abs(q - other_q) <= options.max_confirm_dq;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool are_apart(Real top_r, Real other_top_r) const {
    return abs(top_r - other_top_r) >= options.min_confirm_dr;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float weight(Real impact, int confirmations) const {
    return (Real(static_cast<float>(confirmations)) * options.confirm_weight - impact).value;
  }

 private:
  template <class... Tests>
  static KOKKOS_FORCEINLINE_FUNCTION bool all(Tests... tests) {
    return (static_cast<int>(tests) & ...) != 0;
  }
  static KOKKOS_FORCEINLINE_FUNCTION bool any(bool a, bool b) { return !all(!a, !b); }
};

KOKKOS_FORCEINLINE_FUNCTION SpacePoint space_point(const Position& at, const Variance& variance,
                                                   int index) {
  return {at.x.value,       at.y.value,       at.z.value, at.r.value,
          variance.r.value, variance.z.value, index};
}

/// The order of one middle's seeds: the highest weight, then the lower bottom, then the lower top.
template <class Weighed>
KOKKOS_FORCEINLINE_FUNCTION bool is_better(const Weighed& a, const Weighed& b) {
  if (a.weight != b.weight) return a.weight > b.weight;
  return a.bottom != b.bottom ? a.bottom < b.bottom : a.top < b.top;
}

/// `seed` with its curvature and z0.
KOKKOS_FORCEINLINE_FUNCTION TripletSeed described(TripletSeed seed, const Position& bottom,
                                                  const Position& middle, const Position& top) {
  const Variance none{0, 0};
  const Middle frame(middle, none);
  const Doublet inner = frame.doublet(bottom, none, inward);
  seed.curvature = (2 * Circle(inner, frame.doublet(top, none, outward)).q()).value;
  seed.z0 = (middle.z - middle.r * inner.cot).value;
  return seed;
}

}  // namespace sagitta::detail::seeding
