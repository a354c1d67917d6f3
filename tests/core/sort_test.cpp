#include <cmath>
#include <limits>
#include <numeric>
#include <sagitta/binning.hpp>
#include <sagitta/detail/key_order.hpp>
#include <sagitta/detail/radix_sort.hpp>
#include <sagitta/error.hpp>
#include <sagitta/search.hpp>
#include <sagitta/sort.hpp>

#include "core/arrays.hpp"
#include "support/backends.hpp"

namespace sagitta {
namespace {

using test::Guarded;
using test::random_numbers;
using test::same_bits;

SAGITTA_BACKEND_SUITE(SortTest);
SAGITTA_BACKEND_SUITE(BinningTest);

constexpr int past_merging = 160'007;
static_assert(past_merging > detail::max_merge_size);

std::vector<int> indices(std::size_t size) {
  std::vector<int> values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <class T>
std::vector<T> gather(const std::vector<T>& values, const std::vector<int>& order) {
  std::vector<T> gathered;
  gathered.reserve(order.size());
  for (const int i : order) gathered.push_back(values[i]);
  return gathered;
}

struct NanLast {
  template <class T>
  bool operator()(T a, T b) const {
    return std::isnan(b) ? !std::isnan(a) : a < b;
  }
};

template <class T, class Before = NanLast>
std::vector<int> stable_order(const std::vector<T>& keys, Before before = {}) {
  std::vector<int> order = indices(keys.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return before(keys[a], keys[b]); });
  return order;
}

template <class Space, class T>
void expect_order(test::OnBackend<Space>& on, const std::vector<T>& input,
                  const std::vector<int>& order, int stride = 1, BitRange bits = {}) {
  const Guarded keys(on.exec, input, stride);
  const Guarded values(on.exec, indices(input.size()), 2 * stride - 1);
  test::soil(on.exec, on.work);
  sort_pairs(on.exec, on.work, keys.span(), values.span(), bits);
  EXPECT_TRUE(same_bits(values.read(), order));
  EXPECT_TRUE(same_bits(keys.read(), gather(input, order)));

  const Guarded alone(on.exec, input, stride);
  sort_keys(on.exec, on.work, alone.span(), bits);
  EXPECT_TRUE(same_bits(alone.read(), gather(input, order)));
}

/// Random keys, a quarter of them drawn from the type's special values.
template <class T>
std::vector<T> awkward_keys(int size) {
  using Limits = std::numeric_limits<T>;
  const std::vector<T> special{T{0},
                               static_cast<T>(-T{0}),
                               Limits::lowest(),
                               Limits::max(),
                               Limits::infinity(),
                               static_cast<T>(-Limits::infinity()),
                               Limits::quiet_NaN(),
                               static_cast<T>(-Limits::quiet_NaN()),
                               Limits::denorm_min()};
  std::vector<T> keys = random_numbers<T>(size, size);
  for (int i = 0; i < size; i += 4) keys[i] = special[draw(1, i) % special.size()];
  return keys;
}

template <class T, class Space>
void expect_sorts(test::OnBackend<Space>& on, const std::vector<int>& sizes) {
  for (const int size : sizes) {
    const std::vector<T> keys = awkward_keys<T>(size);
    expect_order(on, keys, stable_order(keys), 1 + size % 2);
  }
}

TYPED_TEST(SortTest, MatchesStableSortAroundEveryTileSize) {
  expect_sorts<unsigned>(*this, test::sizes_around({1024, 4096, 7680, 9 * 1024, 17 * 1024,
                                                    81 * 1024, detail::max_merge_size, 21 * 7680}));
  expect_sorts<std::uint64_t>(*this, test::sizes_around({3840, 42 * 3840}));
}

TYPED_TEST(SortTest, OrdersSignsZerosAndNansOfEveryKeyType) {
  const std::vector sizes{100, 20'000, past_merging};
  expect_sorts<int>(*this, sizes);
  expect_sorts<long long>(*this, sizes);
  expect_sorts<float>(*this, sizes);
  expect_sorts<double>(*this, sizes);
}

TYPED_TEST(SortTest, TakesEqualSortedAndReversedKeys) {
  for (const int size : {20'000, past_merging}) {
    const std::vector<int> rising = indices(size);
    const std::vector<int> falling(rising.rbegin(), rising.rend());
    for (const unsigned key : {0U, 7U, ~0U}) expect_order(*this, std::vector(size, key), rising);
    expect_order(*this, rising, rising);
    expect_order(*this, falling, falling);
  }
}

TYPED_TEST(SortTest, SortsMillions) {
  constexpr int size = 3'000'017;
  std::vector<int> order(size);
  std::vector<int> keys(size);
  for (int i = 0; i < size; ++i) {
    order[i] = static_cast<int>(std::int64_t{i} * 1'234'567 % size);
    keys[order[i]] = i * 700;
  }
  expect_order(*this, keys, order);
}

TYPED_TEST(SortTest, LooksOnlyAtTheBitRange) {
  for (const int size : {5'000, past_merging}) {
    const auto keys = random_numbers<std::uint64_t>(size, 3);
    for (const auto& [begin, end] : {std::pair{0, 1}, {9, 9}, {3, 20}, {28, 41}, {57, 64}}) {
      const std::uint64_t mask = ((std::uint64_t{1} << (end - begin)) - 1) << begin;
      const auto before = [mask](auto a, auto b) { return (a & mask) < (b & mask); };
      expect_order(*this, keys, stable_order(keys, before), 1, {begin, end});
    }
  }
}

TYPED_TEST(SortTest, MovesWideValues) {
  for (const int size : {1'000, 5'000, past_merging}) {
    const auto input = random_numbers<int>(size, 4);
    std::vector<std::array<int, 3>> wide(size);
    for (int i = 0; i < size; ++i) wide[i] = {i, -i, input[i]};
    const Guarded values(this->exec, wide, 2);
    sort_pairs(this->exec, this->work, to_device(this->exec, input), values.span());
    EXPECT_TRUE(same_bits(values.read(), gather(wide, stable_order(input))));
  }
}

TYPED_TEST(SortTest, TakesTwoColumnsOfOneView) {
  const auto cells = to_device(this->exec, std::vector{3, 30, 1, 10, 2, 20});
  const Kokkos::View<int**, Kokkos::LayoutRight, typename TypeParam::memory_space> table(
      cells.data(), 3, 2);
  sort_pairs(this->exec, this->work, Kokkos::subview(table, Kokkos::ALL, 0),
             Kokkos::subview(table, Kokkos::ALL, 1));
  EXPECT_EQ(to_host(this->exec, cells), (std::vector{1, 10, 2, 20, 3, 30}));
}

// Not every back end chooses these methods, so they are called by name.
TYPED_TEST(SortTest, MergesAndTilesWorkOnEveryBackEnd) {
  for (const int size : {1, 33, 1024, 1025, 7680, 17 * 1024, 17 * 1024 + 1, 81 * 1024 + 1}) {
    const auto input = awkward_keys<unsigned>(size);
    const std::vector<int> order = stable_order(input);
    for (const bool merges : {true, false}) {
      const Guarded keys(this->exec, input);
      const Guarded values(this->exec, indices(size));
      using Words = detail::Column<unsigned>;
      const detail::Records<unsigned> records{Words::of(keys.span().data(), 4),
                                              Words::of(values.span().data(), 4)};
      const detail::SortJob<detail::IntegerOrder<unsigned>> job{{0}, records, records, size,
                                                                1,   0,       32};
      if (merges) {
        detail::merge_sort(this->exec, this->work, job);
      } else {
        detail::radix_sort<false>(this->exec, this->work, job);
      }
      EXPECT_TRUE(same_bits(values.read(), order));
    }
  }
}

TYPED_TEST(SortTest, NeedsOneCopyOfScratch) {
  constexpr int size = 2'000'000;
  sort_keys(this->exec, this->work, to_device(this->exec, std::vector<int>(size)));
  EXPECT_LE(this->work.capacity(), size * sizeof(int) * 105 / 100);
}

TYPED_TEST(SortTest, RefusesBadArgumentsAndLeavesTheKeys) {
  const Guarded keys(this->exec, std::vector{3, 2, 1});
  using Ints = Span<int, TypeParam>;
  int* data = keys.span().data();
  EXPECT_THROW(sort_keys(this->exec, this->work, keys.span(), {0, 33}), Error);
  EXPECT_THROW(sort_keys(this->exec, this->work, keys.span(), {5, 4}), Error);
  EXPECT_THROW(sort_keys(this->exec, this->work, keys.span(), {.begin = -1}), Error);
  EXPECT_THROW(sort_keys(this->exec, this->work, Ints(data, max_sort_size + 1)), Error);
  EXPECT_THROW(sort_pairs(this->exec, this->work, Ints(data, 2), Ints(data + 2, 1)), Error);
  EXPECT_THROW(sort_pairs(this->exec, this->work, Ints(data, 2), Ints(data + 1, 2)), Error);
  EXPECT_EQ(keys.read(), (std::vector{3, 2, 1}));
}

template <class Space>
void expect_bins(test::OnBackend<Space>& on, std::vector<int> input, int bins) {
  const int stride = 1 + bins % 2;
  const Guarded keys(on.exec, input, stride);
  const Guarded order(on.exec, std::vector(input.size(), -1), stride);
  const Guarded offsets(on.exec, std::vector(bins + 1, -1), stride);
  test::soil(on.exec, on.work);
  bin_by_key(on.exec, on.work, keys.span(), order.span(), offsets.span());
  EXPECT_TRUE(same_bits(keys.read(), input));

  std::vector<int> expected(bins + 1);
  for (int& key : input) {
    if (key < 0 || key > bins) key = bins;
    if (key < bins) ++expected[key + 1];
  }
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  EXPECT_TRUE(same_bits(offsets.read(), expected));
  EXPECT_TRUE(same_bits(order.read(), stable_order(input)));
}

TYPED_TEST(BinningTest, GroupsStablyAndKeepsStrayKeysAtTheEnd) {
  for (const int size : {0, 1, 2049, 20'000, past_merging}) {
    for (const int bins : {0, 1, 255, 256, 4096, 200'001}) {
      std::vector<int> keys = random_numbers<int>(size, bins);
      for (int i = 0; i < size; ++i) {
        if (i % 50 != 7) keys[i] = static_cast<int>(draw(2, i) % (bins + 2));
      }
      expect_bins(*this, keys, bins);
    }
  }
}

TYPED_TEST(BinningTest, TakesOneCrowdedBinAmongMillions) {
  expect_bins(*this, std::vector(past_merging, 1'234'567), 3'000'000);
}

TYPED_TEST(BinningTest, RefusesArraysThatDoNotFit) {
  const auto keys = to_device(this->exec, std::vector{0, 1});
  const auto two = to_device(this->exec, std::vector<int>(2));
  const auto three = to_device(this->exec, std::vector<int>(3));
  EXPECT_THROW(bin_by_key(this->exec, this->work, keys, three, two), Error);
  EXPECT_THROW(bin_by_key(this->exec, this->work, keys, keys, three), Error);
  EXPECT_THROW(bin_by_key(this->exec, this->work, keys, two, Span<int, TypeParam>()), Error);
}

SAGITTA_BACKEND_SUITE(SearchTest);

constexpr std::array<int, 5> ladder{1, 3, 3, 3, 8};
static_assert(sagitta::lower_bound(ladder.begin(), ladder.end(), 3) == &ladder[1]);
static_assert(sagitta::upper_bound(ladder.begin(), ladder.end(), 3, less<int>{}) == &ladder[4]);
static_assert(binary_find(ladder.begin(), ladder.end(), 8.0) == &ladder[4]);
static_assert(binary_find(ladder.begin(), ladder.end(), 2.5) == ladder.end());

struct Descending {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a > b; }
};

struct SearchInKernel {
  const int* first;
  const int* last;
  int* found;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const int value = static_cast<int>(i) - 1;
    found[3 * i] = lower_bound(first, last, value, Descending{}) - first;
    found[3 * i + 1] = upper_bound(first, last, value, Descending{}) - first;
    found[3 * i + 2] = binary_find(first, last, value, Descending{}) - first;
  }
};

TYPED_TEST(SearchTest, IteratorSearchesMatchTheStandardOnesInAKernel) {
  constexpr int values = 22;
  for (int size = 0; size < 40; ++size) {
    std::vector<int> sorted(size);
    for (int i = 0; i < size; ++i) sorted[i] = static_cast<int>(draw(size, i) % (values - 2));
    std::sort(sorted.begin(), sorted.end(), Descending{});
    std::vector<int> expected;
    for (int value = -1; value < values - 1; ++value) {
      const auto range = std::equal_range(sorted.begin(), sorted.end(), value, Descending{});
      const auto hit = range.first == range.second ? sorted.end() : range.first;
      for (const auto at : {range.first, range.second, hit})
        expected.push_back(at - sorted.begin());
    }
    const auto array = to_device(this->exec, sorted);
    const auto found = to_device(this->exec, std::vector<int>(expected.size()));
    detail::for_each_index("test", this->exec, values,
                           SearchInKernel{array.data(), array.data() + size, found.data()});
    EXPECT_EQ(to_host(this->exec, found), expected);
  }
}

template <class Space>
constexpr int size_with_directory = runs_on_host<Space> ? 70'002 : 530'002;

template <class Space, class T>
void expect_bounds(test::OnBackend<Space>& on, std::vector<T> sorted, std::vector<T> input) {
  std::sort(sorted.begin(), sorted.end(), NanLast{});
  for (std::size_t i = 1; i < std::min(sorted.size(), input.size()); i += 3) input[i] = sorted[i];
  std::vector<int> lower;
  std::vector<int> upper;
  for (const T key : input) {
    const auto range = std::equal_range(sorted.begin(), sorted.end(), key, NanLast{});
    lower.push_back(range.first - sorted.begin());
    upper.push_back(range.second - sorted.begin());
  }
  const int stride = 1 + static_cast<int>(input.size() % 2);
  const Guarded array(on.exec, sorted, stride);
  const Guarded keys(on.exec, input, stride);
  const Guarded positions(on.exec, std::vector(input.size(), -1), stride);
  test::soil(on.exec, on.work);
  lower_bounds(on.exec, on.work, array.span(), keys.span(), positions.span());
  EXPECT_TRUE(same_bits(positions.read(), lower));
  upper_bounds(on.exec, on.work, array.span(), keys.span(), positions.span());
  EXPECT_TRUE(same_bits(positions.read(), upper));
}

template <class T, class Space>
void expect_searches(test::OnBackend<Space>& on) {
  for (const auto& [size, keys] : {std::pair{0, 9},
                                   {9, 0},
                                   {1, 40},
                                   {1023, 5000},
                                   {1024, 5001},
                                   {size_with_directory<Space> + 1, size_with_directory<Space>}}) {
    expect_bounds(on, awkward_keys<T>(size), awkward_keys<T>(keys));
  }
}

TYPED_TEST(SearchTest, BatchesMatchTheStandardSearchForEveryKeyType) {
  expect_searches<int>(*this);
  expect_searches<unsigned>(*this);
  expect_searches<std::int64_t>(*this);
  expect_searches<float>(*this);
  expect_searches<double>(*this);
}

TYPED_TEST(SearchTest, BatchesTakeEqualAndDenseElementsAndKeysOutsideThem) {
  constexpr int size = size_with_directory<TypeParam>;
  expect_bounds(*this, std::vector(size, 5), awkward_keys<int>(size));
  expect_bounds(*this, indices(size), awkward_keys<int>(size));
  expect_bounds(*this, indices(size / 16), awkward_keys<int>(size));
}

TYPED_TEST(SearchTest, AnUnsortedArrayGivesPositionsInsideIt) {
  constexpr int size = size_with_directory<TypeParam>;
  const auto keys = to_device(this->exec, random_numbers<int>(size, 5));
  const Guarded positions(this->exec, std::vector(size, -1));
  lower_bounds(this->exec, this->work, keys, keys, positions.span());
  for (const int position : positions.read()) ASSERT_TRUE(position >= 0 && position <= size);
}

TYPED_TEST(SearchTest, RefusesMoreElementsThanAPositionHolds) {
  const Span<int, TypeParam> none;
  const Span<int, TypeParam> huge(nullptr, std::int64_t{1} << 31);
  EXPECT_THROW(lower_bounds(this->exec, this->work, huge, none, none), Error);
}

}  // namespace
}  // namespace sagitta
