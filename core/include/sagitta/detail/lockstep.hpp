#pragma once

// For long tasks with much code. A GPU multiprocessor caches about 2,000 instructions, so threads
// that drift apart in a longer loop spend most of their time waiting for the code itself.

#include <sagitta/detail/lane_group.hpp>
#include <sagitta/detail/team.hpp>

namespace sagitta::detail {

/// Keeps the tasks of a team in step, `Lanes` lanes to each. On the host a task is alone. Every
/// thread of the team must make the same calls, whether its task has ended or not.
template <int Lanes>
struct Lockstep : LaneGroup<Lanes, true> {
  static KOKKOS_FORCEINLINE_FUNCTION bool any_in_team(bool vote) {
    return SAGITTA_DEVICE_OR_HOST(__syncthreads_or(vote ? 1 : 0) != 0, vote);
  }

  static KOKKOS_FORCEINLINE_FUNCTION void meet_team() { static_cast<void>(any_in_team(true)); }

  // These two concern one warp only.
  static KOKKOS_FORCEINLINE_FUNCTION void meet() { lanes::sync(); }
  static KOKKOS_FORCEINLINE_FUNCTION bool any(bool vote) {
    meet();
    return lanes::any(vote);
  }

  static KOKKOS_FORCEINLINE_FUNCTION bool leads() { return Lockstep::lane() == 0; }
};

inline constexpr int no_task = -1;

/// A team waits for its slowest task, so a few tasks are spread over this many teams. More would
/// leave no room for other instances.
inline constexpr int fewest_teams = 64;

template <class Space, int Threads, int Lanes, int Resident, class Body>
struct InLockstep {
  using Team = detail::Team<Space, Threads, Resident>;
  struct Shared {};
  static constexpr int tasks = Threads / Lanes;

  const int* count;
  int teams;
  Body body;

  KOKKOS_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const std::int64_t end = *count;
    const auto each = static_cast<int>(min<std::int64_t>((end - 1) / fewest_teams + 1, tasks));
    const int own = unsigned(team.rank()) / Lanes;
    for (std::int64_t first = team.index() * each; first < end; first += teams * each) {
      body(own < each && first + own < end ? static_cast<int>(first + own) : no_task);
    }
  }
};

/// Calls `body(i)` for i in [0, *count.value), and `body(no_task)` to fill a team, so that it can
/// use a Lockstep<Lanes>. `Resident` teams share a GPU multiprocessor, which bounds the registers.
template <int Threads, int Lanes, int Resident, class Space, class Body>
void for_each_in_lockstep(const char* label, const Space& exec, DeviceCount count,
                          const Body& body) {
  if constexpr (runs_on_host<Space>) {
    for_each_index(label, exec, count, body);
  } else {
    using Kernel = InLockstep<Space, Threads, Lanes, Resident, Body>;
    constexpr std::int64_t most_teams = 4096;  // the bound may be far too high
    const auto teams =
        static_cast<int>(min(divide_up(count.bound, Kernel::tasks) + fewest_teams, most_teams));
    for_each_team(label, exec, teams, Kernel{count.value, teams, body});
  }
}

}  // namespace sagitta::detail
