#pragma once

// Every test of the Kokkos version lives here.

#include <Kokkos_Core.hpp>
#include <mutex>
#include <vector>

#define SAGITTA_KOKKOS_SORTS_BY_KEY (KOKKOS_VERSION >= 40300)

namespace sagitta::detail {

#if KOKKOS_VERSION >= 40000

inline constexpr bool kokkos_has_independent_instances = true;

template <class Space>
void wait_for(const Space& exec, const char* label) {
  exec.fence(label);
}

/// Instances for two host threads.
template <class Space>
std::vector<Space> two_instances(const Space& exec) {
  return Kokkos::Experimental::partition_space(exec, std::vector<int>{1, 1});
}

class TurnGuard {};

#else

inline constexpr bool kokkos_has_independent_instances = false;

template <class Space>
void wait_for(const Space& exec, const char* /*label*/) {
  exec.fence();
}

template <class Space>
std::vector<Space> two_instances(const Space& exec) {
  return {exec, exec};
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
