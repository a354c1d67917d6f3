#include <unistd.h>

#include <filesystem>
#include <sagitta/io/detector_file.hpp>
#include <stdexcept>

#include "support/harness.hpp"

namespace sagitta::bench {
namespace {

namespace fs = std::filesystem;

/// A simulated event of about 100,000 hits, and a file for its tables.
struct Tables {
  Detector detector = io::load_detector("trackml");
  io::SimulatedEvent event = io::simulate(detector);
  std::string path = fs::temp_directory_path() / ("sagitta-bench-" + std::to_string(getpid()));

  ~Tables() { unlink(path.c_str()); }

  template <class Write>
  void save(Write write) const {
    io::OutputFile file = io::Outputs({}).open(path);
    write(file);
    io::commit({&file});
  }
  void save_hits() const {
    save([this](io::OutputFile& file) { io::write_hits(file, event.hits, detector); });
  }
};

template <class Call>
void time_bytes(benchmark::State& state, const Tables& tables, Call call) {
  for ([[maybe_unused]] auto iteration : state) call();
  state.SetBytesProcessed(state.iterations() * fs::file_size(tables.path));
}

[[maybe_unused]] const bool registered = [] {
  add("read_csv", "hits", "serial", [](benchmark::State& state) {
    const Tables tables;
    tables.save_hits();
    io::HitTable hits;
    time_bytes(state, tables, [&] { hits = io::read_hits(tables.path, tables.detector); });
    if (hits.x != tables.event.hits.x) throw std::runtime_error("the hits read back differently");
  });
  add("write_csv", "hits", "serial", [](benchmark::State& state) {
    const Tables tables;
    time_bytes(state, tables, [&] { tables.save_hits(); });
  });
  add("write_csv", "tracks", "serial", [](benchmark::State& state) {
    const Tables tables;
    const io::HitTable& hits = tables.event.hits;
    std::vector<int> labels;
    for (const io::TrueHit& hit : tables.event.truth.hits) labels.push_back(hit.particle_id % 9973);
    time_bytes(state, tables, [&] {
      tables.save([&](io::OutputFile& file) { io::write_tracks(file, hits, labels); });
    });
  });
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
