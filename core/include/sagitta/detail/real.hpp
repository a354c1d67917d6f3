#pragma once

#include <Kokkos_Macros.hpp>
#include <sagitta/math.hpp>

namespace sagitta::detail {

/// A float whose products all go through `mul`, so that a formula reads as usual and still gives
/// the same bits on every back end.
struct Real {
  float value;

  Real() = default;
  KOKKOS_FORCEINLINE_FUNCTION constexpr Real(float from) : value(from) {}

#define SAGITTA_REAL_FRIEND friend KOKKOS_FORCEINLINE_FUNCTION
  SAGITTA_REAL_FRIEND Real operator-(Real a) { return -a.value; }
  SAGITTA_REAL_FRIEND Real operator+(Real a, Real b) { return a.value + b.value; }
  SAGITTA_REAL_FRIEND Real operator-(Real a, Real b) { return a.value - b.value; }
  SAGITTA_REAL_FRIEND Real operator*(Real a, Real b) { return mul(a.value, b.value); }
  SAGITTA_REAL_FRIEND Real operator/(Real a, Real b) { return a.value / b.value; }
  SAGITTA_REAL_FRIEND Real& operator+=(Real& a, Real b) { return a = a + b; }
  SAGITTA_REAL_FRIEND Real& operator-=(Real& a, Real b) { return a = a - b; }
  SAGITTA_REAL_FRIEND Real& operator*=(Real& a, Real b) { return a = a * b; }
  SAGITTA_REAL_FRIEND bool operator==(Real a, Real b) { return a.value == b.value; }
  SAGITTA_REAL_FRIEND bool operator<(Real a, Real b) { return a.value < b.value; }
  SAGITTA_REAL_FRIEND bool operator>(Real a, Real b) { return a.value > b.value; }
  SAGITTA_REAL_FRIEND bool operator<=(Real a, Real b) { return a.value <= b.value; }
  SAGITTA_REAL_FRIEND bool operator>=(Real a, Real b) { return a.value >= b.value; }
  SAGITTA_REAL_FRIEND Real min(Real a, Real b) { return sagitta::min(a.value, b.value); }
  SAGITTA_REAL_FRIEND Real max(Real a, Real b) { return sagitta::max(a.value, b.value); }
  SAGITTA_REAL_FRIEND Real abs(Real a) { return sagitta::abs(a.value); }
  SAGITTA_REAL_FRIEND Real sqrt(Real a) { return sagitta::sqrt(a.value); }
  SAGITTA_REAL_FRIEND Real log(Real a) { return sagitta::log(a.value); }
  SAGITTA_REAL_FRIEND Real asin(Real a) { return sagitta::asin(a.value); }
  SAGITTA_REAL_FRIEND Real atan2(Real y, Real x) { return sagitta::atan2(y.value, x.value); }
#undef SAGITTA_REAL_FRIEND
};

KOKKOS_FORCEINLINE_FUNCTION Real square(Real a) { return a * a; }

/// NaN gives `low`, so the result is always safe to turn into an index.
KOKKOS_FORCEINLINE_FUNCTION Real clamp(Real a, Real low, Real high) {
  return min(high, max(low, a));
}

/// A vector in the plane across the beam.
struct Vec2 {
  Real x;
  Real y;

  friend KOKKOS_FORCEINLINE_FUNCTION Vec2 operator+(Vec2 a, Vec2 b) {
    return {a.x + b.x, a.y + b.y};
  }
  friend KOKKOS_FORCEINLINE_FUNCTION Vec2 operator-(Vec2 a, Vec2 b) {
    return {a.x - b.x, a.y - b.y};
  }
  friend KOKKOS_FORCEINLINE_FUNCTION Vec2 operator*(Real s, Vec2 a) { return {s * a.x, s * a.y}; }
  friend KOKKOS_FORCEINLINE_FUNCTION Real dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
  friend KOKKOS_FORCEINLINE_FUNCTION Real cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
  friend KOKKOS_FORCEINLINE_FUNCTION Real length(Vec2 a) { return sqrt(dot(a, a)); }
};

/// `a` turned anticlockwise by the angle of the unit vector `turn`.
KOKKOS_FORCEINLINE_FUNCTION Vec2 rotated(Vec2 a, Vec2 turn) {
  return {a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

/// `a` turned a quarter turn anticlockwise.
KOKKOS_FORCEINLINE_FUNCTION Vec2 left_of(Vec2 a) { return {-a.y, a.x}; }

KOKKOS_FORCEINLINE_FUNCTION Vec2 unit_at(Real angle) {
  const SinCos both = sincos(angle.value);
  return {both.cos, both.sin};
}

}  // namespace sagitta::detail
