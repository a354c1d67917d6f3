#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sagitta::io {

/// What a file of spheres may leave open.
struct SphereFileOptions {
  /// With 2, z is neither needed nor read.
  int dimensions = 3;
  /// One radius for all, in place of the file's.
  std::optional<double> radius = std::nullopt;
  /// Periodic sides in place of a dump's.
  std::optional<std::array<double, 3>> periodic = std::nullopt;
  /// Which frame of a dump, from 0; −1 is the last. A dump with several needs it.
  std::optional<std::int64_t> frame = std::nullopt;
};

/// Spheres in the order of the file's rows.
template <class T>
struct SphereTable {
  std::vector<std::array<T, 4>> rows;  ///< x, y, z, radius; z is 0 in two dimensions
  std::array<double, 3> periodic{};    ///< 0 along an open axis
};

/// Reads a table with the columns x, y, z and radius, or a text dump of LAMMPS or LIGGGHTS.
/// T is float or double. Every refusal is a FileError.
template <class T>
SphereTable<T> read_spheres(const std::string& path, const SphereFileOptions& options = {});

}  // namespace sagitta::io
