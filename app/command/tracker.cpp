#include "tracker.hpp"

#include <sagitta/io/text_file.hpp>

namespace sagitta::command {

io::FoundTracks Tracker::reconstruct_file(const std::string& path, const io::HitTable& hits,
                                          const Detector& detector, Stopwatch& stopwatch) {
  try {
    return reconstruct(hits, detector, stopwatch);
  } catch (const ElementError& error) {
    throw io::FileError(path, hits.line.at(error.index()), error.field() + " " + error.problem());
  } catch (const Error& error) {
    throw io::FileError(path, error.what());
  }
}

TrackerPool::TrackerPool(std::vector<std::unique_ptr<Tracker>> trackers, int threads)
    : trackers_(std::move(trackers)), threads_(threads) {
  for (const auto& tracker : trackers_) idle_.push_back(tracker.get());
}

io::FoundTracks TrackerPool::reconstruct(const io::HitTable& hits, const Detector& detector,
                                         Stopwatch& stopwatch) {
  const auto give_back = [this](Tracker* tracker) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(tracker);
    returned_.notify_one();
  };
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    returned_.wait(lock, [this] { return !idle_.empty(); });
    stopwatch.lap("wait");
  }
  // The one used last is the likeliest to have grown its memory already.
  const std::unique_ptr<Tracker, decltype(give_back)> tracker(idle_.back(), give_back);
  idle_.pop_back();
  lock.unlock();
  return tracker->reconstruct(hits, detector, stopwatch);
}

}  // namespace sagitta::command
