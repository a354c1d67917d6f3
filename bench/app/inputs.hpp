#pragma once

// Made-up input files for the benchmarks of the readers and of the command.

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <sagitta/error.hpp>
#include <sagitta/io/detector_file.hpp>
#include <sagitta/random.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "../../tests/ambiguity/workloads.hpp"

namespace sagitta::bench {

/// A new folder in TMPDIR, which goes with its contents.
class ScratchFolder {
 public:
  ScratchFolder() : path_(std::filesystem::temp_directory_path() / "sagitta-bench-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw Error("cannot make " + path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] std::string path(const std::string& name = "") const { return path_ + "/" + name; }

 private:
  std::string path_;
};

/// Makes the file `path` of what `write(file)` writes.
template <class Write>
void save(const std::string& path, Write write) {
  io::OutputFile file = io::Outputs({}).open(path);
  write(file);
  io::commit({&file});
}

/// Each hit's particle, counted from 1, as the tracks of a perfect tracker.
inline std::vector<int> true_labels(const io::SimulatedEvent& event) {
  std::vector<int> labels;
  labels.reserve(event.truth.hits.size());
  for (const io::TrueHit& hit : event.truth.hits) {
    labels.push_back(static_cast<int>(hit.particle_id / event.truth.particles[0].id));
  }
  return labels;
}

/// Writes PREFIX-hits.csv and, `with_truth`, PREFIX-truth.csv, -particles.csv and -tracks.csv.
inline void save_event(const std::string& prefix, const io::SimulatedEvent& event,
                       const Detector& detector, bool with_truth) {
  save(prefix + "-hits.csv", [&](auto& file) { io::write_hits(file, event.hits, detector); });
  if (!with_truth) return;
  save(prefix + "-truth.csv", [&](auto& file) { io::write_true_hits(file, event.truth.hits); });
  save(prefix + "-particles.csv",
       [&](auto& file) { io::write_particles(file, event.truth.particles); });
  save(prefix + "-tracks.csv",
       [&](auto& file) { io::write_tracks(file, event.hits, true_labels(event)); });
}

/// Calls `visit(i, x, y, z, radius)` for spheres that fill about half of a unit cube.
template <class Visit>
void for_each_random_sphere(int count, std::uint64_t seed, Visit visit) {
  const auto mean_radius = static_cast<float>(0.49 / std::cbrt(count));
  for (int i = 0; i < count; ++i) {
    const auto unit = [&](int stream) { return draw_unit(seed + stream, i); };
    visit(i, unit(0), unit(1), unit(2), mean_radius * (0.8F + 0.4F * unit(3)));
  }
}

inline void save_sphere_table(const std::string& path, int count, std::uint64_t seed) {
  save(path, [&](io::OutputFile& file) {
    file.write("x,y,z,radius\n");
    for_each_random_sphere(count, seed, [&](int, auto... values) { file.write_row(values...); });
  });
}

inline void save_sphere_dump(const std::string& path, int count, std::uint64_t seed) {
  std::ostringstream text;
  text << "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n"
       << count << "\nITEM: BOX BOUNDS pp pp ff\n0 1\n0 1\n0 1\nITEM: ATOMS id type x y z radius\n";
  for_each_random_sphere(count, seed, [&](int i, auto... values) {
    text << i + 1 << " 1";
    ((text << ' ' << values), ...) << '\n';
  });
  save(path, [&](io::OutputFile& file) { file.write(text.str()); });
}

inline void save_candidates(const std::string& path, int count, std::uint64_t seed) {
  const io::CandidateList list =
      workloads::random_candidates({count, 3, 10, 2 * static_cast<std::uint64_t>(count)}, seed);
  std::ostringstream text;
  for (int c = 0; c < count; ++c) {
    text << list.quality[c];
    for (int k = list.offsets[c]; k < list.offsets[c + 1]; ++k) text << ' ' << list.ids[k];
    text << '\n';
  }
  save(path, [&](io::OutputFile& file) { file.write(text.str()); });
}

}  // namespace sagitta::bench
