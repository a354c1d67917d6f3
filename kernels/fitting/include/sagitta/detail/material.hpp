#pragma once

#include <sagitta/detail/geometry.hpp>
#include <sagitta/detail/track_state.hpp>

namespace sagitta::detail {

/// Every particle is taken to be a pion.
inline constexpr float pion_mass = 0.13957F;

/// Below this cosine, a track grazes a layer too closely for its thickness to be known.
inline constexpr float least_incidence = 0.1F;

/// How much longer a track's way through a layer is than the layer's thickness. `outward` is the
/// cosine between the track and the radius, as seen along the beam.
KOKKOS_FORCEINLINE_FUNCTION Real obliquity(const Surface& surface, Real slope, Real outward) {
  if (!surface.oblique_paths) return 1;
  const Real across = surface.is_disc ? abs(slope) : outward;
  return sqrt(1 + square(slope)) / max(across, least_incidence);
}

/// 1 / p² and 1 / β² of a track.
struct Slowness {
  Real inverse_p_squared;
  Real inverse_beta_squared;

  KOKKOS_FORCEINLINE_FUNCTION Slowness(Real q_over_pt, Real slope)
      : inverse_p_squared(square(q_over_pt) / (1 + square(slope))),
        inverse_beta_squared(1 + square(pion_mass) * inverse_p_squared) {}

  /// The variance of a scattering angle, relative to that of a fast particle of 1 GeV.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real scattering_factor() const {
    return inverse_p_squared * inverse_beta_squared;
  }
};

/// The variance of the scattering angle in one plane.
KOKKOS_FORCEINLINE_FUNCTION Real scattering_variance(Real radiation_lengths,
                                                     const Slowness& slowness) {
  return highland_variance(radiation_lengths) * slowness.scattering_factor();
}

/// Widens the covariance by a scatter whose angle has this variance in each plane.
KOKKOS_FORCEINLINE_FUNCTION void scatter(TrackState& track, Real variance) {
  const Real stretch = track.stretch_squared();
  const Real pt_change = track.q_over_pt * track.slope;  // p stays as θ changes
  Covariance& c = track.covariance;
  c(at_phi, at_phi) += variance * stretch;
  c(at_slope, at_slope) += variance * square(stretch);
  c(at_slope, at_q_over_pt) += variance * stretch * pt_change;
  c(at_q_over_pt, at_q_over_pt) += variance * square(pt_change);
}

/// Takes `energy` from a fast track and more from a slow one; negative when going backwards.
KOKKOS_FORCEINLINE_FUNCTION void lose_energy(TrackState& track, Real energy,
                                             const Slowness& slowness) {
  const Real share = energy * slowness.inverse_beta_squared *
                     sqrt(slowness.inverse_beta_squared * slowness.inverse_p_squared);
  const Real change = track.q_over_pt * clamp(share, -0.2F, 0.2F);
  track.q_over_pt += change;
  track.covariance(at_q_over_pt, at_q_over_pt) += square(0.3F * change);  // straggling
}

KOKKOS_FORCEINLINE_FUNCTION Real obliquity(const Surface& surface, const Trajectory& track) {
  if (!surface.oblique_paths) return 1;
  return obliquity(surface, track.slope, dot(track.direction, track.xy) / length(track.xy));
}

/// Whether a track that has been brought to a layer is between its edges.
KOKKOS_FORCEINLINE_FUNCTION bool is_on(const Surface& surface, const Trajectory& track) {
  const Real v = surface.is_disc ? length(track.xy) : track.z;
  return v >= surface.min_v && v <= surface.max_v;
}

/// The variance of the scattering angle in one module.
KOKKOS_FORCEINLINE_FUNCTION Real module_scatter(const Trajectory& track, const Surface& surface) {
  return scattering_variance(surface.material * obliquity(surface, track),
                             Slowness(track.q_over_pt, track.slope));
}

/// Carries a track through `modules` modules of a layer and `support` further radiation lengths.
/// `sense` is +1 along the direction of flight and −1 against it.
KOKKOS_FORCEINLINE_FUNCTION void cross_material(TrackState& track, const Geometry& geometry,
                                                const Surface& surface, Real modules, Real support,
                                                Real sense, Real scattering_scale) {
  const Real radiation_lengths = (support + modules * surface.material) * obliquity(surface, track);
  const Slowness slowness(track.q_over_pt, track.slope);
  scatter(track, square(scattering_scale) * scattering_variance(radiation_lengths, slowness));
  lose_energy(track, sense * geometry.energy_loss * radiation_lengths, slowness);
}

}  // namespace sagitta::detail
