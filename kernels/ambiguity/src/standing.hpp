#pragma once

// Tells when a candidate's fate is certain.
//
// Keys only fall. So a candidate that has a rival with a lower key at each of its shared
// measurements keeps them all shared until its own turn: the one-at-a-time rule will remove it at
// exactly its present key, and it may go now. That stays true however stale its view of the rivals
// is, so candidates settle in any order, with no rounds, and the outcome is always the same.

#include <sagitta/atomic.hpp>
#include <sagitta/detail/lanes.hpp>

#include "crew.hpp"
#include "graph.hpp"

namespace sagitta::detail::ambiguity {

/// Links that a thread has in flight at once. On a GPU the time is all in their latency.
template <class Space>
inline constexpr int batch = runs_on_host<Space> ? 1 : 4;

/// For each batch of this thread's links, keeps what `access(link)` returns and then calls
/// `use(results)`. Results past the last link are zero.
template <class Space, class Access, class Use>
KOKKOS_FORCEINLINE_FUNCTION void for_batches(const Graph& graph, const Crew<Space>& crew,
                                             const Visited& c, Access access, Use use) {
  const int step = crew.size();
  for (int first = c.begin + crew.rank(); first < c.end; first += batch<Space> * step) {
    Link links[batch<Space>];
    decltype(access(links[0])) results[batch<Space>] = {};
    SAGITTA_UNROLL
    for (int k = 0; k < batch<Space>; ++k) links[k] = graph.links[min(first + k * step, c.end - 1)];
    SAGITTA_UNROLL
    for (int k = 0; k < batch<Space>; ++k) {
      if (first + k * step < c.end) results[k] = access(links[k]);
    }
    use(results);
  }
}

struct Standing {
  int shared;
  Key key;
  bool beaten;  ///< At every shared measurement.
};

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION Standing survey(const Graph& graph, const Crew<Space>& crew,
                                            const Visited& c, Key old_key) {
  int shared = 0;
  Key weakest_lead = 0;
  const auto look = [&](Link link) {
    Measurement seen;
    load_relaxed_pair(&graph.measurements[link.measurement()].best, seen.best, seen.holders);
    return seen;
  };
  for_batches(graph, crew, c, look, [&](const Measurement* seen) {
    SAGITTA_UNROLL
    for (int k = 0; k < batch<Space>; ++k) {
      const int is_shared = count_of(seen[k].holders) > 1 ? 1 : 0;
      shared += is_shared;
      weakest_lead = max(weakest_lead, seen[k].best * is_shared);
    }
  });
  shared = crew.sum(shared);
  if (shared == 0) return {0, nothing_shared, false};
  const Key key = graph.keys.with_shared(old_key, shared, c.length());
  return {shared, key, crew.sum(weakest_lead < key ? 0 : 1) == 0};
}

/// Offers `key` at every link, and hands `use` each batch of the best keys before.
template <class Space, class Use>
KOKKOS_FORCEINLINE_FUNCTION void offer(const Graph& graph, const Crew<Space>& crew,
                                       const Visited& c, Key key, Use use) {
  const auto lower = [&](Link link) {
    return atomic_min<Space>(&graph.measurements[link.measurement()].best, key);
  };
  for_batches(graph, crew, c, lower, use);
}

/// Gives up every measurement, and hands `use` each batch of the holders before.
template <class Space, class Use>
KOKKOS_FORCEINLINE_FUNCTION void withdraw(const Graph& graph, const Crew<Space>& crew,
                                          const Visited& c, Use use) {
  const auto leave = [&](Link link) {
    Holders* const holders = &graph.measurements[link.measurement()].holders;
    return link.repeat() ? 0 : atomic_add<Space>(holders, Holders{0} - holder(c.index));
  };
  for_batches(graph, crew, c, leave, use);
}

}  // namespace sagitta::detail::ambiguity
