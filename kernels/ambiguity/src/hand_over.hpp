#pragma once

// A removal that waits for the one before costs a GPU microseconds and a CPU nanoseconds, so a GPU
// hands a long chain of them over to the host.

#include <sagitta/ambiguity.hpp>
#include <sagitta/transfer.hpp>

#include "settle.hpp"

namespace sagitta::detail::ambiguity {

/// A GPU's rounds of Settle that take about half as long as handing the graph over.
inline int rounds_worth_waiting(const Graph& graph) { return graph.id_count / 512 + 64; }

/// Settles the open candidates of `graph` on a copy in host memory, and queues the copy back.
template <class Space>
void settle_on_host(const Space& exec, const Graph& graph, Scratch<Space>& scratch) {
  using Device = typename Space::memory_space;
  const std::int64_t count = graph.candidate_count;
  const std::int64_t ids = graph.id_count;
  std::byte* unused = scratch.host_room(count * (sizeof(Candidate) + sizeof(int)) +
                                        ids * (sizeof(Measurement) + sizeof(Link)));
  const auto fetch = [&]<class T>(const T* source, std::int64_t size) {
    T* const copied = reinterpret_cast<T*>(std::exchange(unused, unused + size * sizeof(T)));
    copy<Kokkos::HostSpace, Device>(exec, copied, source, size);
    return copied;
  };
  Status status{small_ids, by_none, {}};
  Graph own = graph;
  own.status = &status;
  own.candidates = fetch(graph.candidates, count);  // by falling alignment
  own.measurements = fetch(graph.measurements, ids);
  own.links = fetch(graph.links, ids);
  if (graph.keys.ranked()) own.keys.by_rank = fetch(graph.keys.by_rank, count);
  wait_for(exec, "sagitta::ambiguity::hand_over");

  for (int c = 0; c < count; ++c) own.candidates[c].alarms = 1;  // for the walk's first visit
  settle(CallingThread{}, own);

  copy<Device, Kokkos::HostSpace>(exec, graph.candidates, own.candidates, count);
  copy<Device, Kokkos::HostSpace>(exec, graph.measurements, own.measurements, ids);
}

}  // namespace sagitta::detail::ambiguity
