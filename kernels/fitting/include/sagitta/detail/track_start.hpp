#pragma once

// Where a Kalman filter begins.

#include <sagitta/detail/kalman.hpp>
#include <sagitta/detail/propagation.hpp>

namespace sagitta::detail {

/// A track at `first` that heads for `second` with this curvature. Its errors are wide enough for
/// both hits to be taken in afterwards, and narrow enough to keep float's precision then.
KOKKOS_FORCEINLINE_FUNCTION TrackState start_track(const Geometry& geometry, const Hit& first,
                                                   const Hit& second, Real curvature,
                                                   Real curvature_variance) {
  const Vec2 gap = second.xy - first.xy;
  const Real chord = length(gap);
  const Real sine = clamp(0.5F * curvature * chord, -0.999F, 0.999F);
  TrackState track;
  track.xy = first.xy;
  track.z = first.z;
  track.direction = rotated(1 / chord * gap, {sqrt(1 - square(sine)), -sine});
  track.slope = (second.z - first.z) / (abs(sine) < 1e-4F ? chord : chord * asin(sine) / sine);

  const FieldVector field = geometry.field.at(first.xy + 0.5F * gap, 0.5F * (first.z + second.z));
  const Real least_bending = 0.01F * momentum_per_field_and_radius * geometry.strongest_bz;
  const Real bending = Deflection(field, track.direction, track.slope).bending;
  track.bending = abs(bending) > least_bending ? bending : least_bending;
  track.q_over_pt = curvature / track.bending;

  const Vec2 oblique{0.8F, 0.6F};
  const Spread near = resolution_of(geometry.layers[first.layer], oblique, track.slope);
  const Spread far = resolution_of(geometry.layers[second.layer], oblique, track.slope);
  const Real kink = square(0.005F * track.q_over_pt);
  constexpr float wide = 50;
  track.covariance = Covariance::diagonal(
      {{wide * near.offset, wide * near.z,
        wide * (near.offset + far.offset) / square(chord) + curvature_variance * square(chord) +
            kink,
        wide * (near.z + far.z) / square(chord) + kink * track.stretch_squared(),
        curvature_variance / square(track.bending)}});
  return track;
}

/// Variances for a second filter over the same hits, which then counts the first one's result
/// as little more than a guess.
KOKKOS_FORCEINLINE_FUNCTION ParameterVector widened_variances(const TrackState& track,
                                                              Real factor) {
  ParameterVector variances = track.covariance.variances();
  for_each_parameter([&](int i) SAGITTA_INLINE_LAMBDA { variances[i] *= factor; });
  return variances;
}

}  // namespace sagitta::detail
