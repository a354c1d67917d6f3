#pragma once

#include <cstdint>
#include <sagitta/detector.hpp>
#include <sagitta/io/event.hpp>
#include <sagitta/io/hits.hpp>

namespace sagitta::io {

inline constexpr int max_simulated_particles = 1'000'000;
inline constexpr std::int64_t max_simulated_hits = 20'000'000;

struct SimulationOptions {
  int particles = 10'000;
  std::uint64_t seed = 1;
  /// pT is `min_pt` plus an exponential of mean `pt_scale`, cut off at `max_pt`.
  double min_pt = 0.15;
  double max_pt = 100;
  double pt_scale = 0.43;
  double min_eta = -4;
  double max_eta = 4;
  double noise = 0.15;  ///< The share of all hits that no particle made.
};

/// Throws a SettingError for the first impossible option.
void validate(const SimulationOptions& options);

/// `truth.hits[i]` belongs to row i of `hits`.
struct SimulatedEvent {
  HitTable hits;
  Truth truth;
};

/// Sends charged pions from the beam spot through the field and the layers, until each leaves the
/// detector or turns back towards the beam. They scatter and lose energy. The rows are
/// shuffled, and the same options give the same event. Impossible options throw an Error.
SimulatedEvent simulate(const Detector& detector, const SimulationOptions& options = {});

}  // namespace sagitta::io
