// Lists by two searches, one to size the rows and one to fill them, so that no scratch grows with
// the pairs. Sorting each row then removes the order of arrival.

#include <sagitta/atomic.hpp>
#include <sagitta/contacts.hpp>
#include <sagitta/scan.hpp>

#include "make_room.hpp"
#include "sort_rows.hpp"

namespace sagitta::detail {
namespace {

template <class Space>
struct ListPair {
  int* counts;  // raised by the first search, and lowered again by the second
  bool both_ways;
  const std::int64_t* offsets = nullptr;
  int* neighbours = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j) const {
    add(i, j);
    if (both_ways) add(j, i);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(int row, int neighbour) const {
    if (neighbours) {
      neighbours[offsets[row + 1] - atomic_add<Space>(counts + row, -1)] = neighbour;
    } else {
      atomic_add<Space>(counts + row, 1);
    }
  }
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

  const int rows = input.sets[0].size();
  ListPair<Space> list{scratch.template take<int>(rows + 1),
                       listing == Listing::full && !input.has_two_sets()};
  fill("sagitta::contacts::clear_rows", exec, list.counts, rows + 1, 0);
  call_on_contacts("sagitta::contacts::size_rows", exec, grid, list);
  Buffer<std::int64_t, Space> offsets = std::move(lists.offsets);  // none are left after a throw
  offsets.resize(offsets_label, rows + 1);
  const auto total = await_result<std::int64_t>(offsets_label, exec, work, [&](std::int64_t* sum) {
    sagitta::exclusive_scan(exec, work, Span<int, Space>(list.counts, rows + 1), offsets, sum);
  });
  const int each = list.both_ways ? 2 : 1;
  make_room(neighbours_label, lists.items, total / each, each, options);
  lists.offsets = std::move(offsets);
  if (total == 0) return;

  list.offsets = lists.offsets.data();
  list.neighbours = lists.items.data();
  call_on_contacts("sagitta::contacts::fill_rows", exec, grid, list);
  sort_rows("sagitta::contacts::sort_rows", exec, list.offsets, list.neighbours, rows);
  scratch.wait(neighbours_label);
}

#define SAGITTA_LISTS(Space, T)                                                     \
  template void store_lists(const Space&, Workspace<Space>&, const SphereInput<T>&, \
                            const ContactOptions&, Listing, NeighbourLists<Space>&);
#define SAGITTA_INSTANTIATE(Space) SAGITTA_FOR_EACH_REAL(SAGITTA_LISTS, Space)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
