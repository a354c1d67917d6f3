#pragma once

#include <cstdint>
#include <sagitta/detector.hpp>
#include <string>
#include <vector>

namespace sagitta::io {

/// An event's hits, a column each, in the order of the file's rows.
struct HitTable {
  std::vector<std::int64_t> id;
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> z;
  std::vector<int> layer;          ///< Index into Detector::layers.
  std::vector<std::int64_t> line;  ///< Where each row stands in its file.
};

/// Reads the columns hit_id, x, y, z, volume_id and layer_id. Throws a FileError with the line for
/// a value that is not finite, a layer that `detector` lacks or a repeated id.
HitTable read_hits(const std::string& path, const Detector& detector);

}  // namespace sagitta::io
