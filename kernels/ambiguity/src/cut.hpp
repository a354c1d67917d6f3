#pragma once

// The one-at-a-time rule removes candidates by falling final key, so stopping it early is a cut in
// that order: those with a key below the cut stay after all.

#include <sagitta/atomic.hpp>
#include <sagitta/detail/lanes.hpp>

#include "graph.hpp"
#include "walk.hpp"

namespace sagitta::detail::ambiguity {

KOKKOS_FORCEINLINE_FUNCTION bool holds_last(const Graph& graph, int candidate, int measurement) {
  return graph.keys.candidate_of(graph.measurements[measurement].best) == candidate;
}

/// A measurement's release is the key of the removal that leaves it to its last holder.
template <class Space>
struct FindReleases {
  Graph graph;
  Key* releases;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Crew<Space>& crew, const Visited& c,
                                              const Agenda<Space>& /*agenda*/) const {
    const Key key = graph.candidates[c.index].key;
    if (key == nothing_shared) return;
    for (int i = c.begin + crew.rank(); i < c.end; i += crew.size()) {
      const int m = graph.links[i].measurement();
      if (!holds_last(graph, c.index, m)) atomic_min<Space>(&releases[m], key);
    }
  }
};

/// Lowers the cut to the last removal before which a candidate still has `max_shared` shared ids.
template <class Space>
struct CutAtMaxShared {
  Graph graph;
  const Key* releases;
  int max_shared;
  Key* cut;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Crew<Space>& crew, const Visited& c,
                                              const Agenda<Space>& /*agenda*/) const {
    Key low = graph.candidates[c.index].key;
    Key high = crew.greatest(load_relaxed(cut)) - 1;
    if (c.length() < max_shared || low > high || !is_over(crew, c, high)) return;
    if (is_over(crew, c, low)) high = low;
    while (low < high) {
      const Key middle = low + (high - low) / 2;
      if (is_over(crew, c, middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    if (crew.leads()) atomic_min<Space>(cut, high);
  }

  /// Whether a candidate that is still there shares too much just before the removal at `key`.
  [[nodiscard]] KOKKOS_FUNCTION bool is_over(const Crew<Space>& crew, const Visited& c,
                                             Key key) const {
    int shared = 0;
    for (int i = c.begin + crew.rank(); i < c.end; i += crew.size()) {
      const int m = graph.links[i].measurement();
      if (releases[m] <= key) ++shared;
    }
    return crew.sum(shared) >= max_shared;
  }
};

/// Ends the keys with the cut that removes nothing.
struct CopyKeys {
  Graph graph;
  Key* keys;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    keys[i] = i < graph.candidate_count ? graph.candidates[i].key : worse_than_all;
  }
};

struct RaiseCut {
  const Key* floor;
  Key* cut;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t /*once*/) const {
    *cut = max(*cut, *floor);
  }
};

}  // namespace sagitta::detail::ambiguity
