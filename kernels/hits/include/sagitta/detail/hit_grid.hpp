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

  struct Run {
    int begin;
    int end;
  };

  /// Runs of `sorted`, one in each slice, that together cover a window.
  struct Runs {
    const int* layer_start;
    int first_slice;
    int last_slice;  ///< Of the layer.
    int first_band;
    int end_band;
    int count;

    KOKKOS_FORCEINLINE_FUNCTION Run operator[](int k) const {
      const int* start = layer_start + ((first_slice + k) & last_slice) * bands_per_layer;
      return {start[first_band], start[end_band]};
    }
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Runs runs_of(int layer, const Surface& surface,
                                                         const Window& window) const {
    const int shift = 32 - slice_bits;
    const Azimuth reach = (window.first_phi & ((Azimuth{1} << shift) - 1)) + window.phi_width;
    return {bin_start + first_bin(layer, 0),
            static_cast<int>(window.first_phi >> shift),
            (1 << slice_bits) - 1,
            surface.band_of(window.min_v),
            surface.band_of(window.max_v) + 1,
            window.min_v <= window.max_v ? 1 + static_cast<int>(reach >> shift) : 0};
  }

  /// Calls `visit(place)` for each hit in the window.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_hit(int layer, const Surface& surface,
                                                const Window& window, Visit visit) const {
    const Runs runs = runs_of(layer, surface, window);
    for (int run = 0; run < runs.count; ++run) {
      for (auto [place, end] = runs[run]; place < end; ++place) {
        if (window.contains(sorted[place])) visit(place);
      }
    }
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
