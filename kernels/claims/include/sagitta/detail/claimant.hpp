#pragma once

#include <cstdint>
#include <sagitta/detail/ranking.hpp>
#include <sagitta/launch.hpp>

namespace sagitta::detail {

/// A candidate track that lays claim to hits.
struct Claimant {
  Rank rank;      ///< No two are equal.
  int hit_count;  ///< 0 for a candidate that is out.
  int may_lose;   ///< How many of its hits better claimants may take before it is out.
};

struct Claimants {
  Claimant* values;
  int* hits;  ///< `stride` places for each claimant.
  int stride;
  DeviceCount count;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int* hits_of(int claimant) const {
    return hits + std::int64_t{claimant} * stride;
  }
};

}  // namespace sagitta::detail
