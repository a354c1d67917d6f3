#include <sagitta/io/spheres.hpp>
#include <sagitta/io/table_reader.hpp>
#include <utility>

#include "lammps_dump.hpp"
#include "large_arrays.hpp"
#include "sphere_rows.hpp"

namespace sagitta::io {
namespace {

template <class T>
SphereTable<T> read_sphere_table(const std::string& path, std::string text,
                                 const SphereFileOptions& options) {
  if (options.frame) throw FileError(path, "--frame is for dumps, and this is a table");
  std::vector<std::string> names{"x", "y", "z"};
  names.resize(options.dimensions);
  if (!options.radius) names.emplace_back("radius");

  SphereTable<T> spheres;
  TableReader table(path, std::move(text), names);
  reserve_large(spheres.rows, table.likely_rows());
  while (table.next()) {
    std::array<T, 4> row{};
    for (int axis = 0; axis < options.dimensions; ++axis) row.at(axis) = table.get<T>(axis);
    row[3] = options.radius ? static_cast<T>(*options.radius) : table.get<T>(options.dimensions);
    add_sphere(spheres, row, path, table.line());
  }
  return spheres;
}

}  // namespace

template <class T>
SphereTable<T> read_spheres(const std::string& path, const SphereFileOptions& options) {
  if (options.dimensions != 2 && options.dimensions != 3) throw Error("dimensions must be 2 or 3");
  if (options.radius && !(*options.radius >= 0 && *options.radius <= max_length<T>)) {
    throw Error(
        fmt::format("the radius is {}; it must be from 0 to {}", *options.radius, max_length<T>));
  }
  std::string text = read_text(path);
  SphereTable<T> spheres = is_lammps_dump(text)
                               ? read_lammps_dump<T>(path, text, options)
                               : read_sphere_table<T>(path, std::move(text), options);
  if (options.periodic) spheres.periodic = *options.periodic;
  return spheres;
}

template SphereTable<float> read_spheres(const std::string&, const SphereFileOptions&);
template SphereTable<double> read_spheres(const std::string&, const SphereFileOptions&);

}  // namespace sagitta::io
