// ArborX on the host's default space, where CMake has found it. Equal spheres go through its half
// neighbour list, which walks half of the tree; unequal ones query a tree of their boxes.

#ifdef SAGITTA_HAS_ARBORX

#include <ArborX.hpp>
#include <cstdlib>
#include <detail/ArborX_NeighborList.hpp>
#include <sagitta/error.hpp>
#include <sagitta/reference/sphere_workloads.hpp>

#include "support/harness.hpp"

namespace sagitta::bench {
namespace {

using Space = Kokkos::DefaultHostExecutionSpace;
template <class T>
using Array = Kokkos::View<T*, Kokkos::HostSpace>;
using Sphere = ArborX::Sphere<3>;

struct KeepTouching {
  Array<Sphere> spheres;

  template <class Query, class Value, class Output>
  KOKKOS_FUNCTION void operator()(const Query& query, const Value& value, const Output& out) const {
    const int i = ArborX::getData(query);
    const int j = static_cast<int>(value.index);
    if (i >= j) return;
    const float apart = ArborX::distance(spheres(i).centroid(), spheres(j).centroid());
    if (apart < spheres(i).radius() + spheres(j).radius()) out(j);
  }
};

void time_arborx(benchmark::State& state, const reference::SphereWorkload& workload) {
  const Space exec;
  const auto [x, y, z, radii] = reference::make_spheres(workload);
  const Array<ArborX::Point<3>> centres("centres", workload.size);
  const Array<Sphere> spheres("spheres", workload.size);
  const Array<ArborX::Box<3>> boxes("boxes", workload.size);
  for (int i = 0; i < workload.size; ++i) {
    centres(i) = {x[i], y[i], z[i]};
    spheres(i) = {centres(i), radii[i]};
    ArborX::Details::expand(boxes(i), spheres(i));
  }
  const float diameter = 2 * radii[0];

  Array<int> offsets("offsets", 0);
  Array<int> neighbours("neighbours", 0);
  time_calls(state, exec, [&] {
    namespace experimental = ArborX::Experimental;
    if (workload.radius_ratio == 1) {
      experimental::findHalfNeighborList(exec, centres, diameter, offsets, neighbours);
    } else {
      const ArborX::BoundingVolumeHierarchy tree(exec, experimental::attach_indices(boxes));
      tree.query(exec, experimental::attach_indices<int>(experimental::make_intersects(boxes)),
                 KeepTouching{spheres}, neighbours, offsets);
    }
  });

  // It rounds in its own way, so pairs that barely touch may differ.
  const std::int64_t expected = workload.expected.count;
  if (std::abs(static_cast<std::int64_t>(neighbours.size()) - expected) > expected / 10'000) {
    throw Error("wrong number of pairs");
  }
}

[[maybe_unused]] const bool added = [] {
  for (const reference::SphereWorkload& workload : reference::sphere_workloads) {
    add("contacts", workload.name, "arborx",
        [&workload](benchmark::State& state) { time_arborx(state, workload); });
  }
  return true;
}();

}  // namespace
}  // namespace sagitta::bench

#endif
