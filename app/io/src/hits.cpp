#include <fmt/format.h>

#include <map>
#include <sagitta/io/hits.hpp>
#include <sagitta/io/table_reader.hpp>
#include <utility>

#include "unique_ids.hpp"

namespace sagitta::io {

HitTable read_hits(const std::string& path, const Detector& detector) {
  std::map<std::pair<int, int>, int> layers;
  for (int i = 0; i < std::ssize(detector.layers); ++i) {
    layers.emplace(std::pair(detector.layers[i].volume_id, detector.layers[i].layer_id), i);
  }

  HitTable hits;
  TableReader table(path, {"hit_id", "x", "y", "z", "volume_id", "layer_id"});
  while (table.next()) {
    hits.id.push_back(table.get<std::int64_t>(0));
    hits.x.push_back(table.get<float>(1));
    hits.y.push_back(table.get<float>(2));
    hits.z.push_back(table.get<float>(3));
    const std::pair<int, int> name{table.get<int>(4), table.get<int>(5)};
    const auto layer = layers.find(name);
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
