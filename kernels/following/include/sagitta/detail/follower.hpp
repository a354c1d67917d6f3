#pragma once

// Grows one seed into a candidate. A Kalman filter goes outward to find where the track ends, then
// comes back from there. It now knows the momentum, so it meets the crowded inner layers with its
// narrowest windows, and chooses the hits there afresh.

#include <sagitta/detail/claimant.hpp>
#include <sagitta/detail/crossing.hpp>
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

/// `Search` gives `hit(index)`, `occupancy()`, `choose(layer, surface, window, rank_of_hit)` over
/// the unused hits, and `sync()` and `leads()` for when several lanes follow one seed.
template <class Search>
class Follower {
 public:
  /// `hits` has room for `room_to_follow(geometry)` indices. The candidate's come first.
  KOKKOS_FORCEINLINE_FUNCTION Follower(const Search& search, const Geometry& geometry,
                                       const PassCuts& cuts, int* hits)
      : search_(search), geometry_(geometry), cuts_(cuts), hits_(hits) {}

  /// The candidate has no hits if it fails the cuts.
  KOKKOS_FORCEINLINE_FUNCTION Claimant follow(const Seed& seed) {
    track_ = start_track(geometry_, search_.hit(seed.inner), search_.hit(seed.middle),
                         seed.curvature, seed.curvature_variance);
    int given = seed.inner;  // the hit to take next without a search
    // One loop serves both legs, so GPU threads on different legs still run together.
    for (;;) {
      search_.sync();
      const bool going = advance(given);
      if (given != none && !going) return {};
      given = sense_ < 0 || layers_ >= 3 ? none : (layers_ == 1 ? seed.middle : seed.outer);
      if (going) continue;
      if (sense_ < 0) return judge(seed);
      if (!is_promising()) return {};
      given = turn_back();
    }
  }

 private:
  static constexpr int none = -1;
  /// Two hits of one particle on one layer are on different modules, so their depths differ.
  static constexpr float least_depth_gap = 0.1F;

  /// How far the way out had come.
  struct Progress {
    Real score;
    int count;
    int layers;
  };

  /// Goes to the next layer and takes its hits. False when the leg is over.
  KOKKOS_FORCEINLINE_FUNCTION bool advance(int given) {
    NextLayer next{};
    if (given != none) {
      const Hit& hit = search_.hit(given);
      next = {hit.layer, path_to_point(track_, hit.xy)};
    } else {
      next = navigator_.next(geometry_, track_);
      if (next.layer < 0) return false;
    }
    propagate(track_, geometry_.field, next.path);
    const Surface& surface = geometry_.layers[next.layer];
    int found = 0;
    Real hole = 0;
    bool certain = false;
    if (surface.measures()) {
      const int known = sense_ < 0 && given == none ? remembered(next.layer) : given;
      Window window = Window::none();
      if (known == none || surface.most_hits > 1) {
        const Crossing crossing(track_, surface, sqrt(Real(cuts_.max_hit_chi2)));
        window = crossing.window;
        certain = crossing.certain;
        hole = crossing.hole_score;
      }
      found = take_hits(next.layer, window, known, hole);
    }
    if (given != none) {
      if (found == 0) return false;
      navigator_ = Navigator(geometry_, track_, surface, sense_);
    }

    if (found == 0 && !is_on(surface, track_)) return true;
    cross_material(track_, geometry_, surface, static_cast<float>(max(found, 1)), surface.support,
                   static_cast<float>(sense_), cuts_.scattering);
    if (found == 0) {
      recent_holes_ += hole;
      if (sense_ > 0) holes_beyond_ += hole;
      return !certain || ++holes_running_ <= cuts_.max_holes;
    }
    ++layers_;
    score_ += recent_holes_;
    recent_holes_ = 0;
    holes_running_ = 0;
    if (sense_ > 0) note_end(hits_[count_ - found]);
    return layers_ < geometry_.most_layers;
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
  KOKKOS_FORCEINLINE_FUNCTION int take_hits(int layer, const Window& window, int given, Real hole) {
    const Surface& surface = geometry_.layers[layer];
    const int room = min(surface.most_hits, geometry_.most_hits - count_);
    Real overlap_scatter = 0;
    Real first_path = 0;
    int found = 0;
    for (int others = 1; found < room && others > 0; ++found) {
      const auto residual_of = [&](const Hit& hit) SAGITTA_INLINE_LAMBDA {
        Residual residual(track_, hit, surface);
        residual.allow_scatter(track_, overlap_scatter, residual.path - first_path);
        return residual;
      };
      const bool is_given = found == 0 && given != none;
      int best = given;
      BeamPull beam;
      if (!is_given && found == 0 && sense_ < 0) {
        beam = BeamPull(track_, geometry_,
                        surface.crossing_scatter *
                            Slowness(track_.q_over_pt, track_.slope).scattering_factor());
      }
      if (!is_given) {
        const Choice choice = search_.choose(
            layer, surface, window, [&](const Hit& hit) SAGITTA_INLINE_LAMBDA -> Rank {
              if (shares_module(hit, surface, found)) return 0;
              const Residual residual = residual_of(hit);
              const Real chi2 = residual.chi2();
              return chi2 <= cuts_.max_hit_chi2
                         ? rank_of(beam.score(residual) - 0.5F * chi2, hit.index)
                         : 0;
            });
        if (choice.count == 0) break;
        others = choice.count - 1;
        best = index_of(choice.best);
      }

      const Hit& hit = search_.hit(best);
      const Residual residual = residual_of(hit);
      const Real chi2 = residual.chi2();
      const Real score =
          hit_score(residual, chi2, found == 0 ? surface.efficiency : surface.overlap,
                    search_.occupancy().density(hit, surface));
      if (!(is_given ? chi2 <= 2 * cuts_.max_hit_chi2
                     : score + beam.score(residual) > (found == 0 ? hole : 0)))
        break;
      update(track_, residual);
      score_ += score;
      hits_[count_++] = best;
      if (found == 0 && others > 0) {
        first_path = residual.path;
        overlap_scatter = module_scatter(track_, surface);
      }
    }
    return found;
  }

  /// Whether a hit is on the module of one of the last `found` hits.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool shares_module(const Hit& hit,
                                                               const Surface& surface,
                                                               int found) const {
    bool shares = false;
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
    search_.sync();
    if (search_.leads()) {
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
  const Geometry& geometry_;
  const PassCuts& cuts_;
  int* hits_;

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
