#pragma once

// Reading and checking the caller's points.

#include <array>
#include <cstdint>
#include <sagitta/detail/checks.hpp>
#include <sagitta/seeding.hpp>

namespace sagitta::detail::seeding {

template <class Space>
void check_sizes(const char* call, const SpacePoints<Space>& points) {
  const Extent x("x", points.x);
  require_at_most(call, "x", x.size, max_seeding_points);
  require_same_size(call, x, {"y", points.y});
  require_same_size(call, x, {"z", points.z});
  if (points.variance_r.size() > 0) require_same_size(call, x, {"variance_r", points.variance_r});
  if (points.variance_z.size() > 0) require_same_size(call, x, {"variance_z", points.variance_z});
}

template <class Space>
struct PointReader {
  Rules rules;
  SpacePoints<Space> points;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Position position(std::int64_t i) const {
    return rules.position(points.x[i], points.y[i], points.z[i]);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Variance variance(std::int64_t i) const {
    return {points.variance_r.size() > 0 ? points.variance_r[i] : 0,
            points.variance_z.size() > 0 ? points.variance_z[i] : 0};
  }

  /// 0 for a good point. Else it names point and field, and is largest for the first of them.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int fault(int i) const {
    const auto is_variance = [](Real v) { return v >= 0 && v <= float{max_point_variance}; };
    const Variance own = variance(i);
    const bool is_good[]{is_finite(points.x[i]), is_finite(points.y[i]), is_finite(points.z[i]),
                         is_variance(own.r), is_variance(own.z)};
    int field = -1;
    for (int k = 4; k >= 0; --k) field = is_good[k] ? field : k;
    return field < 0 ? 0 : highest<int>() - (8 * i + field);
  }
};

inline void throw_if_fault(int fault) {
  if (fault == 0) return;
  constexpr std::array names{"x", "y", "z", "variance_r", "variance_z"};
  const int field = (highest<int>() - fault) % 8;
  throw ElementError(names[field], (highest<int>() - fault) / 8,
                     field < 3 ? "is not a finite number" : "is not a number from 0 to 1e12");
}

}  // namespace sagitta::detail::seeding
