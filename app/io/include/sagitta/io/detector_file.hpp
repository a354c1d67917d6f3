#pragma once

// Detectors in TOML. docs/detectors.md describes the format.

#include <sagitta/detector.hpp>
#include <sagitta/io/simulate.hpp>
#include <string>
#include <vector>

namespace sagitta::io {

struct DetectorFile {
  Detector detector;
  SimulationOptions simulation;  ///< The events that this detector is meant for.
  /// The file without [pairs] and the passes that are not fixed: what `sagitta tune` keeps.
  std::string text_without_tuned_passes;
};

/// Reads a built-in detector, or else the file of that name. A FileError names the line and key
/// of anything unknown, missing or impossible.
DetectorFile load_detector_file(const std::string& name_or_path);

/// The same for a file's text; `path` is for messages.
DetectorFile parse_detector_file(const std::string& text, const std::string& path);

inline Detector load_detector(const std::string& name_or_path) {
  return load_detector_file(name_or_path).detector;
}

}  // namespace sagitta::io
