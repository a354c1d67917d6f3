#pragma once

#include <Kokkos_Macros.hpp>
#include <cmath>

namespace sagitta {

/// a · b, rounded on its own: no compiler fuses it into a following sum. Every product that feeds
/// a sum goes through here, which is what keeps the back ends' bits identical.
KOKKOS_FORCEINLINE_FUNCTION float mul(float a, float b) {
#if defined(__CUDA_ARCH__)
  return __fmul_rn(a, b);
#elif defined(__FP_FAST_FMAF) || defined(__FMA__)
  return std::fma(a, b, -0.0F);
#else
  return a * b;
#endif
}

KOKKOS_FORCEINLINE_FUNCTION double mul(double a, double b) {
#if defined(__CUDA_ARCH__)
  return __dmul_rn(a, b);
#elif defined(__FP_FAST_FMA) || defined(__FMA__)
  return std::fma(a, b, -0.0);
#else
  return a * b;
#endif
}

}  // namespace sagitta
