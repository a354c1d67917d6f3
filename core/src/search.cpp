// Many searches first build a directory: the keys' range is cut into equal buckets, and a table
// gives each bucket's place in the array. A search then reads the table, guesses its place in the
// bucket, and reads a packet or two of elements there. Clustered data just leaves more of the
// binary search to do.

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

constexpr int fraction_bits = 8;
constexpr int crowded_bucket = 64;  // a guess in a fuller one would seldom land near enough

/// A CPU loses more to the unpredictable branches than it saves in loads.
template <class Space>
constexpr int most_guesses = runs_on_host<Space> ? 0 : 3;

/// Fewer buckets or keys do not repay the launch that builds the directory.
template <class Space>
constexpr std::int64_t fewest_buckets = runs_on_host<Space> ? 256 : 8192;
template <class Space>
constexpr std::int64_t fewest_keys = runs_on_host<Space> ? 0 : 524288;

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

  /// The bucket, above `fraction_bits` that say how far into it the key lies.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t locate(Word key_image) const {
    const Word least = image(0);
    const Word range = order(sorted[sorted.size() - 1]) - least;
    const std::uint64_t distance = min<Word>(max(key_image, least) - least, range);
    const std::uint64_t scaled = distance << (64 - bit_width(range | 1));
    return static_cast<std::uint32_t>(scaled >> (64 - bucket_bits - fraction_bits));
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(int i) const {
    return locate(image(i)) >> fraction_bits;
  }
};

template <class Space, class Order>
struct SearchKeys {
  using Word = typename Order::Word;
  Haystack<Space, Order> haystack;
  const int* directory;  // or none
  Bound bound;
  Span<const Word, Space> keys;
  Span<int, Space> positions;
  int packed;  // how many elements lie in whole, aligned packets

  static constexpr int packet_size = 16 / sizeof(Word);
  struct alignas(16) Packet {
    Word words[packet_size];
  };

  /// The answer lies in [low, high].
  struct Bracket {
    int low;
    int high;
  };

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    const Word image = haystack.order(keys[i]);
    const Word limit = bound == Bound::lower ? image - 1 : image;
    Bracket range{0, static_cast<int>(haystack.sorted.size())};
    if (directory) range = narrow(haystack.locate(image), limit);
    const int passed = partition_index(
        range.high - range.low, [&](int k) { return haystack.image(range.low + k) <= limit; });
    positions[i] = limit > image ? 0 : range.low + passed;  // nothing is below zero
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bracket narrow(std::uint32_t location,
                                                           Word limit) const {
    const std::uint32_t bucket = location >> fraction_bits;
    const std::int64_t fraction = location % (1U << fraction_bits);
    Bracket range{directory[bucket], directory[bucket + 1]};
    if (range.high - range.low > crowded_bucket) return range;
    int guess = range.low + static_cast<int>((range.high - range.low) * fraction >> fraction_bits);
    for (int k = 0; k < most_guesses<Space> && range.low < range.high && guess < packed; ++k) {
      const int first = guess & -packet_size;
      const Packet packet = *reinterpret_cast<const Packet*>(haystack.sorted.data() + first);
      int passed = 0;
      for (const Word word : packet.words) passed += haystack.order(word) <= limit ? 1 : 0;
      range.low = passed > 0 ? max(range.low, first + passed) : range.low;
      range.high = passed < packet_size ? min(range.high, first + passed) : range.high;
      guess = passed > 0 ? range.low : range.high - 1;
    }
    return range;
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
  if (buckets >= fewest_buckets<Space> && keys.size() >= fewest_keys<Space>) {
    directory = scratch.template take<int>(buckets + 1);
    find_bin_offsets("sagitta::search::directory", exec, static_cast<int>(sorted.size()), haystack,
                     Span<int, Space>(directory, buckets + 1));
  }
  using Search = SearchKeys<Space, Order>;
  const bool aligned =
      sorted.stride() == 1 && reinterpret_cast<std::uintptr_t>(sorted.data()) % 16 == 0;
  const int packed = aligned ? static_cast<int>(sorted.size()) & -Search::packet_size : 0;
  for_each_index(
      "sagitta::search::keys", exec, keys.size(),
      Search{haystack, directory, bound, reinterpret_span<Word, Space>(keys), positions, packed});
}

#define SAGITTA_SEARCH(Space, Key)                                                             \
  template void search_numbers(const Space&, Workspace<Space>&, Bound, Span<const Key, Space>, \
                               Span<const Key, Space>, Span<int, Space>);
#define SAGITTA_INSTANTIATE(Space) SAGITTA_FOR_EACH_NUMBER(SAGITTA_SEARCH, Space)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
