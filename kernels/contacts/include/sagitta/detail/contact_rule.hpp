#pragma once

// What it means for two spheres to touch. The kernels and host_reference share these formulas.

#include <cmath>
#include <sagitta/contact_options.hpp>
#include <sagitta/scalar.hpp>

namespace sagitta::detail {

template <class T>
struct Vector {
  T x, y, z;

  friend KOKKOS_FORCEINLINE_FUNCTION Vector operator+(Vector a, Vector b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend KOKKOS_FORCEINLINE_FUNCTION Vector operator-(Vector a, Vector b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend KOKKOS_FORCEINLINE_FUNCTION Vector operator*(Vector a, T scale) {
    return {mul(a.x, scale), mul(a.y, scale), mul(a.z, scale)};
  }
  friend KOKKOS_FORCEINLINE_FUNCTION bool operator==(Vector a, Vector b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T dot(Vector b) const {
    return mul(x, b.x) + mul(y, b.y) + mul(z, b.z);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T squared() const { return dot(*this); }
  KOKKOS_FORCEINLINE_FUNCTION T operator[](int axis) const {
    return axis == 0 ? x : (axis == 1 ? y : z);
  }
};

/// A circle is a ball at z = 0.
template <class T>
struct alignas(16) Ball {
  Vector<T> centre;
  T radius;
};

template <class T>
struct MovingBall {
  Ball<T> ball;
  Vector<T> velocity;
};

/// The spacing of T at 1.
template <class T>
inline constexpr T epsilon = static_cast<T>(sizeof(T) == 4 ? 0x1p-23 : 0x1p-52);

/// A relative margin that exceeds all the rounding in one distance.
template <class T>
inline constexpr T rounding_margin = 64 * epsilon<T>;

template <class T>
struct ContactRule {
  Vector<T> half_box;  // infinite along an open axis
  T skin;
  T time_step;

  static ContactRule of(const ContactOptions& options) {
    const auto half = [&](int axis) {
      return options.periodic[axis] > 0 ? static_cast<T>(options.periodic[axis]) / 2 : highest<T>();
    };
    return {{half(0), half(1), half(2)},
            static_cast<T>(options.skin),
            static_cast<T>(options.time_step)};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool moves() const { return time_step > 0; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T least_half_side() const {
    return min(min(half_box.x, half_box.y), half_box.z);
  }
  [[nodiscard]] bool wraps() const { return is_finite(least_half_side()); }

  /// The image within half a box of the origin. Unlike the one in [0, side), it is exact.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector<T> wrap(Vector<T> point) const {
    if (abs(point.x) <= half_box.x && abs(point.y) <= half_box.y && abs(point.z) <= half_box.z) {
      return point;
    }
    return {wrap(point.x, half_box.x), wrap(point.y, half_box.y), wrap(point.z, half_box.z)};
  }

  /// What wrapped points `a` and `b` must each move toward the other to be nearest images.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector<T> shift(Vector<T> a, Vector<T> b) const {
    return {shift(a.x - b.x, half_box.x), shift(a.y - b.y, half_box.y),
            shift(a.z - b.z, half_box.z)};
  }

  /// a − b for the nearest images. Moving each by half a box keeps close points' difference exact.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector<T> separation(Vector<T> a, Vector<T> b) const {
    const Vector<T> by = shift(a, b);
    return (a - by) - (b + by);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T reach(T a, T b) const { return a + b + skin; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool within(Vector<T> apart, T a, T b) const {
    return apart.squared() < mul(reach(a, b), reach(a, b));
  }

  /// The whole definition, for wrapped spheres. Swapping them changes no bit.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool touch(const MovingBall<T>& a,
                                                       const MovingBall<T>& b) const {
    const Vector<T> apart = separation(a.ball.centre, b.ball.centre);
    if (within(apart, a.ball.radius, b.ball.radius)) return true;
    const Vector<T> travel = (a.velocity - b.velocity) * time_step;
    const T closing = -apart.dot(travel);
    if (!(closing > 0)) return false;
    const T when = min(closing / travel.squared(), T{1});
    return within(apart + travel * when, a.ball.radius, b.ball.radius);
  }

 private:
  static KOKKOS_FORCEINLINE_FUNCTION T wrap(T x, T half) {
    if (!(abs(x) > half)) return x;
    const T side = half + half;
    if (abs(x) > side) x = std::fmod(x, side);
    return abs(x) > half ? x - copysign(side, x) : x;
  }

  static KOKKOS_FORCEINLINE_FUNCTION T shift(T difference, T half) {
    return abs(difference) > half ? copysign(half, difference) : 0;
  }
};

}  // namespace sagitta::detail
