#pragma once

// A middle's doublets: finding them in the grid, and ordering the tops by cot θ.

#include <sagitta/detail/seeding/grid.hpp>
#include <sagitta/detail/seeding/lists.hpp>
#include <sagitta/detail/seeding/room.hpp>

namespace sagitta::detail::seeding {

/// The most doublets that one round of tests finds.
inline constexpr int most_at_once = 32;

/// Adds the slots of one side's doublets to the `found` in `room.words`. It counts on past the
/// room.
KOKKOS_FORCEINLINE_FUNCTION void list_doublets(const Rules& rules, const Grid& grid,
                                               const Axes& axes, const Position& middle,
                                               const Aim& aim, float side, const Room& room,
                                               int& found) {
  const Wedge wedge(rules, axes, aim, side);
  const int last_ring = wedge.last_ring();
  const int sectors = grid.shape.sectors;
  const auto test_pack = [&](int first, int end) {
    const Position* pack = grid.positions + first;
    const int size = pack_size() == 1 ? 1 : min(end - first, pack_size());
    int passes[pack_size()];
    // Rounding up spares the vector code a scalar tail.
    const int padded = pack_size() == 1 ? 1 : (size + position_padding - 1) & -position_padding;
    for (int k = 0; k < padded; ++k) {
      const Position other = pack[k];
      passes[k] = rules.is_doublet(middle, other, side);
    }
    // A middle that overflows starts again, so a lone thread may spoil the last places.
    const int last_start = room.capacity.words - most_at_once;
    int* const places = room.words + min(found, last_start);
    int added = 0;
    for (int k = 0; k < size; ++k) {
      const int adds = pack_size() > 1 || first < end ? passes[k] : 0;
      const int place = grow(added, adds);
      if (stores(adds != 0 && found <= last_start)) places[place] = first + k;
    }
    found += added;
  };
  lanes::sync();
  for (int base = wedge.first_ring(); base <= last_ring; base += lanes::width()) {
    const int ring = base + lanes::index();
    const Window own = wedge.window(min(ring, last_ring));
    const int runs = own.end_sector < own.first_sector ? 2 * own.rows : own.rows;
    deal_out(0, ring <= last_ring ? runs : 0, [&](int owner, int run, bool present) {
      int first = lanes::shuffle(own.first_sector, owner);
      int end = lanes::shuffle(own.end_sector, owner);
      int row = lanes::shuffle(own.first_row, owner);
      if (end < first) {
        first = run % 2 == 0 ? first : 0;
        end = run % 2 == 0 ? sectors : end;
        run /= 2;
      }
      row = (row + run) * sectors;
      const int first_slot = grid.offsets[row + first];
      const int end_slot = present ? grid.offsets[row + end] : first_slot;
      const int packs = unsigned(end_slot - first_slot + pack_size() - 1) / pack_size();
      deal_out(0, packs, [&](int holder, int pack, bool is_dealt) {
        const int end_of_run = lanes::shuffle(end_slot, holder);
        test_pack(lanes::shuffle(first_slot, holder) + pack * pack_size(),
                  is_dealt ? end_of_run : 0);
      });
    });
  }
  lanes::sync();
}

/// Where the slots of a middle's doublets stand in `Room::words`.
struct Doublets {
  Range bottoms;
  Range tops;
};

/// A side is empty if the other was found to be. The side nearer to an edge of the points goes
/// first, since it is the likelier to be empty.
KOKKOS_FORCEINLINE_FUNCTION Doublets find_doublets(const Rules& rules, const Grid& grid,
                                                   const Axes& axes, const Position& middle,
                                                   const Room& room) {
  const Real inside = middle.r - axes.r.low;
  const Real outside = axes.r.high - middle.r;
  Doublets both{};
  if (min(inside, outside) <= rules.options.min_dr) return both;
  const Aim aim(rules, middle);
  float side = 4 * inside < outside ? inward : outward;
  for (int found = 0, turn = 0; turn < 2; ++turn, side = -side) {
    const int first = found;
    list_doublets(rules, grid, axes, middle, aim, side, room, found);
    if (found == first) break;
    if (side == inward) both.bottoms = {first, found - first};
    if (side == outward) both.tops = {first, found - first};
  }
  return both;
}

/// A middle's tops in buckets of cot θ, so that a bottom meets only those near its own.
class Tops {
 public:
  /// The least `Capacity::words` that these doublets need. More give finer buckets.
  static KOKKOS_FORCEINLINE_FUNCTION int words_needed(const Doublets& found) {
    return words_before_buckets(found) + found.tops.count / 2 + most_at_once;
  }

  KOKKOS_FORCEINLINE_FUNCTION Tops(const Rules& rules, const Grid& grid, const Middle& middle,
                                   const Room& room, const Doublets& found)
      : slots_(room.words + found.tops.first),
        doublets_(reinterpret_cast<Doublet*>(room.words + words_of_slots(found))),
        by_cot_(reinterpret_cast<int*>(doublets_ + found.tops.count)),
        starts_(reinterpret_cast<std::uint32_t*>(room.words + words_before_buckets(found))),
        cot_(measure(grid, middle, found.tops.count, buckets(found, room.capacity))) {
    // In buckets, with room for rounding. √(1 + cot²) is below 0.415 + max(cot, 0.415 cot + 0.586),
    // and the error of a difference is at most the sum of the two errors.
    bucket_count_ = static_cast<float>(cot_.bins);
    nought_ = 0 * bucket_count_;
    width_per_cot_ = (1.001F * rules.softest_kink + 1e-6F) * cot_.bins_per_unit;
    least_width_ =
        0.415F * width_per_cot_ + buckets_per_error() * widest_error_ + 1e-5F * bucket_count_;

    // Counts stand two places up and starts one, so that placing the tops leaves the starts.
    SAGITTA_KEEP_ROLLED
    for (int i = lanes::index(); i < cot_.bins + 2; i += lanes::width()) starts_[i] = 0;
    lanes::sync();
    SAGITTA_KEEP_ROLLED
    for (int i = lanes::index(); i < found.tops.count; i += lanes::width()) {
      count_in_team(starts_ + 2 + cot_.bin(doublets_[i].cot));
    }
    lanes::sync();
    add_up(starts_ + 2, cot_.bins);
    lanes::sync();
    SAGITTA_KEEP_ROLLED
    for (int i = lanes::index(); i < found.tops.count; i += lanes::width()) {
      by_cot_[count_in_team(starts_ + 1 + cot_.bin(doublets_[i].cot))] = i;
    }
    lanes::sync();
  }

  /// Holds every top that can make a triplet with `bottom`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Range near(const Doublet& bottom) const {
    const Real cot = abs(bottom.cot);
    Real width = least_width_ + width_per_cot_ * max(cot, 0.415F * cot + 0.586F);
    if (bottom.error > 0) width += buckets_per_error() * sqrt(bottom.error);
    const Real centre = (bottom.cot - cot_.low) * cot_.bins_per_unit;
    const auto start_at = [this](Real bucket) {
      return static_cast<int>(
          starts_[static_cast<int>(clamp(bucket, nought_, bucket_count_).value)]);
    };
    const int first = start_at(centre - width);
    return {first, start_at(centre + width + 1) - first};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Doublet& doublet(int i) const {
    return doublets_[by_cot_[i]];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int slot(int i) const { return slots_[by_cot_[i]]; }

 private:
  static constexpr int doublet_words = sizeof(Doublet) / sizeof(int);

  static KOKKOS_FORCEINLINE_FUNCTION int words_of_slots(const Doublets& found) {
    return (found.bottoms.count + found.tops.count + doublet_words - 1) & -doublet_words;
  }
  static KOKKOS_FORCEINLINE_FUNCTION int words_before_buckets(const Doublets& found) {
    return words_of_slots(found) + (doublet_words + 1) * found.tops.count;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real buckets_per_error() const {
    return 1.001F * cot_.bins_per_unit;
  }

  /// It balances the cost of the buckets against that of the pairs which they fail to part.
  static KOKKOS_FORCEINLINE_FUNCTION int buckets(const Doublets& found, const Capacity& capacity) {
    const float pairs =
        static_cast<float>(found.bottoms.count) * static_cast<float>(found.tops.count);
    return min(static_cast<int>(4 * sqrt(pairs)), capacity.words - words_before_buckets(found) - 2);
  }

  KOKKOS_FORCEINLINE_FUNCTION Axis measure(const Grid& grid, const Middle& middle, int count,
                                           int bins) {
    float least = highest<float>();
    float most = lowest<float>();
    float error = 0;
    SAGITTA_KEEP_ROLLED
    for (int i = lanes::index(); i < count; i += lanes::width()) {
      const int own = slots_[i];
      const Doublet top = middle.doublet(grid.positions[own], grid.variance(own), outward);
      doublets_[i] = top;
      least = min(least, top.cot.value);
      most = max(most, top.cot.value);
      error = max(error, top.error.value);
    }
    widest_error_ = grid.variances ? sqrt(lanes::greatest(error)) : 0;
    return {lanes::least(least), lanes::greatest(most), bins};
  }

  /// Replaces counts by their inclusive sums. Each lane takes a stretch of odd length, which keeps
  /// the lanes in different banks of a GPU's scratch.
  static KOKKOS_FORCEINLINE_FUNCTION void add_up(std::uint32_t* counts, int size) {
    const int each = (size + lanes::width() - 1) / lanes::width() | 1;
    const int first = lanes::index() * each;
    const int end = min(first + each, size);
    std::uint32_t own = 0;
    SAGITTA_KEEP_ROLLED
    for (int i = first; i < end; ++i) own += counts[i];
    std::uint32_t sum = lanes::inclusive_sum(own) - own;
    SAGITTA_KEEP_ROLLED
    for (int i = first; i < end; ++i) counts[i] = sum += counts[i];
  }

  const int* slots_;
  Doublet* doublets_;
  int* by_cot_;
  std::uint32_t* starts_;
  Real widest_error_;
  Axis cot_;
  Real bucket_count_;
  Real nought_;  // GCC clamps at a literal 0 with a branch, which is hard to predict here
  Real least_width_;
  Real width_per_cot_;
};

}  // namespace sagitta::detail::seeding
