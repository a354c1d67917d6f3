#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <sagitta/detector.hpp>
#include <sagitta/io/event.hpp>
#include <string>
#include <vector>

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

/// Trackers on independent instances, for any number of threads. A call waits for a free one.
class TrackerPool final : public Tracker {
 public:
  TrackerPool(std::vector<std::unique_ptr<Tracker>> trackers, int threads);

  io::FoundTracks reconstruct(const io::HitTable& hits, const Detector& detector,
                              Stopwatch& stopwatch) override;

  [[nodiscard]] int instances() const { return static_cast<int>(trackers_.size()); }
  /// How many threads that read, compute and write keep the instances busy without crowding cores.
  [[nodiscard]] int threads() const { return threads_; }

 private:
  std::vector<std::unique_ptr<Tracker>> trackers_;
  int threads_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Tracker*> idle_;
};

/// Starts Kokkos and makes trackers for that many events. With 0 `instances`, it chooses how many.
std::unique_ptr<TrackerPool> make_tracker(Session& session, std::size_t events = 1,
                                          int instances = 0);

}  // namespace sagitta::command
