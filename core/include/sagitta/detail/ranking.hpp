#pragma once

#include <cstdint>
#include <sagitta/detail/real.hpp>

namespace sagitta::detail {

/// A score and an index in one integer, for `atomic_max`: the higher score wins, then the lower
/// index. No rank is 0.
using Rank = std::uint64_t;

KOKKOS_FORCEINLINE_FUNCTION Rank rank_of(Real score, int index) {
  const auto bits = bit_cast<std::uint32_t>(score.value);
  const std::uint32_t ordered = (bits >> 31) != 0 ? ~bits : bits | 0x80000000U;
  return Rank{ordered} << 32 | ~static_cast<std::uint32_t>(index);
}

KOKKOS_FORCEINLINE_FUNCTION int index_of(Rank rank) {
  return static_cast<int>(~static_cast<std::uint32_t>(rank));
}

}  // namespace sagitta::detail
