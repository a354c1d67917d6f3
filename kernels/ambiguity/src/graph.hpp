#pragma once

// What the stages of ambiguity resolution share: who holds which measurement, and at what key.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <sagitta/scalar.hpp>

namespace sagitta::detail::ambiguity {

/// A candidate's place in the order of removal: its shared fraction above its tie-break. The
/// larger key goes first. No two candidates have the same key, and a key only ever falls.
using Key = std::uint64_t;

inline constexpr Key nothing_shared = 0;
inline constexpr Key worse_than_all = ~Key{0};
inline constexpr int nobody = -1;

/// How keys are laid out. A direct key has room for the p-value and the index themselves, which
/// needs short candidates. A ranked key has the candidate's rank among ties, which needs a sort.
struct KeyLayout {
  int index_bits;      ///< Of the index, or of the rank, at the bottom of a key.
  int fraction_bits;   ///< Of a direct key.
  const int* by_rank;  ///< The candidates from best to worst, or null for direct keys.

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool ranked() const { return by_rank != nullptr; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int tie_bits() const {
    return ranked() ? index_bits : index_bits + 32;
  }

  /// Fractions with denominators up to L differ by more than 1/L², so direct keys tell them apart.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool fits(int length) const {
    return ranked() || length <= 1 << fraction_bits / 2;
  }

  /// `key` with another shared count, which is at least 1.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Key with_shared(Key key, int shared, int length) const {
    const Key fraction =
        ranked() ? bit_cast<std::uint32_t>(static_cast<float>(shared) / static_cast<float>(length))
                 : static_cast<std::uint32_t>(((shared << fraction_bits) - 1) / length);
    return fraction << tie_bits() | (key & ((Key{1} << tie_bits()) - 1));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int candidate_of(Key key) const {
    const auto index = static_cast<int>(key & ((Key{1} << index_bits) - 1));
    return ranked() ? by_rank[index] : index;
  }
};

struct alignas(32) Candidate {
  Key key;          ///< In the end, the key at which it was removed, or `nothing_shared`.
  int begin;        ///< Its first id.
  int length;       ///< Negative if it is too short to take part.
  int alarms;       ///< Reasons to look at it again. Whoever raises this from 0 must do so.
  int next;         ///< Its successor in a work list.
  bool settled;     ///< It needs no more visits.
  int destination;  ///< Its first id in the result, or `nobody`.
};

/// The live holders of a measurement: their number, under the sum of their indices. One atomic
/// addition updates both, and the sum names the last holder.
using Holders = std::uint64_t;

KOKKOS_FORCEINLINE_FUNCTION Holders holder(int candidate) {
  return static_cast<Holders>(candidate) << 32 | 1;
}
KOKKOS_FORCEINLINE_FUNCTION int count_of(Holders holders) { return static_cast<int>(holders); }
KOKKOS_FORCEINLINE_FUNCTION int last_of(Holders holders) { return static_cast<int>(holders >> 32); }

struct alignas(16) Measurement {
  Key best;  ///< The least key that any holder has offered.
  Holders holders;
};

/// Leads from one id of one candidate to its measurement.
class Link {
 public:
  Link() = default;
  KOKKOS_FUNCTION Link(int measurement, bool repeat)
      : bits_(static_cast<std::uint32_t>(measurement) << 1 | (repeat ? 1U : 0U)) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int measurement() const {
    return static_cast<int>(bits_ >> 1);
  }
  /// True for all but one of a candidate's links to the same measurement.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool repeat() const { return (bits_ & 1U) != 0; }

 private:
  std::uint32_t bits_;
};

/// What the first look at the input found; the least of all findings counts. A bad element is
/// its index · `fault_kinds` + its kind.
using Finding = std::int64_t;
enum FaultKind { offset_outside, offset_falls, quality_not_finite, fault_kinds };
inline constexpr Finding needs_ranked_keys = INT64_MAX - 2;
inline constexpr Finding large_ids = INT64_MAX - 1;
inline constexpr Finding small_ids = INT64_MAX;  ///< All are less than their number.

KOKKOS_FORCEINLINE_FUNCTION bool stops_work(Finding finding) { return finding < large_ids; }

/// Teams of the sweep that serve the long candidates.
inline constexpr int long_list_count = 16;

/// The last stage that left candidates open.
enum GivenUp { by_none, by_sweep, by_walk };

struct Status {
  Finding finding;
  int given_up;
  int long_lists[long_list_count];
};

/// Pointers into the workspace.
struct Graph {
  int candidate_count;
  int id_count;
  KeyLayout keys;
  Candidate* candidates;
  Link* links;                ///< One for each id.
  Measurement* measurements;  ///< At a small id's own place, or one position of a large one.
  Status* status;
};

}  // namespace sagitta::detail::ambiguity
