#pragma once

#include <sagitta/io/tuning.hpp>

namespace sagitta::io {

/// Layer pairs that a pass takes or leaves together.
struct PairList {
  std::string name;
  int step;   ///< 1 for most particles' first pair, 2 for their second, and so on.
  bool rare;  ///< Few of the particles that leave the inner layer go on to the outer one.
  std::vector<LayerPair> pairs;
};

/// For each of `event.truth.hits`, its row in `event.hits`. Throws an Error if it has none.
std::vector<int> rows_of_truth(const LabelledEvent& event);

/// The pairs of layers that particles meet in succession, near the start of their way.
std::vector<PairList> derive_pair_lists(const Detector& detector,
                                        const std::vector<LabelledEvent>& events);

}  // namespace sagitta::io
