#pragma once

// For long tasks with much code. A GPU multiprocessor caches about 2,000 instructions, so threads
// that drift apart in a longer loop spend most of their time waiting for the code itself.

#include <sagitta/detail/lane_group.hpp>
#include <sagitta/detail/team.hpp>

namespace sagitta::detail {

/// Keeps the tasks of a team in step, with a power of two of lanes to each. On the host a task is
/// alone. Every thread of the team must make the same calls, whether its task has ended or not.
class Lockstep {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Lockstep(int lanes = 1) : lanes_(lanes) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int width() const {
    return min(lanes_, lanes::width());
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int lane() const {
    return lanes::index() & (width() - 1);
  }

  /// Joins the values of one task's lanes.
  template <class T, class Join>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T reduce(T value, Join join) const {
    return reduce_in_groups(value, join, width(), lanes::everyone);
  }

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

 private:
  int lanes_;
};

inline constexpr int no_task = -1;

/// A team waits for its slowest task, so a few tasks are spread over this many teams. More would
/// leave no room for other instances.
inline constexpr int fewest_teams = 64;

template <class Space, int Threads, int Lanes, int Resident, class Body>
struct InLockstep {
  using Team = detail::Team<Space, Threads, Resident>;
  struct Shared {};

  const int* count;
  int teams;
  int tasks_at_once;  ///< On the whole GPU, with all their lanes.
  Body body;

  KOKKOS_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const std::int64_t end = *count;
    const int lanes = Lanes > 1 && end > tasks_at_once ? Lanes / 2 : Lanes;
    const auto each =
        static_cast<int>(min<std::int64_t>((end - 1) / fewest_teams + 1, Threads / lanes));
    const int own = unsigned(team.rank()) / lanes;
    for (std::int64_t first = team.index() * each; first < end; first += teams * each) {
      body(own < each && first + own < end ? static_cast<int>(first + own) : no_task,
           Lockstep(lanes));
    }
  }
};

/// Calls `body(i, lockstep)` for i in [0, *count.value), and with `no_task` to fill a team. On a
/// GPU a task gets `Lanes` lanes, or half as many if the tasks would not all run at once.
/// `Resident` teams share a multiprocessor, which bounds the registers. The host calls `body(i)`.
template <int Threads, int Lanes, int Resident, class Space, class Body>
void for_each_in_lockstep(const char* label, const Space& exec, DeviceCount count,
                          const Body& body) {
  if constexpr (runs_on_host<Space>) {
    for_each_index(label, exec, count, body);
  } else {
    using Kernel = InLockstep<Space, Threads, Lanes, Resident, Body>;
    constexpr int tasks = Threads / Lanes;
    constexpr std::int64_t most_teams = 4096;  // the bound may be far too high
    const auto teams =
        static_cast<int>(min(divide_up(count.bound, tasks) + fewest_teams, most_teams));
    for_each_team(label, exec, teams,
                  Kernel{count.value, teams, multiprocessors(exec) * Resident * tasks, body});
  }
}

}  // namespace sagitta::detail
