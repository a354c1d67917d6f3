#include <sagitta/binning.hpp>
#include <sagitta/jagged.hpp>
#include <sagitta/select.hpp>
#include <sagitta/sort.hpp>
#include <string>

namespace sagitta::detail {
namespace {

template <class Space, class Offset>
struct IsBadOffset {
  Span<const Offset, Space> offsets;
  std::uint64_t items;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(std::int64_t i) const {
    const auto offset = static_cast<std::uint64_t>(offsets[i]);  // a negative one is too large
    if (i == 0 ? offset != 0 : offsets[i] < offsets[i - 1]) return true;
    return i + 1 == offsets.size() ? offset != items : offset > items;
  }
};

template <class Space>
struct IsStrayKey {
  Span<const std::uint32_t, Space> keys;
  std::int64_t lists;
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(std::int64_t i) const { return keys[i] >= lists; }
};

struct WidenOffsets {
  const int* narrow;
  std::int64_t* wide;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const { wide[i] = narrow[i]; }
};

}  // namespace

template <class Space, class Offset>
void check_offset_numbers(const Space& exec, Workspace<Space>& work,
                          Span<const Offset, Space> offsets, std::int64_t items) {
  if (items < 0) throw Error("check_offsets: the number of items is negative");
  if (items > 0) require_room("check_offsets", {"offsets", offsets}, 2);
  const IsBadOffset<Space, Offset> is_bad{offsets, static_cast<std::uint64_t>(items)};
  if (const auto bad = find_first(exec, work, offsets.size(), is_bad)) {
    throw ElementError("offsets", *bad,
                       "is out of order: offsets must rise from 0 to the number of items, " +
                           std::to_string(items));
  }
}

template <class Space>
const int* order_by_list(const Space& exec, Workspace<Space>& work, Scratch<Space>& scratch,
                         Span<const std::uint32_t, Space> keys, std::int64_t lists,
                         Buffer<std::int64_t, Space>& offsets) {
  require_at_most("group_by_key", "keys", keys.size(), max_sort_size);
  require_at_most("group_by_key", "result", lists, max_sort_size - 1);
  if (const auto stray = find_first(exec, work, keys.size(), IsStrayKey<Space>{keys, lists})) {
    throw ElementError("keys", *stray, "is not in [0, " + std::to_string(lists) + ")");
  }
  const Span<int, Space> order(scratch.template take<int>(keys.size()), keys.size());
  const Span<int, Space> starts(scratch.template take<int>(lists + 1), lists + 1);
  offsets.resize(jagged_offsets_label, lists + 1);
  bin_by_key(exec, work, keys, order, starts);
  for_each_index("sagitta::group_by_key::offsets", exec, lists + 1,
                 WidenOffsets{starts.data(), offsets.data()});
  return order.data();
}

#define SAGITTA_CHECK(Space, Offset)                                                             \
  template void check_offset_numbers(const Space&, Workspace<Space>&, Span<const Offset, Space>, \
                                     std::int64_t);
#define SAGITTA_INSTANTIATE(Space)                                                    \
  SAGITTA_CHECK(Space, std::int32_t)                                                  \
  SAGITTA_CHECK(Space, std::uint32_t)                                                 \
  SAGITTA_CHECK(Space, std::int64_t)                                                  \
  SAGITTA_CHECK(Space, std::uint64_t)                                                 \
  template const int* order_by_list(const Space&, Workspace<Space>&, Scratch<Space>&, \
                                    Span<const std::uint32_t, Space>, std::int64_t,   \
                                    Buffer<std::int64_t, Space>&);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
