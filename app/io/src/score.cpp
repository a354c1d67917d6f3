#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <sagitta/error.hpp>
#include <sagitta/io/score.hpp>
#include <unordered_map>

namespace sagitta::io {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int noise = -1;

double ratio(double part, double whole) {
  return whole > 0 ? part / whole : std::numeric_limits<double>::quiet_NaN();
}

struct UsedHit {
  std::int64_t track;
  int particle;
  double weight;
};

/// A track, and what it has in common with its leading particle.
struct Track {
  std::int64_t size = 0;
  int particle = noise;
  std::int64_t shared = 0;
  double shared_weight = 0;

  [[nodiscard]] bool is_fake() const { return 2 * shared <= size; }
};

struct Assignment {
  std::vector<UsedHit> used;             // in order of track, then particle
  std::vector<std::int64_t> hit_counts;  // of each particle
  double total_weight = 0;
};

Assignment assign(const Truth& truth, std::span<const std::int64_t> tracks) {
  if (tracks.size() != truth.hits.size()) {
    throw Error(fmt::format("{} track labels for {} hits", tracks.size(), truth.hits.size()));
  }
  std::unordered_map<std::int64_t, int> indices{{0, noise}};
  for (int i = 0; i < std::ssize(truth.particles); ++i) indices.emplace(truth.particles[i].id, i);

  Assignment result;
  result.hit_counts.resize(truth.particles.size());
  for (std::int64_t i = 0; i < std::ssize(tracks); ++i) {
    const auto entry = indices.find(truth.hits[i].particle_id);
    if (entry == indices.end()) throw ElementError("particle_id", i, "is not among the particles");
    const int particle = entry->second;
    if (particle != noise) ++result.hit_counts[particle];
    if (tracks[i] != 0) result.used.push_back({tracks[i], particle, truth.hits[i].weight});
    result.total_weight += truth.hits[i].weight;
  }
  std::stable_sort(result.used.begin(), result.used.end(), [](const UsedHit& a, const UsedHit& b) {
    return std::pair(a.track, a.particle) < std::pair(b.track, b.particle);
  });
  return result;
}

std::vector<Track> group_tracks(const std::vector<UsedHit>& used) {
  std::vector<Track> tracks;
  for (std::size_t first = 0, end = 0; first < used.size(); first = end) {
    const UsedHit& hit = used[first];
    if (first == 0 || hit.track != used[first - 1].track) tracks.emplace_back();
    double weight = 0;
    while (end < used.size() && used[end].track == hit.track &&
           used[end].particle == hit.particle) {
      weight += used[end++].weight;
    }
    const auto count = static_cast<std::int64_t>(end - first);
    Track& track = tracks.back();
    track.size += count;
    if (hit.particle != noise && count > track.shared) {
      track = {track.size, hit.particle, count, weight};
    }
  }
  return tracks;
}

std::vector<ScoreBin> bins_between(const std::vector<double>& edges) {
  std::vector<ScoreBin> bins;
  for (std::size_t i = 1; i < edges.size(); ++i) bins.push_back({edges[i - 1], edges[i], {}});
  return bins;
}

Tally& bin_of(std::vector<ScoreBin>& bins, double value) {
  return std::find_if(bins.begin(), bins.end() - 1, [&](auto& bin) { return value < bin.high; })
      ->tally;
}

void add(Tally& sum, const Tally& part) {
  sum.findable += part.findable;
  sum.found += part.found;
  sum.tracks += part.tracks;
  sum.fakes += part.fakes;
  sum.duplicates += part.duplicates;
}

}  // namespace

double Tally::efficiency() const { return ratio(found, findable); }
double Tally::fake_rate() const { return ratio(fakes, tracks); }
double Tally::duplicate_rate() const { return ratio(duplicates, tracks); }

Score score(const Truth& truth, std::span<const std::int64_t> tracks, const ScoreOptions& options) {
  const Assignment assignment = assign(truth, tracks);
  Score result;
  std::vector<Tally> tallies(truth.particles.size());
  double found_weight = 0;
  for (const Track& track : group_tracks(assignment.used)) {
    const bool finds = !track.is_fake() && 2 * track.shared > assignment.hit_counts[track.particle];
    if (finds) found_weight += track.shared_weight;
    if (track.size < fewest_track_hits) continue;
    Tally& tally = track.particle == noise ? result.total : tallies[track.particle];
    ++tally.tracks;
    tally.fakes += track.is_fake();
    tally.found += finds;
  }
  result.trackml_score = ratio(found_weight, assignment.total_weight);

  result.by_pt = bins_between({0, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, infinity});
  result.by_eta = bins_between({-infinity, -4, -3.5, -3, -2.5, -2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5,
                                2, 2.5, 3, 3.5, 4, infinity});
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    const Particle& particle = truth.particles[i];
    Tally tally = tallies[i];
    tally.findable =
        assignment.hit_counts[i] >= options.min_hits && particle.pt() >= options.min_pt;
    tally.found *= tally.findable;
    tally.duplicates = std::max<std::int64_t>(0, tally.tracks - tally.fakes - 1);
    add(result.total, tally);
    add(bin_of(result.by_pt, particle.pt()), tally);
    add(bin_of(result.by_eta, particle.eta()), tally);
  }
  return result;
}

Score score(const Truth& truth, std::span<const int> labels, const ScoreOptions& options) {
  return score(truth, std::vector<std::int64_t>(labels.begin(), labels.end()), options);
}

}  // namespace sagitta::io
