#pragma once

#include <cstdint>
#include <sagitta/detail/geometry.hpp>
#include <sagitta/detail/real.hpp>

namespace sagitta::detail {

/// An azimuth in units of 2π / 2^32, so that differences wrap around for free.
using Azimuth = std::uint32_t;

/// For angles within ±π.
KOKKOS_FORCEINLINE_FUNCTION Azimuth to_azimuth(Real radians) {
  const Real half_units = clamp(radians * (0x1p30F / pi<float>), -0x1p30F, 0x1p30F);
  return static_cast<Azimuth>(static_cast<std::int32_t>(half_units.value)) << 1;
}

KOKKOS_FORCEINLINE_FUNCTION Azimuth azimuth_of(Vec2 point) {
  return to_azimuth(atan2(point.y, point.x));
}

/// With one branch, for tests that a CPU cannot predict. GCC would turn `&` into several.
template <class... Bools>
KOKKOS_FORCEINLINE_FUNCTION bool all_of(Bools... tests) {
  return (static_cast<int>(tests) + ...) == sizeof...(tests);
}

struct alignas(16) Hit {
  Azimuth phi;
  Real v;
  int index;  ///< In the caller's Views. It breaks every tie, so no result depends on the grid.
  int layer;
  Vec2 xy;
  Real z;
  Real r;
};

KOKKOS_FORCEINLINE_FUNCTION Hit make_hit(Vec2 xy, Real z, int layer, int index,
                                         const Surface& surface) {
  const Real r = length(xy);
  return {azimuth_of(xy), surface.is_disc ? r : z, index, layer, xy, z, r};
}

/// The coordinate that is nearly the same for all hits of a layer.
KOKKOS_FORCEINLINE_FUNCTION Real depth_of(const Hit& hit, const Surface& surface) {
  return surface.is_disc ? hit.z : hit.r;
}

/// A patch of one layer.
struct Window {
  Azimuth first_phi;
  Azimuth phi_width;
  Real min_v;
  Real max_v;

  KOKKOS_FORCEINLINE_FUNCTION static Window around(Azimuth phi, Real half_width, Real min_v,
                                                   Real max_v) {
    const Azimuth half = to_azimuth(clamp(half_width, 0, pi<float> / 2));
    return {phi - half, 2 * half, min_v, max_v};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Window none() { return {0, 0, 1, 0}; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool contains(const Hit& hit) const {
    return all_of(hit.phi - first_phi <= phi_width, hit.v >= min_v, hit.v <= max_v);
  }
};

/// How many unused hits each band of each layer holds: the background that a track's hits must
/// stand out from.
struct Occupancy {
  const int* counts;

  KOKKOS_FORCEINLINE_FUNCTION static int slot_of(const Hit& hit, const Surface& surface) {
    return hit.layer * bands_per_layer + surface.band_of(hit.v);
  }

  /// Hits per mm² around an unused hit.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real density(const Hit& hit,
                                                         const Surface& surface) const {
    // The added hits keep a nearly empty event from making every coincidence look certain.
    const auto count = static_cast<float>(counts[slot_of(hit, surface)] + 4);
    return count * surface.bands_per_mm / (two_pi<float> * hit.r);
  }
};

}  // namespace sagitta::detail
