#pragma once

#include <sagitta/io/spheres.hpp>
#include <string>
#include <string_view>

namespace sagitta::io {

/// Whether a line among the text's first starts with "ITEM:".
bool is_lammps_dump(std::string_view text);

/// Leaves `periodic` at 0 if the options give it.
template <class T>
SphereTable<T> read_lammps_dump(const std::string& path, std::string_view text,
                                const SphereFileOptions& options);

}  // namespace sagitta::io
