#pragma once

// One pass of the radix sort in one launch. A team orders its tile by digit in team memory, learns
// by look-back where each digit's records go, and writes them out in runs.

#include <cstdint>
#include <sagitta/atomic.hpp>
#include <sagitta/detail/records.hpp>
#include <sagitta/detail/team.hpp>

namespace sagitta::detail {

inline constexpr int radix_bits = 8;
inline constexpr int radix = 1 << radix_bits;

/// The look-back of one pass, with one word for each tile and digit. The top bit alternates with
/// the pass, so the words are cleared only once. Below it is a tile's own count or, raised by
/// `running`, the place where the digit's records end after that tile.
struct DigitChain {
  static constexpr std::uint32_t running = 1U << 16;
  static constexpr int reach = 4;  // tiles read at once

  std::uint32_t* posts;
  std::uint32_t parity;

  KOKKOS_FORCEINLINE_FUNCTION void post(int tile, int digit, std::uint32_t value) const {
    store_relaxed(posts + tile * radix + digit, value | parity);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t look_back(int tile, int digit) const {
    std::uint32_t sum = 0;
    for (int nearest = tile - 1;; let_others_run()) {
      std::uint32_t seen[reach];
      for (int k = 0; k < reach; ++k) {
        seen[k] = load_relaxed(posts + max(nearest - k, 0) * radix + digit) ^ parity;
      }
      SAGITTA_UNROLL
      for (int k = 0; k < reach; ++k) {
        if (seen[k] >= sign_bit<std::uint32_t>) break;  // still the last pass's
        sum += seen[k];
        if (seen[k] >= running) return sum - running;
        --nearest;
      }
    }
  }
};

template <class Space, class Order>
struct RadixPass {
  using Team = detail::Team<Space, 384, 2>;
  using Word = typename Order::Word;
  static constexpr int tile_size = 30720 / sizeof(Word);
  static constexpr int items = tile_size / Team::size;

  struct Shared {
    union {
      Word keys[tile_size];
      std::uint32_t values[tile_size];
    };
    std::uint32_t cursors[Team::groups][radix];  // a group's count of a digit, then its next slot
    std::uint32_t starts[radix + 1];             // a digit's first slot in the tile
    std::uint32_t shifts[radix];                 // from a slot to its place in the output
    int tile;
  };

  /// What a thread keeps of a record it read (its slot) and of one it writes (its digit).
  struct Route {
    std::uint32_t slot_and_digit;
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t slot() const {
      return slot_and_digit & 0xFFFFU;
    }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t digit() const {
      return slot_and_digit >> 16;
    }
  };

  SortJob<Order> job;
  const std::uint32_t* histogram;
  int* tickets;
  DigitChain chain;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    if (team.rank() == 0) shared.tile = atomic_add<Space>(tickets, 1);
    for (int d = team.lane(); d < radix; d += Team::width) shared.cursors[team.group()][d] = 0;
    team.barrier();
    const int filled = job.size - shared.tile * tile_size;
    if (filled >= tile_size) {
      sort_tile<true>(team, shared, tile_size);
    } else {
      sort_tile<false>(team, shared, filled);
    }
  }

  /// The last tile is padded with the last key, which ends up in the slots that are not written.
  template <bool Full>
  KOKKOS_FORCEINLINE_FUNCTION void sort_tile(const Team& team, Shared& shared, int filled) const {
    const int rounds = Team::template rounds<items>(filled);
    const int offset = team.group() * Team::width * items + team.lane();
    const std::uint32_t first = shared.tile * tile_size + offset;
    const auto present = [=](int k) { return Full || offset + k * Team::width < filled; };
    std::uint32_t* cursors = shared.cursors[team.group()];

    Word key[items];
    SAGITTA_UNROLL
    for (int k = 0; k < rounds; ++k) {
      key[k] = present(k) ? job.from.keys[first + k * Team::width] : job.order.last();
    }
    SAGITTA_UNROLL
    for (int k = 0; k < rounds; ++k) count_in_team(cursors + job.digit_of(key[k]));
    set_cursors(team, shared);

    Route route[items];
    SAGITTA_UNROLL
    for (int k = 0; k < rounds; ++k) {
      route[k] = {claim_slot(cursors, job.digit_of(key[k]))};
      shared.keys[route[k].slot_and_digit] = key[k];
    }

    std::uint32_t value[items];
    const auto read_values = [&](int word) {
      SAGITTA_UNROLL
      for (int k = 0; k < rounds; ++k) {
        value[k] = present(k) ? job.from.value(first + k * Team::width, word) : 0;
      }
    };
    if (job.value_words > 0) read_values(0);  // they arrive during the look-back
    set_shifts(team, shared);
    write_keys<Full>(team, shared, filled, route);
    for (int word = 0; word < job.value_words; ++word) {
      if (word > 0) read_values(word);
      write_values<Full>(team, shared, filled, route, value, job.to.values.beside(word));
    }
  }

  /// Posts the tile's counts, and turns each group's counts into its first slots.
  KOKKOS_FORCEINLINE_FUNCTION void set_cursors(const Team& team, Shared& shared) const {
    team.barrier();
    for (int d = team.rank(); d < radix; d += Team::size) {
      std::uint32_t count = 0;
      for (int group = 0; group < Team::groups; ++group) count += shared.cursors[group][d];
      shared.starts[d] = count;
      if (shared.tile > 0) {
        chain.post(shared.tile, d, count);
      } else {
        shared.shifts[d] = histogram[d];
      }
    }
    team.barrier();
    if (team.group() == 0) {
      const std::uint32_t total = lanes::exclusive_scan<radix>(shared.starts);
      if (team.lane() == 0) shared.starts[radix] = total;
      if (shared.tile == 0) lanes::exclusive_scan<radix>(shared.shifts);
    }
    team.barrier();
    for (int d = team.rank(); d < radix; d += Team::size) {
      std::uint32_t slot = shared.starts[d];
      for (int group = 0; group < Team::groups; ++group) {
        const std::uint32_t count = shared.cursors[group][d];
        shared.cursors[group][d] = slot;
        slot += count;
      }
    }
    team.barrier();
  }

  /// Lanes with one digit take consecutive slots in lane order, which keeps the sort stable.
  static KOKKOS_FORCEINLINE_FUNCTION std::uint32_t claim_slot(std::uint32_t* cursors,
                                                              std::uint32_t digit) {
    const std::uint32_t peers = lanes::peers(digit);
    const std::uint32_t slot = cursors[digit] + popcount(peers & lanes::below());
    lanes::sync();
    if (peers >> lanes::index() == 1) cursors[digit] = slot + 1;
    lanes::sync();
    return slot;
  }

  KOKKOS_FORCEINLINE_FUNCTION void set_shifts(const Team& team, Shared& shared) const {
    for (int d = team.rank(); d < radix; d += Team::size) {
      const std::uint32_t place =
          shared.tile > 0 ? chain.look_back(shared.tile, d) : shared.shifts[d];
      const std::uint32_t shift = place - shared.starts[d];
      chain.post(shared.tile, d, DigitChain::running + shift + shared.starts[d + 1]);
      shared.shifts[d] = shift;
    }
    team.barrier();
  }

  template <bool Full>
  KOKKOS_FORCEINLINE_FUNCTION void write_keys(const Team& team, Shared& shared, int filled,
                                              Route* route) const {
    SAGITTA_UNROLL
    for (int k = 0; k < Team::template rounds<items>(filled); ++k) {
      const int slot = k * Team::size + team.rank();
      const Word key = shared.keys[slot];
      const std::uint32_t digit = job.digit_of(key);
      route[k].slot_and_digit |= digit << 16;
      if (Full || slot < filled) job.to.keys[shared.shifts[digit] + slot] = key;
    }
  }

  template <bool Full>
  static KOKKOS_FORCEINLINE_FUNCTION void write_values(const Team& team, Shared& shared, int filled,
                                                       const Route* route,
                                                       const std::uint32_t* value,
                                                       Column<std::uint32_t> to) {
    const int rounds = Team::template rounds<items>(filled);
    team.barrier();
    SAGITTA_UNROLL
    for (int k = 0; k < rounds; ++k) shared.values[route[k].slot()] = value[k];
    team.barrier();
    SAGITTA_UNROLL
    for (int k = 0; k < rounds; ++k) {
      const int slot = k * Team::size + team.rank();
      if (Full || slot < filled) to[shared.shifts[route[k].digit()] + slot] = shared.values[slot];
    }
  }
};

/// A pass by one host thread, which needs no tiles: records go straight to their places.
template <class Space, class Order>
struct LonePass {
  using Team = detail::Team<Space, 1>;
  struct Shared {
    std::uint32_t cursors[radix];
  };

  SortJob<Order> job;
  const std::uint32_t* histogram;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& /*team*/, Shared& shared) const {
    for (int d = 0; d < radix; ++d) shared.cursors[d] = histogram[d];
    lanes::exclusive_scan<radix>(shared.cursors);
    if (job.value_words == 0) return scatter(shared.cursors, 0);
    if (job.value_words == 1) return scatter(shared.cursors, 1);
    scatter(shared.cursors, job.value_words);
  }

  KOKKOS_FORCEINLINE_FUNCTION void scatter(std::uint32_t* cursors, int value_words) const {
    constexpr int ahead = 16;  // a processor follows far fewer streams than there are digits
    for (int i = 0; i < job.size; ++i) {
      const auto key = job.from.keys[i];
      const std::uint32_t place = cursors[job.digit_of(key)]++;
      job.to.keys[place] = key;
      prefetch(&job.to.keys[place], ahead * sizeof(key));
      for (int word = 0; word < value_words; ++word) {
        job.to.values.beside(word)[place] = job.from.value(i, word);
      }
      if (value_words > 0) prefetch(&job.to.values[place], ahead * 4);
    }
  }
};

}  // namespace sagitta::detail
