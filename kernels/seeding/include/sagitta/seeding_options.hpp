#pragma once

// The options and results of triplet seeding. Units are mm, GeV and tesla; r is the distance from
// the beam line.

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

namespace sagitta {

/// The defaults are the `atlas` preset.
struct SeedOptions {
  float max_r = 200;  ///< Points take part if r < max_r and min_z ≤ z ≤ max_z.
  float min_z = -2000;
  float max_z = 2000;
  float beam_x = 0;
  float beam_y = 0;
  float min_collision_z = -250;  ///< Where a doublet may point to on the beam line.
  float max_collision_z = 250;
  float field = 1.99724F;  ///< Along z. Its sign matters to the charge alone.
  float min_pt = 0.5F;
  float max_scattering_pt = 10;  ///< Stiffer seeds may scatter as much as at this pT.
  float max_cot_theta = 27.2845F;
  float max_dz = 450;  ///< Between the points of a doublet, like min_dr and max_dr.
  float min_dr = 20;
  float max_dr = 80;
  float max_impact = 10;
  float scattering_sigmas = 3;
  float radiation_lengths = 0.05F;
  float max_confirm_dq = 3e-5F;  ///< q is half the curvature.
  float min_confirm_dr = 5;
  float confirm_weight = 200;
  int max_confirmations = 2;
  int seeds_per_middle = 5;
  bool atlas_cuts = true;  ///< Whether a call that brings no cuts of its own uses AtlasCuts.
};

inline constexpr SeedOptions atlas_seeding{};

inline constexpr SeedOptions generic_seeding{.min_dr = 1,
                                             .max_dr = 60,
                                             .max_impact = 3,
                                             .scattering_sigmas = 5,
                                             .radiation_lengths = 0.1F,
                                             .seeds_per_middle = 1,
                                             .atlas_cuts = false};

inline constexpr std::int64_t max_seeding_points = 50'000'000;
inline constexpr float max_point_variance = 1e12F;

/// Throws an Error that names the first impossible option, or two that contradict each other.
void check(const SeedOptions& options);

/// An option by name, for readers of command lines and files, with the range that it may take.
struct SeedOptionField {
  std::string_view name;
  std::variant<float SeedOptions::*, int SeedOptions::*, bool SeedOptions::*> member;
  float least;
  float most;
};

std::span<const SeedOptionField> seed_option_fields();

struct TripletSeed {
  int bottom;  ///< Indices of the three points, from the inside out.
  int middle;
  int top;
  float weight;
  float curvature;  ///< 1 / radius, positive when the seed turns anticlockwise.
  float z0;         ///< Where the bottom doublet, continued straight, meets the beam line.

  bool operator==(const TripletSeed&) const = default;
};

/// The helix through a seed's points, where it passes closest to the beam line.
struct SeedParameters {
  float d0;  ///< That place is the beam position plus d0 · (−sin phi, cos phi).
  float z0;
  float phi;
  float theta;
  float q_over_p;

  bool operator==(const SeedParameters&) const = default;
};

}  // namespace sagitta
