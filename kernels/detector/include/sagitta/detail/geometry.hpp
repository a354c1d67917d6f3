#pragma once

// A Detector as kernels see it: plain records behind pointers.

#include <cstddef>
#include <sagitta/detail/real.hpp>
#include <sagitta/detector.hpp>
#include <sagitta/transfer.hpp>
#include <sagitta/workspace.hpp>
#include <vector>

namespace sagitta::detail {

/// A layer is cut into this many equal bands in v, for searching and for hit densities.
inline constexpr int bands_per_layer = 32;

/// The most hits that one track takes on one layer.
inline constexpr int max_hits_per_layer = 4;

/// Highland's variance of the scattering angle in one plane, for a fast particle of 1 GeV.
KOKKOS_FORCEINLINE_FUNCTION Real highland_variance(Real radiation_lengths) {
  return square(0.0136F * (1 + 0.038F * log(max(radiation_lengths, 1e-5F)))) * radiation_lengths;
}

struct alignas(16) Surface {
  Real position;
  Real half_thickness;
  Real min_v;
  Real max_v;
  Real variance_u;
  Real variance_v;
  Real material;
  Real support;
  Real bands_per_mm;
  Real efficiency;
  Real overlap;
  Real hole_score;
  Real crossing_scatter;  ///< Highland's variance at 1 GeV for a usual crossing, squarely.
  Real dead_half_angle;
  int sectors;
  int most_hits;  ///< That one track takes here.
  int rank;       ///< Its place in Geometry::cylinders or Geometry::discs.
  bool is_disc;
  bool oblique_paths;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool measures() const { return efficiency > 0; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int band_of(Real v) const {
    return static_cast<int>(clamp((v - min_v) * bands_per_mm, 0, bands_per_layer - 1).value);
  }
};

/// A layer in the order in which tracks can meet it.
struct alignas(16) Wall {
  Real position;
  Real min_v;
  Real max_v;
  int layer;
};

struct Walls {
  const Wall* sorted;
  int count;
};

struct FieldVector {
  Vec2 transverse;
  Real z;
};

struct Field {
  const Float2* nodes;  ///< Br and Bz.
  int r_points;
  int z_points;
  Vec2 centre;
  Real min_z;
  Real r_scale;
  Real z_scale;
  Real uniform_bz;  ///< 0 unless the field is the same everywhere, and along z.

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FieldVector at(Vec2 point, Real z) const {
    const Vec2 offset = point - centre;
    const Real r = max(length(offset), 1e-6F);
    const Real column = clamp(r * r_scale, 0, static_cast<float>(r_points - 1));
    const Real row = clamp((z - min_z) * z_scale, 0, static_cast<float>(z_points - 1));
    const int i = min(static_cast<int>(column.value), r_points - 2);
    const int j = min(static_cast<int>(row.value), z_points - 2);
    const float across = column.value - static_cast<float>(i);
    const Float2* low = nodes + j * r_points + i;
    const Float2* high = low + r_points;
    const Float2 below = low[0] + across * (low[1] - low[0]);
    const Float2 above = high[0] + across * (high[1] - high[0]);
    const Float2 value = below + (row.value - static_cast<float>(j)) * (above - below);
    return {value.x / r * offset, value.y};
  }
};

struct Geometry {
  const Surface* layers;
  int layer_count;
  int most_hits;    ///< That one track can have.
  int most_layers;  ///< That it can cross.
  Walls cylinders;  ///< By radius.
  Walls discs;      ///< By z.
  Field field;
  Real strongest_bz;
  Real beam_variance_xy;
  Real beam_variance_z;
  Real energy_loss;
};

/// A pass's layer pairs: layer l pairs with inner_layers[first[l]] up to inner_layers[first[l +
/// 1]].
struct PairTable {
  const int* first;
  const int* inner_layers;
};

/// A detector's tables in one block of bytes, so that one copy takes them to a device.
class GeometryImage {
 public:
  /// Validates the detector, which must outlive the image.
  explicit GeometryImage(const Detector& detector);

  [[nodiscard]] const std::byte* on_host() const { return bytes_.data(); }

  /// Queues a copy into scratch memory. The image must live until the instance is waited for.
  template <class Space>
  [[nodiscard]] const std::byte* on_device(const Space& exec, Scratch<Space>& scratch) const {
    if constexpr (runs_on_host<Space>) {
      return on_host();
    } else {
      auto* block = scratch.template take<std::byte>(std::ssize(bytes_));
      copy<typename Space::memory_space, Kokkos::HostSpace>(exec, block, on_host(), bytes_.size());
      return block;
    }
  }

  /// These point into `block`, which is on_host() or on_device().
  [[nodiscard]] Geometry geometry(const std::byte* block) const;
  [[nodiscard]] PairTable pairs(const std::byte* block, std::size_t pass) const;

 private:
  template <class T>
  std::size_t append(const std::vector<T>& table);

  const Detector& detector_;
  std::vector<std::byte> bytes_;
  std::size_t layers_at_ = 0;
  std::size_t walls_at_ = 0;
  std::size_t field_at_ = 0;
  std::vector<std::size_t> pairs_at_;
  int cylinder_count_ = 0;
  int most_hits_ = 0;
};

}  // namespace sagitta::detail
