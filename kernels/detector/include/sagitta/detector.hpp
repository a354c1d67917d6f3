#pragma once

// A detector as plain data. Units are mm, GeV and tesla.

#include <string>
#include <vector>

namespace sagitta {

/// GeV per tesla and mm: pT = this · B · radius.
inline constexpr float momentum_per_field_and_radius = 2.99792458e-4F;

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
  float material = 0;        ///< Radiation lengths at normal incidence, for each hit or hole.
  float efficiency = 0.99F;  ///< The chance that a crossing leaves a hit.
  float overlap = 0;         ///< The chance that a hit has a further one on an overlapping module.
};

/// An axially symmetric field on a regular grid from r = 0, read by bilinear interpolation and
/// constant beyond its edges. Values are at [z_index * r_points + r_index].
struct FieldTable {
  int r_points = 2;
  int z_points = 2;
  float max_r = 1;
  float min_z = -1;
  float max_z = 1;
  std::vector<float> bz;
  std::vector<float> br;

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
};

/// One round of seeding, following and resolving on the hits that are still unused.
struct Pass {
  std::vector<LayerPair> pairs;
  float min_pt = 0.5F;
};

struct Detector {
  std::string name;
  std::vector<Layer> layers;
  FieldTable field = FieldTable::uniform(2);
  BeamSpot beam;
  std::vector<Pass> passes;
};

/// Throws an Error that names the first impossible value.
void validate(const Detector& detector);

}  // namespace sagitta
