#pragma once

#include <cstdint>
#include <sagitta/atomic.hpp>
#include <sagitta/detail/lanes.hpp>

namespace sagitta::detail {

/// One thread of each team calls this once its team's results are written. It is true for the last,
/// which then sees all the others' results. `arrivals` starts at zero and is left so.
template <class Space>
KOKKOS_FORCEINLINE_FUNCTION bool arrives_last(std::uint64_t* arrivals, int teams) {
  memory_fence();
  if (atomic_add<Space>(arrivals, 1) + 1 != static_cast<std::uint64_t>(teams)) return false;
  store_relaxed(arrivals, 0);
  memory_fence();
  return true;
}

}  // namespace sagitta::detail
