#pragma once

#include <memory>
#include <sagitta/detector.hpp>
#include <sagitta/io/event.hpp>
#include <string>

#include "session.hpp"

namespace sagitta::command {

/// Reconstructs event after event on one back end, reusing its memory.
class Tracker {
 public:
  virtual ~Tracker() = default;
  virtual io::FoundTracks reconstruct(const io::HitTable& hits, const Detector& detector,
                                      Stopwatch& stopwatch) = 0;

  /// The same, but each Error becomes a FileError for `path`, with the line of a bad hit.
  io::FoundTracks reconstruct_file(const std::string& path, const io::HitTable& hits,
                                   const Detector& detector, Stopwatch& stopwatch);
};

std::unique_ptr<Tracker> make_tracker(Session& session);

}  // namespace sagitta::command
