#pragma once

// A candidate's score is the log of the odds that its hits come from one particle and not from
// chance. These are its terms.

#include <sagitta/detail/kalman.hpp>

namespace sagitta::detail {

/// The cost of a particle that ends early, in a decay or a collision.
inline constexpr float stop_score = -3.5F;

/// A hit's term. `chance` is that of a hit being there at all. Student's t stands in for the
/// Gaussian, because scattering has long tails.
KOKKOS_FORCEINLINE_FUNCTION Real hit_score(const Residual& residual, Real chi2, Real chance,
                                           Real density) {
  const Real tail = square(square(square(1 + chi2 * (1.0F / 14))));
  return log(chance * residual.projection /
             (two_pi<float> * sqrt(residual.spread.determinant()) * density * tail));
}

/// What the beam line says of a hit on the way in: most particles come from it, so a hit that
/// turns the track towards it is likelier than one that turns it away.
class BeamPull {
 public:
  BeamPull() = default;

  KOKKOS_FORCEINLINE_FUNCTION BeamPull(const TrackState& track, const Geometry& geometry,
                                       Real angle_variance) {
    const Real curvature = track.curvature();
    const Real r_squared = dot(track.xy, track.xy);
    const Real back = dot(track.direction, track.xy);
    const Real sag = 0.5F * r_squared * track.bending;
    const Covariance& c = track.covariance;
    const auto with_impact = [&](int i) {
      return c(i, at_offset) - back * c(i, at_phi) + sag * c(i, at_q_over_pt);
    };
    impact_ = cross(track.direction, track.xy) + 0.5F * curvature * r_squared;
    with_offset_ = with_impact(at_offset);
    with_phi_ = with_impact(at_phi);
    unavoidable_ =
        geometry.beam_variance_xy + 1.3F * r_squared * angle_variance * track.stretch_squared();
    variance_ = with_offset_ - back * with_phi_ + sag * with_impact(at_q_over_pt) + unavoidable_;
  }

  /// The log of the odds that taking the hit adds.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real score(const Residual& residual) const {
    if (!(variance_ > 0)) return 0;
    const Real shared = with_offset_ + residual.path * with_phi_;
    const Real gain = shared / residual.spread.offset;
    return log(
        density(impact_ + gain * residual.offset, max(variance_ - gain * shared, unavoidable_)) /
        density(impact_, variance_));
  }

 private:
  /// A peak on the beam line, above a floor of particles from decays.
  KOKKOS_FORCEINLINE_FUNCTION static Real density(Real impact, Real variance) {
    return 1 / (sqrt(variance) * square(square(square(1 + square(impact) / (14 * variance))))) +
           0.02F;
  }

  Real impact_ = 0;
  Real with_offset_ = 0;
  Real with_phi_ = 0;
  Real unavoidable_ = 0;
  Real variance_ = 0;
};

/// Takes out the filter's made-up starting errors, so that `origin_score` can be the true prior.
KOKKOS_FORCEINLINE_FUNCTION Real start_score(const ParameterVector& v) {
  return 6.5F +
         0.5F * (log(v[at_offset] * v[at_phi] * v[at_q_over_pt]) + log(v[at_z] * v[at_slope]));
}

/// How likely a particle is to start so. `track` is at its closest approach to the beam line, and
/// `holes` scores the layers that it crossed before its first hit.
KOKKOS_FORCEINLINE_FUNCTION Real origin_score(const TrackState& track, const Geometry& geometry,
                                              Real holes) {
  const Real impact = cross(track.direction, track.xy);
  const auto source = [&](Real spread_xy, Real spread_z) {
    const Real across =
        track.covariance(at_offset, at_offset) + geometry.beam_variance_xy + spread_xy;
    const Real along = track.covariance(at_z, at_z) + geometry.beam_variance_z + spread_z;
    return -0.5F * (square(impact) / across + square(track.z) / along + log(across * along));
  };
  const Real prompt = source(0, 0) + holes;
  const Real nearby = source(2, 900) - 3 + holes;
  const Real distant = source(900, 9e4F) - 3 + max(holes, -1);
  // Flat in pseudorapidity; in q/pT, a spectrum that peaks near 0.4 GeV.
  const Real softness = abs(track.q_over_pt);
  const Real spectrum = (0.1F + softness) /
                        ((1 + 0.06F * softness * square(softness)) * sqrt(track.stretch_squared()));
  return max(prompt, max(nearby, distant)) + log(0.1F * spectrum);
}

}  // namespace sagitta::detail
