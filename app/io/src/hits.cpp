#include <fmt/format.h>

#include <sagitta/io/hits.hpp>
#include <sagitta/io/table_reader.hpp>
#include <unordered_map>
#include <utility>

#include "unique_ids.hpp"

namespace sagitta::io {
namespace {

std::int64_t layer_key(int volume_id, int layer_id) {
  return (std::int64_t{volume_id} << 32) + static_cast<std::uint32_t>(layer_id);
}

}  // namespace

HitTable read_hits(const std::string& path, const Detector& detector) {
  // Roomy, since a collision costs a mispredicted branch on every row that meets it.
  std::unordered_map<std::int64_t, int> layers(32 * detector.layers.size());
  for (int i = 0; i < std::ssize(detector.layers); ++i) {
    layers.emplace(layer_key(detector.layers[i].volume_id, detector.layers[i].layer_id), i);
  }

  HitTable hits;
  TableReader table(path, {"hit_id", "x", "y", "z", "volume_id", "layer_id"});
  while (table.next()) {
    hits.id.push_back(table.get<std::int64_t>(0));
    hits.x.push_back(table.get<float>(1));
    hits.y.push_back(table.get<float>(2));
    hits.z.push_back(table.get<float>(3));
    const std::pair<int, int> name{table.get<int>(4), table.get<int>(5)};
    const auto layer = layers.find(layer_key(name.first, name.second));
    if (layer == layers.end()) {
      table.fail(fmt::format("the detector {} has no layer with volume_id {} and layer_id {}",
                             quote(detector.name), name.first, name.second));
    }
    hits.layer.push_back(layer->second);
    hits.line.push_back(table.line());
  }
  require_unique(path, "hit_id", hits.id, hits.line);
  return hits;
}

}  // namespace sagitta::io
