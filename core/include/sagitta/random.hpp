#pragma once

#include <Kokkos_Macros.hpp>
#include <cstdint>
#include <sagitta/multiply.hpp>

namespace sagitta {

/// Output number `index` of SplitMix64 started at `seed`. It has no state, so any thread may
/// draw any index.
KOKKOS_FORCEINLINE_FUNCTION constexpr std::uint64_t draw(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t z = seed + (index + 1) * 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

/// The top 24 bits of `draw` as a float in [0, 1).
KOKKOS_FORCEINLINE_FUNCTION float draw_unit(std::uint64_t seed, std::uint64_t index) {
  return mul(static_cast<float>(static_cast<std::int32_t>(draw(seed, index) >> 40)), 0x1p-24F);
}

}  // namespace sagitta
