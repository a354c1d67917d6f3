#pragma once

// The exact functions of math.hpp: each returns the correctly rounded result.

#include <Kokkos_Macros.hpp>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <sagitta/multiply.hpp>
#include <type_traits>

namespace sagitta {

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

template <std::floating_point T>
inline constexpr T pi = static_cast<T>(3.141592653589793238462643383279502884L);

template <std::floating_point T>
inline constexpr T two_pi = 2 * pi<T>;

template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "bit_cast needs types of one size");
  static_assert(std::is_trivially_copyable_v<To> && std::is_trivially_copyable_v<From>);
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

namespace detail {

/// The unsigned integer as wide as T.
template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T>
inline constexpr Bits<T> sign_bit = Bits<T>{1} << (8 * sizeof(T) - 1);

template <class T>
inline constexpr Bits<T> infinity_bits = sizeof(T) == 8 ? 0x7FF0000000000000 : 0x7F800000;

template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION Bits<T> magnitude_bits(T x) {
  return bit_cast<Bits<T>>(x) & ~sign_bit<T>;
}

/// The greatest value of T: infinity where there is one.
template <Arithmetic T>
KOKKOS_FORCEINLINE_FUNCTION T highest() {
  if constexpr (std::is_floating_point_v<T>) {
    return bit_cast<T>(Bits<T>{infinity_bits<T>});
  } else {
    return static_cast<T>(~std::uint64_t{0} >> (64 - 8 * sizeof(T) + std::is_signed_v<T>));
  }
}

template <Arithmetic T>
KOKKOS_FORCEINLINE_FUNCTION T lowest() {
  if constexpr (std::is_floating_point_v<T>) {
    return -highest<T>();
  } else {
    return static_cast<T>(~highest<T>());
  }
}

}  // namespace detail

/// As std::min: `a`, unless b < a. So `a` wins between zeros and when either is NaN.
template <Arithmetic T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T min(T a, T b) {
  return b < a ? b : a;
}

/// As std::max: `a`, unless a < b.
template <Arithmetic T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T max(T a, T b) {
  return a < b ? b : a;
}

/// Clears a float's sign. The lowest integer has no opposite and returns itself.
template <Arithmetic T>
KOKKOS_FORCEINLINE_FUNCTION T abs(T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::fabs(x);
  } else if constexpr (std::is_signed_v<T>) {
    return x < 0 ? static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(x)) : x;
  } else {
    return x;
  }
}

template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T copysign(T magnitude, T sign) {
  return std::copysign(magnitude, sign);
}

/// NaN below zero; ±0 and +infinity return themselves.
template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T sqrt(T x) {
  return std::sqrt(x);
}

/// False for NaN and the infinities. It reads the bits, so fast-math flags cannot remove it.
template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION bool is_finite(T x) {
  return detail::magnitude_bits(x) < detail::infinity_bits<T>;
}

template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION bool is_nan(T x) {
  return detail::magnitude_bits(x) > detail::infinity_bits<T>;
}

/// The nearest int, ties to even. It saturates beyond int's range, and NaN gives 0.
template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION int round_to_int(T x) {
  if (is_nan(x)) return 0;
#if defined(__CUDA_ARCH__)
  return sizeof(T) == 4 ? __float2int_rn(x) : __double2int_rn(x);
#else
  // At 1.5 · 2^52 a double's last place is 1, so the sum leaves the answer in the low bits.
  const double clamped = min(max(static_cast<double>(x), -2147483648.0), 2147483647.0);
  return static_cast<int>(bit_cast<std::uint64_t>(clamped + 0x1.8p52));
#endif
}

/// The low 32 bits of the product of the low 24 bits of each.
KOKKOS_FORCEINLINE_FUNCTION constexpr std::uint32_t mul24(std::uint32_t a, std::uint32_t b) {
  return (a & 0xFFFFFFU) * (b & 0xFFFFFFU);
}

/// a · b rounded toward zero, so a finite product never becomes infinite.
KOKKOS_FORCEINLINE_FUNCTION float mul_toward_zero(float a, float b) {
#if defined(__CUDA_ARCH__)
  return __fmul_rz(a, b);
#else
  const double exact = static_cast<double>(a) * b;
  const auto nearest = static_cast<float>(exact);
  const bool rounded_away = abs(static_cast<double>(nearest)) > abs(exact);
  return bit_cast<float>(bit_cast<std::uint32_t>(nearest) - (rounded_away ? 1U : 0U));
#endif
}

/// Two floats that move in one 8-byte access.
struct alignas(8) Float2 {
  float x;
  float y;

  friend KOKKOS_FORCEINLINE_FUNCTION Float2 operator+(Float2 a, Float2 b) {
    return {a.x + b.x, a.y + b.y};
  }
  friend KOKKOS_FORCEINLINE_FUNCTION Float2 operator-(Float2 a, Float2 b) {
    return {a.x - b.x, a.y - b.y};
  }
  friend KOKKOS_FORCEINLINE_FUNCTION Float2 operator*(float scale, Float2 a) {
    return {mul(scale, a.x), mul(scale, a.y)};
  }
  friend KOKKOS_FORCEINLINE_FUNCTION bool operator==(Float2 a, Float2 b) {
    return a.x == b.x && a.y == b.y;
  }
};

KOKKOS_FORCEINLINE_FUNCTION float dot(Float2 a, Float2 b) { return mul(a.x, b.x) + mul(a.y, b.y); }

}  // namespace sagitta
