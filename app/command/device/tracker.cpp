#include "tracker.hpp"

#include <sagitta/tracking.hpp>
#include <sagitta/transfer.hpp>

#include "device/on_backend.hpp"

namespace sagitta::command {
namespace {

template <class Space>
class TrackerOn final : public Tracker {
 public:
  explicit TrackerOn(const Space& exec) : exec_(exec), work_(exec) {}

  io::FoundTracks reconstruct(const io::HitTable& hits, const Detector& detector,
                              Stopwatch& stopwatch) override {
    const auto x = to_device(exec_, hits.x);
    const auto y = to_device(exec_, hits.y);
    const auto z = to_device(exec_, hits.z);
    const auto layer = to_device(exec_, hits.layer);
    stopwatch.lap("copy");
    sagitta::reconstruct(exec_, work_, {.x = x, .y = y, .z = z, .layer = layer}, detector, tracks_);
    detail::wait_for(exec_, "sagitta::command::reconstruct");
    stopwatch.lap("reconstruct");
    io::FoundTracks found{.labels = to_host(exec_, tracks_.labels),
                          .fits = to_host(exec_, tracks_.fits),
                          .work = tracks_.work};
    stopwatch.lap("copy");
    return found;
  }

 private:
  Space exec_;
  Workspace<Space> work_;
  Tracks<Space> tracks_;
};

}  // namespace

std::unique_ptr<Tracker> make_tracker(Session& session) {
  std::unique_ptr<Tracker> tracker;
  on_backend(session,
             [&](auto exec) { tracker = std::make_unique<TrackerOn<decltype(exec)>>(exec); });
  return tracker;
}

}  // namespace sagitta::command
