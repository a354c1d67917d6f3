#pragma once

// Fits one track: a first filter outward finds the momentum, and a second comes back from the
// last hit to the beam line.

#include <sagitta/detail/lanes.hpp>
#include <sagitta/detail/navigation.hpp>
#include <sagitta/detail/track_start.hpp>
#include <sagitta/track_fit.hpp>

namespace sagitta::detail {

class Fitter {
 public:
  /// `hits` are in the order of flight.
  KOKKOS_FORCEINLINE_FUNCTION Fitter(const Geometry& geometry, const Hit* by_index, const int* hits,
                                     int count)
      : geometry_(geometry), by_index_(by_index), hits_(hits), count_(count) {}

  /// All lanes of a GPU's warp call this together, each for a track of its own or of no hits.
  KOKKOS_FORCEINLINE_FUNCTION TrackFit fit() {
    filter(true);
    return count_ < 3 ? failure(FitStatus::too_few_hits) : result();
  }

  /// The same, but it only brings the track back to its first hit, for `extend_to`.
  KOKKOS_FORCEINLINE_FUNCTION void fit_to_first_hit() { filter(false); }

  /// Carries on inward and takes in one more hit. Returns its χ².
  KOKKOS_FORCEINLINE_FUNCTION Real extend_to(const Hit& target) {
    chi2_ = 0;
    for (Journey journey = set_out(target.xy, target.layer, -1); !advance(journey);) {
    }
    take(target, -1, false);
    return chi2_;
  }

  /// The same in one leap, with a generous lump for the material on the way.
  KOKKOS_FORCEINLINE_FUNCTION Real leap_to(const Hit& target) {
    const Surface& from = geometry_.layers[layer_];
    const Surface& to = geometry_.layers[target.layer];
    const int layers = from.is_disc == to.is_disc ? max(from.rank - to.rank, to.rank - from.rank)
                                                  : geometry_.most_layers;
    const auto lump = static_cast<float>(layers);
    const Surface& thicker = from.crossing_scatter > to.crossing_scatter ? from : to;
    cross_material(track_, geometry_, thicker, lump, lump * thicker.support, -1, 2);
    layer_ = target.layer;
    return extend_to(target);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const TrackState& track() const { return track_; }

 private:
  /// The way to the closest approach to a point.
  struct Journey {
    Vec2 point;
    int layer;
    int sense;
    bool may_cross;  ///< Other layers, whose material then counts.
    int approaches = 0;
    Navigator navigator = {};
  };

  /// Out over the hits, back over them, and on to the beam line. Each turn of the one loop moves
  /// each lane once, so a track that crosses a gap holds up no other.
  KOKKOS_FORCEINLINE_FUNCTION void filter(bool to_the_beam) {
    bool under_way = count_ >= 3;
    if (under_way) start();
    const int stride = 1 + count_ / 24;  // a long track's way out needs only some of its hits
    // A fringe field can turn a soft track along the beam, where these parameters fail. The hits
    // from there on say next to nothing of its start, and are left out of χ² and ndf.
    const Real steepest = 1.3F * abs(track_.slope) + 0.3F;
    int step = 0;
    Journey journey{};
    for (bool arrived = true; lanes::any(under_way);) {
      if (under_way && arrived) journey = set_out_on(step);
      lanes::sync();
      arrived = under_way && advance(journey);
      lanes::sync();
      if (!arrived) continue;
      if (journey.sense > 0 && step >= 5 && abs(track_.slope) > steepest) count_ = step + 1;
      if (step < 2 * count_) take(hit_of(step), journey.sense, step + 1 == count_);
      step = step + 1 < count_ ? min(step + stride, count_ - 1) : step + 1;
      under_way = step < 2 * count_ + (to_the_beam ? 1 : 0);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Hit& hit_of(int step) const {
    return hit(step < count_ ? step : max(2 * count_ - 1 - step, 0));
  }

  KOKKOS_FORCEINLINE_FUNCTION Journey set_out_on(int step) {
    const Hit& target = hit_of(step);
    const bool to_beam = step == 2 * count_;
    if (step == count_) turn_back();
    return set_out(to_beam ? Vec2{0, 0} : target.xy, to_beam ? -1 : target.layer,
                   step < count_ ? 1 : -1);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Hit& hit(int k) const {
    return by_index_[hits_[k]];
  }

  KOKKOS_FORCEINLINE_FUNCTION static TrackFit failure(FitStatus status) {
    TrackFit fit{};
    fit.status = status;
    return fit;
  }

  /// From a circle through three early hits, over a stretch in which the field is nearly even.
  KOKKOS_FORCEINLINE_FUNCTION void start() {
    const Hit& first = hit(0);
    constexpr float enough_lever = 200;
    int end = 2;
    while (end + 1 < count_ &&
           (hit(end - 1).layer == first.layer || hit(end - 1).layer == hit(end).layer ||
            hit(end).r - first.r < enough_lever))
      ++end;
    const Hit& last = hit(end);
    int middle = 1;
    Real widest = 0;
    for (int k = 1; k < end; ++k) {
      const Vec2 before = hit(k).xy - first.xy;
      const Vec2 after = last.xy - hit(k).xy;
      const Real room = min(dot(before, before), dot(after, after));
      if (room > widest) middle = k, widest = room;
    }
    const Vec2 before = hit(middle).xy - first.xy;
    const Vec2 after = last.xy - hit(middle).xy;
    const Real lever = length(before) * length(after);
    const Real curvature = 2 * cross(before, after) / (lever * length(before + after));
    const Surface& surface = geometry_.layers[last.layer];
    const Real measured =
        400 * max(surface.variance_u, surface.is_disc ? surface.variance_v : 0) / square(lever);
    track_ =
        start_track(geometry_, first, hit(middle), curvature, measured + square(0.1F * curvature));
  }

  KOKKOS_FORCEINLINE_FUNCTION void turn_back() {
    track_.covariance = Covariance::diagonal(widened_variances(track_, 200));
    chi2_ = 0;
    layer_ = -1;
  }

  /// The first filter only needs a rough result, and leaves out the layers on the way.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Journey set_out(Vec2 point, int layer,
                                                            int sense) const {
    Journey journey{point, layer, sense, sense < 0 && layer_ >= 0 && layer_ != layer};
    if (journey.may_cross)
      journey.navigator = Navigator(geometry_, track_, geometry_.layers[layer_], sense);
    return journey;
  }

  /// Moves through the next layer on the way, or else to the end. True on arrival.
  KOKKOS_FORCEINLINE_FUNCTION bool advance(Journey& journey) {
    const Real path = path_to_point(track_, journey.point);
    const NextLayer next =
        journey.may_cross ? journey.navigator.next(geometry_, track_) : NextLayer{-1, 0};
    const bool crosses =
        next.layer >= 0 && next.layer != journey.layer && abs(next.path) < abs(path);
    propagate(track_, geometry_.field, crosses ? next.path : path);
    if (!crosses) {
      journey.may_cross = false;
      // Where the field changes on the way, the first approach falls short.
      return abs(dot(journey.point - track_.xy, track_.direction)) < 1 || ++journey.approaches == 3;
    }
    const Surface& surface = geometry_.layers[next.layer];
    if (is_on(surface, track_)) {
      cross_material(track_, geometry_, surface, 1, surface.support,
                     static_cast<float>(journey.sense), 1);
    }
    return false;
  }

  KOKKOS_FORCEINLINE_FUNCTION void take(const Hit& target, int sense, bool turns_here) {
    const Surface& surface = geometry_.layers[target.layer];
    const Residual residual(track_, target, surface);
    chi2_ += residual.chi2();
    update(track_, residual);
    // What happens after the last hit is unseen, but the way back undoes its energy loss.
    const Real support = target.layer == layer_ && !turns_here ? 0 : surface.support;
    cross_material(track_, geometry_, surface, 1, support, static_cast<float>(sense), 1);
    layer_ = target.layer;
  }

  KOKKOS_FORCEINLINE_FUNCTION TrackFit result() {
    const Real d0 = cross(track_.direction, track_.xy);
    const Real slope = track_.slope;
    const Real sin2 = 1 / track_.stretch_squared();
    const Real sine = sqrt(sin2);
    const Real q_over_p = track_.q_over_pt * sine;
    const Real curvature = track_.curvature();
    const Real path_per_turn = -d0 / (1 + curvature * d0);  // turning the track moves the perigee
    transform(track_.covariance, [&](const ParameterVector& v) SAGITTA_INLINE_LAMBDA {
      const Real path = path_per_turn * v[at_phi];
      return ParameterVector{{v[at_offset], v[at_z] + slope * path, v[at_phi] + curvature * path,
                              -sin2 * v[at_slope],
                              sine * v[at_q_over_pt] - q_over_p * slope * sin2 * v[at_slope]}};
    });

    TrackFit fit{.d0 = d0.value,
                 .z0 = track_.z.value,
                 .phi = atan2(track_.direction.y, track_.direction.x).value,
                 .theta = atan2(1, slope).value,
                 .q_over_p = q_over_p.value,
                 .covariance = {},
                 .chi2 = chi2_.value,
                 .ndf = 2 * count_ - parameter_count,
                 .status = FitStatus::ok};
    Real everything = d0 + track_.z + q_over_p + slope + chi2_;
    for (int k = 0; k < 15; ++k) {
      fit.covariance[k] = track_.covariance.lower[k].value;
      everything += fit.covariance[k];
    }
    bool sound = is_finite(everything.value);
    for_each_parameter([&](int i) SAGITTA_INLINE_LAMBDA { sound &= track_.covariance(i, i) > 0; });
    if (!sound) return failure(FitStatus::singular);
    if (square(q_over_p) < track_.covariance(at_q_over_pt, at_q_over_pt))
      fit.status = FitStatus::straight;
    return fit;
  }

  const Geometry& geometry_;
  const Hit* by_index_;
  const int* hits_;
  int count_;
  TrackState track_{};
  Real chi2_ = 0;
  int layer_ = -1;  ///< Of the last hit taken.
};

}  // namespace sagitta::detail
