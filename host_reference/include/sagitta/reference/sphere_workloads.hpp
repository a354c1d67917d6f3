#pragma once

// The standard inputs of the contact tests and benchmarks: unordered, overlapping spheres whose
// volumes add up to half of their container.

#include <array>
#include <cstdint>
#include <vector>

namespace sagitta::reference {

/// A set of pairs in brief: their number, and the sum of i · j modulo 2^64.
struct PairDigest {
  std::int64_t count = 0;
  std::uint64_t sum = 0;

  void add(std::uint64_t i, std::uint64_t j) {
    ++count;
    sum += i * j;
  }
  bool operator==(const PairDigest&) const = default;
};

struct SphereWorkload {
  const char* name;
  int size;
  double radius_ratio;  ///< largest over smallest, with a density that falls as r^−4
  bool clumped;         ///< 64 cubes of side 1/4 scattered over a box of side 100
  PairDigest expected;
};

inline constexpr std::array<SphereWorkload, 5> sphere_workloads{{
    {"mono-16k", 16'384, 1, false, {31'686, 2141857021910U}},
    {"mono-1m", 1'000'000, 1, false, {1'976'404, 493660592966949317U}},
    {"poly-1m", 1'000'000, 30, false, {1'112'193, 276487851551800760U}},
    {"clumps-1m", 1'000'000, 1, true, {1'911'814, 477715269246286386U}},
    {"mono-10m", 10'000'000, 1, false, {19'895'471, 17873505341004096498U}},
}};

/// The columns x, y, z and radius.
std::array<std::vector<float>, 4> make_spheres(const SphereWorkload& workload);

}  // namespace sagitta::reference
