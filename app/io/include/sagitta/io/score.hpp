#pragma once

// How well tracks match the truth.
//
// A track's leading particle is the one that made most of its hits. The track is fake unless that
// is more than half of them, and a duplicate if it is not fake but another such track holds more
// hits of that particle. It finds the particle if it also holds more than half of the particle's.

#include <cstdint>
#include <sagitta/io/event.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sagitta::io {

/// Shorter tracks count in the TrackML score alone.
inline constexpr int fewest_track_hits = 3;

/// Which particles are findable, and so count towards the efficiency.
struct ScoreOptions {
  int min_hits = 4;
  double min_pt = 0;
};

/// Each rate is NaN when there is nothing to count.
struct Tally {
  std::int64_t findable = 0;
  std::int64_t found = 0;
  std::int64_t tracks = 0;
  std::int64_t fakes = 0;
  std::int64_t duplicates = 0;

  [[nodiscard]] double efficiency() const;
  [[nodiscard]] double fake_rate() const;
  [[nodiscard]] double duplicate_rate() const;
  bool operator==(const Tally&) const = default;
};

/// The particles whose true value is in [low, high), and the tracks that they lead.
struct ScoreBin {
  double low = 0;
  double high = 0;
  Tally tally;
};

struct Score {
  /// The share of all weight that lies on hits which a track has in common with the particle it
  /// finds, whether that is findable or not.
  double trackml_score = 0;
  Tally total;
  std::vector<ScoreBin> by_pt;  ///< A track of pure noise is in no bin.
  std::vector<ScoreBin> by_eta;
};

/// Scores many sets of tracks against one truth, which must outlive it.
class Scorer {
 public:
  explicit Scorer(const Truth& truth, const ScoreOptions& options = {});
  [[nodiscard]] Score score(std::span<const std::int64_t> tracks) const;

 private:
  const Truth& truth_;
  ScoreOptions options_;
  std::vector<std::vector<std::pair<int, double>>> hits_of_;  // each particle's, with weights
  double total_weight_ = 0;
};

/// `tracks[i]` is the track of `truth.hits[i]`, or 0 if that hit is unused.
Score score(const Truth& truth, std::span<const std::int64_t> tracks,
            const ScoreOptions& options = {});
/// The same for the labels that `reconstruct` gives.
Score score(const Truth& truth, std::span<const int> labels, const ScoreOptions& options = {});

/// The totals, one `name value` a line.
std::string score_summary(const Score& score);
/// The rates against pT and η, as two tables of text.
std::string score_tables(const Score& score);
/// The same rates as plots, in a page that needs no other file.
std::string score_page(const Score& score, const std::string& title);

}  // namespace sagitta::io
