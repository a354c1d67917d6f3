#include "tracker.hpp"

#include <algorithm>
#include <sagitta/tracking.hpp>
#include <sagitta/transfer.hpp>

#include "device/on_backend.hpp"
#include "threads.hpp"

namespace sagitta::command {
namespace {

constexpr int gpu_instances = 8;
constexpr int most_gpu_feeders = 32;

/// Carries one array to or from a GPU through pinned memory, whose copies overlap other instances'
/// work. It keeps its capacity. On the host it copies nothing.
template <class T, class Space>
class Channel {
 public:
  Span<const T, Space> send(const Space& exec, const std::vector<T>& values) {
    const T* data = values.data();
    if constexpr (!runs_on_host<Space>) {
      pinned_.resize("sagitta::command::pinned", std::ssize(values));
      device_.resize("sagitta::command::hits", std::ssize(values));
      std::copy(values.begin(), values.end(), pinned_.data());
      detail::copy<Memory, Pinned>(exec, device_.data(), pinned_.data(), values.size());
      data = device_.data();
    }
    return {data, std::ssize(values)};
  }

  std::vector<T> receive(const Space& exec, const Buffer<T, Space>& values) {
    const T* data = values.data();
    if constexpr (!runs_on_host<Space>) {
      pinned_.resize("sagitta::command::pinned", values.size());
      detail::copy<Pinned, Memory>(exec, pinned_.data(), values.data(), values.size());
      detail::wait_for(exec, "sagitta::command::receive");
      data = pinned_.data();
    }
    return std::vector<T>(data, data + values.size());
  }

 private:
  using Memory = typename Space::memory_space;
  using Pinned = typename detail::MailboxMemory<Space>::Type;
  Buffer<T, Pinned> pinned_;
  Buffer<T, Space> device_;
};

template <class Space>
class TrackerOn final : public Tracker {
 public:
  explicit TrackerOn(const Space& exec) : exec_(exec), work_(exec) {}

  io::FoundTracks reconstruct(const io::HitTable& hits, const Detector& detector,
                              Stopwatch& stopwatch) override {
    const Hits<Space> input{x_.send(exec_, hits.x), y_.send(exec_, hits.y), z_.send(exec_, hits.z),
                            layer_.send(exec_, hits.layer)};
    detail::wait_for(exec_, "sagitta::command::send");
    stopwatch.lap("copy");
    sagitta::reconstruct(exec_, work_, input, detector, tracks_);
    detail::wait_for(exec_, "sagitta::command::reconstruct");
    stopwatch.lap("reconstruct");
    io::FoundTracks found{.labels = labels_.receive(exec_, tracks_.labels),
                          .fits = fits_.receive(exec_, tracks_.fits),
                          .work = tracks_.work};
    stopwatch.lap("copy");
    return found;
  }

 private:
  Space exec_;
  Workspace<Space> work_;
  Tracks<Space> tracks_;
  Channel<float, Space> x_, y_, z_;
  Channel<int, Space> layer_, labels_;
  Channel<TrackFit, Space> fits_;
};

template <class Space>
std::unique_ptr<TrackerPool> pool_on(const Space& exec, int instances, int threads) {
  std::vector<std::unique_ptr<Tracker>> trackers;
  trackers.reserve(instances);
  for (int i = 0; i < instances; ++i) {
    trackers.push_back(
        std::make_unique<TrackerOn<Space>>(instances == 1 ? exec : detail::two_instances(exec)[0]));
  }
  return std::make_unique<TrackerPool>(std::move(trackers), std::max(threads, instances));
}

template <class Space>
std::unique_ptr<TrackerPool> plan_pool(const Space& exec, int events, int wanted) {
  const auto instances_or = [=](int usual) {
    return std::min(wanted > 0 ? wanted : usual, events);
  };
  if constexpr (!runs_on_host<Space>) {
    // Reading an event takes many times as long as computing it.
    return pool_on(exec, instances_or(gpu_instances), std::min(core_count(), most_gpu_feeders));
  } else if constexpr (runs_on_one_thread<Space>) {
    const int instances = detail::kokkos_has_independent_instances ? instances_or(1) : 1;
    return pool_on(exec, instances, std::min(core_count(), instances + 1));
  } else {
#ifdef KOKKOS_ENABLE_SERIAL
    // An event for each thread leaves none of them waiting for a file or at a kernel's end.
    const int threads = exec.concurrency();
    const int instances = instances_or(2 * events > threads ? threads : 1);
    if (instances > 1) return pool_on(Kokkos::Serial(), instances, instances);
#endif
    return pool_on(exec, 1, 1);
  }
}

}  // namespace

std::unique_ptr<TrackerPool> make_tracker(Session& session, std::size_t events, int instances) {
  std::unique_ptr<TrackerPool> pool;
  on_backend(session,
             [&](auto exec) { pool = plan_pool(exec, static_cast<int>(events), instances); });
  return pool;
}

}  // namespace sagitta::command
