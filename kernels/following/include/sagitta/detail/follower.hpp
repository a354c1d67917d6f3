#pragma once

// Grows one seed into a candidate. A Kalman filter goes outward to find where the track ends, then
// comes back from there. It now knows the momentum, so it meets the crowded inner layers with its
// narrowest windows, and chooses the hits there afresh.

#include <sagitta/detail/claimant.hpp>
#include <sagitta/detail/crossing.hpp>
#include <sagitta/detail/lockstep.hpp>
#include <sagitta/detail/navigation.hpp>
#include <sagitta/detail/seed.hpp>
#include <sagitta/detail/track_score.hpp>
#include <sagitta/detail/track_start.hpp>

namespace sagitta::detail {

KOKKOS_FORCEINLINE_FUNCTION int room_to_follow(const Geometry& geometry) {
  return geometry.most_hits + geometry.most_layers;
}

/// The best hit in a window, and how many were acceptable.
struct Choice {
  Rank best = 0;
  int count = 0;

  /// 0 stands for a hit that is not acceptable.
  KOKKOS_FORCEINLINE_FUNCTION void add(Rank rank) {
    best = max(best, rank);
    count += rank != 0 ? 1 : 0;
  }
};

/// `Search` gives `hit(index)`, `occupancy()`, and `choose(layer, surface, window, rank_of_hit)`
/// over this lane's share of the unused hits.
template <class Search>
class Follower {
 public:
  /// `hits` has room for `room_to_follow(geometry)` indices. The candidate's come first.
  KOKKOS_FORCEINLINE_FUNCTION Follower(const Search& search, Lockstep pace,
                                       const Geometry& geometry, const PassCuts& cuts, int* hits)
      : search_(search), pace_(pace), geometry_(geometry), cuts_(cuts), hits_(hits) {}

  /// The candidate has no hits if it fails the cuts. Without a seed, this only keeps step.
  KOKKOS_FORCEINLINE_FUNCTION Claimant follow(const Seed* seed) {
    if (seed != nullptr) {
      track_ = start_track(geometry_, search_.hit(seed->inner), search_.hit(seed->middle),
                           seed->curvature, seed->curvature_variance);
      given_ = seed->inner;
      stage_ = Stage::under_way;
    }
    // One loop serves both legs, and no path skips a meeting, so GPU threads run together.
    while (Lockstep::any_in_team(stage_ == Stage::under_way)) {
      const NextLayer next = next_layer();
      Lockstep::meet();
      if (next.layer >= 0) propagate(track_, geometry_.field, next.path);
      Lockstep::meet_team();
      const Visit visit = visit_of(next.layer);
      const int found = take_hits(visit);
      const bool leg_continues = next.layer >= 0 && leave(visit, found);
      Lockstep::meet();
      if (stage_ == Stage::under_way) go_on(leg_continues, *seed);
    }
    return stage_ == Stage::arrived ? judge(*seed) : Claimant{};
  }

 private:
  static constexpr int none = -1;
  /// Two hits of one particle on one layer are on different modules, so their depths differ.
  static constexpr float least_depth_gap = 0.1F;

  enum class Stage { dropped, under_way, arrived };

  /// How far the way out had come.
  struct Progress {
    Real score;
    int count;
    int layers;
  };

  /// What to look for on a layer that the track has been brought to.
  struct Visit {
    int layer;
    int room = 0;      ///< For this many hits.
    int known = none;  ///< The first hit, if that needs no search.
    Window window = Window::none();
    Real hole = 0;
    bool certain = false;
  };

  /// The hits taken so far on one layer.
  struct Haul {
    int found = 0;
    int others = 1;  ///< Acceptable hits that the last search left.
    Real first_path = 0;
    Real overlap_scatter = 0;
  };

  KOKKOS_FORCEINLINE_FUNCTION NextLayer next_layer() {
    if (stage_ != Stage::under_way) return {none, 0};
    if (given_ == none) return navigator_.next(geometry_, track_);
    const Hit& hit = search_.hit(given_);
    return {hit.layer, path_to_point(track_, hit.xy)};
  }

  KOKKOS_FORCEINLINE_FUNCTION Visit visit_of(int layer) {
    Visit visit{.layer = layer};
    if (layer < 0 || !geometry_.layers[layer].measures()) return visit;
    const Surface& surface = geometry_.layers[layer];
    visit.room = min(surface.most_hits, geometry_.most_hits - count_);
    visit.known = sense_ < 0 && given_ == none ? remembered(layer) : given_;
    if (visit.known == none || surface.most_hits > 1) {
      const Crossing crossing(track_, surface, sqrt(Real(cuts_.max_hit_chi2)));
      visit.window = crossing.window;
      visit.certain = crossing.certain;
      visit.hole = crossing.hole_score;
    }
    return visit;
  }

  /// Crosses a layer's material and books its hits or its hole. False when the leg is over.
  KOKKOS_FORCEINLINE_FUNCTION bool leave(const Visit& visit, int found) {
    const Surface& surface = geometry_.layers[visit.layer];
    if (given_ != none) {
      if (found == 0) return false;
      navigator_ = Navigator(geometry_, track_, surface, sense_);
    }
    if (found == 0 && !is_on(surface, track_)) return true;
    cross_material(track_, geometry_, surface, static_cast<float>(max(found, 1)), surface.support,
                   static_cast<float>(sense_), cuts_.scattering);
    if (found == 0) {
      recent_holes_ += visit.hole;
      if (sense_ > 0) holes_beyond_ += visit.hole;
      return !visit.certain || ++holes_running_ <= cuts_.max_holes;
    }
    ++layers_;
    score_ += recent_holes_;
    recent_holes_ = 0;
    holes_running_ = 0;
    if (sense_ > 0) note_end(hits_[count_ - found]);
    return layers_ < geometry_.most_layers;
  }

  KOKKOS_FORCEINLINE_FUNCTION void go_on(bool leg_continues, const Seed& seed) {
    if (leg_continues) {
      given_ = sense_ < 0 || layers_ >= 3 ? none : (layers_ == 1 ? seed.middle : seed.outer);
    } else if (given_ != none || (sense_ > 0 && !is_promising())) {
      stage_ = Stage::dropped;
    } else if (sense_ > 0) {
      given_ = turn_back();
    } else {
      stage_ = Stage::arrived;
    }
  }

  /// The first hit of each layer on the way out.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int* trail() const {
    return hits_ + geometry_.most_hits;
  }

  /// The hit to take again on this layer, if any. The seed's first two were chosen with little
  /// knowledge, so they stand only until three layers have been taken.
  KOKKOS_FORCEINLINE_FUNCTION int remembered(int layer) {
    const int first = layers_ < 3 ? 0 : 2;
    for (int k = trail_left_ - 1; k >= max(first, trail_left_ - 2); --k) {
      if (search_.hit(trail()[k]).layer != layer) continue;
      trail_left_ = k;
      return trail()[k];
    }
    return none;
  }

  /// Takes the likeliest hit, if it beats a hole, and then those on overlapping modules.
  KOKKOS_FORCEINLINE_FUNCTION int take_hits(const Visit& visit) {
    Haul haul;
    for (bool wants = visit.room > 0; Lockstep::any(wants);) {
      const bool is_known = haul.found == 0 && visit.known != none;
      BeamPull beam;
      Choice choice;
      if (wants && !is_known) {
        if (haul.found == 0 && sense_ < 0) beam = beam_pull(geometry_.layers[visit.layer]);
        choice = choose(visit, haul, beam);
      }
      choice = {pace_.reduce(choice.best, [](Rank a, Rank b) { return max(a, b); }),
                pace_.reduce(choice.count, [](int a, int b) { return a + b; })};
      if (!is_known) haul.others = choice.count - 1;
      wants = wants && (is_known || choice.count > 0) &&
              take(is_known ? visit.known : index_of(choice.best), is_known, visit, haul, beam);
    }
    return haul.found;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION BeamPull beam_pull(const Surface& surface) const {
    const Slowness slowness(track_.q_over_pt, track_.slope);
    return {track_, geometry_, surface.crossing_scatter * slowness.scattering_factor()};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Residual residual_of(const Hit& hit,
                                                                 const Surface& surface,
                                                                 const Haul& haul) const {
    Residual residual(track_, hit, surface);
    residual.allow_scatter(track_, haul.overlap_scatter, residual.path - haul.first_path);
    return residual;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Choice choose(const Visit& visit, const Haul& haul,
                                                          const BeamPull& beam) const {
    const Surface& surface = geometry_.layers[visit.layer];
    const auto rank_of_hit = [&](const Hit& hit) SAGITTA_INLINE_LAMBDA -> Rank {
      if (shares_module(hit, surface, haul.found)) return 0;
      const Residual residual = residual_of(hit, surface, haul);
      const Real chi2 = residual.chi2();
      return chi2 <= cuts_.max_hit_chi2 ? rank_of(beam.score(residual) - 0.5F * chi2, hit.index)
                                        : 0;
    };
    return search_.choose(visit.layer, surface, visit.window, rank_of_hit);
  }

  /// Takes a hit if it is good enough. True if the layer may hold another.
  KOKKOS_FORCEINLINE_FUNCTION bool take(int index, bool is_known, const Visit& visit, Haul& haul,
                                        const BeamPull& beam) {
    const Surface& surface = geometry_.layers[visit.layer];
    const Hit& hit = search_.hit(index);
    const bool is_first = haul.found == 0;
    const Residual residual = residual_of(hit, surface, haul);
    const Real chi2 = residual.chi2();
    const Real score = hit_score(residual, chi2, is_first ? surface.efficiency : surface.overlap,
                                 search_.occupancy().density(hit, surface));
    if (!(is_known ? chi2 <= 2 * cuts_.max_hit_chi2
                   : score + beam.score(residual) > (is_first ? visit.hole : 0)))
      return false;
    update(track_, residual);
    score_ += score;
    hits_[count_++] = index;
    if (++haul.found == visit.room || haul.others == 0) return false;
    if (is_first) {
      haul.first_path = residual.path;
      haul.overlap_scatter = module_scatter(track_, surface);
    }
    return true;
  }

  /// Whether a hit is on the module of one of the last `found` hits.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool shares_module(const Hit& hit,
                                                               const Surface& surface,
                                                               int found) const {
    bool shares = false;
    SAGITTA_KEEP_ROLLED
    for (int k = count_ - found; k < count_; ++k) {
      shares |=
          abs(depth_of(hit, surface) - depth_of(search_.hit(hits_[k]), surface)) < least_depth_gap;
    }
    return shares;
  }

  KOKKOS_FORCEINLINE_FUNCTION void note_end(int hit) {
    trail()[layers_ - 1] = hit;
    if (layers_ == 3) score_ = 0;  // the seed's own hits were judged by the seeder
    // A doubtful hit is likelier than an early end, but must not sink a track that is in doubt too.
    const Real tolerated_drop = clamp(0.3F * end_.score, 0.5F, -stop_score);
    if (layers_ > 3 && score_ < end_.score - tolerated_drop) {
      holes_beyond_ += stop_score;
    } else {
      end_ = {score_, count_, layers_};
      holes_beyond_ = 0;
      if (layers_ > cuts_.return_layers) return;
      pivot_ = end_;
      pivot_track_ = track_;
      pivot_variances_ = widened_variances(track_, 30);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_promising() const {
    return end_.score + max(holes_beyond_, stop_score) >= cuts_.min_outward_score;
  }

  /// Keeps the hits beyond the pivot as they are, and starts again from there.
  KOKKOS_FORCEINLINE_FUNCTION int turn_back() {
    track_ = {pivot_track_, Covariance::diagonal(pivot_variances_)};
    score_ = start_score(pivot_variances_) + (end_.score - pivot_.score) +
             max(holes_beyond_, stop_score);
    recent_holes_ = 0;
    sense_ = -1;
    count_ = end_.count - pivot_.count;
    if (pace_.lane() == 0) {
      for (int k = 0; k < count_; ++k) hits_[k] = hits_[pivot_.count + k];
    }
    kept_layers_ = end_.layers - pivot_.layers;
    layers_ = 0;
    trail_left_ = pivot_.layers - 1;
    return trail()[trail_left_];
  }

  KOKKOS_FORCEINLINE_FUNCTION Claimant judge(const Seed& seed) {
    if (kept_layers_ + layers_ < cuts_.min_layers) return {};
    propagate(track_, geometry_.field, path_to_point(track_, {0, 0}));
    const Real score = score_ + origin_score(track_, geometry_, recent_holes_);
    if (!(score >= cuts_.min_score && is_finite(score.value))) return {};
    return {rank_of(score, seed.number), count_,
            min(cuts_.max_shared, min(count_ - 3, count_ / 3))};
  }

  const Search& search_;
  Lockstep pace_;
  const Geometry& geometry_;
  const PassCuts& cuts_;
  int* hits_;

  Stage stage_ = Stage::dropped;
  int given_ = none;  ///< The hit to take next without a search.
  TrackState track_{};
  Navigator navigator_;
  Progress end_{};    ///< At the outermost hit that is worth keeping.
  Progress pivot_{};  ///< Where the way back starts.
  Trajectory pivot_track_{};
  ParameterVector pivot_variances_{};
  Real holes_beyond_ = 0;  ///< Their score, past the end.
  Real score_ = 0;
  Real recent_holes_ = 0;  ///< Their score, since the last hit.
  int holes_running_ = 0;
  int sense_ = 1;
  int count_ = 0;
  int layers_ = 0;
  int kept_layers_ = 0;
  int trail_left_ = 0;
};

}  // namespace sagitta::detail
