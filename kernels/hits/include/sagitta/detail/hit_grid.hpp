#pragma once

#include <cstdint>
#include <sagitta/detail/hit.hpp>
#include <sagitta/detail/hit_check.hpp>
#include <sagitta/launch.hpp>
#include <sagitta/workspace.hpp>

namespace sagitta::detail {

/// The unused hits, sorted by layer, then slice of φ, then band of v.
struct HitGrid {
  const Hit* by_index;  ///< All hits, in the caller's order.
  Hit* sorted;
  int* bin_start;  ///< One more than there are bins.
  int* band_counts;
  int hit_count;  ///< Of all hits.
  int bin_count;
  int slice_bits;

  [[nodiscard]] DeviceCount unused_count() const { return {bin_start + bin_count, hit_count}; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Occupancy occupancy() const { return {band_counts}; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Hit& hit(int index) const {
    return by_index[index];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_bin(int layer, Azimuth phi) const {
    return (layer << slice_bits | static_cast<int>(phi >> (32 - slice_bits))) * bands_per_layer;
  }

  /// Calls `visit(begin, end)` for runs of `sorted` that together cover the window.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_run(int layer, const Surface& surface,
                                                const Window& window, Visit visit) const {
    if (!(window.min_v <= window.max_v)) return;
    const int first_band = surface.band_of(window.min_v);
    const int end_band = surface.band_of(window.max_v) + 1;
    const Azimuth slice_width = Azimuth{1} << (32 - slice_bits);
    const Azimuth reach = (window.first_phi & (slice_width - 1)) + window.phi_width;
    for (Azimuth step = 0; step <= reach; step += slice_width) {
      const int* start = bin_start + first_bin(layer, window.first_phi + step);
      visit(start[first_band], start[end_band]);
    }
  }

  /// Calls `visit(place)` for each hit in the window.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_hit(int layer, const Surface& surface,
                                                const Window& window, Visit visit) const {
    for_each_run(layer, surface, window, [&](int begin, int end) {
      for (int place = begin; place < end; ++place) {
        if (window.contains(sorted[place])) visit(place);
      }
    });
  }
};

/// Keeps the grid of an event's unused hits, in the caller's scratch frame.
template <class Space>
class UnusedHits {
 public:
  /// Leaves out bad hits, and reports the first in `*fault` on the device.
  UnusedHits(const Space& exec, Workspace<Space>& work, Scratch<Space>& scratch,
             const Hits<Space>& hits, const Geometry& geometry, HitFault* fault);

  /// Takes out the hits whose label is not 0.
  void remove_labelled(const int* labels);

  [[nodiscard]] const HitGrid& grid() const { return grid_; }

 private:
  void count_bands();

  const Space& exec_;
  Workspace<Space>& work_;
  HitGrid grid_{};
  Hit* spare_hits_;
};

}  // namespace sagitta::detail
