#pragma once

#include <sagitta/buffer.hpp>
#include <sagitta/detector.hpp>
#include <sagitta/span.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {

template <class Space>
struct Hits {
  Span<const float, Space> x;
  Span<const float, Space> y;
  Span<const float, Space> z;
  Span<const int, Space> layer;  ///< Index into Detector::layers.
};

/// An event's tracks. It owns its memory, which lies in that of `Space`.
template <class Space>
struct Tracks {
  Buffer<int, Space> labels;  ///< For each hit: 1 + the index of its track, or 0 if it is unused.
  int count = 0;
};

/// Finds the tracks of one event and puts them in `tracks`, reusing its capacity.
/// A bad hit throws an ElementError for the field "x", "y", "z" or "layer".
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
