#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <sagitta/error.hpp>
#include <sagitta/io/score.hpp>

#include "id_index.hpp"

namespace sagitta::io {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int noise = -1;

double ratio(double part, double whole) {
  return whole > 0 ? part / whole : std::numeric_limits<double>::quiet_NaN();
}

/// A track, and what it has in common with its leading particle.
struct Track {
  std::int64_t size = 0;
  int particle = noise;
  std::int64_t shared = 0;
  double shared_weight = 0;

  [[nodiscard]] bool is_fake() const { return 2 * shared <= size; }
};

/// Track ids as indices from 1, with 0 kept. Small ids are their own index.
std::vector<std::int64_t> indices_of(std::span<const std::int64_t> ids) {
  std::vector<std::int64_t> indices(ids.begin(), ids.end());
  if (std::all_of(ids.begin(), ids.end(),
                  [&](std::int64_t id) { return id >= 0 && id <= std::ssize(ids); }))
    return indices;
  const IdIndex first_rows(indices);
  std::int64_t known = 0;
  for (int row = 0; row < std::ssize(ids); ++row) {
    if (ids[row] == 0) continue;
    const int first = first_rows.row_of(ids[row]);
    indices[row] = first == row ? ++known : indices[first];
  }
  return indices;
}

/// `hits_of` lists each particle's hits with their weights.
std::vector<Track> group_tracks(const std::vector<std::vector<std::pair<int, double>>>& hits_of,
                                std::span<const std::int64_t> ids) {
  const std::vector<std::int64_t> track_of = indices_of(ids);
  const std::int64_t last = ids.empty() ? 0 : *std::max_element(track_of.begin(), track_of.end());
  std::vector<Track> tracks(last + 1);
  std::vector<Track> latest(last + 1);  // what each has in common with the particle at hand
  for (const std::int64_t track : track_of) ++tracks[track].size;
  for (int particle = 0; particle < std::ssize(hits_of); ++particle) {
    for (const auto& [hit, weight] : hits_of[particle]) {
      Track& leading = tracks[track_of[hit]];
      Track& common = latest[track_of[hit]];
      if (common.particle != particle) common = {leading.size, particle, 0, 0};
      ++common.shared;
      common.shared_weight += weight;
      if (common.shared > leading.shared) leading = common;
    }
  }
  tracks[0] = {};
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

Scorer::Scorer(const Truth& truth, const ScoreOptions& options)
    : truth_(truth), options_(options), hits_of_(truth.particles.size()) {
  const IdIndex particles(truth.particles, &Particle::id);
  for (int i = 0; i < std::ssize(truth.hits); ++i) {
    const TrueHit& hit = truth.hits[i];
    total_weight_ += hit.weight;
    if (hit.particle_id == 0) continue;
    const int particle = particles.row_of(hit.particle_id);
    if (particle == IdIndex::absent)
      throw ElementError("particle_id", i, "is not among the particles");
    hits_of_[particle].emplace_back(i, hit.weight);
  }
}

Score Scorer::score(std::span<const std::int64_t> tracks) const {
  if (tracks.size() != truth_.hits.size()) {
    throw Error(fmt::format("{} track labels for {} hits", tracks.size(), truth_.hits.size()));
  }
  Score result;
  std::vector<Tally> tallies(truth_.particles.size());
  double found_weight = 0;
  for (const Track& track : group_tracks(hits_of_, tracks)) {
    const bool finds = !track.is_fake() && 2 * track.shared > std::ssize(hits_of_[track.particle]);
    if (finds) found_weight += track.shared_weight;
    if (track.size < fewest_track_hits) continue;
    Tally& tally = track.particle == noise ? result.total : tallies[track.particle];
    ++tally.tracks;
    tally.fakes += track.is_fake();
    tally.found += finds;
  }
  result.trackml_score = ratio(found_weight, total_weight_);

  result.by_pt = bins_between({0, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, infinity});
  result.by_eta = bins_between({-infinity, -4, -3.5, -3, -2.5, -2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5,
                                2, 2.5, 3, 3.5, 4, infinity});
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    const Particle& particle = truth_.particles[i];
    Tally tally = tallies[i];
    tally.findable =
        std::ssize(hits_of_[i]) >= options_.min_hits && particle.pt() >= options_.min_pt;
    tally.found *= tally.findable;
    tally.duplicates = std::max<std::int64_t>(0, tally.tracks - tally.fakes - 1);
    add(result.total, tally);
    add(bin_of(result.by_pt, particle.pt()), tally);
    add(bin_of(result.by_eta, particle.eta()), tally);
  }
  return result;
}

Score score(const Truth& truth, std::span<const std::int64_t> tracks, const ScoreOptions& options) {
  return Scorer(truth, options).score(tracks);
}

Score score(const Truth& truth, std::span<const int> labels, const ScoreOptions& options) {
  return score(truth, std::vector<std::int64_t>(labels.begin(), labels.end()), options);
}

}  // namespace sagitta::io
