#include <bit>
#include <sagitta/binning.hpp>
#include <sagitta/detail/bin_offsets.hpp>
#include <sagitta/detail/radix_sort.hpp>
#include <sagitta/sort.hpp>

namespace sagitta::detail {
namespace {

/// Keys beyond the bins are equal and last.
struct BinOrder {
  using Word = std::uint32_t;
  Word bins;
  KOKKOS_FORCEINLINE_FUNCTION Word operator()(Word key) const { return key < bins ? key : last(); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word last() const { return ~Word{0}; }
};

struct SortedBin {
  const std::uint32_t* keys;
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(int i) const { return keys[i]; }
};

}  // namespace

template <class Space>
void bin_numbers(const Space& exec, Workspace<Space>& work, Span<const std::uint32_t, Space> keys,
                 Span<int, Space> order, Span<int, Space> offsets) {
  constexpr const char* call = "bin_by_key";
  require_at_most(call, "keys", keys.size(), max_sort_size);
  require_at_most(call, "offsets", offsets.size(), max_sort_size);
  require_room(call, {"offsets", offsets}, 1);
  require_same_size(call, {"keys", keys}, {"order", order});
  require_apart(call, {"keys", keys}, {"order", order});
  require_apart(call, {"keys", keys}, {"offsets", offsets});
  require_apart(call, {"order", order}, {"offsets", offsets});

  Scratch scratch(exec, work);
  const auto size = static_cast<int>(keys.size());
  auto* sorted = scratch.template take<std::uint32_t>(size);
  if (size > 0) {
    using Words = Column<std::uint32_t>;
    const auto bins = static_cast<std::uint32_t>(offsets.size() - 1);
    const int bits = max<int>(std::bit_width(bins), 1);
    sort_records(
        exec, work,
        SortJob<BinOrder>{.order = {bins},
                          .from = {Words::of(keys.data(), keys.stride() * 4), {}},
                          .to = {Words::of(sorted, 4), Words::of(order.data(), order.stride() * 4)},
                          .size = size,
                          .value_words = 1,
                          .begin_bit = 0,
                          .end_bit = bits});
  }
  find_bin_offsets("sagitta::bin_by_key::offsets", exec, size, SortedBin{sorted}, offsets);
}

#define SAGITTA_INSTANTIATE(Space)                                                             \
  template void bin_numbers(const Space&, Workspace<Space>&, Span<const std::uint32_t, Space>, \
                            Span<int, Space>, Span<int, Space>);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
