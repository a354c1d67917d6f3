#pragma once

// Decoupled look-back: each tile posts its own total at once, then its running total, and finds
// its prefix by adding its predecessors' totals back to the nearest running one.

#include <cstdint>
#include <sagitta/atomic.hpp>
#include <sagitta/detail/lanes.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta::detail {

/// The use of Scratch::signals.
namespace signal {
inline constexpr int tickets = 0;   // the call's number above, tickets drawn in it below
inline constexpr int arrivals = 1;  // teams that have finished; the last one resets it
inline constexpr int extreme = 2;   // a maximum over the teams; the last one resets it
inline constexpr int posts = 16;    // from here on, 32 bits of a value under a tag
}  // namespace signal

struct Ticket {
  int tile;
  std::uint32_t call;
};

template <class T>
class TileChain {
 public:
  template <class Space>
  TileChain(Scratch<Space>& scratch, std::int64_t tiles)
      : signals_(scratch.signals(signal::posts + tiles * words)), tiles_(static_cast<int>(tiles)) {}

  /// One thread of each team calls this. Tiles go out in order of arrival, so a tile only ever
  /// waits for teams that are already running.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Ticket draw() const {
    if (tiles_ == 1) return {0, 0};
    const std::uint64_t drawn = atomic_add(signals_ + signal::tickets, 1);
    const Ticket ticket{static_cast<int>(drawn), static_cast<std::uint32_t>(drawn >> 32)};
    if (ticket.tile == tiles_ - 1) {
      store_relaxed(signals_ + signal::tickets, std::uint64_t{ticket.call + 1} << 32);
    }
    return ticket;
  }

  /// The sum of all earlier tiles. One whole group of lanes calls it. Floats add from the left.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T prefix(Ticket ticket, T own_total) const {
    if (tiles_ == 1) return 0;
    T before = 0;
    if (ticket.tile > 0) {
      post(ticket, own, own_total);
      if constexpr (std::is_integral_v<T>) {
        before = look_back(ticket);
      } else {
        before = add_in_order<4>(ticket.tile - 1, ticket.call);
      }
    }
    post(ticket, running, before + own_total);
    return before;
  }

 private:
  static constexpr int words = sizeof(T) / 4;
  static constexpr std::uint32_t own = 1;
  static constexpr std::uint32_t running = 2;

  struct Post {
    T value;
    bool is_running;
  };

  KOKKOS_FORCEINLINE_FUNCTION void post(Ticket ticket, std::uint32_t kind, T value) const {
    if (lanes::index() != 0) return;
    const std::uint64_t tag = std::uint64_t{ticket.call * 4 + kind} << 32;
    const std::uint64_t bits = bit_cast<Bits<T>>(value);
    std::uint64_t* place = signals_ + signal::posts + std::int64_t{ticket.tile} * words;
    store_relaxed(place, tag | (bits & 0xFFFFFFFFU));
    if constexpr (words == 2) store_relaxed(place + 1, tag | bits >> 32);
  }

  /// Waits until each lane has its tile's post. Tiles before the first count as a running zero.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Post await(int tile, std::uint32_t call) const {
    const std::uint64_t* place = signals_ + signal::posts + std::int64_t{max(tile, 0)} * words;
    for (;; let_others_run()) {
      const std::uint64_t low = load_relaxed(place);
      const std::uint64_t high = words == 2 ? load_relaxed(place + 1) : low;
      const std::uint32_t kind = static_cast<std::uint32_t>(low >> 32) - call * 4;
      if (lanes::any((kind != own && kind != running) || low >> 32 != high >> 32)) continue;
      const auto bits = static_cast<Bits<T>>(high << 32 | (low & 0xFFFFFFFFU));
      return {tile < 0 ? T{0} : bit_cast<T>(bits), kind == running};
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T look_back(Ticket ticket) const {
    T sum = 0;
    for (int nearest = ticket.tile - 1;;) {
      const Post seen = await(nearest - lanes::index(), ticket.call);
      const std::uint32_t running_lanes = lanes::ballot(seen.is_running);
      const int last = trailing_zeros(running_lanes);
      sum += lanes::sum(lanes::index() <= last ? seen.value : T{0});
      nearest -= lanes::width();
      if (running_lanes != 0) return sum;
    }
  }

  /// The running total after tile `nearest`. Each lane holds up to `Depth` posts until a running
  /// one lies among them, and the further that reaches, the more tiles finish at once.
  template <int Depth>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T add_in_order(int nearest, std::uint32_t call) const {
    Post seen = await(nearest - lanes::index(), call);
    T sum = 0;
    if constexpr (Depth > 1) {
      if (!lanes::any(seen.is_running))
        sum = add_in_order<Depth - 1>(nearest - lanes::width(), call);
    } else {
      for (; !lanes::any(seen.is_running); seen = await(nearest - lanes::index(), call)) {
        let_others_run();
      }
    }
    const int last = trailing_zeros(lanes::ballot(seen.is_running));
    const T value = lanes::index() <= last ? seen.value : T{0};
    SAGITTA_UNROLL
    for (int lane = lanes::width() - 1; lane >= 0; --lane) sum += lanes::shuffle(value, lane);
    return sum;
  }

  std::uint64_t* signals_;
  int tiles_;
};

}  // namespace sagitta::detail
