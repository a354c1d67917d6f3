#include <algorithm>
#include <cmath>
#include <sagitta/detector.hpp>
#include <sagitta/error.hpp>
#include <sstream>
#include <string>

namespace sagitta {
namespace {

constexpr double max_length = 1e6;

void require_within(const char* key, double value, double low, double high) {
  if (value >= low && value <= high) return;
  std::ostringstream problem;
  problem << "is " << value << " but must lie between " << low << " and " << high;
  throw SettingError(key, problem.str());
}

void validate_pairs(const Pass& pass, std::size_t layer_count) {
  const auto last_layer = static_cast<double>(layer_count) - 1;
  for (auto pair = pass.pairs.begin(); pair != pass.pairs.end(); ++pair) {
    require_within("pairs.inner", pair->inner, 0, last_layer);
    require_within("pairs.outer", pair->outer, 0, last_layer);
    if (pair->inner == pair->outer) throw SettingError("pairs", "joins a layer with itself");
    if (std::find(pass.pairs.begin(), pair, *pair) != pair) {
      throw SettingError("pairs", "lists a pair of layers twice");
    }
  }
}

/// A seed is two doublets that share a hit.
void require_linked_pairs(const std::vector<LayerPair>& pairs) {
  for (const LayerPair& first : pairs) {
    for (const LayerPair& second : pairs) {
      if (first.outer == second.inner) return;
    }
  }
  throw SettingError("pairs", "can give no seed: it needs a pair that starts where another ends");
}

/// Adds the element's name to the key of a SettingError.
template <class Element, class Check>
void check_each(const char* name, const std::vector<Element>& elements, Check check) {
  for (std::size_t i = 0; i < elements.size(); ++i) {
    try {
      check(elements[i]);
    } catch (const SettingError& error) {
      throw SettingError(name + ("[" + std::to_string(i) + "]." + error.key()), error.problem());
    }
  }
}

}  // namespace

void validate(const Layer& layer) {
  const bool cylinder = layer.shape == Shape::cylinder;
  require_within("position", layer.position, cylinder ? 1e-3 : -max_length, max_length);
  require_within("half_thickness", layer.half_thickness, 0,
                 cylinder ? layer.position / 2 : max_length);
  require_within("min_v", layer.min_v, cylinder ? -max_length : 0, max_length);
  require_within("max_v", layer.max_v, layer.min_v + 1e-3, max_length);
  const double finest = layer.efficiency > 0 ? 1e-4 : 0;
  require_within("resolution_u", layer.resolution_u, finest, 1e3);
  require_within("resolution_v", layer.resolution_v, finest, 1e3);
  require_within("material", layer.material, 0, 10);
  require_within("support", layer.support, 0, 10);
  require_within("efficiency", layer.efficiency, 0, 1);
  require_within("overlap", layer.overlap, 0, 1);
  require_within("sectors", layer.sectors, 0, 4096);
  require_within("dead_angle", layer.dead_angle, 0, layer.sectors > 0 ? 3.0 / layer.sectors : 0);
}

void validate(const FieldTable& field) {
  require_within("r_points", field.r_points, 2, 4096);
  require_within("z_points", field.z_points, 2, 4096);
  require_within("max_r", field.max_r, 1e-3, max_length);
  require_within("min_z", field.min_z, -max_length, max_length);
  require_within("max_z", field.max_z, field.min_z + 1e-3, max_length);
  for (const float centre : {field.centre_x, field.centre_y, field.centre_z}) {
    require_within("centre", centre, -max_length, max_length);
  }
  const std::size_t points = static_cast<std::size_t>(field.r_points) * field.z_points;
  for (const auto& [key, values] : {std::pair{"bz", &field.bz}, std::pair{"br", &field.br}}) {
    if (values->size() != points) {
      throw SettingError(key, "has " + std::to_string(values->size()) +
                                  " values but the grid has " + std::to_string(points) + " points");
    }
    for (const float tesla : *values) require_within(key, tesla, -100, 100);
  }
  if (std::all_of(field.bz.begin(), field.bz.end(), [](float b) { return std::abs(b) < 1e-3F; })) {
    throw SettingError("bz", "is zero everywhere, but tracking needs a field along the beam");
  }
}

void validate(const BeamSpot& beam) {
  require_within("sigma_xy", beam.sigma_xy, 0, max_length);
  require_within("sigma_z", beam.sigma_z, 0, max_length);
}

void validate(const Pass& pass) {
  require_linked_pairs(pass.pairs);
  require_within("min_event_hits", pass.min_event_hits, 0, 5e7);
  const PassCuts& cuts = pass.cuts;
  require_within("min_pt", cuts.min_pt, 1e-3, 1e4);
  require_within("max_z0", cuts.max_z0, 0, max_length);
  require_within("impact", cuts.impact, 0, max_length);
  require_within("scattering", cuts.scattering, 0, 100);
  require_within("max_link_chi2", cuts.max_link_chi2, 0, 1e4);
  require_within("min_seed_score", cuts.min_seed_score, -1e4, 1e4);
  require_within("seeds_per_hit", cuts.seeds_per_hit, 1,
                 cuts.seeding == Seeding::neighbours ? 1 : 16);
  require_within("min_chain", cuts.min_chain, 3, max_layers);
  require_within("max_hit_chi2", cuts.max_hit_chi2, 0, 1e4);
  require_within("max_holes", cuts.max_holes, 0, max_layers);
  require_within("min_outward_score", cuts.min_outward_score, -1e4, 1e4);
  require_within("return_layers", cuts.return_layers, 3, max_layers);
  require_within("min_layers", cuts.min_layers, 3, max_layers);
  require_within("min_score", cuts.min_score, -1e4, 1e4);
  require_within("max_shared", cuts.max_shared, 0, 1e6);
}

void validate_own_numbers(const Detector& detector) {
  require_within("energy_loss", detector.energy_loss, 0, 1);
  require_within("max_hits", detector.max_hits, 0, 5e7);
  require_within("max_merge_chi2", detector.max_merge_chi2, 0, 1e4);
}

void validate(const Detector& detector) {
  require_within("layers.size()", static_cast<double>(detector.layers.size()), 1, max_layers);
  check_each("layers", detector.layers, [](const Layer& layer) { validate(layer); });
  validate(detector.field);
  validate(detector.beam);
  validate_own_numbers(detector);
  require_within("passes.size()", static_cast<double>(detector.passes.size()), 0, max_passes);
  check_each("passes", detector.passes, [&](const Pass& pass) {
    validate_pairs(pass, detector.layers.size());
    validate(pass);
  });
}

}  // namespace sagitta
