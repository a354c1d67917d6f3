#pragma once

#include <cstdint>
#include <sagitta/atomic.hpp>
#include <sagitta/detail/lanes.hpp>

namespace sagitta::detail {

/// Lets a search give up on an event whose work would run away, such as a million hits in one spot.
/// Each task has a free allowance, so usual events never touch the shared total. Whether the total
/// ends past the limit does not depend on the order of the tasks.
struct WorkMeter {
  std::uint64_t* charged;
  std::uint64_t allowance;
  std::uint64_t limit;

  /// Whether a task may go on to do this much work.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool allows(std::uint64_t work) const {
    return work <= allowance || atomic_add(charged, work) + work <= limit;
  }

  /// For work that is only known afterwards.
  KOKKOS_FORCEINLINE_FUNCTION void charge(std::uint64_t work) const {
    static_cast<void>(allows(work));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_spent() const {
    return load_relaxed(charged) > limit;
  }
};

}  // namespace sagitta::detail
