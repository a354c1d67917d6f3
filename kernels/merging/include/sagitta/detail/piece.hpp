#pragma once

// Whether a track is the outer piece of another, as where a gap was too long to follow across.

#include <sagitta/detail/cell_rules.hpp>
#include <sagitta/detail/fitter.hpp>
#include <sagitta/detail/lanes.hpp>

namespace sagitta::detail {

/// A track's hits in the order of flight.
struct Piece {
  const int* hits;
  int count;
};

/// How far a hit is from z = 0 for its radius. Two ends of a gap have nearly the same.
KOKKOS_FORCEINLINE_FUNCTION Real dip_of(const Hit& hit) { return hit.z / hit.r; }

/// A piece, fitted at its inner end.
class OuterPiece {
 public:
  /// Whether there is room for a track inside it.
  KOKKOS_FORCEINLINE_FUNCTION static bool may_be_one(const Geometry& geometry, const Hit& first) {
    return geometry.layers[first.layer].is_disc || geometry.layers[first.layer].rank >= 3;
  }

  KOKKOS_FORCEINLINE_FUNCTION OuterPiece(const Geometry& geometry, const Hit* by_index, Piece piece)
      : by_index_(by_index),
        first_(by_index[piece.hits[0]]),
        fitter_(geometry, by_index, piece.hits, min(piece.count, 32)) {
    fitter_.fit_to_first_hit();
  }

  /// The dip of an inner piece's last hit lies between these.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real least_dip() const {
    return dip_of(first_) - dip_reach();
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real most_dip() const {
    return dip_of(first_) + dip_reach();
  }

  /// A quick look at whether the track could come from this hit.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_come_from(const Hit& last) const {
    const TrackState& track = fitter_.track();
    const Vec2 gap = last.xy - track.xy;
    if (!(last.r < first_.r && dot(gap, track.direction) < 0)) return false;
    const Real gap_squared = dot(gap, gap);
    const Real off_circle = cross(track.direction, gap) - 0.5F * track.curvature() * gap_squared;
    const Covariance& c = track.covariance;
    const Real variance =
        c(at_offset, at_offset) +
        gap_squared * (c(at_phi, at_phi) + 1e-5F +
                       0.25F * gap_squared * square(track.bending) * c(at_q_over_pt, at_q_over_pt));
    const Real off_in_z =
        last.z - track.z + track.slope * arc_length(sqrt(gap_squared), track.curvature());
    const Real z_variance =
        c(at_z, at_z) +
        gap_squared * (c(at_slope, at_slope) + 1e-5F * square(track.stretch_squared())) +
        variance * square(track.slope);
    return square(off_circle) <= 50 * variance && square(off_in_z) <= 50 * z_variance;
  }

  /// Whether the last, middle and first hits of an inner piece lie on this track.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool joins(Piece inner, Real max_chi2) const {
    return fits(inner, max_chi2, [](Fitter& fitter, const Hit& hit) SAGITTA_INLINE_LAMBDA {
      return fitter.extend_to(hit);
    });
  }

  /// A rough `joins`, whose cost does not grow with the layers in between.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_join(Piece inner, Real max_chi2) const {
    return fits(inner, max_chi2, [](Fitter& fitter, const Hit& hit) SAGITTA_INLINE_LAMBDA {
      return fitter.leap_to(hit);
    });
  }

 private:
  template <class Extend>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool fits(Piece inner, Real max_chi2,
                                                      Extend extend) const {
    Fitter joined = fitter_;
    Real chi2 = 0;
    SAGITTA_KEEP_ROLLED
    for (int k = 2; k >= 0 && chi2 <= max_chi2; --k)
      chi2 += extend(joined, by_index_[inner.hits[k * (inner.count - 1) / 2]]);
    return chi2 <= max_chi2;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real dip_reach() const {
    return 0.2F + 0.2F * abs(dip_of(first_));
  }

  const Hit* by_index_;
  Hit first_;
  Fitter fitter_;
};

}  // namespace sagitta::detail
