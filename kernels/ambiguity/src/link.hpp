#pragma once

// Turns the caller's arrays into the graph: checks them, then finds the measurement of each id.

#include <sagitta/ambiguity.hpp>
#include <sagitta/atomic.hpp>
#include <sagitta/detail/key_order.hpp>
#include <sagitta/random.hpp>

#include "graph.hpp"
#include "walk.hpp"

namespace sagitta::detail::ambiguity {

KOKKOS_FORCEINLINE_FUNCTION std::uint32_t first_slot(std::uint64_t hash, std::uint32_t size) {
  return static_cast<std::uint32_t>((hash >> 32) * size >> 32);
}

KOKKOS_FORCEINLINE_FUNCTION std::uint32_t next_slot(std::uint32_t slot, std::uint32_t size) {
  return slot + 1 == size ? 0 : slot + 1;
}

/// A hash table that elects, among equal ids, one position to stand for them all. An entry is
/// the low half of an id above that position.
struct IdTable {
  static constexpr std::uint64_t vacant = ~std::uint64_t{0};

  std::uint64_t* entries;
  std::uint32_t size;  ///< More than the ids that are put in.

  template <class Space, class Ids>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int elect(const Ids& ids, int position) const {
    const std::uint64_t id = ids[position];
    const std::uint64_t entry = id << 32 | static_cast<std::uint32_t>(position);
    for (std::uint32_t slot = first_slot(draw(0, id), size);; slot = next_slot(slot, size)) {
      const std::uint64_t found = atomic_compare_exchange<Space>(&entries[slot], vacant, entry);
      if (found == vacant) return position;
      const auto other = static_cast<int>(found);
      if (found >> 32 == entry >> 32 && (!ids.wide() || ids[other] == id)) return other;
    }
  }
};

/// A hash set of the measurements that one candidate has met so far.
struct SeenSet {
  static constexpr std::uint32_t vacant = ~std::uint32_t{0};

  std::uint32_t* entries;
  std::uint32_t size;  ///< More than the measurements that are put in.

  /// Whether it was there already.
  template <class Space>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool insert(std::uint32_t measurement) const {
    const std::uint64_t hash = measurement * std::uint64_t{0x9E3779B97F4A7C15};  // Fibonacci's
    for (std::uint32_t slot = first_slot(hash, size);; slot = next_slot(slot, size)) {
      const std::uint32_t found =
          atomic_compare_exchange<InTeam<Space>>(&entries[slot], vacant, measurement);
      if (found == vacant || found == measurement) return found == measurement;
    }
  }
};

inline constexpr int shared_entries_per_id = 3;
inline constexpr int own_entries_per_id = 3;

/// A GPU clears the shared table in passing. The host first sees whether any id needs it.
template <class Space>
inline constexpr bool clears_table = !runs_on_host<Space>;

/// Clears the tables, reads the candidates and checks them, all in one launch.
template <class Space>
struct Prepare {
  Input<Space> input;
  Graph graph;
  IdTable table;
  int min_measurements;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i, Finding& first) const {
    if (i < graph.id_count) {
      if (input.ids[i] >= static_cast<std::uint64_t>(graph.id_count)) first = min(first, large_ids);
      graph.measurements[i] = {worse_than_all, 0};
      for (std::int64_t part = 0; clears_table<Space> && part < shared_entries_per_id; ++part) {
        table.entries[part * graph.id_count + i] = IdTable::vacant;
      }
    }
    if (i == 0) {
      graph.status->given_up = by_none;
      for (int& list : graph.status->long_lists) list = nobody;
    }
    if (i < input.offsets.size()) first = min(first, check_offset(i));
    if (i < graph.candidate_count) first = min(first, read_candidate(static_cast<int>(i)));
  }

  [[nodiscard]] KOKKOS_FUNCTION Finding check_offset(std::int64_t i) const {
    const std::uint64_t offset = input.offsets[i];
    if (offset > static_cast<std::uint64_t>(graph.id_count))
      return i * fault_kinds + offset_outside;
    if (i > 0 && offset < input.offsets[i - 1]) return i * fault_kinds + offset_falls;
    return small_ids;
  }

  /// Every candidate starts at the worst key that it could have, with one alarm for its first
  /// visit.
  [[nodiscard]] KOKKOS_FUNCTION Finding read_candidate(int i) const {
    const std::uint64_t begin = input.offsets[i];
    auto length = static_cast<int>(input.offsets[i + 1] - begin);
    if (length < min_measurements) length = -1;
    const float quality = input.quality[i];
    const bool fits = graph.keys.fits(length);
    const Key tie = Key{~image_of(quality)} << graph.keys.index_bits | static_cast<Key>(i);
    const Key key =
        length > 0 && fits ? graph.keys.with_shared(tie, length, length) : nothing_shared;
    graph.candidates[i] = {key, static_cast<int>(begin), length, 1, nobody, false, nobody};
    if (!is_finite(quality)) return Finding{i} * fault_kinds + quality_not_finite;
    return fits ? small_ids : needs_ranked_keys;
  }
};

/// Links a candidate to its measurements, counts it among their holders and offers its first key.
template <class Space, class Ids>
struct LinkIds {
  static constexpr int longest_to_compare = 24;

  Ids ids;
  Graph graph;
  IdTable table;
  std::uint32_t* own_entries;
  int longest_for_lanes;  ///< In the sweep, which finds longer candidates in lists.

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Crew<Space>& crew, const Visited& c,
                                              const Agenda<Space>& /*agenda*/) const {
    const Key key = graph.candidates[c.index].key;
    const bool hashed = graph.status->finding == large_ids;
    const bool is_long = c.length() > longest_to_compare;
    const SeenSet own{own_entries + std::int64_t{c.begin} * own_entries_per_id,
                      static_cast<std::uint32_t>(c.length()) * own_entries_per_id};
    if (is_long) {
      for (std::uint32_t i = crew.rank(); i < own.size; i += crew.size())
        own.entries[i] = SeenSet::vacant;
      crew.sync();
    }
    for (int i = c.begin + crew.rank(); i < c.end; i += crew.size()) {
      if (fetches_ahead<Space>(graph)) fetch_ahead(i, hashed);
      const int m = hashed ? table.elect<Space>(ids, i) : place_of(static_cast<int>(ids[i]));
      const bool repeat = is_long ? own.insert<Space>(m) : occurs_before(c.begin, i);
      graph.links[i] = Link(m, repeat);
      if (repeat) continue;
      atomic_add<Space>(&graph.measurements[m].holders, holder(c.index));
      atomic_min<Space>(&graph.measurements[m].best, key);
    }
    if (c.length() > longest_for_lanes && crew.leads()) {
      int* const list = &graph.status->long_lists[c.index % long_list_count];
      graph.candidates[c.index].next = atomic_exchange<Space>(list, c.index);
    }
  }

  /// A GPU takes the atomics on one cache line in turn, so neighbouring ids are placed far apart.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int place_of(int small_id) const {
    constexpr int runs = runs_on_host<Space> ? 1 : 128;
    const int run_length = graph.id_count / runs;
    return small_id < runs * run_length ? small_id % runs * run_length + small_id / runs : small_id;
  }

  /// Asks for the memory that a later id will need.
  KOKKOS_FORCEINLINE_FUNCTION void fetch_ahead(int position, bool hashed) const {
    constexpr int distance = 24;
    const std::uint64_t id = ids[min(position + distance, graph.id_count - 1)];
    if (hashed) {
      prefetch(table.entries + first_slot(draw(0, id), table.size), 0);
    } else {
      prefetch(graph.measurements + id, 0);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool occurs_before(int begin, int position) const {
    const std::uint64_t id = ids[position];
    bool found = false;
    for (int i = begin; i < position; ++i) found |= ids[i] == id;
    return found;
  }
};

}  // namespace sagitta::detail::ambiguity
