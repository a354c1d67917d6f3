#pragma once

#include <string>
#include <vector>

namespace sagitta::io {

/// Space points, a column each, in the order of the file's rows. A variance may be empty.
struct PointTable {
  std::vector<float> x = {};
  std::vector<float> y = {};
  std::vector<float> z = {};
  std::vector<float> variance_r = {};
  std::vector<float> variance_z = {};

  void add(float at_x, float at_y, float at_z) {
    x.push_back(at_x);
    y.push_back(at_y);
    z.push_back(at_z);
  }
};

/// Reads the columns x, y and z, and variance_r and variance_z where the file has them. Throws a
/// FileError with the line for a value that is not finite or an impossible variance.
PointTable read_points(const std::string& path);

}  // namespace sagitta::io
