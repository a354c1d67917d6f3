#include <cstdlib>
#include <sagitta/chains.hpp>
#include <sagitta/fitting.hpp>
#include <sagitta/io/detector_file.hpp>
#include <sagitta/io/score.hpp>
#include <sagitta/tracking.hpp>
#include <stdexcept>

#include "../../tests/tracking/device_hits.hpp"
#include "support/harness.hpp"
#include "threads.hpp"
#include "tracker.hpp"

namespace sagitta::bench {
namespace {

struct Input {
  std::string name;
  std::string detector;
  int particles;
};

struct Event {
  Detector detector;
  io::SimulatedEvent data;
  bool is_real = false;
};

/// A benchmark's body runs many times, so the latest event is kept.
const Event& event_of(const Input& input) {
  static std::string name;
  static Event event;
  if (std::exchange(name, input.name) == input.name) return event;
  io::DetectorFile file = io::load_detector_file(input.detector);
  const char* const folder = std::getenv("SAGITTA_DATA_DIR");
  event = {file.detector, {}, input.name == "trackml" && folder != nullptr};
  if (event.is_real) {
    event.data.hits =
        io::read_hits(std::string(folder) + "/trackml/event000021000-hits.csv.gz", event.detector);
  } else {
    file.simulation.particles = input.particles;
    file.simulation.seed = 42;
    event.data = io::simulate(event.detector, file.simulation);
  }
  return event;
}

void require(bool holds, const char* problem) {
  if (!holds) throw std::runtime_error(problem);
}

template <class Space>
struct Setup {
  const Event& event;
  Space exec{};
  Workspace<Space> work{exec};
  test::DeviceHits<Space> hits{exec, event.data.hits};
  Tracks<Space> tracks{};
};

template <class Space>
void time_reconstruct(benchmark::State& state, const Event& event) {
  Setup<Space> on{event};
  time_calls(state, on.exec,
             [&] { reconstruct(on.exec, on.work, on.hits, event.detector, on.tracks); });

  const std::vector<int> labels = to_host(on.exec, on.tracks.labels);
  if (event.is_real) {
    require(on.tracks.count > 8000 && on.tracks.count < 9500,
            "the event has about 8,400 findable particles");
  } else {
    const io::Tally tally = io::score(event.data.truth, labels).total;
    state.counters["efficiency"] = tally.efficiency();
    state.counters["fake_rate"] = tally.fake_rate();
    require(tally.efficiency() > 0.6, "too few particles were found");
  }
  const std::int64_t result_bytes =
      4 * (on.tracks.labels.capacity() + on.tracks.hits.capacity() + on.tracks.offsets.capacity()) +
      std::int64_t{sizeof(TrackFit)} * on.tracks.fits.capacity();
  state.SetLabel(event.is_real ? "event 21000" : "simulated");
  state.counters["hits"] = static_cast<double>(labels.size());
  state.counters["memory_mb"] =
      1e-6 * static_cast<double>(on.work.capacity() + result_bytes + 16 * labels.size());
}

template <class Space>
void time_fit(benchmark::State& state, const Event& event) {
  Setup<Space> on{event};
  reconstruct(on.exec, on.work, on.hits, event.detector, on.tracks);
  const TrackHits<Space> lists{on.tracks.offsets.view(), on.tracks.hits.view()};
  Buffer<TrackFit, Space> fits;
  time_calls(state, on.exec,
             [&] { fit_tracks(on.exec, on.work, on.hits, lists, event.detector, fits); });
  require(to_host(on.exec, fits) == to_host(on.exec, on.tracks.fits),
          "the fits differ from the tracker's");
  state.counters["tracks"] = on.tracks.count;
}

template <class Space>
void time_chains(benchmark::State& state, const Event& event) {
  Setup<Space> on{event};
  Chains<Space> chains;
  time_calls(state, on.exec,
             [&] { find_chains(on.exec, on.work, on.hits, event.detector, {}, chains); });
  require(chains.hits.size() > std::ssize(event.data.hits.x) / 2,
          "under half of the hits are in chains");
  state.counters["chains"] = chains.count;
}

/// The command's own way with many events, from and to host memory. 0 `instances` is its default.
void time_events(benchmark::State& state, const Event& event, std::string_view backend,
                 int instances) {
  command::Session session;
  session.backend = backend;
  const auto pool = command::make_tracker(session, 1000, instances);
  const auto compute = [&] {
    command::Stopwatch stopwatch;
    return pool->reconstruct(event.data.hits, event.detector, stopwatch);
  };
  const io::FoundTracks alone = compute();
  require(!alone.fits.empty(), "no track was found");
  const int batch = pool->instances() * (backend == "cuda" ? 50 : 2);
  command::for_each_on_threads(batch, pool->threads(), [&](std::size_t) {
    const io::FoundTracks found = compute();
    require(found.labels == alone.labels && found.fits == alone.fits, "the instances disagree");
  });
  for ([[maybe_unused]] auto iteration : state) {
    command::for_each_on_threads(batch, pool->threads(), [&](std::size_t) { compute(); });
  }
  state.SetLabel(event.is_real ? "event 21000" : "simulated");
  state.counters["instances"] = pool->instances();
  state.counters["events_per_second"] = {1.0 * batch,
                                         benchmark::Counter::kIsIterationInvariantRate};
}

[[maybe_unused]] const bool registered = [] {
  const Input inputs[] = {{"trackml", "trackml", 10'000},
                          {"trackml-100", "trackml", 100},
                          {"trackml-1k", "trackml", 1000},
                          {"trackml-10k", "trackml", 10'000},
                          {"trackml-30k", "trackml", 30'000},
                          {"trackml-60k", "trackml", 60'000},
                          {"trackml-100k", "trackml", 100'000},
                          {"tpc", "tpc", 15'000},
                          {"tpc-1500", "tpc", 1500},
                          {"tpc-60k", "tpc", 60'000},
                          {"tpc-20", "tpc", 20}};
  for (const Input& input : inputs) {
    EnabledSpaces::for_each([&input](auto space) {
      using Space = typename decltype(space)::type;
      const auto add_job = [&](const char* job, void (*time)(benchmark::State&, const Event&)) {
        add(job, input.name, backend_name<Space>(),
            [=](benchmark::State& state) { time(state, event_of(input)); });
      };

      add_job("reconstruct", time_reconstruct<Space>);
      add_job("fit", time_fit<Space>);
      const auto add_events = [&](const std::string& job, int instances) {
        add(job, input.name, backend_name<Space>(), [=](benchmark::State& state) {
          time_events(state, event_of(input), backend_name<Space>(), instances);
        });
      };
      if (input.name == input.detector) add_events("reconstruct_events", 0);
      if (input.name == "trackml" && !runs_on_host<Space>) {
        for (const int n : {1, 2, 4, 6, 12}) add_events("instances_" + std::to_string(n), n);
      }
      if (input.detector == "tpc") add_job("chains", time_chains<Space>);
    });
  }
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
