#pragma once

#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <sagitta/ambiguity.hpp>
#include <sagitta/io/candidates.hpp>
#include <sagitta/transfer.hpp>
#include <string>
#include <utility>
#include <vector>

namespace sagitta::test {

template <class Id = std::uint64_t, class Space>
auto candidates_on(const Space& exec, const io::CandidateList& list) {
  return Candidates{to_device(exec, list.offsets),
                    to_device(exec, std::vector<Id>(list.ids.begin(), list.ids.end())),
                    to_device(exec, list.quality)};
}

inline std::pair<std::int64_t, std::int64_t> count_and_sum(const std::vector<int>& indices) {
  return {std::ssize(indices), std::accumulate(indices.begin(), indices.end(), std::int64_t{0})};
}

/// The seeds of a real event, or nothing when SAGITTA_DATA_DIR is unset.
inline std::optional<io::CandidateList> real_seeds() {
  const char* const folder = std::getenv("SAGITTA_DATA_DIR");
  if (folder == nullptr) return std::nullopt;
  return io::read_candidates(std::string(folder) + "/ambiguity/real-seeds.txt.gz");
}

}  // namespace sagitta::test
