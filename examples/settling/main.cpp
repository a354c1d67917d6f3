// Drops spheres into a box, lets them settle under gravity, and draws the heap.
//
//     settling [PICTURE.svg]

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <sagitta/atomic.hpp>
#include <sagitta/contacts.hpp>
#include <sagitta/random_spheres.hpp>
#include <string>

#include "drawing.hpp"

namespace settling {
namespace {

using sagitta::mul;
using Space = Kokkos::DefaultExecutionSpace;

// The box is 1 wide along x, `depth` deep along y and open at the top. Every sphere has mass 1.
constexpr int count = 800;
constexpr int steps = 6000;
constexpr float depth = 0.12F;
constexpr float time_step = 4e-4F;
constexpr float gravity = 9.81F;
constexpr float stiffness = 3e5F;
constexpr float damping = 150;
constexpr float drag = 5;

/// Forces are summed as integers, so the order of the callbacks does not show in the result.
constexpr float force_unit = 0x1p-20F;

struct Grains {
  Kokkos::View<float* [3]> position { "position", count };
  Kokkos::View<float* [3]> velocity { "velocity", count };
  Kokkos::View<float*> radius{"radius", count};
  Kokkos::View<std::int64_t* [3]> force { "force", count };
};

/// A spring and a dashpot that never pull. The spring yields, or deep overlaps in the random start
/// would shoot spheres out of the box.
KOKKOS_INLINE_FUNCTION float repulsion(float overlap, float parting_speed) {
  if (overlap <= 0) return 0;
  return sagitta::max(mul(stiffness, sagitta::min(overlap, 0.003F)) - mul(damping, parting_speed),
                      0.0F);
}

struct PushApart {
  Grains grains;

  KOKKOS_FUNCTION void operator()(int i, int j) const {
    float apart[3];
    float squared = 0;
    float parting = 0;
    for (int axis = 0; axis < 3; ++axis) {
      apart[axis] = grains.position(i, axis) - grains.position(j, axis);
      squared += mul(apart[axis], apart[axis]);
      parting += mul(apart[axis], grains.velocity(i, axis) - grains.velocity(j, axis));
    }
    if (squared == 0) return;
    const float distance = sagitta::sqrt(squared);
    const float push =
        repulsion(grains.radius(i) + grains.radius(j) - distance, parting / distance);
    for (int axis = 0; axis < 3; ++axis) {
      const auto units = static_cast<std::int64_t>(push * apart[axis] / distance / force_unit);
      sagitta::atomic_add<Space>(&grains.force(i, axis), units);
      sagitta::atomic_add<Space>(&grains.force(j, axis), -units);
    }
  }
};

struct Advance {
  Grains grains;

  KOKKOS_FUNCTION void operator()(int i) const {
    for (int axis = 0; axis < 3; ++axis) {
      float& x = grains.position(i, axis);
      float& v = grains.velocity(i, axis);
      float force = mul(static_cast<float>(grains.force(i, axis)), force_unit) - mul(drag, v);
      force += repulsion(grains.radius(i) - x, v);
      force -= axis == 2 ? gravity : repulsion(x + grains.radius(i) - (axis == 0 ? 1 : depth), -v);
      v += mul(force, time_step);
      x += mul(v, time_step);
      grains.force(i, axis) = 0;
    }
  }
};

/// Returns whether the spheres ended as a heap: neither still falling nor sunk into one another.
bool settle(std::ostream& picture) {
  const Space exec;
  sagitta::Workspace work(exec);
  const Grains grains;
  const sagitta::Spheres spheres{grains.position, grains.radius};
  sagitta::generate_spheres(exec, spheres,
                            {.seed = 1,
                             .centre = {{{0.03, 0.97}, {0.03, depth - 0.03}, {0.03, 2}}},
                             .radius = {0.012, 0.03}});

  for (int step = 0; step < steps; ++step) {
    sagitta::for_each_contact(exec, work, spheres, {}, PushApart{grains});
    Kokkos::parallel_for("advance", Kokkos::RangePolicy<Space>(exec, 0, count), Advance{grains});
  }

  const auto lists = sagitta::find_contacts(exec, work, spheres, {}, sagitta::Listing::full);
  const auto on_host = [](const auto& view) {
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  };
  const auto position = on_host(grains.position);
  const auto radius = on_host(grains.radius);
  const auto offsets = on_host(lists.offsets.view());
  std::vector<Disc> discs(count);
  float top = 0;
  for (int i = 0; i < count; ++i) {
    discs[i] = {position(i, 0), position(i, 2), position(i, 1) / depth, radius(i),
                static_cast<int>(offsets(i + 1) - offsets(i))};
    top = std::max(top, discs[i].up + discs[i].radius);
  }
  draw(picture, discs);
  std::cout << count << " spheres settled to a height of " << top << " with "
            << lists.items.size() / 2 << " contacts\n";
  return top > 0.3F && top < 0.8F;
}

}  // namespace
}  // namespace settling

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::string path = argc > 1 ? argv[1] : "settled.svg";
  if (argc > 2 || path.starts_with('-')) {
    std::cerr << "usage: settling [PICTURE.svg]\n";
    return 2;
  }
  std::ofstream picture(path);
  const bool settled = picture && settling::settle(picture);
  if (!picture.flush()) {
    std::cerr << "settling: cannot write " << path << '\n';
    return 1;
  }
  std::cout << "Drew " << path << '\n';
  return settled ? 0 : 1;
}
