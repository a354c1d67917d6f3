#pragma once

#include <cstdint>
#include <sagitta/buffer.hpp>
#include <sagitta/detector.hpp>
#include <sagitta/hits.hpp>
#include <sagitta/track_fit.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {

/// An event's tracks, in the order of their lowest hit index. It owns its memory, which lies in
/// that of `Space`.
template <class Space>
struct Tracks {
  int count = 0;
  Buffer<int, Space> labels;  ///< For each hit: 1 + the index of its track, or 0 if it is unused.
  /// Track t has hits[offsets[t]] up to hits[offsets[t + 1]], in the order of flight.
  Buffer<int, Space> offsets;
  Buffer<int, Space> hits;
  Buffer<TrackFit, Space> fits;

  /// A measure of the search's cost that is the same on every back end. Its unit is one doublet
  /// in a sparse event.
  std::int64_t work = 0;
};

/// Finds and fits the tracks of one event, and puts them in `tracks`, reusing its capacity. Once
/// the workspace is warm it waits for the instance only once, at the end.
/// A bad hit throws an ElementError for the field "x", "y", "z" or "layer", and an event that is
/// too crowded an Error. Either leaves `tracks` empty.
template <class Space>
void reconstruct(const Space& exec, Workspace<Space>& work,
                 const std::type_identity_t<Hits<Space>>& hits, const Detector& detector,
                 Tracks<Space>& tracks);

template <class Space>
[[nodiscard]] Tracks<Space> reconstruct(const Space& exec, Workspace<Space>& work,
                                        const std::type_identity_t<Hits<Space>>& hits,
                                        const Detector& detector) {
  Tracks<Space> tracks;
  reconstruct(exec, work, hits, detector, tracks);
  return tracks;
}

}  // namespace sagitta
