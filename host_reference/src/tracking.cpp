#include <algorithm>
#include <map>
#include <sagitta/detail/flight_order.hpp>
#include <sagitta/detail/follower.hpp>
#include <sagitta/detail/lockstep.hpp>
#include <sagitta/detail/piece.hpp>
#include <sagitta/reference/tracking.hpp>

#include "automata.hpp"

namespace sagitta::reference {
namespace {

using namespace detail;

struct Candidate {
  Claimant claimant;
  HitList hits;
};

std::vector<Seed> seeds_of(const FreeHits& hits, const Geometry& geometry, const Pass& pass) {
  if (pass.cuts.seeding == Seeding::triplets) return triplet_seeds(hits, geometry, pass);
  return pass.cuts.seeding == Seeding::neighbours ? neighbour_seeds(hits, geometry, pass)
                                                  : cell_seeds(hits, geometry, pass);
}

void run_pass(const std::vector<Hit>& hits, const Geometry& geometry, const Pass& pass,
              std::vector<int>& labels, std::vector<HitList>& tracks) {
  const FreeHits free(hits, labels, geometry);
  std::map<Rank, Candidate, std::greater<>> candidates;
  for (const Seed& seed : seeds_of(free, geometry, pass)) {
    HitList room(room_to_follow(geometry));
    const Claimant claimant =
        Follower(free, Lockstep(), geometry, pass.cuts, room.data()).follow(&seed);
    room.resize(claimant.hit_count);
    if (!room.empty()) candidates[claimant.rank] = {claimant, room};
  }
  for (auto& [rank, candidate] : candidates) {
    const auto lost = std::erase_if(candidate.hits, [&](int hit) { return labels[hit] != 0; });
    if (static_cast<int>(lost) > candidate.claimant.may_lose) continue;
    for (const int hit : candidate.hits) labels[hit] = 1;
    tracks.push_back(candidate.hits);
  }
}

void order_each(const std::vector<Hit>& hits, std::vector<HitList>& tracks) {
  for (HitList& track : tracks) {
    if (track.empty()) continue;
    const Hit& innermost =
        hits[std::ranges::max(track, {}, [&](int k) { return inwardness(hits[k]); })];
    std::ranges::sort(track, std::greater(),
                      [&](int k) { return flight_rank(hits[k], innermost); });
  }
}

void sort_by_lowest_hit(std::vector<HitList>& tracks) {
  for (HitList& track : tracks) std::sort(track.begin(), track.end());
  std::sort(tracks.begin(), tracks.end());
}

void merge(const std::vector<Hit>& hits, const Geometry& geometry, Real max_chi2,
           std::vector<HitList>& tracks) {
  order_each(hits, tracks);
  const auto piece = [&](int track) {
    return Piece{tracks[track].data(), static_cast<int>(tracks[track].size())};
  };
  std::map<int, Rank> best_outer;
  for (int track = 0; track < std::ssize(tracks); ++track) {
    if (!OuterPiece::may_be_one(geometry, hits[tracks[track].front()])) continue;
    const OuterPiece outer(geometry, hits.data(), piece(track));
    std::vector<std::pair<float, int>> joins;
    for (int other = 0; other < std::ssize(tracks); ++other) {
      const Hit& last = hits[tracks[other].back()];
      const bool is_near = dip_of(last) >= outer.least_dip() && dip_of(last) <= outer.most_dip();
      if (!is_near || !(last.r < hits[tracks[track].back()].r) || !outer.may_come_from(last))
        continue;
      if (outer.may_join(piece(other), max_chi2) && outer.joins(piece(other), max_chi2))
        joins.emplace_back(-last.r.value, other);
    }
    if (joins.empty()) continue;
    const int inner = std::min_element(joins.begin(), joins.end())->second;
    best_outer[inner] = std::max(best_outer[inner], rank_of(-hits[tracks[track].front()].r, track));
  }

  std::vector<bool> is_outer(tracks.size());
  for (const auto& [inner, rank] : best_outer) is_outer[index_of(rank)] = true;
  std::vector<HitList> merged;
  for (int track = 0; track < std::ssize(tracks); ++track) {
    if (is_outer[track]) continue;
    HitList& whole = merged.emplace_back(tracks[track]);
    for (int at = track; best_outer.contains(at);) {
      at = index_of(best_outer[at]);
      whole.insert(whole.end(), tracks[at].begin(), tracks[at].end());
    }
  }
  tracks = merged;
}

}  // namespace

std::vector<TrackFit> fit_tracks(const HitColumns& hits, std::vector<HitList> tracks,
                                 const Detector& detector) {
  const GeometryImage image(detector);
  const Geometry geometry = image.geometry(image.on_host());
  const std::vector<Hit> all = hits_of(hits, geometry);
  order_each(all, tracks);
  std::vector<TrackFit> fits(tracks.size());
  std::transform(tracks.begin(), tracks.end(), fits.begin(), [&](const HitList& track) {
    return Fitter(geometry, all.data(), track.data(), static_cast<int>(track.size())).fit();
  });
  return fits;
}

FoundTracks reconstruct(const HitColumns& hits, const Detector& detector) {
  const GeometryImage image(detector);
  const Geometry geometry = image.geometry(image.on_host());
  const std::vector<Hit> all = hits_of(hits, geometry);
  FoundTracks found{.labels = std::vector<int>(all.size()), .hits = {}, .fits = {}};
  for (const Pass& pass : detector.passes) {
    if (std::ssize(all) >= pass.min_event_hits)
      run_pass(all, geometry, pass, found.labels, found.hits);
  }
  sort_by_lowest_hit(found.hits);
  if (detector.max_merge_chi2 > 0) merge(all, geometry, detector.max_merge_chi2, found.hits);
  sort_by_lowest_hit(found.hits);
  order_each(all, found.hits);
  for (int track = 0; track < std::ssize(found.hits); ++track) {
    for (const int hit : found.hits[track]) found.labels[hit] = track + 1;
  }
  found.fits = fit_tracks(hits, found.hits, detector);
  return found;
}

}  // namespace sagitta::reference
