#include <sagitta/io/points.hpp>
#include <sagitta/io/table_reader.hpp>
#include <sagitta/seeding_options.hpp>

#include "large_arrays.hpp"

namespace sagitta::io {

PointTable read_points(const std::string& path) {
  TableReader table(path, {"x", "y", "z"});
  const int variance_r = table.add_optional("variance_r");
  const int variance_z = table.add_optional("variance_z");
  const auto read_variance = [&table](int column, const char* name, std::vector<float>& values) {
    if (column < 0) return;
    values.push_back(table.get<float>(column));
    if (values.back() < 0 || values.back() > max_point_variance) {
      table.fail(std::string(name) + " is not a number from 0 to 1e12");
    }
  };
  PointTable points;
  reserve_each(table.likely_rows(), points.x, points.y, points.z);
  while (table.next()) {
    const auto x = table.get<float>(0);
    const auto y = table.get<float>(1);
    points.add(x, y, table.get<float>(2));
    read_variance(variance_r, "variance_r", points.variance_r);
    read_variance(variance_z, "variance_z", points.variance_z);
  }
  return points;
}

}  // namespace sagitta::io
