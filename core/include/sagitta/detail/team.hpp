#pragma once

// Kernels that work a tile at a time. A team has `Threads` threads on a GPU and one on the host,
// where that thread's loops cover the whole tile.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <sagitta/detail/lanes.hpp>
#include <sagitta/launch.hpp>

namespace sagitta::detail {

/// `Resident` teams are meant to share a GPU multiprocessor, which bounds their registers.
template <class Space, int Threads, int Resident = 1>
class Team {
 public:
  static constexpr int size = runs_on_host<Space> ? 1 : Threads;
  static constexpr int width = lane_count<Space>;
  /// A group is one set of lanes.
  static constexpr int groups = size / width;
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<Threads, Resident>>;
  using Member = typename Policy::member_type;

  KOKKOS_FUNCTION Team(const Member* member, int index) : member_(member), index_(index) {}

  /// Which team of the launch this is.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int index() const { return index_; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int rank() const {
    if constexpr (size == 1) {
      return 0;
    } else {
      return member_->team_rank();
    }
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int group() const { return unsigned(rank()) / width; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int lane() const { return unsigned(rank()) % width; }

  KOKKOS_FORCEINLINE_FUNCTION void barrier() const {
    if constexpr (size > 1) member_->team_barrier();
  }

  /// How many of its `Items` a thread visits in a tile that holds `filled` elements. Lanes keep
  /// in step through all of them; a lone thread stops at the end.
  template <int Items>
  static KOKKOS_FORCEINLINE_FUNCTION int rounds(int filled) {
    return size == 1 ? filled : Items;
  }

 private:
  const Member* member_;
  int index_;
};

/// How many the GPU of this instance has.
template <class Space>
int multiprocessors(const Space& exec) {
  constexpr int most_threads_in_each = 2048;
  return max(exec.concurrency() / most_threads_in_each, 1);
}

template <class Body>
struct OnHostTeam {
  Body body;
  void operator()(std::int64_t index) const {
    typename Body::Shared shared;
    const Body own = body;  // no store can alias a local, so its fields stay in registers
    own(typename Body::Team(nullptr, static_cast<int>(index)), shared);
  }
};

template <class Body>
struct OnDeviceTeam {
  using Shared = typename Body::Shared;
  Body body;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const typename Body::Team::Member& member) const {
    // Asking for no bytes gives the start of the scratch without a bounds check in every kernel.
    auto* shared = static_cast<Shared*>(member.team_shmem().get_shmem(0));
    body(typename Body::Team(&member, member.league_rank()), *in_team_scratch(shared));
  }
};

/// Calls `body(team, shared)` on `teams` teams of `Body::Team`, each with its own uninitialised
/// `Body::Shared`.
template <class Space, class Body>
void for_each_team(const char* label, const Space& exec, std::int64_t teams, const Body& body) {
  if constexpr (runs_on_host<Space>) {
    for_each_index(label, exec, teams, OnHostTeam<Body>{body});
  } else {
    static_assert(alignof(typename Body::Shared) <= 16);
    typename Body::Team::Policy policy(exec, static_cast<int>(teams), Body::Team::size);
    policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(typename Body::Shared)));
    Kokkos::parallel_for(label, lightweight(policy), OnDeviceTeam<Body>{body});
  }
}

}  // namespace sagitta::detail
