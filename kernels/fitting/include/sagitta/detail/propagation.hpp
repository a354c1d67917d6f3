#pragma once

#include <sagitta/detail/geometry.hpp>
#include <sagitta/detail/track_state.hpp>

namespace sagitta::detail {

/// A piece of a circle.
struct Arc {
  Vec2 half_turn;  ///< From the direction at the start to that of the chord.
  Real chord;

  KOKKOS_FORCEINLINE_FUNCTION Arc(Real curvature, Real path) {
    const Real half_angle = 0.5F * curvature * path;
    half_turn = unit_at(half_angle);
    chord = abs(half_angle) < 1e-6F ? path : path * half_turn.y / half_angle;
  }
};

/// The path along a circle that turns by `atan2(curvature · along, across)`.
KOKKOS_FORCEINLINE_FUNCTION Real path_of_turn(Real curvature, Real along, Real across) {
  const Real rise = curvature * along;
  return abs(rise) < 1e-6F * across ? along / across : atan2(rise, across) / curvature;
}

/// The path to where the track passes closest to `point`, as seen along the beam.
KOKKOS_FORCEINLINE_FUNCTION Real path_to_point(const Trajectory& track, Vec2 point) {
  const Vec2 offset = point - track.xy;
  const Real curvature = track.curvature();
  return path_of_turn(curvature, dot(track.direction, offset),
                      1 - curvature * cross(track.direction, offset));
}

/// The path to where the track crosses a radius going outward; NaN if it never does.
KOKKOS_FORCEINLINE_FUNCTION Real path_to_radius(const Trajectory& track, Real radius) {
  // In u = 2 tan(turn / 2) / curvature this is a quadratic that also holds for straight tracks.
  const Real curvature = track.curvature();
  const Real gap = square(radius) - dot(track.xy, track.xy);
  const Real along = dot(track.direction, track.xy);
  const Real a = 1 + curvature * (cross(track.direction, track.xy) - 0.25F * gap * curvature);
  const Real root = sqrt(square(along) + a * gap);
  return 2 * path_of_turn(curvature, 0.5F * gap, along + root);
}

/// How the field changes a track, per unit of path and of q/pT.
struct Deflection {
  Real bending;
  Real lift;   ///< Towards +z, from the field across the track.
  Real ahead;  ///< The field along the track, as seen along the beam.

  KOKKOS_FORCEINLINE_FUNCTION Deflection(const FieldVector& field, Vec2 direction, Real slope)
      : bending(momentum_per_field_and_radius *
                (slope * dot(direction, field.transverse) - field.z)),
        lift(momentum_per_field_and_radius * cross(direction, field.transverse)),
        ahead(momentum_per_field_and_radius * dot(direction, field.transverse)) {}
};

/// The rates of change at one point of a step.
struct Rates {
  Real bending;
  Real curvature;
  Real slope;
  Real q_over_pt;
  Real lift;
  Real ahead;
};

/// The rates a short `path` ahead, where slope and q/pT have drifted at the `earlier` rates.
KOKKOS_FORCEINLINE_FUNCTION Rates rates_ahead(const Trajectory& track, const Field& field,
                                              Real path, const Rates& earlier) {
  if (field.uniform_bz != 0) {
    const Real bending = momentum_per_field_and_radius * -field.uniform_bz;
    return {bending, bending * track.q_over_pt, 0, 0, 0, 0};
  }
  const Real turn = earlier.curvature * path;
  const Real cosine = 1 - 0.5F * square(turn);
  const Real sine = turn - (1.0F / 6) * turn * square(turn);
  const Vec2 point =
      track.xy + path * rotated(track.direction, {1 - (1.0F / 6) * square(turn), 0.5F * turn});
  const FieldVector there = field.at(point, track.z + track.slope * path);
  const Vec2 direction = rotated(track.direction, {cosine, sine});

  const Real drift = Deflection(there, direction, track.slope).lift * track.q_over_pt * path;
  const Real slope = track.slope + drift * track.stretch_squared();
  const Real q_over_pt = track.q_over_pt * (1 + drift * track.slope);
  const Deflection deflection(there, direction, slope);
  const Real lift = deflection.lift * q_over_pt;
  return {deflection.bending,
          deflection.bending * q_over_pt,
          lift * (1 + square(slope)),
          lift * q_over_pt * slope,
          deflection.lift,
          deflection.ahead};
}

/// How a radial field mixes the errors of direction and momentum over `path`, where it matters.
KOKKOS_FORCEINLINE_FUNCTION void mix_in_fringe(TrackState& track, const Rates& rates, Real path) {
  const Real q = track.q_over_pt;
  const Real slope = track.slope;
  const Real stretch = track.stretch_squared();
  const Real lift = rates.lift * path;
  const Real ahead = rates.ahead * path * q;
  if ((abs(lift * q) + abs(ahead)) * stretch < 0.02F) return;
  transform(track.covariance, [&](const ParameterVector& v) SAGITTA_INLINE_LAMBDA {
    const Real rise = lift * v[at_q_over_pt] - ahead * v[at_phi];
    return ParameterVector{
        {v[at_offset], v[at_z], v[at_phi] + slope * lift * q * v[at_phi] + ahead * v[at_slope],
         v[at_slope] + stretch * rise + 2 * slope * lift * q * v[at_slope],
         v[at_q_over_pt] + q * (slope * (rise + lift * v[at_q_over_pt]) + lift * q * v[at_slope])}};
  });
}

/// One step, exact in a uniform field along z. Where the field varies linearly, its value at a
/// third of the way sets the position and the mean of a third and two thirds the direction.
/// For a short step, the value halfway serves for both.
KOKKOS_FORCEINLINE_FUNCTION void step(TrackState& track, const Field& field, Real path) {
  constexpr float short_step = 150;
  const bool is_short = square(path) * track.stretch_squared() < square(short_step);
  const Rates first = rates_ahead(track, field, (is_short ? 0.5F : 1.0F / 3) * path,
                                  {0, track.curvature(), 0, 0, 0, 0});
  const Rates second = is_short ? first : rates_ahead(track, field, (2.0F / 3) * path, first);
  const Arc arc(first.curvature, path);
  const Real further = 0.5F * (second.curvature - first.curvature) * path;
  const Vec2 turn =
      rotated(rotated(arc.half_turn, arc.half_turn), {1 - 0.5F * square(further), further});

  const Real reach = arc.chord * arc.half_turn.x;
  const Real sag = 0.5F * square(arc.chord);
  const Real angle = first.curvature * path;
  const Real lag = (1.0F / 6) * angle * square(path) * (1 - 0.05F * square(angle));
  const Real mean_bending = 0.5F * (first.bending + second.bending);
  const Real slope = track.slope;
  mix_in_fringe(track, first, 0.5F * path);
  transform(track.covariance, [&](const ParameterVector& v) SAGITTA_INLINE_LAMBDA {
    const Real bend = first.bending * v[at_q_over_pt];
    const Real ahead = turn.y * v[at_offset] + first.curvature * sag * v[at_phi] + lag * bend;
    return ParameterVector{{turn.x * v[at_offset] + reach * v[at_phi] + sag * bend,
                            v[at_z] + path * v[at_slope] - slope * ahead,
                            turn.x * v[at_phi] - first.curvature * turn.y * v[at_offset] +
                                reach * mean_bending * v[at_q_over_pt],
                            v[at_slope], v[at_q_over_pt]}};
  });

  track.xy = track.xy + arc.chord * rotated(track.direction, arc.half_turn);
  track.z += path * (track.slope + 0.5F * first.slope * path);
  track.direction = rotated(track.direction, turn);
  track.slope += 0.5F * (first.slope + second.slope) * path;
  track.q_over_pt += 0.5F * (first.q_over_pt + second.q_over_pt) * path;
  track.bending = second.bending;
  mix_in_fringe(track, second, 0.5F * path);
}

/// Moves a track by `path`, which is negative against the direction of flight.
KOKKOS_FORCEINLINE_FUNCTION void propagate(TrackState& track, const Field& field, Real path) {
  constexpr float longest_step_in_z = 450;
  constexpr float most_turn_by_z = 40;  // radians times mm: a curling track meets more change
  const Real in_z = abs(path * track.slope);
  const Real turn = abs(path * track.curvature());
  const Real pieces =
      clamp(max(in_z * (1 / longest_step_in_z), sqrt(in_z * turn * (1 / most_turn_by_z))), 0, 15);
  const int steps = 1 + static_cast<int>(pieces.value);
  const Real each = path / static_cast<float>(steps);
  for (int i = 0; i < steps; ++i) step(track, field, each);
}

}  // namespace sagitta::detail
