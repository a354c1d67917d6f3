#pragma once

#include <sagitta/detail/hit.hpp>
#include <sagitta/detail/material.hpp>
#include <sagitta/detail/track_state.hpp>

namespace sagitta::detail {

/// A symmetric matrix over a track's offset and z.
struct Spread {
  Real offset;
  Real mixed;
  Real z;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real determinant() const {
    return offset * z - square(mixed);
  }
};

/// A layer's resolution as a track sees it. `heading` is the track's direction relative to the
/// radius: its cosine and sine.
KOKKOS_FORCEINLINE_FUNCTION Spread resolution_of(const Surface& surface, Vec2 heading, Real slope) {
  const Real variance_r = surface.is_disc ? surface.variance_v : 0;
  const Real variance_z = surface.is_disc ? 0 : surface.variance_v;
  const Real cos2 = square(heading.x);
  const Real sin2 = square(heading.y);
  // The floor stands for module tilts, without which a grazing track would be measured perfectly.
  const Real floor = 0.02F * surface.variance_u;
  return {surface.variance_u * cos2 + variance_r * sin2 + floor,
          slope * heading.x * heading.y * (variance_r - surface.variance_u),
          variance_z + square(slope) * (surface.variance_u * sin2 + variance_r * cos2) + floor};
}

/// How far a hit is from a track that has been brought near it.
struct Residual {
  Real path;  ///< From the track's point to its closest approach to the hit.
  Real offset;
  Real z;
  Spread spread;
  Real projection;  ///< Area in offset and z for a unit of the layer's area.

  KOKKOS_FORCEINLINE_FUNCTION Residual(const TrackState& track, const Hit& hit,
                                       const Surface& surface) {
    const Vec2 gap = hit.xy - track.xy;
    const Real curvature = track.curvature();
    const Real left = cross(track.direction, gap);
    path = dot(track.direction, gap);
    const Real sag = 0.5F * curvature * square(path);
    offset = left - sag;
    path *= 1 + curvature * (left - (2.0F / 3) * sag);
    z = hit.z - track.z - track.slope * path;

    const Vec2 direction = rotated(track.direction, {1, curvature * path});
    const Real inverse_r = 1 / hit.r;
    const Vec2 heading{dot(hit.xy, direction) * inverse_r, cross(hit.xy, direction) * inverse_r};
    projection = max(abs(surface.is_disc ? track.slope : heading.x), least_incidence);
    const Spread resolution = resolution_of(surface, heading, track.slope);
    const Covariance& c = track.covariance;
    spread = {resolution.offset + c(at_offset, at_offset) +
                  path * (2 * c(at_offset, at_phi) + path * c(at_phi, at_phi)),
              resolution.mixed + c(at_offset, at_z) +
                  path * (c(at_offset, at_slope) + c(at_z, at_phi) + path * c(at_phi, at_slope)),
              resolution.z + c(at_z, at_z) +
                  path * (2 * c(at_z, at_slope) + path * c(at_slope, at_slope))};
  }

  /// Allows for a scatter of this angular variance, `lever` of path before or after the hit.
  KOKKOS_FORCEINLINE_FUNCTION void allow_scatter(const Trajectory& track, Real variance,
                                                 Real lever) {
    const Real across = variance * square(lever) * track.stretch_squared();
    spread.offset += across;
    spread.z += across * track.stretch_squared();
  }

  /// NaN where the spread has collapsed, which fails every cut.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real chi2() const {
    const Real determinant = spread.determinant();
    if (!(determinant > 0 && spread.offset > 0)) return not_a_number();
    return (square(offset) * spread.z - 2 * offset * z * spread.mixed + square(z) * spread.offset) /
           determinant;
  }
};

/// The Kalman update. The two coordinates are made independent and taken one after the other,
/// which keeps its precision in float where they are strongly correlated.
KOKKOS_FORCEINLINE_FUNCTION void update(TrackState& track, const Residual& residual) {
  Covariance& c = track.covariance;
  const Real offset_weight = 1 / residual.spread.offset;
  const Real lean = residual.spread.mixed * offset_weight;
  const Real z_weight = 1 / (residual.spread.z - lean * residual.spread.mixed);
  const Real z_residual = residual.z - lean * residual.offset;

  ParameterVector with_offset;
  ParameterVector with_z;
  for_each_parameter([&](int i) SAGITTA_INLINE_LAMBDA {
    with_offset[i] = c(i, at_offset) + residual.path * c(i, at_phi);
    with_z[i] = c(i, at_z) + residual.path * c(i, at_slope) - lean * with_offset[i];
  });
  ParameterVector change;
  for_each_parameter([&](int i) SAGITTA_INLINE_LAMBDA {
    const Real offset_gain = with_offset[i] * offset_weight;
    const Real z_gain = with_z[i] * z_weight;
    change[i] = offset_gain * residual.offset + z_gain * z_residual;
    for_each_parameter([&](int j) SAGITTA_INLINE_LAMBDA {
      if (j <= i) c(i, j) -= offset_gain * with_offset[j] + z_gain * with_z[j];
    });
  });

  track.xy = track.xy + change[at_offset] * left_of(track.direction);
  track.z += change[at_z];
  const Vec2 turned = rotated(track.direction, {1, change[at_phi]});
  track.direction = 1 / length(turned) * turned;
  track.slope += change[at_slope];
  track.q_over_pt += change[at_q_over_pt];
}

}  // namespace sagitta::detail
