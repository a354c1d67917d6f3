#pragma once

// Compacts the candidates that stay.

#include <sagitta/ambiguity.hpp>

#include "graph.hpp"
#include "walk.hpp"

namespace sagitta::detail::ambiguity {

/// What the host learns from a call's one wait.
struct Report {
  Finding finding;
  int given_up;
  Sizes kept;
};

/// Counts a survivor in the low half of a word and its ids in the high half. One item past the
/// last candidate stands for the totals.
struct WeighSurvivor {
  Graph graph;
  const Key* cut;  ///< Null when every removal stands.

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t operator()(std::int64_t i) const {
    if (i == graph.candidate_count) return 0;
    const Candidate c = graph.candidates[i];
    const bool stays = c.key == nothing_shared || (cut != nullptr && c.key < *cut);
    const bool counts = stays && c.length >= 0 && !stops_work(graph.status->finding);
    return counts ? static_cast<std::uint64_t>(c.length) << 32 | 1 : 0;
  }
};

template <class Space>
struct PlaceSurvivor {
  Graph graph;
  Span<const float, Space> quality;
  Output output;
  Report* report;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i, std::uint64_t before,
                                              std::uint64_t own) const {
    const Sizes at{static_cast<int>(before), static_cast<int>(before >> 32)};
    if (i == graph.candidate_count) {
      output.offsets[at.candidates] = at.ids;
      *report = {graph.status->finding, graph.status->given_up, at};
      return;
    }
    graph.candidates[i].destination = own != 0 ? at.ids : nobody;
    if (own != 0) {
      output.indices[at.candidates] = static_cast<int>(i);
      output.offsets[at.candidates] = at.ids;
      output.quality[at.candidates] = quality[i];
    }
  }
};

template <class Space>
struct CopyIds {
  Graph graph;
  Integers<Space> ids;
  void* copies;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Crew<Space>& crew, const Visited& c,
                                              const Agenda<Space>& /*agenda*/) const {
    const int destination = graph.candidates[c.index].destination;
    if (destination == nobody) return;
    for (int i = crew.rank(); i < c.length(); i += crew.size()) {
      const std::uint64_t id = ids[c.begin + i];
      if (ids.wide()) {
        static_cast<std::uint64_t*>(copies)[destination + i] = id;
      } else {
        static_cast<std::uint32_t*>(copies)[destination + i] = static_cast<std::uint32_t>(id);
      }
    }
  }
};

}  // namespace sagitta::detail::ambiguity
