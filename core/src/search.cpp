// Many searches first build a directory: the keys' range is cut into equal buckets, and a table
// gives each bucket's place in the array. A search then reads the table and a cache line or two.
// Clustered data just leaves more of the binary search to do.

#include <bit>
#include <limits>
#include <sagitta/detail/bin_offsets.hpp>
#include <sagitta/detail/key_order.hpp>
#include <sagitta/detail/lanes.hpp>
#include <sagitta/search.hpp>

namespace sagitta::detail {
namespace {

constexpr std::int64_t elements_per_bucket = 4;
constexpr std::int64_t most_buckets = std::int64_t{1} << 22;  // the table stays in a GPU's cache

/// Fewer buckets do not repay the launch that builds them.
template <class Space>
constexpr std::int64_t fewest_buckets = runs_on_host<Space> ? 256 : 32768;

KOKKOS_FORCEINLINE_FUNCTION int bit_width(std::uint64_t x) {
  const auto high = static_cast<std::uint32_t>(x >> 32);
  return high != 0 ? 64 - leading_zeros(high) : 32 - leading_zeros(static_cast<std::uint32_t>(x));
}

template <class Space, class Order>
struct Haystack {
  using Word = typename Order::Word;
  Order order;
  Span<const Word, Space> sorted;
  int bucket_bits;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word image(int i) const { return order(sorted[i]); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t bucket_of(Word key_image) const {
    const Word least = image(0);
    const Word range = order(sorted[sorted.size() - 1]) - least;
    const int shift = max(bit_width(range) - bucket_bits, 0);
    return static_cast<std::uint32_t>(min<Word>(max(key_image, least) - least, range) >> shift);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(int i) const { return bucket_of(image(i)); }
};

template <class Space, class Order>
struct SearchKeys {
  using Word = typename Order::Word;
  Haystack<Space, Order> haystack;
  const int* directory;  // or none
  Bound bound;
  Span<const Word, Space> keys;
  Span<int, Space> positions;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    const Word image = haystack.order(keys[i]);
    int first = 0;
    int size = static_cast<int>(haystack.sorted.size());
    if (directory) {
      const std::uint32_t bucket = haystack.bucket_of(image);
      first = directory[bucket];
      size = directory[bucket + 1] - first;
    }
    if (bound == Bound::lower && image == 0) size = 0;
    const Word limit = bound == Bound::lower ? image - 1 : image;
    positions[i] =
        first + partition_index(size, [&](int k) { return haystack.image(first + k) <= limit; });
  }
};

}  // namespace

template <class Space, class Key>
void search_numbers(const Space& exec, Workspace<Space>& work, Bound bound,
                    Span<const Key, Space> sorted, Span<const Key, Space> keys,
                    Span<int, Space> positions) {
  require_at_most("search", "sorted", sorted.size(), std::numeric_limits<int>::max());
  require_same_size("search", {"keys", keys}, {"positions", positions});
  require_apart("search", {"sorted", sorted}, {"positions", positions});
  require_same_or_apart("search", {"keys", keys}, {"positions", positions});

  using Order = decltype(order_of<Key>());
  using Word = const Bits<Key>;
  const auto buckets = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(
      min(min(sorted.size(), keys.size()) / elements_per_bucket, most_buckets)));
  const Haystack<Space, Order> haystack{order_of<Key>(), reinterpret_span<Word, Space>(sorted),
                                        std::countr_zero<std::uint64_t>(buckets)};
  Scratch scratch(exec, work);
  int* directory = nullptr;
  if (buckets >= fewest_buckets<Space>) {
    directory = scratch.template take<int>(buckets + 1);
    find_bin_offsets("sagitta::search::directory", exec, static_cast<int>(sorted.size()), haystack,
                     Span<int, Space>(directory, buckets + 1));
  }
  for_each_index("sagitta::search::keys", exec, keys.size(),
                 SearchKeys<Space, Order>{haystack, directory, bound,
                                          reinterpret_span<Word, Space>(keys), positions});
}

#define SAGITTA_SEARCH(Space, Key)                                                             \
  template void search_numbers(const Space&, Workspace<Space>&, Bound, Span<const Key, Space>, \
                               Span<const Key, Space>, Span<int, Space>);
#define SAGITTA_INSTANTIATE(Space) SAGITTA_FOR_EACH_NUMBER(SAGITTA_SEARCH, Space)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
