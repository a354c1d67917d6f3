#pragma once

// Float functions that give the same bits on every back end, within 4 ulp of the true value.
// A NaN argument gives NaN. The polynomials are minimax fits of the relative error.

#include <Kokkos_Macros.hpp>
#include <cstdint>
#include <sagitta/multiply.hpp>
#include <sagitta/scalar.hpp>

namespace sagitta {
namespace detail {

/// c0 + c1 z + c2 z² + ...
template <class... Higher>
KOKKOS_FORCEINLINE_FUNCTION float polynomial([[maybe_unused]] float z, float c0, Higher... higher) {
  if constexpr (sizeof...(Higher) == 0) {
    return c0;
  } else {
    return c0 + mul(z, polynomial(z, higher...));
  }
}

/// x + x³ (c0 + c1 x² + ...), where z = x².
template <class... Coefficients>
KOKKOS_FORCEINLINE_FUNCTION float odd_series(float x, float z, Coefficients... c) {
  return x + mul(mul(x, z), polynomial(z, c...));
}

KOKKOS_FORCEINLINE_FUNCTION float not_a_number() { return bit_cast<float>(0x7FC00000U); }

KOKKOS_FORCEINLINE_FUNCTION float flip_sign(float x, std::uint32_t if_top_bit) {
  return bit_cast<float>(bit_cast<std::uint32_t>(x) ^ (if_top_bit & 0x80000000U));
}

/// π/2 − angle, with the part of π/2 that a float cannot hold.
KOKKOS_FORCEINLINE_FUNCTION float complement(float angle) {
  return (pi<float> / 2 - angle) - 4.37113883e-8F;
}

/// An angle as `quarters` · π/2 + `rest`, with |rest| at most about π/4.
struct QuarterTurns {
  std::uint32_t quarters;
  float rest;
};

/// Multiplies by just those bits of 2/π that reach the product's two lowest integer bits and below.
KOKKOS_INLINE_FUNCTION QuarterTurns reduce_huge_angle(float angle) {
  if (!is_finite(angle)) return {0, not_a_number()};
  const auto bits = bit_cast<std::uint32_t>(angle);
  const std::uint64_t mantissa = (bits & 0x7FFFFFU) | 0x800000U;
  const std::uint32_t skipped = (bits >> 23) - 88;
  constexpr std::uint64_t first = 0xA2F9836E4E441529;
  constexpr std::uint64_t second = 0xFC2757D1F534DDC0;
  constexpr std::uint64_t third = 0xDB6295993C439041;
  const std::uint64_t a = skipped < 64 ? 0 : (skipped < 128 ? first : second);
  const std::uint64_t b = skipped < 64 ? first : (skipped < 128 ? second : third);
  const std::uint64_t c = skipped < 64 ? second : (skipped < 128 ? third : 0);
  const std::uint32_t shift = skipped % 64;
  const std::uint64_t high = a << shift | b >> 1 >> (63 - shift);
  const std::uint64_t low = b << shift | c >> 1 >> (63 - shift);
  const std::uint64_t turns = mantissa * high + (mantissa * (low >> 32) >> 32);
  const auto fraction = static_cast<double>(static_cast<std::int64_t>(turns << 2));
  return {static_cast<std::uint32_t>((turns + (std::uint64_t{1} << 61)) >> 62),
          static_cast<float>(mul(fraction, pi<double> * 0x1p-65))};
}

KOKKOS_FORCEINLINE_FUNCTION QuarterTurns reduce_angle(float magnitude) {
  if (!(magnitude <= 128)) return reduce_huge_angle(magnitude);
  const float shifted = mul(magnitude, 2 / pi<float>) + 0x1.8p23F;
  const auto quarters = bit_cast<std::uint32_t>(shifted);
  const float k = shifted - 0x1.8p23F;
  // π/2 in three parts; k has 7 bits, so its products with the first two are exact.
  return {quarters,
          ((magnitude - mul(k, 0x1.921fp0F)) - mul(k, 0x1.6a88p-17F)) - mul(k, 0x1.0b4612p-34F)};
}

}  // namespace detail

struct SinCos {
  float sin;
  float cos;
};

/// Both for about the price of one; cheapest for |x| ≤ 128. Infinity gives NaN; sin keeps ±0.
KOKKOS_FORCEINLINE_FUNCTION SinCos sincos(float x) {
  const detail::QuarterTurns angle = detail::reduce_angle(abs(x));
  const float z = mul(angle.rest, angle.rest);
  const float s = detail::odd_series(angle.rest, z, -0.166666552F, 8.33216589e-3F, -1.95156244e-4F);
  const float c = detail::polynomial(z, 1, -0.5F, 4.16666232e-2F, -1.38867414e-3F, 2.4388326e-5F);
  const bool odd = (angle.quarters & 1U) != 0;
  return {detail::flip_sign(odd ? c : s, angle.quarters << 30 ^ bit_cast<std::uint32_t>(x)),
          detail::flip_sign(odd ? s : c, (angle.quarters + 1) << 30)};
}

KOKKOS_FORCEINLINE_FUNCTION float sin(float x) { return sincos(x).sin; }
KOKKOS_FORCEINLINE_FUNCTION float cos(float x) { return sincos(x).cos; }

/// Infinity gives NaN; ±0 is kept.
KOKKOS_FORCEINLINE_FUNCTION float tan(float x) {
  const SinCos both = sincos(x);
  return both.sin / both.cos;
}

/// NaN for |x| > 1; ±0 is kept.
KOKKOS_FORCEINLINE_FUNCTION float asin(float x) {
  const float a = abs(x);
  const bool steep = a > 0.5F;  // there asin a = π/2 − 2 asin √((1 − a)/2)
  const float z = steep ? mul(1 - a, 0.5F) : mul(a, a);
  const float angle = detail::odd_series(steep ? sqrt(z) : a, z, 0.166667536F, 0.0749523938F,
                                         0.0454774089F, 0.0241459589F, 0.0422215424F);
  return copysign(steep ? detail::complement(angle + angle) : angle, x);
}

/// In [−π, π], with the sign of y. Zeros and infinities give what std::atan2 gives.
KOKKOS_FORCEINLINE_FUNCTION float atan2(float y, float x) {
  const float ax = abs(x);
  const float ay = abs(y);
  const bool steep = ay > ax;
  float t = (steep ? ax : ay) / (steep ? ay : ax);
  if (ax == ay) t = ax == 0 ? 0.0F : 1.0F;
  float angle =
      detail::odd_series(t, mul(t, t), -0.333331674F, 0.199941337F, -0.142141804F, 0.106788114F,
                         -0.0758026913F, 0.0435495079F, -0.0165784769F, 0.00297385734F);
  if (steep) angle = detail::complement(angle);
  if (bit_cast<std::int32_t>(x) < 0) angle = pi<float> - angle;
  return copysign(angle, y);
}

/// −infinity at ±0, NaN below zero, and +infinity at +infinity.
KOKKOS_FORCEINLINE_FUNCTION float log(float x) {
  if (!(x > 0)) return x == 0 ? detail::lowest<float>() : detail::not_a_number();
  if (!is_finite(x)) return x;
  const bool subnormal = x < 0x1p-126F;
  const auto bits = bit_cast<std::int32_t>(subnormal ? mul(x, 0x1p24F) : x);
  const std::int32_t exponent = (bits - 0x3F3504F3) >> 23;  // leaves a factor in [√½, √2)
  const float f = bit_cast<float>(bits - exponent * (1 << 23)) - 1;
  const float s = f / (2 + f);  // log(1 + f) = 2 atanh s, and 2 s = f − s f
  const float z = mul(s, s);
  const float tail = mul(z, detail::polynomial(z, 0.66666776F, 0.399774372F, 0.29874733F));
  const auto k = static_cast<float>(subnormal ? exponent - 24 : exponent);
  return mul(k, 0x1.62e4p-1F) + (f - (mul(s, f - tail) - mul(k, 0x1.7f7d1cp-20F)));
}

// These exist for float alone. A double would lose its precision unseen, so it does not compile.
void sincos(double) = delete;
void sin(double) = delete;
void cos(double) = delete;
void tan(double) = delete;
void asin(double) = delete;
void atan2(double, double) = delete;
void log(double) = delete;

}  // namespace sagitta
