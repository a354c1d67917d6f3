#pragma once

#include <sagitta/detail/kalman.hpp>

namespace sagitta::detail {

/// Where a track that has been brought near a layer passes through it.
struct Crossing {
  Window window;  ///< Holds every hit within `sigmas` of the track.

  bool certain;  ///< It is so far from the edges that a missing hit counts as a hole.
  Real hole_score;

  KOKKOS_FORCEINLINE_FUNCTION Crossing(const TrackState& track, const Surface& surface,
                                       Real sigmas) {
    const Real r = length(track.xy);
    const Real inverse_r = 1 / r;
    const Real cosine = max(dot(track.xy, track.direction) * inverse_r, least_incidence);
    const Real sine = cross(track.xy, track.direction) * inverse_r;
    const Real across = sqrt(track.covariance(at_offset, at_offset) + surface.variance_u);
    const Real along = sqrt(track.covariance(at_z, at_z));

    // Modules lie at any depth in the layer, so the path to a hit is uncertain too.
    const Real path_per_depth = 1 / (surface.is_disc ? track.slope : cosine);
    const Real path = (surface.position - (surface.is_disc ? track.z : r)) * path_per_depth;
    const Real depth_error = surface.is_disc ? along : across * abs(sine);
    const Real path_error = depth_error * abs(path_per_depth);
    const Real path_reach = surface.half_thickness * abs(path_per_depth);
    const Real v_per_path = surface.is_disc ? cosine : track.slope;
    const Real v = (surface.is_disc ? r : track.z) + v_per_path * path;
    const Real v_error = sqrt(square(surface.is_disc ? across * sine : along) +
                              square(v_per_path * path_error) + surface.variance_v);
    const Real v_reach = abs(v_per_path) * path_reach;
    const Real u_reach =
        sigmas * (across * cosine + path_error * abs(sine)) + path_reach * abs(sine);

    const Real half_v = v_reach + sigmas * v_error;
    const Azimuth phi = azimuth_of(track.xy + path * track.direction);
    window = Window::around(phi, min(u_reach * inverse_r, 0.5F), v - half_v, v + half_v);
    certain = min(v - surface.min_v, surface.max_v - v) > v_reach + v_error;
    hole_score = certain ? surface.hole_score : -0.7F;
    if (surface.sectors == 0) return;

    // Times the number of sectors, every border wraps around to zero.
    const auto in_sector = static_cast<std::int32_t>(phi * static_cast<Azimuth>(surface.sectors));
    const Real to_border = abs(Real(static_cast<float>(in_sector))) * (0x1p-31F * pi<float>) /
                           static_cast<float>(surface.sectors);
    if (to_border < surface.dead_half_angle + 0.5F * u_reach * inverse_r) {
      certain = false;
      hole_score = -0.1F;
    }
  }
};

}  // namespace sagitta::detail
