#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <sagitta/contact_options.hpp>
#include <sagitta/io/spheres.hpp>
#include <sagitta/io/text_file.hpp>

namespace sagitta::io {

/// Adds the sphere on a line of a file, unless a search would refuse it.
template <class T>
void add_sphere(SphereTable<T>& table, const std::array<T, 4>& row, const std::string& path,
                std::int64_t line) {
  if (!std::isfinite(row[0]) || !std::isfinite(row[1]) || !std::isfinite(row[2])) {
    throw FileError(path, line, "the centre is too far out for this precision");
  }
  if (row[3] < 0 || row[3] > max_length<T>) {
    throw FileError(path, line,
                    fmt::format("radius is {}, which is {}", row[3],
                                row[3] < 0 ? "negative" : fmt::format("above {}", max_length<T>)));
  }
  table.rows.push_back(row);
}

}  // namespace sagitta::io
