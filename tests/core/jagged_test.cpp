#include <gmock/gmock.h>

#include <sagitta/atomic.hpp>
#include <sagitta/jagged.hpp>

#include "core/arrays.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace sagitta {
namespace {

using test::error_of;
using test::Guarded;
using test::same_bits;
using testing::StartsWith;
using Lists = std::vector<std::vector<int>>;

SAGITTA_BACKEND_SUITE(JaggedTest);

template <class Space>
void expect_lists(const Space& exec, const Jagged<int, Space>& got, const Lists& expected) {
  std::vector<std::int64_t> offsets{0};
  std::vector<int> items;
  for (const auto& list : expected) {
    items.insert(items.end(), list.begin(), list.end());
    offsets.push_back(std::ssize(items));
  }
  EXPECT_EQ(got.lists(), std::ssize(expected));
  EXPECT_TRUE(same_bits(to_host(exec, got.offsets), offsets));
  EXPECT_TRUE(same_bits(to_host(exec, got.items), items));
}

struct Multiples {
  int longest;
  [[nodiscard]] KOKKOS_FUNCTION int length(std::int64_t i) const {
    return static_cast<int>(draw(1, i) % (longest + 1));
  }
  KOKKOS_FUNCTION void operator()(std::int64_t i, Emit<int>& emit) const {
    for (int k = 0; k < length(i); ++k) emit(static_cast<int>(i) * k);
  }
};

TYPED_TEST(JaggedTest, BuildsListsIntoAResultThatGrowsAndShrinks) {
  Jagged<int, TypeParam> result;
  for (const int size : test::sizes_around({2048, 4096, 50'000})) {
    for (const int longest : {0, 9, 2}) {
      Lists expected(size);
      for (int i = 0; i < size; ++i) {
        for (int k = 0; k < Multiples{longest}.length(i); ++k) expected[i].push_back(i * k);
      }
      test::soil(this->exec, this->work);
      build_lists(this->exec, this->work, size, Multiples{longest}, result);
      expect_lists(this->exec, result, expected);
    }
  }
}

template <class Space>
struct LongerEachTime {
  int* calls;
  KOKKOS_FUNCTION void operator()(std::int64_t /*i*/, Emit<int>& emit) const {
    for (int k = atomic_add<Space>(calls, 1000); k > 0; --k) emit(k);
  }
};

TYPED_TEST(JaggedTest, RefusesAGeneratorThatChangesItsMind) {
  const auto calls = to_device(this->exec, std::vector{1});
  const LongerEachTime<TypeParam> generate{calls.data()};
  Jagged<int, TypeParam> result;
  EXPECT_THROW(build_lists(this->exec, this->work, 1, generate, result), Error);
  EXPECT_EQ(result.lists(), 0);
  EXPECT_THROW(build_lists(this->exec, this->work, -1, generate, result), Error);
}

TYPED_TEST(JaggedTest, GroupsValuesStably) {
  Jagged<int, TypeParam> result;
  for (const int size : {0, 1, 2049, 200'000}) {
    for (const int lists : {1, 300, 70'000}) {
      const auto values = test::random_numbers<int>(size, 2);
      std::vector<int> keys(size);
      Lists expected(lists);
      for (int i = 0; i < size; ++i) {
        keys[i] = static_cast<int>(draw(3, i) % lists);
        expected[keys[i]].push_back(values[i]);
      }
      const Guarded key_array(this->exec, keys, 2);
      const Guarded value_array(this->exec, values, 3);
      test::soil(this->exec, this->work);
      group_by_key(this->exec, this->work, key_array.span(), value_array.span(), lists, result);
      expect_lists(this->exec, result, expected);
    }
  }
}

TYPED_TEST(JaggedTest, NamesTheFirstStrayKeyAndKeepsTheResult) {
  Jagged<int, TypeParam> result;
  const auto group = [&](const std::vector<int>& keys, int lists) {
    const auto array = to_device(this->exec, keys);
    group_by_key(this->exec, this->work, array, array, lists, result);
    this->exec.fence();
  };
  group({1, 0, 1}, 2);
  EXPECT_EQ(error_of([&] { group({0, 2, 3, -1}, 3); }), "keys[2] is not in [0, 3)");
  EXPECT_EQ(error_of([&] { group({0, -1}, 3); }), "keys[1] is not in [0, 3)");
  EXPECT_THROW(group_by_key(this->exec, this->work, result.items, result.items, 2, result), Error);
  expect_lists(this->exec, result, {{0}, {1, 1}});
}

TYPED_TEST(JaggedTest, NamesTheFirstBrokenOffset) {
  const auto complaint = [&](const auto& offsets, std::int64_t items) {
    const Guarded array(this->exec, offsets, 2);
    return error_of([&] { check_offsets(this->exec, this->work, array.span(), items); });
  };
  EXPECT_EQ(complaint(std::vector<int>{}, 0), "no error");
  EXPECT_EQ(complaint(std::vector{0, 0, 2, 5}, 5), "no error");
  EXPECT_THAT(complaint(std::vector{1, 2, 5}, 5), StartsWith("offsets[0] "));
  EXPECT_THAT(complaint(std::vector{0, -1, 5}, 5), StartsWith("offsets[1] "));
  EXPECT_THAT(complaint(std::vector{0, 3, 2, 1, 5}, 5), StartsWith("offsets[2] "));
  EXPECT_THAT(complaint(std::vector{0, 6, 5}, 5), StartsWith("offsets[1] "));
  EXPECT_THAT(complaint(std::vector{0, 2, 4}, 5), StartsWith("offsets[2] "));
  EXPECT_EQ(complaint(std::vector{0U, 3'000'000'000U}, 3'000'000'000), "no error");
  EXPECT_THAT(complaint(std::vector<std::int64_t>{0, 1LL << 32, 5}, 5), StartsWith("offsets[1] "));
  EXPECT_THAT(complaint(std::vector{0}, 5), StartsWith("check_offsets: offsets has 1 "));
}

struct ReadLists {
  JaggedSpan<const int, int> lists;
  int* sums;
  int* owners;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    for (const int item : lists[i]) sums[i] += item;
    owners[i] = static_cast<int>(lists.list_of(static_cast<int>(i)));
  }
};

TYPED_TEST(JaggedTest, AKernelWalksListsAndFindsAnItemsList) {
  const auto offsets = to_device(this->exec, std::vector{0, 0, 2, 2, 5, 5});
  const auto items = to_device(this->exec, std::vector{1, 2, 10, 20, 30});
  const auto sums = to_device(this->exec, std::vector<int>(5));
  const auto owners = to_device(this->exec, std::vector<int>(5));
  detail::for_each_index("test", this->exec, 5,
                         ReadLists{{offsets.data(), items.data(), 5}, sums.data(), owners.data()});
  EXPECT_EQ(to_host(this->exec, sums), (std::vector{0, 3, 0, 60, 0}));
  EXPECT_EQ(to_host(this->exec, owners), (std::vector{1, 1, 3, 3, 3}));
}

}  // namespace
}  // namespace sagitta
