#pragma once

#include <sagitta/buffer.hpp>
#include <sagitta/detector.hpp>
#include <sagitta/hits.hpp>
#include <sagitta/track_fit.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {

inline constexpr int max_hits_per_fit = 100'000;

/// Track t is made of the hits with the indices hits[offsets[t]] up to hits[offsets[t + 1]], in any
/// order. Tracks may share hits. There is one more offset than there are tracks, or none.
template <class Space>
struct TrackHits {
  Span<const int, Space> offsets;
  Span<const int, Space> hits;
};

/// Fits each track with a Kalman filter through the detector's field and material, and puts the
/// results in `fits`, reusing its capacity. It waits for the instance once. A track that cannot be
/// fitted gets a status; a bad hit, offset or index throws an ElementError.
template <class Space>
void fit_tracks(const Space& exec, Workspace<Space>& work,
                const std::type_identity_t<Hits<Space>>& hits,
                const std::type_identity_t<TrackHits<Space>>& tracks, const Detector& detector,
                Buffer<TrackFit, Space>& fits);

template <class Space>
[[nodiscard]] Buffer<TrackFit, Space> fit_tracks(
    const Space& exec, Workspace<Space>& work, const std::type_identity_t<Hits<Space>>& hits,
    const std::type_identity_t<TrackHits<Space>>& tracks, const Detector& detector) {
  Buffer<TrackFit, Space> fits;
  fit_tracks(exec, work, hits, tracks, detector, fits);
  return fits;
}

}  // namespace sagitta
