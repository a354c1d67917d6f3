#include <cmath>
#include <numbers>
#include <sagitta/random.hpp>
#include <sagitta/reference/sphere_workloads.hpp>

namespace sagitta::reference {

std::array<std::vector<float>, 4> make_spheres(const SphereWorkload& workload) {
  constexpr std::uint64_t seed = 42;
  const auto unit = [](std::uint64_t stream, std::int64_t i) -> double {
    return draw_unit(seed + stream, i);
  };
  std::vector<double> radii(workload.size);
  const double spread = 1 - std::pow(workload.radius_ratio, -3.0);
  long double cubes = 0;
  for (int i = 0; i < workload.size; ++i) {
    radii[i] = std::pow(1 - mul(unit(1, i), spread), -1.0 / 3);
    cubes += radii[i] * radii[i] * radii[i];
  }
  const double scale = std::cbrt(0.5 / (4.0 / 3 * std::numbers::pi * static_cast<double>(cubes)));

  std::array<std::vector<float>, 4> columns;
  for (std::int64_t i = 0; i < workload.size; ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      double x = unit(0, 3 * i + axis);
      if (workload.clumped) x = x / 4 + 100 * unit(2, 3 * (i % 64) + axis);
      columns.at(axis).push_back(static_cast<float>(x));
    }
    columns[3].push_back(static_cast<float>(radii[i] * scale));
  }
  return columns;
}

}  // namespace sagitta::reference
