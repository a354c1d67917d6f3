#pragma once

// Where threads would only wait for one another, the kernels run on the calling host thread.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
#include <sagitta/ambiguity.hpp>
#include <sagitta/random.hpp>
#include <sagitta/spaces.hpp>

namespace sagitta {
namespace detail::ambiguity {

/// Stands for an execution space, and for the one member of its one team.
struct CallingThread {
  using memory_space = Kokkos::HostSpace;

  static KOKKOS_FUNCTION int concurrency() { return 1; }
  static KOKKOS_FUNCTION int league_rank() { return 0; }
  static KOKKOS_FUNCTION int team_rank() { return 0; }
  static KOKKOS_FUNCTION int team_size() { return 1; }
};

/// Whether so many of the ids are the same few that host threads would spend their time passing
/// those measurements' cache lines around. A sample tells; the result does not depend on it.
template <class Space>
bool are_contested(const Integers<Space>& ids) {
  std::array<std::uint64_t, 256> sample;
  for (std::size_t k = 0; k < sample.size(); ++k) sample[k] = ids[draw(0, k) % ids.size()];
  std::sort(sample.begin(), sample.end());
  const auto repeats = sample.end() - std::unique(sample.begin(), sample.end());
  return repeats > std::ssize(sample) / 4;
}

}  // namespace detail::ambiguity

template <>
inline constexpr bool runs_on_one_thread<detail::ambiguity::CallingThread> = true;

}  // namespace sagitta
