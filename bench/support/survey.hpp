#pragma once

// The survey times every public function on inputs that nothing was tuned to: tiny, usual and ten
// times that, in even and in skewed shapes. Its names are JOB/survey-SHAPE-SIZE/BACKEND.

#include <array>
#include <cstdint>
#include <map>
#include <sagitta/error.hpp>
#include <sagitta/random.hpp>
#include <sagitta/workspace.hpp>
#include <string>

#include "support/harness.hpp"

namespace sagitta::bench {

inline constexpr std::uint64_t survey_seed = 90'210;

using SurveySizes = std::array<int, 3>;

inline std::string survey_input(const std::string& shape, int size) {
  return "survey-" + shape + "-" + std::to_string(size);
}

struct HashWords {
  const std::uint32_t* words;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::uint64_t& hash) const {
    hash += draw(words[i], i);
  }
};

/// One run of one input on one back end.
template <class ExecutionSpace>
struct Trial {
  using Space = ExecutionSpace;

  benchmark::State& state;
  int size;
  Space exec{};
  Workspace<Space> work{exec};

  template <class... Calls>
  void time(const Calls&... calls) {
    time_calls(state, exec, calls...);
  }

  /// Of a contiguous View or a Buffer.
  template <class Array>
  [[nodiscard]] std::uint64_t hash(const Array& array) const {
    using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
    std::uint64_t sum = 0;
    Kokkos::parallel_reduce("bench::hash",
                            Policy(exec, 0, array.size() * sizeof(*array.data()) / 4),
                            HashWords{reinterpret_cast<const std::uint32_t*>(array.data())}, sum);
    return sum;
  }
};

/// Throws unless `hash` is what every earlier run of this job and input gave.
inline void require_same_result(const std::string& job, const std::string& input,
                                std::uint64_t hash) {
  static std::map<std::string, std::uint64_t> first;
  if (first.try_emplace(job + "/" + input, hash).first->second != hash) {
    throw Error("the result differs from that of an earlier run or another back end");
  }
}

/// `body(trial)` times a call and returns a hash of its result.
template <class Space, class Body>
void survey(const std::string& job, const std::string& shape, const SurveySizes& sizes, Body body) {
  for (const int size : sizes) {
    const std::string input = survey_input(shape, size);
    add(job, input, backend_name<Space>(), [=](benchmark::State& state) {
      Trial<Space> trial{state, size};
      require_same_result(job, input, body(trial));
    });
  }
}

}  // namespace sagitta::bench
