// Pairs in one launch: a team searches for a tile of spheres and holds what it finds, learns by
// look-back where the tile's pairs go, and writes them.

#include <sagitta/contacts.hpp>
#include <sagitta/detail/team.hpp>
#include <sagitta/detail/tile_chain.hpp>
#include <sagitta/reduce.hpp>

#include "make_room.hpp"

namespace sagitta::detail {
namespace {

template <class Space>
constexpr int tile_size = runs_on_host<Space> ? 512 : 256;

constexpr int by_kind(SearchKind kind, int open, int periodic, int moving) {
  return kind == SearchKind::open ? open : (kind == SearchKind::periodic ? periodic : moving);
}

struct PairOutput {
  ContactPair* pairs;
  std::int64_t capacity;  // a sphere whose pairs pass it writes none
  std::int64_t* total;
  std::int64_t* tile_tests;  // optional
};

template <class Space, class T, SearchKind Kind>
struct FindPairs {
  /// As many as fit without spilling registers.
  static constexpr int resident = sizeof(T) == 4 ? by_kind(Kind, 5, 4, 3) : by_kind(Kind, 4, 3, 2);
  using Team = detail::Team<Space, tile_size<Space>, resident>;
  static constexpr int tile = tile_size<Space>;
  static constexpr int items = tile / Team::size;
  /// A sphere with more pairs than this searches a second time.
  static constexpr int held = runs_on_host<Space> ? 48 : 16;

  struct Shared {
    std::uint64_t group_pairs[Team::groups];
    std::int64_t group_tests[Team::groups];
    std::uint64_t tile_start;
    Ticket ticket;
    int found[tile][held + 1];  // the spare slot takes what is not kept
  };

  SortedSpheres<T> grid;
  TileChain<std::uint64_t> chain;
  PairOutput output;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    if (team.rank() == 0) shared.ticket = chain.draw();
    team.barrier();
    const int first = shared.ticket.tile * tile;
    const int filled = min(grid.input.size() - first, tile);
    const int rounds = Team::template rounds<items>(filled);

    int counts[items];
    std::uint64_t pairs = 0;
    std::int64_t tests = 0;
    for (int k = 0; k < rounds; ++k) {
      const int item = k + team.rank();
      counts[k] = item < filled ? hold(first + item, shared.found[item], tests) : 0;
      pairs += counts[k];
    }

    auto start = static_cast<std::int64_t>(
        pairs_before(team, shared, pairs, tests, first + filled == grid.input.size()));
    for (int k = 0; k < rounds; ++k) {
      const int item = k + team.rank();
      if (counts[k] > 0 && start + counts[k] <= output.capacity) {
        write(first + item, shared.found[item], counts[k], output.pairs + start);
      }
      start += counts[k];
    }
  }

  /// Leaves the indices of the sphere's first neighbours in `found`, and returns how many it has.
  KOKKOS_FORCEINLINE_FUNCTION int hold(int place, int* found, std::int64_t& tests) const {
    int count = 0;
    tests += search_from<Kind>(grid, place, [&](int other, bool touches) {
      // On the host, a needless store costs less than a branch.
      if (runs_on_host<Space> || touches) found[min(count, held)] = other;
      count += touches ? 1 : 0;
    });
    for (int k = 0; k < min(count, held); ++k) found[k] = grid.order[found[k]];
    return count;
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(int place, const int* found, int count,
                                         ContactPair* pairs) const {
    const int index = grid.order[place];
    if (count <= held) {
      for (int k = 0; k < count; ++k) pairs[k] = grid.pair_of(index, found[k]);
    } else {
      search_from<Kind>(grid, place, [&](int other, bool touches) {
        if (touches) *pairs++ = grid.pair_of(index, grid.order[other]);
      });
    }
  }

  /// The pairs of all earlier threads and tiles.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t pairs_before(const Team& team, Shared& shared,
                                                         std::uint64_t own, std::int64_t tests,
                                                         bool is_last) const {
    const std::uint64_t inclusive = lanes::inclusive_sum(own);
    if (output.tile_tests) tests = lanes::sum(tests);
    if (team.lane() == Team::width - 1) {
      shared.group_pairs[team.group()] = inclusive;
      shared.group_tests[team.group()] = tests;
    }
    team.barrier();
    if (team.group() == 0) {
      const std::uint64_t pairs = lanes::exclusive_scan<Team::groups>(shared.group_pairs);
      const std::uint64_t before = chain.prefix(shared.ticket, pairs);
      if (output.tile_tests) tests = lanes::exclusive_scan<Team::groups>(shared.group_tests);
      if (team.lane() == 0) {
        shared.tile_start = before;
        if (is_last) *output.total = static_cast<std::int64_t>(before + pairs);
        if (output.tile_tests) output.tile_tests[shared.ticket.tile] = tests;
      }
    }
    team.barrier();
    return shared.tile_start + shared.group_pairs[team.group()] + inclusive - own;
  }
};

template <class Space>
std::int64_t tiles_for(int spheres) {
  return max<std::int64_t>(divide_up(spheres, tile_size<Space>), 1);
}

template <class Space, class T>
void find_pairs(const Space& exec, Workspace<Space>& work, const SortedSpheres<T>& grid,
                const PairOutput& output) {
  Scratch scratch(exec, work);
  const std::int64_t tiles = tiles_for<Space>(grid.input.size());
  with_search_for(grid.layout.rule, [&](auto kind) {
    for_each_team("sagitta::contacts::pairs", exec, tiles,
                  FindPairs<Space, T, decltype(kind)::value>{grid, {scratch, tiles}, output});
  });
}

}  // namespace

template <class Space, class T>
ContactCount count_pairs(const Space& exec, Workspace<Space>& work, const SphereInput<T>& input,
                         const ContactOptions& options) {
  Scratch scratch(exec, work);
  const SortedSpheres<T> grid = sort_spheres(exec, work, scratch, input, options);
  const std::int64_t tiles = tiles_for<Space>(input.size());
  auto* tile_tests = scratch.template take<std::int64_t>(tiles);
  auto* count = scratch.template mailbox<ContactCount>();
  find_pairs(exec, work, grid, {nullptr, 0, &count->pairs, tile_tests});
  sagitta::sum(exec, work, Span<std::int64_t, Space>(tile_tests, tiles), &count->distance_tests);
  scratch.wait("sagitta::contacts::count");
  return *count;
}

template <class Space, class T>
void store_pairs(const Space& exec, Workspace<Space>& work, const SphereInput<T>& input,
                 const ContactOptions& options, ContactPairs<Space>& pairs) {
  constexpr const char* label = "sagitta::contacts::pairs";
  pairs.resize(label, 0);
  Scratch scratch(exec, work);
  const SortedSpheres<T> grid = sort_spheres(exec, work, scratch, input, options);
  const auto fill_pairs = [&] {
    return await_result<std::int64_t>(label, exec, work, [&](std::int64_t* total) {
      find_pairs(exec, work, grid, {pairs.data(), pairs.capacity(), total, nullptr});
    });
  };
  const std::int64_t total = fill_pairs();
  const bool fitted = total <= pairs.capacity();
  make_room(label, pairs, total, 1, options);
  if (!fitted) fill_pairs();
}

#define SAGITTA_PAIRS(Space, T)                                                             \
  template ContactCount count_pairs(const Space&, Workspace<Space>&, const SphereInput<T>&, \
                                    const ContactOptions&);                                 \
  template void store_pairs(const Space&, Workspace<Space>&, const SphereInput<T>&,         \
                            const ContactOptions&, ContactPairs<Space>&);
#define SAGITTA_INSTANTIATE(Space) SAGITTA_FOR_EACH_REAL(SAGITTA_PAIRS, Space)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
