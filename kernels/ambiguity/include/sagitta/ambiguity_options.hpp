#pragma once

#include <cstdint>
#include <limits>

namespace sagitta {

/// Which of two candidates goes first when they share the same fraction of their measurements.
enum class TieRule {
  traccc,  ///< Quality is a p-value. The smaller one goes, then the larger index.
  acts,  ///< Quality is χ²/ndf. The shorter goes, then the larger χ²/ndf, then the smaller index.
};

struct AmbiguityOptions {
  /// Shorter candidates go first and share with nobody. Repeated ids count.
  int min_measurements = 3;
  /// Removal stops once every candidate has fewer shared measurements than this.
  int max_shared = 1;
  /// Removal stops after this many candidates, not counting the short ones.
  std::int64_t max_iterations = std::numeric_limits<std::int64_t>::max();
  TieRule ties = TieRule::traccc;
};

/// The most candidates, and the most ids, that one call takes.
inline constexpr std::int64_t max_ambiguity_size = std::int64_t{1} << 30;

/// Throws an Error that names the first impossible option.
void check(const AmbiguityOptions& options);

}  // namespace sagitta
