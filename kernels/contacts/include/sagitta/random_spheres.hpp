#pragma once

#include <array>
#include <cstdint>
#include <sagitta/detail/sphere_input.hpp>

namespace sagitta {

/// Both ends are included.
struct Limits {
  double low = 0;
  double high = 0;
};

struct RandomSpheres {
  std::uint64_t seed = 0;
  std::array<Limits, 3> centre = {{{0, 1}, {0, 1}, {0, 1}}};
  Limits radius = {0, 0.01};
  std::array<Limits, 3> velocity = {{{-1, 1}, {-1, 1}, {-1, 1}}};
};

namespace detail {

template <class Space, class T>
void generate_fields(const Space& exec, const SphereFields<T>& fields, const RandomSpheres& recipe);

}  // namespace detail

/// Fills the arrays that `spheres` names with values uniform within the limits, without waiting.
/// Sphere i depends on the recipe and on i alone: not on the back end, the layout or the count.
/// Limits so close that the precision has no value between them give the nearest value.
template <class Space, class... Parts>
void generate_spheres(const Space& exec, const Spheres<Parts...>& spheres,
                      const RandomSpheres& recipe = {}) {
  using T = detail::RealOf<Spheres<Parts...>>;
  detail::generate_fields(exec, detail::fields_of<T, Space>(spheres), recipe);
}

}  // namespace sagitta
