#pragma once

// A detector as plain data. Units are mm, GeV and tesla.

#include <sagitta/error.hpp>
#include <string>
#include <utility>
#include <vector>

namespace sagitta {

/// GeV per tesla and mm: pT = this · B · radius.
inline constexpr float momentum_per_field_and_radius = 2.99792458e-4F;

inline constexpr int max_layers = 1024;
inline constexpr int max_passes = 256;

enum class Shape { cylinder, disc };

/// A measuring surface around the z axis. On it, u runs in azimuth, and v is z on a cylinder and
/// r on a disc.
struct Layer {
  int volume_id = 0;  ///< With layer_id, the name that hits carry in files.
  int layer_id = 0;
  Shape shape = Shape::cylinder;
  float position = 0;        ///< r of a cylinder, z of a disc.
  float half_thickness = 0;  ///< Every hit lies within this distance of `position`.
  float min_v = 0;
  float max_v = 0;
  float resolution_u = 0;
  float resolution_v = 0;
  float material = 0;        ///< Radiation lengths of one module, at normal incidence.
  float support = 0;         ///< Further radiation lengths, met once for each crossing.
  float efficiency = 0.99F;  ///< The chance that a crossing leaves a hit; 0 for bare material.
  float overlap = 0;         ///< The chance that a hit has a further one on an overlapping module.
  int sectors = 0;           ///< Equal parts in azimuth, with a border at φ = 0; 0 for none.
  float dead_angle = 0;      ///< The width, in radians, of the blind strip at each border.
};

/// An axially symmetric field on a regular grid from r = 0, read by bilinear interpolation and
/// constant beyond its edges. r and z count from the magnet's centre.
/// Values are at [z_index * r_points + r_index].
struct FieldTable {
  int r_points = 2;
  int z_points = 2;
  float max_r = 1;
  float min_z = -1;
  float max_z = 1;
  std::vector<float> bz;
  std::vector<float> br;
  float centre_x = 0;
  float centre_y = 0;
  float centre_z = 0;

  static FieldTable uniform(float tesla) {
    return {.bz = std::vector<float>(4, tesla), .br = std::vector<float>(4, 0)};
  }
};

/// Where particles are made: a Gaussian around the origin.
struct BeamSpot {
  float sigma_xy = 0.015F;
  float sigma_z = 55;
};

/// Two layers, as indices into Detector::layers, in the order in which a particle meets them.
struct LayerPair {
  int inner = 0;
  int outer = 0;

  bool operator==(const LayerPair&) const = default;
};

enum class Seeding { cells, neighbours, triplets };

/// What one pass looks for, and how sure it must be. Scores are natural logs of the odds that
/// hits come from one particle and not from chance.
struct PassCuts {
  Seeding seeding = Seeding::cells;
  float min_pt = 0.5F;
  float max_z0 = 250;        ///< How far along the beam a seed may point.
  float impact = 0.1F;       ///< The expected spread of seeds' distances from the beam line.
  float scattering = 1;      ///< Scales scattering angles; above 1 for slow, heavy particles.
  float max_link_chi2 = 12;  ///< For the two kinks between linked doublets.
  float min_seed_score = 0;
  int seeds_per_hit = 1;    ///< A middle hit gives its best seed in this many ranges of curvature.
  bool thin_chains = true;  ///< Of overlapping seeds in one chain, follows only the best.
  int min_chain = 3;        ///< The fewest hits in a chain of neighbours that gives a seed.
  float max_hit_chi2 = 20;  ///< For a hit's distance from the predicted track.
  int max_holes = 2;        ///< Following stops after this many layers running without a hit.
  float min_outward_score = -10;  ///< What a seed must gain beyond its last hit.
  int return_layers = 8;  ///< The way back starts at most this many layers from the seed's first.
  int min_layers = 3;
  float min_score = 10;
  int max_shared = 1;  ///< A track is dropped when better ones took more of its hits than this.
};

/// One round of seeding, following and resolving on the hits that are still unused.
struct Pass {
  std::vector<LayerPair> pairs;
  PassCuts cuts;
  int min_event_hits = 0;  ///< Smaller events skip the pass.
};

struct Detector {
  std::string name;
  std::vector<Layer> layers;
  FieldTable field = FieldTable::uniform(2);
  BeamSpot beam;
  float energy_loss = 0;      ///< GeV that a fast particle loses in one radiation length.
  bool oblique_paths = true;  ///< Whether a slanted crossing meets more material, as in nature.
  float max_merge_chi2 = 0;   ///< Pieces of a track that join this well are merged; 0 for never.
  /// Larger events are refused at once. Time grows steeply with the density, so without
  /// this a hopeless event would be refused only after its first passes.
  int max_hits = 50'000'000;
  std::vector<Pass> passes;
};

/// An impossible value in a detector. The message reads "KEY PROBLEM".
class SettingError : public Error {
 public:
  SettingError(std::string key, std::string problem)
      : Error(key + " " + problem), key_(std::move(key)), problem_(std::move(problem)) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  std::string key_;
  std::string problem_;
};

/// Each throws a SettingError for the first impossible value.
void validate(const Detector& detector);
void validate(const Layer& layer);
void validate(const FieldTable& field);
void validate(const BeamSpot& beam);
void validate(const Pass& pass);
void validate_own_numbers(const Detector& detector);  ///< Those outside its parts.

}  // namespace sagitta
