#pragma once

// Derives a detector's passes from events with truth: the layer pairs from where particles went,
// and the cuts by trying one change at a time and keeping what pays.

#include <functional>
#include <sagitta/detector.hpp>
#include <sagitta/io/event.hpp>
#include <sagitta/io/hits.hpp>
#include <string>
#include <vector>

namespace sagitta::io {

/// Hits without a row in the truth are reconstructed but not judged.
struct LabelledEvent {
  HitTable hits;
  Truth truth;
};

/// The tuner raises: TrackML score − fake_price · fake rate − work_price · work. Work is
/// Tracks::work for each hit, plus 1 for each pass.
struct TuningOptions {
  int rounds = 3;
  double fake_price = 0.3;
  double work_price = 4e-4;
};

/// Means over the events.
struct TuningFigures {
  double trackml_score = 0;
  double fake_rate = 0;
  double work = 0;
};

using Reconstruct = std::function<FoundTracks(std::size_t event, const Detector& detector)>;

/// Called with round 0 for the starting point, and after each round.
using TuningProgress = std::function<void(int round, const TuningFigures& figures)>;

/// Returns the [pairs] and [[pass]] tables of a detector file. The same input gives the same text.
std::string tune_passes(const Detector& detector, const std::vector<LabelledEvent>& events,
                        const TuningOptions& options, const Reconstruct& reconstruct,
                        const TuningProgress& progress);

}  // namespace sagitta::io
