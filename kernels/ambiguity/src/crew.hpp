#pragma once

// Gives each candidate as many threads as suit its length.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <bit>
#include <sagitta/detail/lanes.hpp>
#include <sagitta/detail/team.hpp>
#include <sagitta/launch.hpp>

#include "calling_thread.hpp"
#include "graph.hpp"

namespace sagitta::detail::ambiguity {

template <class Space>
inline constexpr int team_threads = runs_on_host<Space> ? 1 : 512;
inline constexpr int teams_per_multiprocessor = 2;

template <class Space>
using CrewPolicy =
    Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<team_threads<Space>, teams_per_multiprocessor>>;

template <class Space>
struct TeamOf {
  using Type = typename CrewPolicy<Space>::member_type;
};

template <>
struct TeamOf<CallingThread> {
  using Type = CallingThread;
};

/// The threads that visit one candidate together: one thread's vector lanes, or a whole team.
/// All of them must reach `sync`, `sum` and `greatest` together.
template <class Space>
class Crew {
 public:
  using Team = typename TeamOf<Space>::Type;

  KOKKOS_FUNCTION Crew(const Team& team, int lanes, bool whole_team)
      : team_(team), lanes_(lanes), whole_team_(whole_team) {
    if constexpr (!alone) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, lanes), [&](int lane) { rank_ = lane; });
      if (whole_team) rank_ += team.team_rank() * lanes;
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int rank() const { return alone ? 0 : rank_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool leads() const { return rank() == 0; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size() const {
    return alone ? 1 : whole_team_ ? team_.team_size() * lanes_ : lanes_;
  }

  KOKKOS_FORCEINLINE_FUNCTION void sync() const {
    if constexpr (!alone) {
      if (whole_team_) {
        team_.team_barrier();
      } else {
        Kokkos::single(Kokkos::PerThread(team_), [] {});
      }
    }
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int sum(int value) const {
    return reduce<Kokkos::Sum<int>>(value);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Key greatest(Key value) const {
    return reduce<Kokkos::Max<Key>>(value);
  }

 private:
  static constexpr bool alone = team_threads<Space> == 1;

  template <class Reducer, class T>
  KOKKOS_FORCEINLINE_FUNCTION T reduce(T value) const {
    T result = value;
    if constexpr (!alone) {
      Kokkos::parallel_reduce(
          Kokkos::ThreadVectorRange(team_, lanes_), [&](int, T& part) { part = value; },
          Reducer(result));
      if (whole_team_) team_.team_reduce(Reducer(result));
    }
    return result;
  }

  const Team& team_;
  int lanes_;
  bool whole_team_;
  int rank_ = 0;
};

/// A CPU asks for memory early once the measurements outgrow its nearer caches.
template <class Space>
KOKKOS_FORCEINLINE_FUNCTION bool fetches_ahead(const Graph& graph) {
  return runs_on_host<Space> && graph.id_count > 1 << 19;
}

/// A candidate that takes part, as a visit sees it.
struct Visited {
  int index;
  int begin;
  int end;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int length() const { return end - begin; }
};

/// The shape of a launch.
struct Roster {
  int teams;
  int crews;    ///< In a team.
  int lanes;    ///< In a crew.
  int longest;  ///< A longer candidate gets a whole team.

  /// Team t takes the candidates from its share's start up to that of team t + 1.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int share_start(const Graph& graph, int team) const {
    return static_cast<int>(std::int64_t{graph.candidate_count} * team / teams);
  }

  template <class Space, class Kernel>
  void launch(const char* label, const Space& exec, const Kernel& kernel, int extra_teams,
              int scratch_bytes) const {
    if constexpr (std::is_same_v<Space, CallingThread>) {
      kernel(exec);
    } else {
      CrewPolicy<Space> policy(exec, teams + extra_teams, crews, lanes);
      if (scratch_bytes > 0) policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
      Kokkos::parallel_for(label, lightweight(policy), kernel);
    }
  }
};

/// Fewer are not worth the cache lines that host threads fight over.
inline constexpr int ids_per_host_team = 8192;

/// Crews with about a thread for `ids_per_thread` of a typical candidate, in as many teams as the
/// device runs at once beside `extra_teams`.
template <class Space>
Roster plan_roster(const Space& exec, const Graph& graph, int ids_per_thread, int extra_teams = 0) {
  if constexpr (runs_on_host<Space>) {
    constexpr int longest = 1024;
    return {std::min(graph.id_count / ids_per_host_team + 1, exec.concurrency()), 1, 1, longest};
  } else {
    const std::int64_t count = std::max(graph.candidate_count, 1);
    const std::int64_t roomy_ids = std::int64_t{graph.id_count} * 5 / 4;
    const std::uint64_t wanted = divide_up(roomy_ids, count * ids_per_thread);
    const int lanes = std::bit_ceil(std::min<std::uint64_t>(wanted, lane_count<Space>));
    const int crews = team_threads<Space> / lanes;
    const int at_once = multiprocessors(exec) * teams_per_multiprocessor;
    const int teams = std::min<std::int64_t>(divide_up(count, crews), at_once - extra_teams);
    return {std::max(teams, 1), crews, lanes, 32 * ids_per_thread * lanes};
  }
}

}  // namespace sagitta::detail::ambiguity
