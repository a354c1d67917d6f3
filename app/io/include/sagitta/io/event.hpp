#pragma once

// An event's truth and tracks, and their files in TrackML's columns.

#include <cstdint>
#include <sagitta/io/hits.hpp>
#include <sagitta/io/output_file.hpp>
#include <sagitta/track_fit.hpp>
#include <span>
#include <string>
#include <vector>

namespace sagitta::io {

/// A particle where it was made.
struct Particle {
  std::int64_t id = 0;
  int type = 0;  ///< The Particle Data Group's code.
  float vx = 0, vy = 0, vz = 0;
  float px = 0, py = 0, pz = 0;
  int charge = 0;
  int hit_count = 0;

  [[nodiscard]] double pt() const;
  [[nodiscard]] double eta() const;
  bool operator==(const Particle&) const = default;
};

/// What made a hit: the true position, and the particle's momentum on arrival.
struct TrueHit {
  std::int64_t hit_id = 0;
  std::int64_t particle_id = 0;  ///< 0 for noise.
  float x = 0, y = 0, z = 0;
  float px = 0, py = 0, pz = 0;
  double weight = 0;  ///< The hit's share of the TrackML score.

  bool operator==(const TrueHit&) const = default;
};

struct Truth {
  std::vector<TrueHit> hits;
  std::vector<Particle> particles;
};

/// An event's tracks, on the host. The fields are those of sagitta::Tracks.
struct FoundTracks {
  std::vector<int> labels;
  std::vector<TrackFit> fits;
  std::int64_t work = 0;
};

/// PREFIX-KIND.csv, or its gzipped form if only that exists.
std::string event_file(const std::string& prefix, const std::string& kind);

/// Reads what scoring needs: hit_id, particle_id and weight, and each particle's id and momentum.
/// Without a weight column, all hits of particles weigh the same.
Truth read_truth(const std::string& truth_path, const std::string& particles_path);

/// Reads hit_id and track_id, and gives the track of each of `truth.hits`; 0 if it has none.
std::vector<std::int64_t> read_tracks(const std::string& path, const Truth& truth);

void write_hits(OutputFile& file, const HitTable& hits, const Detector& detector);
void write_true_hits(OutputFile& file, std::span<const TrueHit> hits);
void write_particles(OutputFile& file, std::span<const Particle> particles);
/// `labels` has each hit's track, or 0.
void write_tracks(OutputFile& file, const HitTable& hits, std::span<const int> labels);
/// `fits[t]` is that of track t + 1.
void write_parameters(OutputFile& file, std::span<const TrackFit> fits);

}  // namespace sagitta::io
