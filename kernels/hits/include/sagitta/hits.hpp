#pragma once

#include <cstdint>
#include <sagitta/span.hpp>

namespace sagitta {

inline constexpr std::int64_t max_hits = 50'000'000;

/// An event's hits, in the caller's own Views.
template <class Space>
struct Hits {
  Span<const float, Space> x;
  Span<const float, Space> y;
  Span<const float, Space> z;
  Span<const int, Space> layer;  ///< Index into Detector::layers.
};

}  // namespace sagitta
