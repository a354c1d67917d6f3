#pragma once

// Track finding with no grid and no parallel step: every search tries every hit of a layer, and
// candidates take their hits one at a time. It shares the kernels' formulas and their follower.

#include <sagitta/chain_options.hpp>
#include <sagitta/detector.hpp>
#include <sagitta/track_fit.hpp>
#include <span>
#include <vector>

namespace sagitta::reference {

/// Valid hits.
struct HitColumns {
  std::span<const float> x, y, z;
  std::span<const int> layer;
};

using HitList = std::vector<int>;

struct FoundTracks {
  std::vector<int> labels;
  std::vector<HitList> hits;
  std::vector<TrackFit> fits;
};

FoundTracks reconstruct(const HitColumns& hits, const Detector& detector);

std::vector<HitList> find_chains(const HitColumns& hits, const Detector& detector,
                                 const ChainOptions& options);

std::vector<TrackFit> fit_tracks(const HitColumns& hits, std::vector<HitList> tracks,
                                 const Detector& detector);

}  // namespace sagitta::reference
