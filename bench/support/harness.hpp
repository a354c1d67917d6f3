#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <sagitta/spaces.hpp>
#include <string>
#include <type_traits>
#include <vector>

namespace sagitta::bench {

inline int& failures() {
  static int count = 0;
  return count;
}

/// Registers `body(state)` as JOB/INPUT/BACKEND. A body reports a wrong result by throwing.
template <class Body>
auto* add(const std::string& job, const std::string& input, std::string_view backend, Body body) {
  const std::string name = job + "/" + input + "/" + std::string(backend);
  const auto guarded = [body](benchmark::State& state) {
    try {
      body(state);
    } catch (const std::exception& error) {
      ++failures();
      state.SkipWithError(error.what());
    }
  };
  return benchmark::RegisterBenchmark(name.c_str(), guarded)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
}

struct NothingToRestore {
  void operator()() const {}
};

/// Warms `call` up, then times it with its final fence. Adds the median as `median_us`.
/// `restore` runs untimed before each call, for calls that use up their input.
template <class Space, class Restore, class Call>
void time_calls(benchmark::State& state, const Space& exec, Restore restore, Call call) {
  using Clock = std::chrono::steady_clock;
  restore();
  call();
  exec.fence();
  std::vector<double> times;
  times.reserve(state.max_iterations);
  for ([[maybe_unused]] auto iteration : state) {
    if constexpr (!std::is_same_v<Restore, NothingToRestore>) {
      state.PauseTiming();
      restore();
      exec.fence();
      state.ResumeTiming();
    }
    const auto start = Clock::now();
    call();
    exec.fence();
    times.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  const auto middle = times.begin() + std::ssize(times) / 2;
  std::nth_element(times.begin(), middle, times.end());
  state.counters["median_us"] = *middle;
}

template <class Space, class Call>
void time_calls(benchmark::State& state, const Space& exec, Call call) {
  time_calls(state, exec, NothingToRestore{}, call);
}

}  // namespace sagitta::bench
