#pragma once

#include <memory>
#include <sagitta/detector.hpp>
#include <sagitta/io/hits.hpp>
#include <vector>

#include "session.hpp"

namespace sagitta::command {

/// An event's tracks, on the host.
struct FoundTracks {
  std::vector<int> labels;  ///< Each hit's track, from 1, or 0.
  int count = 0;
};

/// Reconstructs event after event on one back end, reusing its memory.
class Tracker {
 public:
  virtual ~Tracker() = default;
  virtual FoundTracks reconstruct(const io::HitTable& hits, const Detector& detector,
                                  Stopwatch& stopwatch) = 0;
};

std::unique_ptr<Tracker> make_tracker(Session& session);

}  // namespace sagitta::command
