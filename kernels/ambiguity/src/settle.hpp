#pragma once

// The sure way to settle candidates, for those that the sweep left open. One that has to stay is
// visited again only when it loses the lead at a measurement, or its last rival there, so a long
// chain of removals costs only what changes.

#include <sagitta/atomic.hpp>
#include <sagitta/detail/lanes.hpp>

#include "graph.hpp"
#include "standing.hpp"
#include "walk.hpp"

namespace sagitta::detail::ambiguity {

/// A candidate that has settled keeps its alarms raised, so nobody visits it again.
template <class Space>
struct Settle {
  Graph graph;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Crew<Space>& crew, const Visited& c,
                                              const Agenda<Space>& agenda) const {
    Candidate& candidate = graph.candidates[c.index];
    if (candidate.settled) return;
    const int alarms = crew.leads() ? load_acquire(&candidate.alarms) : 0;
    crew.sync();
    const Key old_key = candidate.key;
    const Standing now = survey(graph, crew, c, old_key);
    if (crew.leads()) candidate.key = now.key;
    if (now.shared == 0) return;

    // An offer always wins where the candidate is alone.
    if (now.beaten ||
        (now.key != old_key && links_won(crew, c, now.key, agenda) == c.length() - now.shared)) {
      if (crew.leads()) candidate.settled = true;
      withdraw(graph, crew, c, [&](const Holders* before) {
        alarm(agenda, [&](int k) {
          return count_of(before[k]) == 2 ? last_of(before[k] - holder(c.index)) : nobody;
        });
      });
    } else if (crew.leads()) {
      release_fence();
      if (atomic_add<Space>(&candidate.alarms, -alarms) != alarms) agenda.add(c.index);
    }
  }

  /// Offers a new key and alarms those who lose the lead.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int links_won(const Crew<Space>& crew, const Visited& c,
                                                          Key key,
                                                          const Agenda<Space>& agenda) const {
    int won = 0;
    offer(graph, crew, c, key, [&](const Key* before) {
      alarm(agenda, [&](int k) {
        if (before[k] < key) return nobody;
        ++won;
        const int loser = graph.keys.candidate_of(before[k]);
        return loser == c.index ? nobody : loser;
      });
    });
    return crew.sum(won);
  }

  /// Alarms `whom(k)` for each k of a batch, and takes on those that nobody else has to visit.
  template <class Whom>
  KOKKOS_FORCEINLINE_FUNCTION void alarm(const Agenda<Space>& agenda, Whom whom) const {
    int targets[batch<Space>];
    bool any = false;
    SAGITTA_UNROLL
    for (int k = 0; k < batch<Space>; ++k) {
      targets[k] = whom(k);
      any |= targets[k] != nobody;
    }
    if (!any) return;
    release_fence();
    int earlier[batch<Space>];
    SAGITTA_UNROLL
    for (int k = 0; k < batch<Space>; ++k) {
      earlier[k] =
          targets[k] == nobody ? 1 : atomic_add<Space>(&graph.candidates[targets[k]].alarms, 1);
    }
    SAGITTA_UNROLL
    for (int k = 0; k < batch<Space>; ++k) {
      if (earlier[k] == 0) agenda.add(targets[k]);
    }
  }
};

template <class Space>
void settle(const Space& exec, const Graph& graph, int most_rounds = unlimited_rounds) {
  walk("sagitta::ambiguity::settle", exec, graph, batch<Space>, Settle<Space>{graph}, most_rounds);
}

}  // namespace sagitta::detail::ambiguity
