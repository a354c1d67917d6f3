#pragma once

#include <cstdint>
#include <sagitta/error.hpp>
#include <sagitta/launch.hpp>
#include <sagitta/random.hpp>
#include <sagitta/workspace.hpp>
#include <string>
#include <type_traits>

#include "support/harness.hpp"

namespace sagitta::bench {

template <class T, class Space>
using Array = Kokkos::View<T*, typename Space::memory_space>;

/// Each bit is the AND of `draws` random bits, so more draws mean less entropy.
template <class T>
struct DrawNumber {
  T* values;
  std::uint64_t seed;
  int draws;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    std::uint64_t bits = ~std::uint64_t{0};
    for (int k = 0; k < draws; ++k) bits &= draw(seed + 1000 * k, i);
    if constexpr (std::is_integral_v<T>) {
      values[i] = static_cast<T>(bits);
    } else {
      values[i] = static_cast<T>(bits >> 40) / T{1 << 24};
    }
  }
};

struct Input {
  int size;
  int draws = 1;

  template <class T, class Space>
  [[nodiscard]] Array<T, Space> numbers(const Space& exec, std::uint64_t seed = 42) const {
    Array<T, Space> values("bench::input", size);
    detail::for_each_index("bench::draw", exec, size, DrawNumber<T>{values.data(), seed, draws});
    return values;
  }

  /// The size alone for random 32-bit integers; else as in "1048576-float-skewed".
  template <class T>
  [[nodiscard]] std::string name() const {
    const char* type = std::is_floating_point_v<T> ? "-float" : (sizeof(T) == 8 ? "-u64" : "");
    return std::to_string(size) + type + (draws > 1 ? "-skewed" : "");
  }
};

template <class Holds>
struct CountFailures {
  Holds holds;
  KOKKOS_FUNCTION void operator()(int i, int& failed) const { failed += holds(i) ? 0 : 1; }
};

template <class Space, class Holds>
void check_each(const Space& exec, int size, const Holds& holds) {
  int failed = 0;
  Kokkos::parallel_reduce("bench::check", Kokkos::RangePolicy<Space>(exec, 0, size),
                          CountFailures<Holds>{holds}, failed);
  if (failed != 0) throw Error(std::to_string(failed) + " elements of the result are wrong");
}

}  // namespace sagitta::bench
