#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace sagitta {

/// The most spheres that one call takes, both sets together.
inline constexpr std::int64_t max_spheres = 500'000'000;

/// The largest radius, skin, velocity or travel in a step. Beyond it, squares would overflow.
template <class T>
inline constexpr T max_length = static_cast<T>(std::is_same_v<T, float> ? 1e18 : 1e150);

/// Lengths are rounded to the spheres' precision before use.
struct ContactOptions {
  /// Spheres also count as touching while their surfaces are less than this apart.
  double skin = 0;
  /// The box's side along x, y and z; 0 leaves an axis open. Where the box starts does not matter.
  std::array<double, 3> periodic = {0, 0, 0};
  /// Above 0, finds the pairs that touch at any time in a step of this length.
  double time_step = 0;
  /// A call that would store more pairs throws, naming their number. Counting has no limit.
  std::int64_t max_pairs = std::numeric_limits<int>::max();

  bool operator==(const ContactOptions&) const = default;
};

/// Whether a pair i < j is listed under i alone, or under both.
enum class Listing { half, full };

/// Throws an Error that names the first option that spheres of precision T cannot take.
template <class T>
void check(const ContactOptions& options);

}  // namespace sagitta
