#pragma once

// How a caller names its own arrays as spheres. Nothing is copied.
//
//     Spheres{positions, radii}               // an n × 3 or n × 2 View, and a View of n radii
//     Spheres{Columns{x, y, z}, 0.5f}         // an array for each axis, and one radius for all
//     Spheres{positions, radii, velocities}   // for ContactOptions::time_step
//     Between{grains, walls}                  // the pairs with a sphere from each set

#include <tuple>

namespace sagitta {

/// Two or three one-dimensional Views, Spans or Buffers' views: one for each axis.
template <class... Arrays>
struct Columns {
  explicit Columns(const Arrays&... arrays) : axes(arrays...) {}
  std::tuple<Arrays...> axes;
};

/// Stands for the velocities of spheres that do not move.
struct AtRest {};

template <class Centres, class Radii, class Velocities = AtRest>
struct Spheres {
  Centres centres;
  Radii radii;
  Velocities velocities = {};
};

template <class Centres, class Radii>
Spheres(Centres, Radii) -> Spheres<Centres, Radii>;
template <class Centres, class Radii, class Velocities>
Spheres(Centres, Radii, Velocities) -> Spheres<Centres, Radii, Velocities>;

/// Two sets of Spheres. A pair (i, j) is then sphere i of the first and sphere j of the second.
template <class First, class Second>
struct Between {
  First first;
  Second second;
};

template <class First, class Second>
Between(First, Second) -> Between<First, Second>;

}  // namespace sagitta
