#pragma once

// The fast way to settle candidates: each crew looks at its own, again and again, until their fate
// is certain. That needs no fence and no barrier, and it keeps the work spread. A crew gives up
// after a set effort, so it never depends on another team running, and leaves the rest to Settle.

#include <limits>
#include <sagitta/launch.hpp>

#include "crew.hpp"
#include "graph.hpp"
#include "standing.hpp"

namespace sagitta::detail::ambiguity {

template <class Space>
class Sweep {
 public:
  Sweep(const Space& exec, const Graph& graph)
      : graph_(graph), roster_(plan_roster(exec, graph, ids_per_thread(graph), long_teams)) {
    if (long_teams == 0) roster_.longest = std::numeric_limits<int>::max();
    const std::int64_t one_pass =
        graph.candidate_count + graph.id_count / (batch<Space> * roster_.lanes);
    effort_ = passes * divide_up(one_pass, roster_.teams * roster_.crews) + patience;
  }

  [[nodiscard]] int longest_for_lanes() const { return roster_.longest; }

  void launch(const Space& exec) const {
    roster_.launch("sagitta::ambiguity::sweep", exec, *this, long_teams, 0);
  }

  KOKKOS_FUNCTION void operator()(const typename Crew<Space>::Team& team) const {
    if (stops_work(graph_.status->finding)) return;
    const int share = team.league_rank() - long_teams;
    const bool serves_long = long_teams > 0 && share < 0;
    const Crew<Space> crew(team, roster_.lanes, serves_long);
    int unseen = serves_long ? 0 : roster_.share_start(graph_, share) + team.team_rank();
    const int share_end = serves_long ? 0 : roster_.share_start(graph_, share + 1);
    int this_pass = serves_long ? graph_.status->long_lists[team.league_rank()] : nobody;
    int next_pass = nobody;

    // One flat loop keeps the crews of a warp in step, whichever pass each is in.
    for (std::int64_t effort = effort_; effort > 0; --effort) {
      const bool is_new = unseen < share_end;
      if (!is_new && this_pass == nobody) {
        if (next_pass == nobody) return;
        this_pass = next_pass;
        next_pass = nobody;
      }
      const int index = is_new ? unseen : this_pass;
      Candidate& candidate = graph_.candidates[index];
      const int length = candidate.length;
      if (is_new) {
        unseen += roster_.crews;
        if (length <= 0 || length > roster_.longest) continue;
      }
      const int next = candidate.next;
      if (!is_new) this_pass = next;
      if (fetches_ahead<Space>(graph_)) fetch_ahead(unseen < share_end ? unseen : this_pass);
      effort -= length / (batch<Space> * crew.size());
      if (settles(crew, {index, candidate.begin, candidate.begin + length})) continue;
      if (next != next_pass && crew.leads()) candidate.next = next_pass;
      next_pass = index;
      crew.sync();
    }
    if (crew.leads()) store_relaxed(&graph_.status->given_up, by_sweep);
  }

 private:
  static constexpr int long_teams = runs_on_host<Space> ? 0 : long_list_count;
  /// A crew may spend the effort of this many passes over a typical share, and this many visits
  /// besides. A GPU crew has few candidates, and mostly waits for other crews.
  static constexpr int passes = 8;
  static constexpr int patience = runs_on_host<Space> ? 0 : 2048;

  /// Wide crews answer sooner, and narrow ones get through more where threads are short.
  static int ids_per_thread(const Graph& graph) { return graph.id_count > 1 << 20 ? 4 : 3; }

  /// Asks for the first measurements of the candidate that comes next.
  KOKKOS_FORCEINLINE_FUNCTION void fetch_ahead(int index) const {
    if (index == nobody) return;
    constexpr int most = 24;
    const Candidate& c = graph_.candidates[index];
    if (c.next != nobody) prefetch(graph_.candidates + c.next, 0);
    for (int i = c.begin; i < c.begin + min(c.length, most); ++i) {
      prefetch(graph_.measurements + graph_.links[i].measurement(), 0);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool settles(const Crew<Space>& crew,
                                                         const Visited& c) const {
    Candidate& candidate = graph_.candidates[c.index];
    const Key old_key = candidate.key;
    const Standing now = survey(graph_, crew, c, old_key);
    const auto ignore = [](const std::uint64_t* /*before*/) {};
    if (now.beaten) {
      withdraw(graph_, crew, c, ignore);
    } else if (now.key != old_key && now.shared > 0) {
      offer(graph_, crew, c, now.key, ignore);
    }
    const bool settled = now.beaten || now.shared == 0;
    if (crew.leads() && (settled || now.key != old_key)) {
      candidate.key = now.key;
      candidate.settled = settled;
    }
    return settled;
  }

  Graph graph_;
  Roster roster_;
  std::int64_t effort_;  ///< What a crew may spend, in visits and batches of links.
};

}  // namespace sagitta::detail::ambiguity
