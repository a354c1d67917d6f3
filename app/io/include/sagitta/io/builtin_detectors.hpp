#pragma once

#include <span>
#include <string_view>

namespace sagitta::io {

struct BuiltinDetector {
  std::string_view name;
  std::string_view text;  ///< The detector's TOML file.
};

/// The files of app/detectors, in order of name.
std::span<const BuiltinDetector> builtin_detectors();

}  // namespace sagitta::io
