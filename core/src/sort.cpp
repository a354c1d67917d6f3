#include <sagitta/detail/key_order.hpp>
#include <sagitta/detail/radix_sort.hpp>
#include <sagitta/error.hpp>
#include <sagitta/sort.hpp>
#include <string>

namespace sagitta::detail {

template <class Space, class Key>
void sort_numbers(const Space& exec, Workspace<Space>& work, Span<Key, Space> keys,
                  const std::optional<Extent>& values, BitRange bits) {
  constexpr int key_bits = 8 * sizeof(Key);
  const int end = bits.end.value_or(key_bits);
  if (bits.begin < 0 || bits.begin > end || end > key_bits) {
    throw Error("sort: bits [" + std::to_string(bits.begin) + ", " + std::to_string(end) +
                ") are not a range of a " + std::to_string(key_bits) + "-bit key");
  }
  const Extent key_extent("keys", keys);
  require_at_most("sort", "keys", keys.size(), max_sort_size);
  if (values) {
    require_same_size("sort", key_extent, *values);
    require_apart("sort", key_extent, *values);
  }
  if (keys.size() < 2 || bits.begin == end) return;

  Records<Bits<Key>> records{Column<Bits<Key>>::of(keys.data(), key_extent.stride_bytes), {}};
  if (values) records.values = Column<std::uint32_t>::of(values->data, values->stride_bytes);
  const int value_words = values ? static_cast<int>(values->element_bytes / 4) : 0;
  using Job = SortJob<decltype(order_of<Key>())>;
  sort_records(exec, work,
               Job{order_of<Key>(), records, records, static_cast<int>(keys.size()), value_words,
                   bits.begin, end});
}

#define SAGITTA_SORT(Space, Key)                                                \
  template void sort_numbers(const Space&, Workspace<Space>&, Span<Key, Space>, \
                             const std::optional<Extent>&, BitRange);
#define SAGITTA_INSTANTIATE(Space) SAGITTA_FOR_EACH_NUMBER(SAGITTA_SORT, Space)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
