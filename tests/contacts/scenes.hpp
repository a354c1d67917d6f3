#pragma once

#include <algorithm>
#include <optional>
#include <sagitta/contacts.hpp>
#include <sagitta/random.hpp>
#include <sagitta/reference/contacts.hpp>
#include <vector>

#include "support/backends.hpp"

namespace sagitta::test {

using reference::PairList;
using reference::SphereList;

/// Seeded choices, the same with any standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(draw(seed, 0)) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(draw(seed_, drawn_++) >> 11) * 0x1p-53;
  }
  int below(int end) { return static_cast<int>(draw(seed_, drawn_++) % end); }
  bool one_in(int chances) { return below(chances) == 0; }

 private:
  std::uint64_t seed_;
  std::uint64_t drawn_ = 0;
};

template <class T>
detail::MovingBall<T> sphere(double x, double y, double z, double radius, double vx = 0,
                             double vy = 0, double vz = 0) {
  return {{{T(x), T(y), T(z)}, T(radius)}, {T(vx), T(vy), T(vz)}};
}

/// Spheres in the unit cube, with velocities of up to 1 along each axis.
template <class T>
SphereList<T> scattered(int count, double least_radius, double most_radius, int seed = 1) {
  Dice dice(seed);
  SphereList<T> spheres(count);
  const auto vector = [&](double low) {
    return detail::Vector<T>{T(dice.between(low, 1)), T(dice.between(low, 1)),
                             T(dice.between(low, 1))};
  };
  for (auto& one : spheres) {
    one = {{vector(0), T(dice.between(least_radius, most_radius))}, vector(-1)};
  }
  return spheres;
}

template <class T>
struct Scene {
  SphereList<T> spheres;
  ContactOptions options = {};
  std::optional<SphereList<T>> second = std::nullopt;
  int dimensions = 3;  // with 2, every z is 0

  [[nodiscard]] PairList expected() const {
    return second ? reference::contacts(spheres, *second, options)
                  : reference::contacts(spheres, options);
  }
};

template <class Space, class T>
auto upload(const Space& exec, const SphereList<T>& spheres, int dimensions = 3) {
  const Kokkos::View<T**, Space> centres("centres", spheres.size(), dimensions);
  const Kokkos::View<T**, Space> velocities("velocities", spheres.size(), dimensions);
  const auto host_centres = Kokkos::create_mirror_view(centres);
  const auto host_velocities = Kokkos::create_mirror_view(velocities);
  std::vector<T> radii;
  for (const auto& one : spheres) {
    for (int axis = 0; axis < dimensions; ++axis) {
      host_centres(radii.size(), axis) = one.ball.centre[axis];
      host_velocities(radii.size(), axis) = one.velocity[axis];
    }
    radii.push_back(one.ball.radius);
  }
  Kokkos::deep_copy(centres, host_centres);
  Kokkos::deep_copy(velocities, host_velocities);
  return Spheres{centres, to_device(exec, radii), velocities};
}

/// Returns `use(input)`, for the scene's Spheres or Between.
template <class Space, class T, class Use>
auto with_input(const Space& exec, const Scene<T>& scene, Use use) {
  const auto first = upload(exec, scene.spheres, scene.dimensions);
  return scene.second ? use(Between{first, upload(exec, *scene.second, scene.dimensions)})
                      : use(first);
}

template <class Space, class Pairs>
PairList listed(const Space& exec, const Pairs& pairs) {
  PairList list;
  for (const ContactPair pair : to_host(exec, pairs)) list.emplace_back(pair.i, pair.j);
  return list;
}

/// Each (row, neighbour), in the order stored.
template <class Space>
PairList listed(const Space& exec, const NeighbourLists<Space>& lists) {
  const auto offsets = to_host(exec, lists.offsets);
  const auto neighbours = to_host(exec, lists.items);
  EXPECT_EQ(offsets.at(0), 0);
  EXPECT_EQ(offsets.back(), std::ssize(neighbours));
  PairList list;
  for (int row = 0; row + 1 < std::ssize(offsets); ++row) {
    for (auto k = offsets[row]; k < offsets[row + 1]; ++k) list.emplace_back(row, neighbours.at(k));
  }
  return list;
}

inline PairList sorted(PairList pairs) {
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

template <class Space, class T>
PairList pairs_in(const Space& exec, Workspace<Space>& work, const Scene<T>& scene) {
  return with_input(exec, scene, [&](const auto& input) {
    return listed(exec, find_contacts(exec, work, input, scene.options));
  });
}

template <class Space, class T>
ContactCount count_in(const Space& exec, Workspace<Space>& work, const Scene<T>& scene) {
  return with_input(exec, scene, [&](const auto& input) {
    return count_contacts(exec, work, input, scene.options);
  });
}

}  // namespace sagitta::test
