#pragma once

// Visits every candidate, and again whenever a visit asks. Each team works off its own lists and
// ends when they are empty. No team ever waits for another, so it does not matter how many of them
// the device runs at once.

#include <Kokkos_Core.hpp>
#include <sagitta/atomic.hpp>
#include <sagitta/detail/lanes.hpp>
#include <sagitta/launch.hpp>

#include "crew.hpp"
#include "graph.hpp"

namespace sagitta::detail::ambiguity {

/// A team's work lists: one for each crew of lanes, and one for long candidates. They are chained
/// through the candidates, so they never fill up; a candidate is on one list at most.
template <class Space>
class Agenda {
 public:
  KOKKOS_FUNCTION static constexpr int scratch_words(int crews) { return crews + 2; }

  KOKKOS_FUNCTION Agenda(int* scratch, int crews, Candidate* candidates)
      : heads_(scratch), crews_(crews), candidates_(candidates) {}

  KOKKOS_FORCEINLINE_FUNCTION void add(int candidate) const {
    push(atomic_add<InTeam<Space>>(added(), 1) & (crews_ - 1), candidate);
  }
  KOKKOS_FORCEINLINE_FUNCTION void add_long(int candidate) const { push(crews_, candidate); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int& head(int list) const { return heads_[list]; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int& long_head() const { return heads_[crews_]; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int* added() const { return &heads_[crews_ + 1]; }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void push(int list, int candidate) const {
    candidates_[candidate].next = atomic_exchange<InTeam<Space>>(&heads_[list], candidate);
  }

  int* heads_;
  int crews_;
  Candidate* candidates_;
};

template <class Space, class Visit>
struct Walk {
  using Team = typename Crew<Space>::Team;

  Graph graph;
  Visit visit;
  Roster roster;
  int most_rounds;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    if (stops_work(graph.status->finding)) return;
    const int crews = team.team_size();
    int on_stack[Agenda<Space>::scratch_words(1)];
    int* scratch = on_stack;
    if constexpr (!runs_on_host<Space>) {
      const int bytes = Agenda<Space>::scratch_words(crews) * sizeof(int);
      scratch = static_cast<int*>(team.team_shmem().get_shmem(bytes));
    }
    const Agenda<Space> agenda(scratch, crews, graph.candidates);
    const Crew<Space> crew(team, roster.lanes, false);
    const Crew<Space> everyone(team, roster.lanes, true);
    const int list = list_of(team);
    if (crew.leads()) agenda.head(list) = nobody;
    if (everyone.leads()) {
      agenda.long_head() = nobody;
      *agenda.added() = 0;
    }
    everyone.sync();

    const int share_end = roster.share_start(graph, team.league_rank() + 1);
    for (int c = roster.share_start(graph, team.league_rank()) + team.team_rank(); c < share_end;
         c += crews) {
      step(crew, false, c, agenda);
    }
    // Long candidates wait until nothing else is left, so that one visit sees many changes.
    for (std::int64_t round = 0;; ++round) {
      everyone.sync();
      const bool only_long = *agenda.added() == 0;
      int& head = only_long ? agenda.long_head() : agenda.head(list);
      int c = head;
      if (only_long && c == nobody) return;
      if (round == most_rounds) return store_relaxed(&graph.status->given_up, by_walk);
      everyone.sync();
      const Crew<Space> workers(team, roster.lanes, only_long);
      if (workers.leads()) head = nobody;
      if (everyone.leads()) *agenda.added() = 0;
      everyone.sync();
      while (c != nobody) c = step(workers, only_long, c, agenda);
    }
  }

  /// Consecutive lists go to different warps, so that a few visits do not take turns in one.
  [[nodiscard]] KOKKOS_FUNCTION int list_of(const Team& team) const {
    const int per_warp = lane_count<Space> / roster.lanes;
    const int warps = team_threads<Space> / lane_count<Space>;
    return team.team_rank() % per_warp * warps + team.team_rank() / per_warp;
  }

  /// Visits a candidate or puts it off, and returns its successor.
  KOKKOS_FORCEINLINE_FUNCTION int step(const Crew<Space>& crew, bool any_length, int index,
                                       const Agenda<Space>& agenda) const {
    const Candidate& candidate = graph.candidates[index];
    const int begin = candidate.begin;
    const int length = candidate.length;
    const int next = candidate.next;
    crew.sync();
    if (length > roster.longest && !any_length) {
      if (crew.leads()) agenda.add_long(index);
    } else if (length > 0) {
      visit(crew, Visited{index, begin, begin + length}, agenda);
    }
    return next;
  }
};

inline constexpr int unlimited_rounds = -1;

/// Calls `visit(crew, candidate, agenda)` for each candidate that has ids and takes part, and once
/// more for each that a visit adds to the agenda. A crew has about a thread for `ids_per_thread`.
/// A team gives up when it has worked off its lists `most_rounds` times.
template <class Space, class Visit>
void walk(const char* label, const Space& exec, const Graph& graph, int ids_per_thread,
          const Visit& visit, int most_rounds = unlimited_rounds) {
  const Roster roster = plan_roster(exec, graph, ids_per_thread);
  const int words = runs_on_host<Space> ? 0 : Agenda<Space>::scratch_words(roster.crews);
  roster.launch(label, exec, Walk<Space, Visit>{graph, visit, roster, most_rounds}, 0,
                words * sizeof(int));
}

}  // namespace sagitta::detail::ambiguity
