#pragma once

#include <sagitta/detector.hpp>

namespace sagitta {

struct ChainOptions {
  int row_step = 2;  ///< Neighbours lie this many measuring cylinders below and above.
  float min_pt = 0.1F;
  float max_z0 = 250;  ///< How far along the beam two neighbours may point.
  float impact = 1;    ///< The expected spread of tracks' distances from the beam line.
  float max_link_chi2 =
      12;  ///< For the two kinks at a hit, beyond the bend of a track from the beam.
  int min_chain = 3;
};

/// The pass that seeds with these chains. Impossible options throw a SettingError.
Pass pass_of(const ChainOptions& options, const Detector& detector);

}  // namespace sagitta
