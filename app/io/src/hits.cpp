#include <fmt/format.h>

#include <sagitta/io/hits.hpp>
#include <sagitta/io/table_reader.hpp>
#include <utility>

#include "unique_ids.hpp"

namespace sagitta::io {
namespace {

std::int64_t layer_key(int volume_id, int layer_id) {
  return (std::int64_t{volume_id} << 32) + static_cast<std::uint32_t>(layer_id);
}

}  // namespace

HitTable read_hits(const std::string& path, const Detector& detector) {
  std::vector<std::int64_t> keys;
  keys.reserve(detector.layers.size());
  for (const Layer& layer : detector.layers)
    keys.push_back(layer_key(layer.volume_id, layer.layer_id));
  const IdIndex layers(std::move(keys));

  HitTable hits;
  TableReader table(path, {"hit_id", "x", "y", "z", "volume_id", "layer_id"});
  reserve_each(table.likely_rows(), hits.id, hits.x, hits.y, hits.z, hits.layer, hits.line);
  while (table.next()) {
    hits.id.push_back(table.get<std::int64_t>(0));
    hits.x.push_back(table.get<float>(1));
    hits.y.push_back(table.get<float>(2));
    hits.z.push_back(table.get<float>(3));
    const std::pair<int, int> name{table.get<int>(4), table.get<int>(5)};
    const int layer = layers.row_of(layer_key(name.first, name.second));
    if (layer == IdIndex::absent) {
      table.fail(fmt::format("the detector {} has no layer with volume_id {} and layer_id {}",
                             quote(detector.name), name.first, name.second));
    }
    hits.layer.push_back(layer);
    hits.line.push_back(table.line());
  }
  require_unique(path, "hit_id", hits.id, hits.line);
  return hits;
}

}  // namespace sagitta::io
