// Each reader and writer on one core, with its file in the page cache.

#include <ctime>
#include <functional>
#include <sagitta/io/display.hpp>
#include <sagitta/io/points.hpp>
#include <sagitta/io/spheres.hpp>
#include <sagitta/io/text_file.hpp>

#include "app/inputs.hpp"
#include "support/harness.hpp"

namespace sagitta::bench {
namespace {

constexpr int rows = 150'000;
constexpr std::uint64_t seed = 1;

std::vector<TrackFit> random_fits(int count) {
  std::vector<TrackFit> fits(count);
  std::uint64_t drawn = 0;
  for (TrackFit& fit : fits) {
    for (float* value : {&fit.d0, &fit.z0, &fit.phi, &fit.theta, &fit.q_over_p, &fit.chi2}) {
      *value = 6 * draw_unit(seed, drawn++) - 3;
    }
    for (float& value : fit.covariance) value = 1e-5F * (draw_unit(seed, drawn++) - 0.5F);
  }
  return fits;
}

/// A simulated event of about `rows` hits, and a file of each kind.
struct Samples : ScratchFolder {
  Detector detector = io::load_detector("trackml");
  io::SimulatedEvent event = io::simulate(detector);
  std::vector<int> labels = true_labels(event);
  std::vector<TrackFit> fits = random_fits(10'000);

  Samples() {
    save_event(path("e"), event, detector, true);
    save(path("e-hits.csv.gz"), [&](auto& file) { io::write_hits(file, event.hits, detector); });
    save(path("unordered-tracks.csv"), [&](io::OutputFile& file) {
      file.write("hit_id,track_id\n");
      for (const int row : workloads::random_order(static_cast<int>(labels.size()), seed)) {
        file.write_row(event.hits.id[row], labels[row]);
      }
    });
    save_sphere_table(path("spheres.csv"), rows, seed);
    save_sphere_dump(path("spheres.dump"), rows, seed);
    save_candidates(path("candidates.txt"), rows, seed);
  }
};

const Samples& samples() {
  static const Samples made;
  return made;
}

/// Reports the plain text of the file at `path` for each second of processor time.
void time_text(benchmark::State& state, const std::string& path,
               const std::function<void()>& call) {
  const std::clock_t start = std::clock();
  for ([[maybe_unused]] auto iteration : state) call();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const auto bytes = static_cast<double>(state.iterations() * io::read_text(path).size());
  state.counters["mb_per_cpu_second"] = 1e-6 * bytes / seconds;
}

/// `read(path)` tells whether it got what was written.
void add_reader(const char* job, const char* input, const char* name,
                const std::function<bool(const Samples&, const std::string&)>& read) {
  add(job, input, "serial", [=](benchmark::State& state) {
    const std::string path = samples().path(name);
    time_text(state, path, [&] {
      if (!read(samples(), path)) throw Error(path + " reads back differently");
    });
  });
}

void add_writer(const std::string& job, const char* input,
                const std::function<void(const Samples&, io::OutputFile&)>& write) {
  add(job, input, "serial", [=](benchmark::State& state) {
    const std::string path = samples().path(job == "write_gzip" ? "out.gz" : "out");
    time_text(state, path, [&] {
      std::filesystem::remove(path);  // some file systems flush a file that replaces another
      save(path, [&](io::OutputFile& file) { write(samples(), file); });
    });
  });
}

void add_readers() {
  const auto hits = [](const Samples& s, const std::string& path) {
    return io::read_hits(path, s.detector).x == s.event.hits.x;
  };
  const auto tracks = [](const Samples& s, const std::string& path) {
    const std::vector<std::int64_t> read = io::read_tracks(path, s.event.truth);
    return std::equal(read.begin(), read.end(), s.labels.begin(), s.labels.end());
  };
  const auto spheres = [](const Samples&, const std::string& path) {
    return io::read_spheres<double>(path).rows.size() == rows;
  };
  add_reader("read_csv", "hits", "e-hits.csv", hits);
  add_reader("read_gzip", "hits", "e-hits.csv.gz", hits);
  add_reader("read_csv", "truth", "e-truth.csv", [](const Samples& s, const std::string& path) {
    return io::read_truth(path, s.path("e-particles.csv")).hits.size() == s.labels.size();
  });
  add_reader("read_csv", "tracks", "e-tracks.csv", tracks);
  add_reader("read_csv", "tracks-unordered", "unordered-tracks.csv", tracks);
  add_reader("read_csv", "points", "e-hits.csv", [](const Samples& s, const std::string& path) {
    return io::read_points(path).x == s.event.hits.x;
  });
  add_reader("read_csv", "spheres", "spheres.csv", spheres);
  add_reader("read_text", "dump", "spheres.dump", spheres);
  add_reader("read_text", "candidates", "candidates.txt",
             [](const Samples&, const std::string& path) {
               return io::read_candidates(path).quality.size() == rows;
             });
}

void add_writers() {
  for (const char* job : {"write_csv", "write_gzip"}) {
    add_writer(job, "hits", [](const Samples& s, auto& file) {
      io::write_hits(file, s.event.hits, s.detector);
    });
    add_writer(job, "tracks", [](const Samples& s, auto& file) {
      io::write_tracks(file, s.event.hits, s.labels);
    });
  }
  add_writer("write_csv", "truth",
             [](const Samples& s, auto& file) { io::write_true_hits(file, s.event.truth.hits); });
  add_writer("write_csv", "parameters",
             [](const Samples& s, auto& file) { io::write_parameters(file, s.fits); });
  add_writer("write_csv", "seeds", [](const Samples&, io::OutputFile& file) {
    for (int i = 0; i < rows; ++i) {
      file.write_row(draw(1, i) % rows, i, draw(2, i) % rows, 400 * draw_unit(3, i));
    }
  });
  add_writer("write_csv", "pairs", [](const Samples&, io::OutputFile& file) {
    for (int i = 0; i < 2 * rows; ++i) file.write_row(i / 2, static_cast<int>(draw(1, i) % rows));
  });
  add_writer("write_html", "display", [](const Samples& s, io::OutputFile& file) {
    file.write(io::display_page(s.detector, s.event.hits, s.labels, "event"));
  });
}

[[maybe_unused]] const bool registered = (add_readers(), add_writers(), true);

}  // namespace
}  // namespace sagitta::bench
