#pragma once

#include <sagitta/detail/real.hpp>

namespace sagitta::detail {

/// Three hits that start a track.
struct Seed {
  int number;  ///< Differs between a pass's seeds, and is the same on every back end.
  int inner;
  int middle;
  int outer;
  Real curvature;
  Real curvature_variance;
};

/// Seeds in no particular order, with their number on the device.
struct Seeds {
  Seed* values;
  int* count;
};

}  // namespace sagitta::detail
