#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sagitta::io {

/// Track candidates on the host. Candidate i holds ids[offsets[i]] to ids[offsets[i + 1] - 1].
struct CandidateList {
  std::vector<int> offsets{0};
  std::vector<std::uint64_t> ids;
  std::vector<float> quality;

  /// Makes a candidate of the ids appended since the last one.
  void end_candidate(float its_quality) {
    offsets.push_back(static_cast<int>(ids.size()));
    quality.push_back(its_quality);
  }
};

/// Reads one `quality id id ...` a line, skipping blank lines and those that start with #.
/// Messages call the first number `quality_name`. Every refusal is a FileError with the line.
CandidateList read_candidates(const std::string& path, const std::string& quality_name = "p-value");

}  // namespace sagitta::io
