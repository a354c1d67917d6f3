#pragma once

// Made-up candidates for the tests and the benchmarks, each a pure function of its arguments.

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <sagitta/io/candidates.hpp>
#include <sagitta/random.hpp>
#include <vector>

namespace sagitta::workloads {

struct CandidateShape {
  int count;
  int shortest;
  int longest;
  std::uint64_t largest_id;

  [[nodiscard]] constexpr CandidateShape divided_by(int n) const {
    return {count / n, shortest, longest, largest_id / n};
  }
};

/// A shape, with the number and the index sum of the candidates that traccc 1.6 keeps at seed 42.
struct KnownShape {
  const char* name;
  CandidateShape shape;
  std::int64_t kept;
  std::int64_t index_sum;
};

inline constexpr KnownShape standard{"standard", {50'000, 1, 10, 20'000}, 1304, 32771915};
inline constexpr KnownShape sparse{"sparse", {5'000, 3, 10, 1'000'000}, 4578, 11409454};
inline constexpr KnownShape dense{"dense", {5'000, 3, 10, 100}, 7, 5889};
inline constexpr KnownShape lengthy{"long", {10'000, 3, 500, 10'000}, 2, 10618};
inline constexpr KnownShape million{"million", {1'000'000, 3, 10, 2'000'000}, 127193, 63493175246};

inline void append(io::CandidateList& to, const io::CandidateList& from, int candidate) {
  to.ids.insert(to.ids.end(), from.ids.begin() + from.offsets[candidate],
                from.ids.begin() + from.offsets[candidate + 1]);
  to.end_candidate(from.quality[candidate]);
}

inline std::vector<int> random_order(int count, std::uint64_t seed) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [seed](int a, int b) { return draw(seed, a) < draw(seed, b); });
  return order;
}

inline io::CandidateList shuffled(const io::CandidateList& list, std::uint64_t seed) {
  io::CandidateList result;
  for (const int c : random_order(static_cast<int>(list.quality.size()), seed)) {
    append(result, list, c);
  }
  return result;
}

/// Uniform lengths and ids, which may repeat inside a candidate, and distinct p-values.
inline io::CandidateList random_candidates(const CandidateShape& shape, std::uint64_t seed = 42) {
  const std::vector<int> order = random_order(shape.count, seed + 2);
  io::CandidateList list;
  for (int c = 0; c < shape.count; ++c) {
    const std::uint64_t length =
        shape.shortest + draw(seed, c) % (shape.longest - shape.shortest + 1);
    for (std::uint64_t k = 0; k < length; ++k) {
      list.ids.push_back(draw(seed + 1, list.ids.size()) % (shape.largest_id + 1));
    }
    list.end_candidate(0);
  }
  for (int rank = 0; rank < shape.count; ++rank) {
    list.quality[order[rank]] = static_cast<float>((rank + 1.0) / (shape.count + 1.0));
  }
  return list;
}

/// Candidate c holds `ids_of(c)`, and its p-value rises with c.
template <class IdsOf>
io::CandidateList rising_candidates(int count, IdsOf ids_of) {
  io::CandidateList list;
  for (int c = 0; c < count; ++c) {
    for (const std::uint64_t id : ids_of(static_cast<std::uint64_t>(c))) list.ids.push_back(id);
    list.end_candidate(static_cast<float>((c + 1.0) / (count + 1.0)));
  }
  return list;
}

/// Each shares one measurement with the next, so every removal waits for the one before.
inline io::CandidateList chain(int count) {
  return rising_candidates(count, [](std::uint64_t c) {
    return std::array{2 * c, 2 * c + 1, 2 * c + 2};
  });
}

/// All hold one measurement.
inline io::CandidateList hub(int count) {
  return rising_candidates(count, [](std::uint64_t c) {
    return std::array{std::uint64_t{0}, 2 * c + 1, 2 * c + 2};
  });
}

/// Adds a candidate that holds the ids from 0 to `length` − 1.
inline io::CandidateList with_giant(io::CandidateList list, int length) {
  for (int id = 0; id < length; ++id) list.ids.push_back(id);
  list.end_candidate(0.5F);
  return list;
}

/// One candidate of `length` ids among as many short ones, which hold about half of its ids.
inline io::CandidateList giant(int length) {
  return with_giant(random_candidates({length, 3, 10, 10 * static_cast<std::uint64_t>(length)}),
                    length);
}

/// Adds `chains` chains of 2 · `pairs` candidates each, out of order and worse than all others. The
/// last of each holds a part of the list's ids, which therefore stay shared until that chain ends.
inline io::CandidateList held_back(io::CandidateList list, int chains, int pairs) {
  const std::vector<std::uint64_t> held = list.ids;
  const int length = 2 * pairs;
  std::uint64_t first_id = *std::max_element(held.begin(), held.end()) + 1;
  for (int part = 0; part < chains; ++part, first_id += length + 1) {
    for (const int place : random_order(length, part)) {
      list.ids.insert(list.ids.end(), 2, first_id + place);
      if (place + 1 < length) {
        list.ids.push_back(first_id + place + 1);
      } else {
        for (std::size_t i = part; i < held.size(); i += chains) list.ids.push_back(held[i]);
      }
      list.end_candidate(static_cast<float>(place) * 1e-12F);
    }
  }
  return list;
}

/// The same candidates under ids that are spread over all 64 bits.
inline io::CandidateList with_sparse_ids(io::CandidateList list) {
  for (std::uint64_t& id : list.ids) id = draw(1, id);
  return list;
}

}  // namespace sagitta::workloads
