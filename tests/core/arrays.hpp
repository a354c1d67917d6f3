#pragma once

// Inputs for the property tests of the primitives.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <sagitta/launch.hpp>
#include <sagitta/random.hpp>
#include <sagitta/scalar.hpp>
#include <sagitta/span.hpp>
#include <sagitta/transfer.hpp>
#include <sagitta/workspace.hpp>
#include <utility>
#include <vector>

namespace sagitta::test {

/// 0, 1, 2, a lane group's edges, and one below, at and above each of `edges`.
inline std::vector<int> sizes_around(std::initializer_list<int> edges) {
  std::vector<int> sizes{0, 1, 2, 31, 32, 33};
  for (const int edge : edges) sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
  return sizes;
}

/// Integers over their whole range, or floats of both signs over twelve decades.
template <class T>
std::vector<T> random_numbers(int size, std::uint64_t seed) {
  std::vector<T> values(size);
  for (int i = 0; i < size; ++i) {
    const std::uint64_t bits = draw(seed, i);
    if constexpr (std::is_integral_v<T>) {
      values[i] = static_cast<T>(bits);
    } else {
      values[i] = static_cast<T>(static_cast<std::int64_t>(bits) >> bits % 40) / T{0x1p43};
    }
  }
  return values;
}

/// Compares bits, and names the first difference without printing whole arrays.
template <class T>
testing::AssertionResult same_bits(const std::vector<T>& got, const std::vector<T>& expected) {
  if (got.size() != expected.size()) {
    return testing::AssertionFailure() << got.size() << " elements, not " << expected.size();
  }
  using Bytes = std::array<char, sizeof(T)>;
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (bit_cast<Bytes>(got[i]) == bit_cast<Bytes>(expected[i])) continue;
    return testing::AssertionFailure()
           << "element " << i << " of " << got.size() << " is " << testing::PrintToString(got[i])
           << ", not " << testing::PrintToString(expected[i]);
  }
  return testing::AssertionSuccess();
}

/// An array in the memory of `Space` with a given stride and a guard after its end. Reading it back
/// checks that nothing between or after the elements was written.
template <class T, class Space>
class Guarded {
 public:
  Guarded(const Space& exec, const std::vector<T>& values, int stride = 1)
      : exec_(exec), size_(values.size()), stride_(stride) {
    std::vector<T> spread(size_ * stride_ + 1, filler());
    for (std::size_t i = 0; i < size_; ++i) spread[i * stride_] = values[i];
    storage_ = to_device(exec, spread);
  }

  [[nodiscard]] Span<T, Space> span() const {
    return Span<T, Space>(storage_.data(), size_, stride_);
  }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> spread = to_host(exec_, storage_);
    std::vector<T> values(size_);
    for (std::size_t i = 0; i < size_; ++i)
      values[i] = std::exchange(spread[i * stride_], filler());
    EXPECT_TRUE(same_bits(spread, std::vector<T>(spread.size(), filler())));
    return values;
  }

 private:
  static T filler() {
    T value;
    std::memset(static_cast<void*>(&value), 0x5A, sizeof(T));
    return value;
  }

  Space exec_;
  std::size_t size_;
  std::size_t stride_;
  Kokkos::View<T*, typename Space::memory_space> storage_;
};

/// Fills all of the workspace with ones.
template <class Space>
void soil(const Space& exec, Workspace<Space>& work) {
  Scratch scratch(exec, work);
  const std::int64_t words = scratch.template spare<int>();
  detail::fill("test::soil", exec, scratch.template take<int>(words), words, -1);
}

}  // namespace sagitta::test
