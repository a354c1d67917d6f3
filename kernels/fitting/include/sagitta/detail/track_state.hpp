#pragma once

#include <sagitta/detail/real.hpp>

#define SAGITTA_INLINE_LAMBDA __attribute__((always_inline))

namespace sagitta::detail {

/// A track's errors are taken in the plane that holds the z axis and cuts the track squarely as
/// seen along the beam. That plane never lies along the track, whatever layer comes next.
enum Parameter : int {
  at_offset,  ///< To the left of the track, across the beam.
  at_z,
  at_phi,
  at_slope,  ///< dz per transverse path: cot θ.
  at_q_over_pt,
  parameter_count
};

struct ParameterVector {
  Real values[parameter_count];

  KOKKOS_FORCEINLINE_FUNCTION Real& operator[](int i) { return values[i]; }
  KOKKOS_FORCEINLINE_FUNCTION Real operator[](int i) const { return values[i]; }
};

/// A symmetric matrix. Indices must be constants after unrolling, to keep it in registers.
struct Covariance {
  Real lower[parameter_count * (parameter_count + 1) / 2];

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int slot(int i, int j) {
    return i >= j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i;
  }
  KOKKOS_FORCEINLINE_FUNCTION Real& operator()(int i, int j) { return lower[slot(i, j)]; }
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int i, int j) const { return lower[slot(i, j)]; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ParameterVector row(int i) const {
    return {{(*this)(i, 0), (*this)(i, 1), (*this)(i, 2), (*this)(i, 3), (*this)(i, 4)}};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ParameterVector variances() const {
    return {{(*this)(0, 0), (*this)(1, 1), (*this)(2, 2), (*this)(3, 3), (*this)(4, 4)}};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Covariance diagonal(const ParameterVector& v) {
    return {{v[0], 0, v[1], 0, 0, v[2], 0, 0, 0, v[3], 0, 0, 0, 0, v[4]}};
  }
};

/// Calls `body(i)` for each parameter, with i a constant once inlined.
template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_each_parameter(Body body) {
  body(0), body(1), body(2), body(3), body(4);
}

/// Replaces C by J C Jᵀ, where `jacobian(v)` gives J v.
template <class Jacobian>
KOKKOS_FORCEINLINE_FUNCTION void transform(Covariance& c, const Jacobian& jacobian) {
  const ParameterVector half[] = {jacobian(c.row(0)), jacobian(c.row(1)), jacobian(c.row(2)),
                                  jacobian(c.row(3)), jacobian(c.row(4))};
  for_each_parameter([&](int i) SAGITTA_INLINE_LAMBDA {
    const ParameterVector row =
        jacobian({{half[0][i], half[1][i], half[2][i], half[3][i], half[4][i]}});
    for_each_parameter([&](int j) SAGITTA_INLINE_LAMBDA {
      if (j <= i) c(i, j) = row[j];
    });
  });
}

/// A point on a track. Lengths along a track are measured across the beam, in the x–y plane.
struct Trajectory {
  Vec2 xy;
  Real z;
  Vec2 direction;  ///< A unit vector, always in the direction of flight.
  Real slope;
  Real q_over_pt;
  Real bending;  ///< The curvature for a unit q/pT, in the field of the last step.

  /// Positive when the track turns anticlockwise.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real curvature() const { return bending * q_over_pt; }

  /// 1 / sin²θ.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real stretch_squared() const {
    return 1 + square(slope);
  }
};

struct TrackState : Trajectory {
  Covariance covariance;
};

}  // namespace sagitta::detail
