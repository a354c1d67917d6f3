// Lists by two searches, one to size the rows and one to fill them, so that no scratch grows with
// the pairs. Sorting each row then removes the order of arrival.

#include <sagitta/atomic.hpp>
#include <sagitta/contacts.hpp>
#include <sagitta/scan.hpp>

#include "make_room.hpp"
#include "sort_rows.hpp"

namespace sagitta::detail {
namespace {

/// A row starts with the spheres that find its own, and ends with those that it finds.
template <class Space, class T, SearchKind Kind>
struct ListPairs {
  SortedSpheres<T> grid;
  bool both_ways;
  int* lengths;  // by row
  int* finders;  // by place, where the counters of neighbours lie close together
  int* finds;    // by place
  Rows rows;     // none in the first search

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int place) const {
    const bool fills = rows.offsets != nullptr;
    if (fills && !rows.fit()) return;
    const int index = grid.order[place];
    int* const own = fills && index < rows.count ? rows.start(index + 1) - finds[place] : nullptr;
    int found = 0;
    for_each_find(place, [&](int other) {
      const int neighbour = grid.order[other];
      const int larger = grid.pair_of(index, neighbour).j;
      if (both_ways || index < neighbour) {
        if (fills) own[found] = both_ways ? neighbour : larger;
        ++found;
      }
      if (!both_ways && index < neighbour) return;
      if (fills) {
        int* const theirs = rows.start(neighbour);
        theirs[atomic_add<Space>(finders + other, 1)] = both_ways ? index : larger;
      } else {
        atomic_add<Space>(lengths + neighbour, 1);
      }
    });
    if (fills) return;
    finds[place] = found;
    if (found > 0) atomic_add<Space>(lengths + index, found);
  }

  /// The host gathers them first, which spares it a branch on every test. On a GPU, lanes that
  /// find the same sphere together also write to its row together.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_find(int place, Visit visit) const {
    if constexpr (runs_on_host<Space>) {
      constexpr int most = 64;
      int held[most];
      int count = 0;
      const auto visit_held = [&] {
        for (int k = 0; k < count; ++k) visit(held[k]);
        count = 0;
      };
      search_from<Kind>(grid, place, [&](int other, bool touches) {
        held[count] = other;
        count += touches ? 1 : 0;
        if (count == most) visit_held();
      });
      visit_held();
    } else {
      search_from<Kind>(grid, place, [&](int other, bool touches) {
        if (touches) visit(other);
      });
    }
  }
};

struct Report {
  std::int64_t total;
  HugeRows huge;
};

}  // namespace

template <class Space, class T>
void store_lists(const Space& exec, Workspace<Space>& work, const SphereInput<T>& input,
                 const ContactOptions& options, Listing listing, NeighbourLists<Space>& lists) {
  constexpr const char* offsets_label = "sagitta::contacts::offsets";
  constexpr const char* neighbours_label = "sagitta::contacts::neighbours";
  lists.offsets.resize(offsets_label, 0);
  lists.items.resize(neighbours_label, 0);
  Scratch scratch(exec, work);
  const SortedSpheres<T> grid = sort_spheres(exec, work, scratch, input, options);

  const int spheres = input.size();
  const int row_count = input.sets[0].size();
  const bool both_ways = listing == Listing::full && !input.has_two_sets();
  const std::int64_t zeros = row_count + 1 + spheres + 1;
  int* lengths = scratch.template take<int>(zeros);
  int* finders = lengths + row_count + 1;
  int* huge_count = finders + spheres;
  int* finds = scratch.template take<int>(spheres);
  const auto search = [&](const char* label, const Rows& rows) {
    with_search_for(grid.layout.rule, [&](auto kind) {
      using Kernel = ListPairs<Space, T, decltype(kind)::value>;
      for_each_index(label, exec, grid.places(),
                     Kernel{grid, both_ways, lengths, finders, finds, rows});
    });
  };
  auto* report = scratch.template mailbox<Report>();
  *report = {};
  Buffer<std::int64_t, Space> offsets = std::move(lists.offsets);  // none are left after a throw
  offsets.resize(offsets_label, row_count + 1);

  fill("sagitta::contacts::clear_rows", exec, lengths, zeros, 0);
  search("sagitta::contacts::size_rows", {});
  sagitta::exclusive_scan(exec, work, Span<int, Space>(lengths, row_count + 1), offsets,
                          &report->total);
  for (bool fitted = false; !fitted;) {
    const Rows rows{offsets.data(), lists.items.data(), lists.items.capacity(), row_count};
    search("sagitta::contacts::fill_rows", rows);
    sort_rows("sagitta::contacts::sort_rows", exec, rows, huge_count, &report->huge);
    scratch.wait(neighbours_label);
    fitted = report->total <= rows.capacity;
    const int each = both_ways ? 2 : 1;
    make_room(neighbours_label, lists.items, report->total / each, each, options);
  }
  if (sort_huge_rows(exec, work, report->huge, lists.items.data())) scratch.wait(neighbours_label);
  lists.offsets = std::move(offsets);
}

#define SAGITTA_LISTS(Space, T)                                                     \
  template void store_lists(const Space&, Workspace<Space>&, const SphereInput<T>&, \
                            const ContactOptions&, Listing, NeighbourLists<Space>&);
#define SAGITTA_INSTANTIATE(Space) SAGITTA_FOR_EACH_REAL(SAGITTA_LISTS, Space)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
