#include <cmath>
#include <limits>
#include <numeric>
#include <sagitta/detail/fused_scan.hpp>
#include <sagitta/error.hpp>
#include <sagitta/reduce.hpp>
#include <sagitta/scan.hpp>
#include <sagitta/select.hpp>

#include "core/arrays.hpp"
#include "support/backends.hpp"

namespace sagitta {
namespace {

using test::Guarded;
using test::random_numbers;
using test::same_bits;

SAGITTA_BACKEND_SUITE(ScanTest);
SAGITTA_BACKEND_SUITE(ReduceTest);
SAGITTA_BACKEND_SUITE(SelectTest);

std::vector<int> sizes() { return test::sizes_around({2048, 4096, 8192, 33 * 8192}); }

/// The n + 1 prefix sums, wrapping as the scans do.
template <class Out, class In>
std::vector<Out> prefix_sums(const std::vector<In>& values) {
  std::vector<Out> sums(values.size() + 1);
  std::uint64_t running = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    sums[i + 1] = static_cast<Out>(running += static_cast<std::uint64_t>(values[i]));
  }
  return sums;
}

template <class In, class Out, class Space>
void expect_scans(test::OnBackend<Space>& on, int size, int stride) {
  const auto values = random_numbers<In>(size, size);
  const auto sums = prefix_sums<Out>(values);
  const Guarded in(on.exec, values, stride);
  const Guarded out(on.exec, std::vector<Out>(size), stride);
  const Guarded total(on.exec, std::vector<Out>{1});
  test::soil(on.exec, on.work);
  exclusive_scan(on.exec, on.work, in.span(), out.span(), total.span().data());
  EXPECT_TRUE(same_bits(out.read(), std::vector(sums.begin(), sums.end() - 1)));
  EXPECT_EQ(total.read()[0], sums.back());
  if constexpr (std::is_same_v<In, Out>) {
    inclusive_scan(on.exec, on.work, in.span());
    EXPECT_TRUE(same_bits(in.read(), std::vector(sums.begin() + 1, sums.end())));
  }
}

TYPED_TEST(ScanTest, MatchesRunningSumsAroundEveryTileSize) {
  for (const int size : sizes()) {
    for (const int stride : {1, 3}) expect_scans<int, int>(*this, size, stride);
    expect_scans<long long, long long>(*this, size, 1);
    expect_scans<int, std::int64_t>(*this, size, 1);
    expect_scans<unsigned, std::uint64_t>(*this, size, 2);
  }
}

TYPED_TEST(ScanTest, ScansMillions) {
  for (const int extra : {-1, 0, 1}) expect_scans<unsigned, unsigned>(*this, (1 << 21) + extra, 1);
  expect_scans<std::uint64_t, std::uint64_t>(*this, 2'500'000, 1);
}

/// The order that docs/core.md defines, written out plainly.
template <class T>
std::vector<T> inclusive_float_sums(std::vector<T> values) {
  const std::size_t size = values.size();
  values.resize(detail::divide_up(size, 4096) * 4096);
  auto next = values.begin();
  for (double tiles = 0; next != values.end();) {
    double bundles = 0;
    for (int bundle = 0; bundle < 16; ++bundle) {
      double runs = 0;
      for (int run = 0; run < 16; ++run) {
        double running = tiles + (bundles + runs);
        runs += std::accumulate(next, next + 16, 0.0);
        for (int k = 0; k < 16; ++k, ++next) *next = static_cast<T>(running += *next);
      }
      bundles += runs;
    }
    tiles += bundles;
  }
  values.resize(size);
  return values;
}

TYPED_TEST(ScanTest, AddsFloatsInTheDefinedOrder) {
  for (const int size : sizes()) {
    const auto doubles = random_numbers<double>(size, 1);
    const Guarded wide(this->exec, doubles, 2);
    inclusive_scan(this->exec, this->work, wide.span());
    EXPECT_TRUE(same_bits(wide.read(), inclusive_float_sums(doubles)));
    const auto floats = random_numbers<float>(size, 1);
    const Guarded narrow(this->exec, floats);
    inclusive_scan(this->exec, this->work, narrow.span());
    EXPECT_TRUE(same_bits(narrow.read(), inclusive_float_sums(floats)));
  }
}

TYPED_TEST(ScanTest, KeepsThatOrderWithHundredsOfTilesUnderWay) {
  const auto doubles = random_numbers<double>(3'000'017, 2);
  const Guarded values(this->exec, doubles);
  inclusive_scan(this->exec, this->work, values.span());
  EXPECT_TRUE(same_bits(values.read(), inclusive_float_sums(doubles)));
}

TYPED_TEST(ScanTest, LeavesAFloatTotalInARankZeroView) {
  const auto values = to_device(this->exec, std::vector{0.5F, 1.0F, 2.0F});
  const Kokkos::View<float, typename TypeParam::memory_space> total("total");
  exclusive_scan(this->exec, this->work, values, values, total);
  EXPECT_EQ(to_host(this->exec, values), (std::vector{0.0F, 0.5F, 1.5F}));
  EXPECT_EQ(to_host(this->exec, total.data(), 1)[0], 3.5F);
}

TYPED_TEST(ScanTest, RefusesUnequalOrShiftedArrays) {
  const auto values = to_device(this->exec, std::vector<int>(9));
  using Ints = Span<int, TypeParam>;
  const Ints front(values.data(), 4);
  EXPECT_THROW(exclusive_scan(this->exec, this->work, front, Ints(values.data() + 4, 5)), Error);
  EXPECT_THROW(exclusive_scan(this->exec, this->work, front, Ints(values.data() + 1, 4)), Error);
}

struct One {
  KOKKOS_FUNCTION int operator()(std::int64_t /*i*/) const { return 1; }
};

struct CountMisplaced {
  int* misplaced;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t before, int /*item*/) const {
    if (before != i) atomic_add(misplaced, 1);
  }
};

TYPED_TEST(ScanTest, FusedScanStopsAtACountOnTheDevice) {
  for (const int count : {0, 1, 8192, 50'000, 100'000}) {
    const auto cells = to_device(this->exec, std::vector{count, 0});
    const auto total = to_device(this->exec, std::vector<std::int64_t>{-1});
    detail::fused_scan<std::int64_t>("test", this->exec, this->work,
                                     detail::DeviceCount{cells.data(), 100'000}, One{},
                                     CountMisplaced{cells.data() + 1}, total.data());
    EXPECT_EQ(to_host(this->exec, total)[0], count);
    EXPECT_EQ(to_host(this->exec, cells)[1], 0);
  }
}

TYPED_TEST(ScanTest, CountsPastTwoToThe31) {
  if (runs_on_host<TypeParam>) GTEST_SKIP() << "takes seconds on a CPU";
  constexpr std::int64_t size = (std::int64_t{1} << 31) + 5;
  const auto cells = to_device(this->exec, std::vector{3, 0});
  const auto total = to_device(this->exec, std::vector<std::int64_t>{-1});
  detail::fused_scan<std::int64_t>("test", this->exec, this->work, size, One{},
                                   CountMisplaced{cells.data() + 1}, total.data());
  EXPECT_EQ(to_host(this->exec, total)[0], size);
  EXPECT_EQ(to_host(this->exec, cells)[1], 0);
  EXPECT_EQ(sum(this->exec, this->work, Span<int, TypeParam>(cells.data(), size, 0)), 3 * size);
}

template <class T, class Space>
void expect_reductions(test::OnBackend<Space>& on, int size) {
  const auto values = random_numbers<T>(size, size);
  const Guarded in(on.exec, values, 1 + size % 2);
  test::soil(on.exec, on.work);
  if constexpr (std::is_integral_v<T>) {
    EXPECT_EQ(sum(on.exec, on.work, in.span()), prefix_sums<SumOf<T>>(values).back());
  }
  const MinMax<T> range = min_max(on.exec, on.work, in.span());
  EXPECT_EQ(range.min,
            size ? *std::min_element(values.begin(), values.end()) : detail::highest<T>());
  EXPECT_EQ(range.max,
            size ? *std::max_element(values.begin(), values.end()) : detail::lowest<T>());
}

TYPED_TEST(ReduceTest, MatchesTheStandardLibraryAroundEveryTileSize) {
  for (const int size : sizes()) {
    expect_reductions<int>(*this, size);
    expect_reductions<unsigned>(*this, size);
    expect_reductions<long long>(*this, size);
    expect_reductions<float>(*this, size);
    expect_reductions<double>(*this, size);
  }
  expect_reductions<int>(*this, 5'000'000);
}

/// The order that docs/core.md defines, written out plainly.
double defined_sum(const std::vector<double>& values) {
  const auto teams = std::clamp<std::size_t>(detail::divide_up(values.size(), 4096), 1, 1024);
  std::vector<double> sums(teams * 256);
  for (std::size_t i = 0; i < values.size(); ++i)
    sums[i / 4096 % teams * 256 + i % 256] += values[i];
  while (sums.size() > teams) {
    for (std::size_t i = 0; i < sums.size() / 2; ++i) sums[i] = sums[2 * i] + sums[2 * i + 1];
    sums.resize(sums.size() / 2);
  }
  return teams == 1 ? sums[0] : defined_sum(sums);
}

TYPED_TEST(ReduceTest, AddsFloatsInTheDefinedOrder) {
  for (const int size : test::sizes_around({256, 4096, 1024 * 4096})) {
    const auto values = random_numbers<double>(size, 2);
    EXPECT_EQ(sum(this->exec, this->work, to_device(this->exec, values)), defined_sum(values));
  }
}

TYPED_TEST(ReduceTest, RoundsAFloatSumOnce) {
  const auto tenths = to_device(this->exec, std::vector(1'000'000, 0.1F));
  EXPECT_EQ(sum(this->exec, this->work, tenths), static_cast<float>(1e6 * 0.1F));
}

TYPED_TEST(ReduceTest, MinMaxSkipsNanAndTellsTheZerosApart) {
  const auto values = to_device(this->exec, std::vector{NAN, 0.0F, -0.0F, -NAN, 0.0F});
  const MinMax<float> range = min_max(this->exec, this->work, values);
  EXPECT_TRUE(same_bits<float>({range.min, range.max}, {-0.0F, 0.0F}));
}

struct Below {
  unsigned limit;
  KOKKOS_FUNCTION bool operator()(unsigned value) const { return value < limit; }
};

TYPED_TEST(SelectTest, MatchesCopyIfAndLeavesTheRest) {
  for (const int size : sizes()) {
    for (const unsigned limit : {0U, 1U << 30, ~0U}) {
      const auto values = random_numbers<unsigned>(size, 3);
      std::vector<unsigned> expected(size, 7);
      const Guarded in(this->exec, values, 2);
      const Guarded out(this->exec, expected, 1 + size % 2);
      const auto end = std::copy_if(values.begin(), values.end(), expected.begin(), Below{limit});
      test::soil(this->exec, this->work);
      EXPECT_EQ(select_if(this->exec, this->work, in.span(), out.span(), Below{limit}),
                end - expected.begin());
      EXPECT_TRUE(same_bits(out.read(), expected));
    }
  }
}

template <class T, class Space>
void expect_selects_millions(test::OnBackend<Space>& on) {
  const auto flags = random_numbers<unsigned>(1'300'021, 4);
  const auto values = random_numbers<T>(std::ssize(flags), 5);
  std::vector<char> kept;
  std::vector<T> expected;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    kept.push_back(static_cast<char>(flags[i] % 3));
    if (kept.back() != 0) expected.push_back(values[i]);
  }
  const auto out = to_device(on.exec, std::vector<T>(values.size()));
  EXPECT_EQ(
      select_flagged(on.exec, on.work, to_device(on.exec, values), to_device(on.exec, kept), out),
      std::ssize(expected));
  expected.resize(values.size());
  EXPECT_TRUE(same_bits(to_host(on.exec, out), expected));
}

TYPED_TEST(SelectTest, SelectsAmongMillionsOfContiguousNumbers) {
  expect_selects_millions<unsigned>(*this);
  expect_selects_millions<double>(*this);
}

TYPED_TEST(SelectTest, SelectsByFlagAndByIndex) {
  const auto in = to_device(this->exec, std::vector{10, 11, 12, 13});
  const auto flags = to_device(this->exec, std::vector<char>{0, 2, 0, 1});
  const auto out = to_device(this->exec, std::vector<int>(4));
  EXPECT_EQ(select_flagged(this->exec, this->work, in, flags, out), 2);
  EXPECT_EQ(to_host(this->exec, out), (std::vector{11, 13, 0, 0}));
  EXPECT_EQ(select_indices(this->exec, this->work, 4, out, Below{3}), 3);
  EXPECT_EQ(to_host(this->exec, out), (std::vector{0, 1, 2, 0}));
}

TYPED_TEST(SelectTest, CopiesRecords) {
  const auto in = to_device(this->exec, std::vector<Float2>{{1, 2}, {3, 4}, {5, 6}});
  const auto flags = to_device(this->exec, std::vector{1, 0, 1});
  const auto out = to_device(this->exec, std::vector<Float2>(3));
  EXPECT_EQ(select_flagged(this->exec, this->work, in, flags, out), 2);
  EXPECT_EQ(to_host(this->exec, out), (std::vector<Float2>{{1, 2}, {5, 6}, {0, 0}}));
}

struct From {
  std::int64_t first;
  KOKKOS_FUNCTION bool operator()(std::int64_t i) const { return i >= first; }
};

TYPED_TEST(SelectTest, FindsTheFirstMatchOrNone) {
  for (const int size : sizes()) {
    EXPECT_EQ(find_first(this->exec, this->work, 2 * size + 1, From{size}), size);
    EXPECT_EQ(find_first(this->exec, this->work, size, From{size}), std::nullopt);
  }
}

TYPED_TEST(SelectTest, RefusesAnOutputThatCouldOverflowOrOverlaps) {
  const auto out = to_device(this->exec, std::vector<int>(4));
  const Span<int, TypeParam> huge(out.data(), std::int64_t{1} << 31);
  EXPECT_THROW(select_indices(this->exec, this->work, 5, out, Below{1}, nullptr), Error);
  EXPECT_THROW(select_indices(this->exec, this->work, huge.size(), huge, Below{1}, nullptr), Error);
  EXPECT_THROW(select_if(this->exec, this->work, out, out, Below{1}, nullptr), Error);
}

}  // namespace
}  // namespace sagitta
