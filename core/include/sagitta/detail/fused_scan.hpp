#pragma once

// An integer scan in one launch, with the caller's own load and store: "flag, scan, scatter".

#include <cstdint>
#include <sagitta/detail/team.hpp>
#include <sagitta/detail/tile_chain.hpp>
#include <sagitta/launch.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta::detail {

template <int Threads, int Items, int Resident>
struct ScanShape {
  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int resident = Resident;
};

/// Many short tiles: for small inputs, and for loads and stores that do real work.
using ShortTiles = ScanShape<256, 8, 1>;

/// Few long tiles: for streaming small items at the speed of memory.
template <int ItemBytes>
using LongTiles = ScanShape<256, 128 / ItemBytes, 4>;

/// An item that counts as 0 or 1, alone or as a base. Lanes add those with one vote.
struct Flag {
  bool is_set;
  template <std::integral T>
  KOKKOS_FORCEINLINE_FUNCTION explicit operator T() const {
    return is_set ? 1 : 0;
  }
};

template <class Space, class T, class Shape, class Load, class Store>
struct FusedScan {
  using Team = detail::Team<Space, Shape::threads, Shape::resident>;
  using Item = std::invoke_result_t<const Load&, std::int64_t>;
  using Sum = std::make_unsigned_t<T>;  // wraps where T would overflow
  static constexpr int items = runs_on_host<Space> ? 32768 / sizeof(Item) : Shape::items;
  static constexpr int tile_size = Team::size * items;

  struct Shared {
    Sum group_prefix[Team::groups];
    Sum tile_prefix;
    Ticket ticket;
  };

  TileChain<Sum> chain;
  DeviceCount count;  // with no `value`, the bound is the count
  Load load;
  Store store;
  T* total;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    if (team.rank() == 0) shared.ticket = chain.draw();
    const std::int64_t size =
        count.value ? min<std::int64_t>(*count.value, count.bound) : count.bound;
    team.barrier();
    const std::int64_t left = size - std::int64_t{shared.ticket.tile} * tile_size;
    if (left > tile_size) {
      scan_tile<false>(team, shared, tile_size);
    } else if (left > 0 || shared.ticket.tile == 0) {
      scan_tile<true>(team, shared, static_cast<int>(left));
    }
  }

  template <bool Last>
  KOKKOS_FORCEINLINE_FUNCTION void scan_tile(const Team& team, Shared& shared, int filled) const {
    const int offset = team.group() * Team::width * items + team.lane();
    const std::int64_t first = std::int64_t{shared.ticket.tile} * tile_size + offset;
    const int rounds = Team::template rounds<items>(filled);
    const auto present = [=](int k) { return !Last || offset + k * Team::width < filled; };

    Item item[items];
    Sum sum = 0;
    SAGITTA_UNROLL
    for (int k = 0; k < rounds; ++k) item[k] = present(k) ? load(first + k * Team::width) : Item{};
    SAGITTA_UNROLL
    for (int k = 0; k < rounds; ++k) sum += static_cast<T>(item[k]);

    sum = group_prefix<Last>(team, shared, lanes::sum(sum));
    SAGITTA_UNROLL
    for (int k = 0; k < rounds; ++k) {
      const Sum before = advance(sum, item[k]);
      if (present(k)) store(first + k * Team::width, static_cast<T>(before), item[k]);
    }
  }

  /// Adds all lanes' items to `sum`, and returns the sum before this lane's.
  static KOKKOS_FORCEINLINE_FUNCTION Sum advance(Sum& sum, const Item& item) {
    const Sum start = sum;
    if constexpr (std::is_base_of_v<Flag, Item> && Team::width > 1) {
      const std::uint32_t set = lanes::ballot(item.is_set);
      sum += popcount(set);
      return start + popcount(set & lanes::below());
    } else {
      const Sum own = static_cast<T>(item);
      const Sum inclusive = lanes::inclusive_sum(own);
      sum += lanes::shuffle(inclusive, Team::width - 1);
      return start + inclusive - own;
    }
  }

  /// The sum of everything before this group's items.
  template <bool Last>
  KOKKOS_FORCEINLINE_FUNCTION Sum group_prefix(const Team& team, Shared& shared, Sum own) const {
    if (team.lane() == 0) shared.group_prefix[team.group()] = own;
    team.barrier();
    if (team.group() == 0) {
      const Sum tile_total = lanes::exclusive_scan<Team::groups>(shared.group_prefix);
      const Sum before = chain.prefix(shared.ticket, tile_total);
      if (team.lane() == 0) {
        shared.tile_prefix = before;
        if (Last && total) *total = static_cast<T>(before + tile_total);
      }
    }
    team.barrier();
    return shared.tile_prefix + shared.group_prefix[team.group()];
  }
};

/// For each i in [0, count), calls `item = load(i)` once and later, on the same thread,
/// `store(i, sum of the items before i, item)`. An item is anything that static_cast turns into
/// the integer T, so a struct can carry more from load to store; `Item{}` must count as zero.
/// A store may run before a load of another index. `total`, if given, gets the sum of all items.
/// It is one launch and does not wait. `count` may be a DeviceCount.
template <class T, class Shape = ShortTiles, class Space, class Load, class Store>
void fused_scan(const char* label, const Space& exec, Workspace<Space>& work, DeviceCount count,
                const Load& load, const Store& store, std::type_identity_t<T>* total = nullptr) {
  using Kernel = FusedScan<Space, T, Shape, Load, Store>;
  Scratch scratch(exec, work);
  const std::int64_t tiles = max<std::int64_t>(divide_up(count.bound, Kernel::tile_size), 1);
  for_each_team(label, exec, tiles, Kernel{{scratch, tiles}, count, load, store, total});
}

template <class T, class Shape = ShortTiles, class Space, class Load, class Store>
void fused_scan(const char* label, const Space& exec, Workspace<Space>& work, std::int64_t count,
                const Load& load, const Store& store, std::type_identity_t<T>* total = nullptr) {
  fused_scan<T, Shape>(label, exec, work, DeviceCount{nullptr, count}, load, store, total);
}

}  // namespace sagitta::detail
