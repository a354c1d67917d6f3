#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <sagitta/io/builtin_detectors.hpp>
#include <sagitta/io/detector_file.hpp>
#include <sagitta/io/pass_settings.hpp>

#include "toml_section.hpp"

namespace sagitta::io {
namespace {

constexpr std::size_t max_detector_bytes = std::size_t{64} << 20;

std::pair<double, double> read_ends(const Section& parent, const toml::node& node,
                                    std::string_view key) {
  Section range = parent.section_of(node, key);
  const std::pair ends{range.get<double>("from"), range.get<double>("to")};
  range.finish();
  return ends;
}

std::vector<int> read_layer_ids(Section& volume) {
  const toml::node& node = volume.require("layer_ids");
  if (!node.is_table()) return volume.values_of<int>(node, "layer_ids");
  const auto [from, to] = read_ends(volume, node, "layer_ids");
  if (!(to >= from && to - from < max_layers)) {
    volume.fail("layer_ids", fmt::format("must rise, through at most {} layers", max_layers));
  }
  std::vector<int> ids;
  for (int i = 0; i <= to - from; ++i)
    ids.push_back(volume.narrowed<int>(from + i, node, "layer_ids"));
  return ids;
}

/// A value for all layers, a list with one for each, or evenly spaced ones.
void read_for_each_layer(Section& volume, const char* key, float Layer::*field, bool required,
                         std::vector<Layer>& layers) {
  const toml::node* node = required ? &volume.require(key) : volume.find(key);
  if (!node) return;
  std::vector<float> values;
  if (node->is_array()) {
    values = volume.values_of<float>(*node, key);
  } else if (node->is_table()) {
    const auto [from, to] = read_ends(volume, *node, key);
    const auto steps = static_cast<double>(std::max<std::size_t>(layers.size(), 2) - 1);
    for (std::size_t i = 0; i < layers.size(); ++i) {
      values.push_back(
          volume.narrowed<float>(from + (to - from) * static_cast<double>(i) / steps, *node, key));
    }
  } else {
    values.assign(layers.size(), volume.value_of<float>(*node, key));
  }
  if (values.size() != layers.size()) {
    volume.fail(key, fmt::format("has {} values for {} layers", values.size(), layers.size()));
  }
  for (std::size_t i = 0; i < layers.size(); ++i) layers[i].*field = values[i];
}

std::vector<Layer> read_volume(Section& volume) {
  Layer model{.volume_id = volume.get<int>("id")};
  const std::string shape = lower_case(volume.get<std::string>("shape"));
  if (shape != "cylinder" && shape != "disc")
    volume.fail("shape", R"(must be "cylinder" or "disc")");
  model.shape = shape == "disc" ? Shape::disc : Shape::cylinder;
  volume.read("sectors", model.sectors);
  volume.read("dead_angle", model.dead_angle);
  std::vector<Layer> layers;
  for (const int id : read_layer_ids(volume)) layers.emplace_back(model).layer_id = id;
  if (layers.empty()) volume.fail("layer_ids", "is empty");

  read_for_each_layer(volume, "position", &Layer::position, true, layers);
  read_for_each_layer(volume, "half_thickness", &Layer::half_thickness, false, layers);
  read_for_each_layer(volume, "min_v", &Layer::min_v, true, layers);
  read_for_each_layer(volume, "max_v", &Layer::max_v, true, layers);
  read_for_each_layer(volume, "efficiency", &Layer::efficiency, false, layers);
  const bool measures = std::any_of(layers.begin(), layers.end(),
                                    [](const Layer& layer) { return layer.efficiency != 0; });
  read_for_each_layer(volume, "resolution_u", &Layer::resolution_u, measures, layers);
  read_for_each_layer(volume, "resolution_v", &Layer::resolution_v, measures, layers);
  read_for_each_layer(volume, "material", &Layer::material, true, layers);
  read_for_each_layer(volume, "support", &Layer::support, false, layers);
  read_for_each_layer(volume, "overlap", &Layer::overlap, false, layers);
  volume.finish([&] {
    for (const Layer& layer : layers) validate(layer);
  });
  return layers;
}

/// Rows run along z, and each row along r.
std::vector<float> read_grid(Section& section, const char* key, int& rows, int& columns) {
  std::vector<float> values;
  const toml::array& grid = section.list_of(section.require(key), key);
  if (rows == 0) rows = static_cast<int>(grid.size());
  for (const toml::node& row : grid) {
    const std::vector<float> along_r = section.values_of<float>(row, key);
    if (columns == 0) columns = static_cast<int>(along_r.size());
    if (std::ssize(along_r) != columns) {
      section.fail(row, key,
                   fmt::format("has a row of {} values, but the first of bz has {}", along_r.size(),
                               columns));
    }
    values.insert(values.end(), along_r.begin(), along_r.end());
  }
  if (rows < 2 || columns < 2) section.fail(key, "needs at least two rows of two values");
  return values;
}

FieldTable read_field(Section section) {
  FieldTable field;
  if (section.require("bz").is_array()) {
    field.z_points = field.r_points = 0;
    field.bz = read_grid(section, "bz", field.z_points, field.r_points);
    field.br = read_grid(section, "br", field.z_points, field.r_points);
    field.max_r = section.get<float>("max_r");
    field.min_z = section.get<float>("min_z");
    field.max_z = section.get<float>("max_z");
    if (const toml::node* node = section.find("centre")) {
      const std::vector<float> centre = section.values_of<float>(*node, "centre");
      if (centre.size() != 3) section.fail("centre", "must be [x, y, z]");
      std::tie(field.centre_x, field.centre_y, field.centre_z) =
          std::tie(centre[0], centre[1], centre[2]);
    }
  } else {
    field = FieldTable::uniform(section.get<float>("bz"));
  }
  section.finish([&] { validate(field); });
  return field;
}

void read_beam(Section section, BeamSpot& beam) {
  section.read("sigma_xy", beam.sigma_xy);
  section.read("sigma_z", beam.sigma_z);
  section.finish([&] { validate(beam); });
}

void read_simulation(Section section, SimulationOptions& options) {
  section.read("particles", options.particles);
  section.read("min_pt", options.min_pt);
  section.read("max_pt", options.max_pt);
  section.read("pt_scale", options.pt_scale);
  section.read("min_eta", options.min_eta);
  section.read("max_eta", options.max_eta);
  section.read("noise", options.noise);
  section.finish([&] { validate(options); });
}

/// Turns names such as "8:2" and named lists of them into pairs of layer indices.
class PairNames {
 public:
  void add_layer(const Section& volume, const Layer& layer) {
    const std::string name = fmt::format("{}:{}", layer.volume_id, layer.layer_id);
    if (!layers_.emplace(name, layers_.size()).second)
      volume.fail("layer_ids", "repeats the layer " + name);
    if (std::ssize(layers_) > max_layers)
      volume.fail("layer_ids", fmt::format("passes the limit of {} layers", max_layers));
  }

  void add_lists(const Section& section) {
    std::map<std::string, std::vector<LayerPair>> lists;
    for (const auto& [key, node] : section.table())
      lists[std::string(key.str())] = read(section, node, key.str());
    lists_ = std::move(lists);
  }

  /// Each pair once, in order of first mention.
  [[nodiscard]] std::vector<LayerPair> read(const Section& section, const toml::node& node,
                                            std::string_view key) const {
    std::vector<LayerPair> pairs;
    std::set<std::pair<int, int>> seen;
    for (const toml::node& entry : section.list_of(node, key)) {
      const auto text = section.value_of<std::string>(entry, key);
      const auto list = lists_.find(text);
      for (const LayerPair& pair :
           list != lists_.end() ? list->second : chain(section, entry, key, text)) {
        if (seen.emplace(pair.inner, pair.outer).second) pairs.push_back(pair);
      }
    }
    return pairs;
  }

 private:
  [[nodiscard]] std::vector<LayerPair> chain(const Section& section, const toml::node& entry,
                                             std::string_view key, const std::string& text) const {
    std::vector<std::string_view> words;
    split_words(text, words);
    if (words.size() < 2) {
      section.fail(
          entry, key,
          "has " + quote(text) +
              R"(, which is neither layers like "8:2 8:4" nor, unless fixed, a list in [pairs])");
    }
    std::vector<LayerPair> pairs;
    int previous = -1;
    for (std::size_t k = 0; k < words.size(); ++k) {
      const std::string_view word = words[k];
      if (word == "..." && !pairs.empty() && k + 1 < words.size()) {
        previous = run_on(pairs, words[k + 1]);
        continue;
      }
      const auto layer = layers_.find(word);
      if (layer == layers_.end())
        section.fail(entry, key,
                     "names " + quote(word) + ", which is no VOLUME:LAYER of this detector");
      if (layer->second == previous)
        section.fail(entry, key, "joins " + quote(word) + " with itself");
      if (previous >= 0) pairs.push_back({previous, layer->second});
      previous = layer->second;
    }
    return pairs;
  }

  /// Repeats the last pair's step through the layers, stopping short of `end`.
  [[nodiscard]] int run_on(std::vector<LayerPair>& pairs, std::string_view end) const {
    const auto last = layers_.find(end);
    const int step = pairs.back().outer - pairs.back().inner;
    while (last != layers_.end() && (last->second - pairs.back().outer - step) * step > 0) {
      pairs.push_back({pairs.back().outer, pairs.back().outer + step});
    }
    return pairs.back().outer;
  }

  std::map<std::string, int, std::less<>> layers_;
  std::map<std::string, std::vector<LayerPair>> lists_;
};

Seeding read_seeding(Section& section) {
  std::string name = "cells";
  section.read("seeding", name);
  if (lower_case(name) == "cells") return Seeding::cells;
  if (lower_case(name) == "neighbours") return Seeding::neighbours;
  if (lower_case(name) == "triplets") return Seeding::triplets;
  section.fail("seeding", R"(must be "cells", "neighbours" or "triplets")");
}

Pass read_pass(Section& section, const PairNames& names) {
  Pass pass;
  pass.cuts.seeding = read_seeding(section);
  pass.pairs = names.read(section, section.require("pairs"), "pairs");
  for_each_cut(pass.cuts, [&](const char* key, auto& value) { section.read(key, value); });
  section.read("min_event_hits", pass.min_event_hits);
  section.finish([&] { validate(pass); });
  return pass;
}

/// The text with [pairs] and each pass that is not fixed cut out, each up to the next other table.
std::string without_tuned_passes(const std::string& text, const toml::table& root) {
  std::map<std::int64_t, bool> keeps_from{{1, true}};
  for (const auto& [key, node] : root) {
    const bool keep = key != "pairs" && key != "pass";
    keeps_from[node.source().begin.line] = keep;
    if (!node.is_array_of_tables()) continue;
    for (const toml::node& table : *node.as_array()) {
      keeps_from[table.source().begin.line] = keep || (*table.as_table())["fixed"].value_or(false);
    }
  }
  std::string kept;
  for (Lines lines(text); lines.next();) {
    if (std::prev(keeps_from.upper_bound(lines.number()))->second) (kept += lines.text()) += '\n';
  }
  return kept;
}

toml::table parse_toml(const std::string& text, const std::string& path) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw FileError(path, error.source().begin.line,
                    "this is not TOML: " + std::string(error.description()));
  }
}

}  // namespace

DetectorFile parse_detector_file(const std::string& text, const std::string& path) {
  const toml::table table = parse_toml(text, path);
  Section root(table, "", path);
  DetectorFile file;
  Detector& detector = file.detector;
  detector.name = std::filesystem::path(path).stem();
  root.read("name", detector.name);
  root.read("energy_loss", detector.energy_loss);
  root.read("max_hits", detector.max_hits);
  root.read("max_merge_chi2", detector.max_merge_chi2);
  root.read("oblique_paths", detector.oblique_paths);
  const toml::node* field = root.find("field");
  const toml::node* beam = root.find("beam");
  const toml::node* simulation = root.find("simulation");
  const toml::node* pairs = root.find("pairs");
  std::vector<Section> volumes = root.sections("volume");
  std::vector<Section> passes = root.sections("pass");
  root.finish([&] { validate_own_numbers(detector); });

  if (!field) root.fail("field", "is missing");
  detector.field = read_field(root.section_of(*field, "field"));
  if (beam) read_beam(root.section_of(*beam, "beam"), detector.beam);
  if (simulation) read_simulation(root.section_of(*simulation, "simulation"), file.simulation);
  if (volumes.empty()) root.fail("volume", "is missing: a detector needs at least one [[volume]]");
  PairNames names;
  for (Section& volume : volumes) {
    for (const Layer& layer : read_volume(volume))
      names.add_layer(volume, detector.layers.emplace_back(layer));
  }
  const PairNames layer_names = names;  // tuning replaces the lists, so a fixed pass has none
  if (pairs) names.add_lists(root.section_of(*pairs, "pairs"));
  if (std::ssize(passes) > max_passes)
    root.fail("pass", fmt::format("passes the limit of {}", max_passes));
  for (const bool fixed_turn : {false, true}) {
    for (Section& pass : passes) {
      bool is_fixed = false;
      pass.read("fixed", is_fixed);
      if (is_fixed == fixed_turn)
        detector.passes.push_back(read_pass(pass, is_fixed ? layer_names : names));
    }
  }
  std::stable_partition(detector.passes.begin(), detector.passes.end(),
                        [](const Pass& pass) { return pass.min_event_hits > 0; });
  file.text_without_tuned_passes = without_tuned_passes(text, table);
  return file;
}

DetectorFile load_detector_file(const std::string& name_or_path) {
  std::string names;
  for (const BuiltinDetector& builtin : builtin_detectors()) {
    if (builtin.name == lower_case(name_or_path))
      return parse_detector_file(std::string(builtin.text), name_or_path);
    (names += names.empty() ? "" : ", ") += builtin.name;
  }
  std::error_code ignored;
  if (!std::filesystem::exists(name_or_path, ignored)) {
    throw FileError(name_or_path, "there is no such file, and the built-in detectors are " + names);
  }
  return parse_detector_file(read_text(name_or_path, max_detector_bytes), name_or_path);
}

}  // namespace sagitta::io
