#pragma once

// Ranks the candidates by their tie-break, for keys that have no room for the tie-break itself.

#include <sagitta/ambiguity.hpp>
#include <sagitta/detail/key_order.hpp>

#include "graph.hpp"

namespace sagitta::detail::ambiguity {

/// Lists the candidates so that a stable sort by `ties` leaves them from best to worst.
template <class Space>
struct ListTies {
  Graph graph;
  Span<const float, Space> quality;
  TieRule rule;
  std::uint64_t* ties;
  int* indices;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    const bool acts = rule == TieRule::acts;
    const auto c = static_cast<int>(acts ? graph.candidate_count - 1 - i : i);
    const std::uint64_t shortness = graph.id_count - max(graph.candidates[c].length, 0);
    ties[i] = acts ? shortness << 32 | image_of(quality[c]) : ~image_of(quality[c]);
    indices[i] = c;
  }
};

struct PutRanksInKeys {
  Graph graph;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t rank) const {
    Candidate& c = graph.candidates[graph.keys.by_rank[rank]];
    if (c.length > 0) c.key = graph.keys.with_shared(static_cast<Key>(rank), c.length, c.length);
  }
};

}  // namespace sagitta::detail::ambiguity
