#pragma once

// Every test of the Kokkos version lives here.

#include <Kokkos_Core.hpp>
#include <mutex>

#define SAGITTA_KOKKOS_SORTS_BY_KEY (KOKKOS_VERSION >= 40300)

namespace sagitta::detail {

#if KOKKOS_VERSION >= 40000

inline constexpr bool kokkos_has_independent_instances = true;

template <class Space>
void wait_for(const Space& exec, const char* label) {
  exec.fence(label);
}

class TurnGuard {};

#else

inline constexpr bool kokkos_has_independent_instances = false;

template <class Space>
void wait_for(const Space& exec, const char* /*label*/) {
  exec.fence();
}

/// Serial's scratch is global in Kokkos 3, so calls from several host threads take turns.
class TurnGuard {
  static std::recursive_mutex& turn() {
    static std::recursive_mutex mutex;
    return mutex;
  }
  std::lock_guard<std::recursive_mutex> lock_{turn()};
};

#endif

}  // namespace sagitta::detail
