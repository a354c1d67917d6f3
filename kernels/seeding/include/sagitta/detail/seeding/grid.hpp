#pragma once

// The points, ordered by ring (r), then slice (z), then sector (φ). A row is one ring of one slice.
// Windows err on the wide side by more than any rounding, so the grid never loses a doublet.

#include <cstdint>
#include <sagitta/detail/lanes.hpp>
#include <sagitta/detail/seeding/rules.hpp>

namespace sagitta::detail::seeding {

/// Equal bins over a closed range. Values outside it fall into the first and the last.
struct Axis {
  Real low;
  Real high;
  Real bins_per_unit;
  int bins;

  KOKKOS_FORCEINLINE_FUNCTION Axis(Real from, Real to, int count)
      : low(from),
        high(to),
        bins_per_unit(static_cast<float>(count) / max(Real(1e-6F), to - from)),
        bins(count) {}

  /// It never falls as `value` rises.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int bin(Real value) const {
    return min(static_cast<int>(((clamp(value, low, high) - low) * bins_per_unit).value), bins - 1);
  }
};

/// The range of the points that take part, as the largest of each of −r, r, −z and z. They are
/// stored above an offset, so that zeroed memory stands for no points.
struct Reach {
  std::uint32_t images[4];

  static KOKKOS_FORCEINLINE_FUNCTION std::uint32_t image(Real value) {
    const auto bits = bit_cast<std::uint32_t>(value.value);
    return bits >= sign_bit<float> ? ~bits : bits + sign_bit<float>;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real operator[](int i) const {
    if (images[i] == 0) return 0;
    return bit_cast<float>(images[i] >= sign_bit<float> ? images[i] - sign_bit<float> : ~images[i]);
  }
};

struct GridShape {
  int rings;
  int slices;
  int sectors;  ///< At least 8, so that a window's two ends never meet.

  [[nodiscard]] int cells() const { return rings * slices * sectors; }
};

/// Where in one ring a middle's doublets can lie.
struct Window {
  int first_row;
  int rows;
  int first_sector;
  int end_sector;  ///< Below `first_sector` when the window passes φ = ±π.
};

struct Axes {
  Axis r;
  Axis z;
  Axis phi;
  Real ring_width;
  Real slack;  ///< Covers the rounding of any r or difference of two.

  KOKKOS_FORCEINLINE_FUNCTION Axes(const GridShape& shape, const Reach& reach)
      : r(-reach[0], reach[1], shape.rings),
        z(-reach[2], reach[3], shape.slices),
        phi(-pi<float>, pi<float>, shape.sectors),
        ring_width(1 / r.bins_per_unit),
        slack(1e-5F * r.high + 1e-6F) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int cell(const Position& point) const {
    return (r.bin(point.r) * z.bins + z.bin(point.z)) * phi.bins + phi.bin(atan2(point.y, point.x));
  }
};

/// What a middle's doublets on either side have in common.
struct Aim {
  Real r;
  Real z;
  Real phi;
  Real least_slope;  ///< Of dz / dr.
  Real most_slope;

  KOKKOS_FORCEINLINE_FUNCTION Aim(const Rules& rules, const Position& middle)
      : r(middle.r), z(middle.z), phi(atan2(middle.y, middle.x)) {
    const Real steepest = min(Real(rules.options.max_cot_theta), Real(1e30F));
    least_slope = clamp((z - rules.options.max_collision_z) / r, -steepest, steepest);
    most_slope = clamp((z - rules.options.min_collision_z) / r, -steepest, steepest);
  }
};

/// The part of the grid that holds a middle's doublets on one side.
class Wedge {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Wedge(const Rules& rules, const Axes& axes, const Aim& aim,
                                    float side)
      : rules_(rules), axes_(axes), aim_(aim), side_(side) {
    const SeedOptions& options = rules.options;
    inner_ = (side == outward ? aim.r + options.min_dr : aim.r - options.max_dr) - axes.slack;
    outer_ = (side == outward ? aim.r + options.max_dr : aim.r - options.min_dr) + axes.slack;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_ring() const { return axes_.r.bin(inner_); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int last_ring() const { return axes_.r.bin(outer_); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Window window(int ring) const {
    const Real edge = axes_.r.low + static_cast<float>(ring) * axes_.ring_width;
    const Real inner = max(max(inner_, edge - axes_.slack), Real(0));
    const Real outer = min(outer_, edge + axes_.ring_width + axes_.slack);
    const Real near = max(side_ == outward ? inner - aim_.r : aim_.r - outer, Real(0));
    const Real far = side_ == outward ? outer - aim_.r : aim_.r - inner;

    const Real max_dz = rules_.options.max_dz;
    const Real least_dz = max(min(aim_.least_slope * near, aim_.least_slope * far), -max_dz);
    const Real most_dz = min(max(aim_.most_slope * near, aim_.most_slope * far), max_dz);
    const int first_slice = slice_past(side_ == outward ? least_dz : -most_dz, -1);
    const int last_slice = slice_past(side_ == outward ? most_dz : -least_dz, 1);

    // One turn is added so that truncation rounds down.
    const int sectors = axes_.phi.bins;
    const Real centre = aim_.phi + 3 * pi<float>;
    const Real turn = widest_turn(inner, outer, far);
    int first = static_cast<int>(((centre - turn) * axes_.phi.bins_per_unit).value);
    int end = static_cast<int>(((centre + turn) * axes_.phi.bins_per_unit).value) + 1;
    if (first >= sectors) first -= sectors;
    end -= end > 2 * sectors ? 2 * sectors : sectors;
    return {ring * axes_.z.bins + first_slice, max(last_slice + 1 - first_slice, 0), first, end};
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int slice_past(Real dz, float direction) const {
    return axes_.z.bin(aim_.z + dz + direction * (1e-5F * (abs(aim_.z) + abs(dz)) + 1e-6F));
  }

  /// A bound on the angle Δ between the middle and a doublet's other point, whose r is in
  /// [inner, outer] and at most `far` from the middle's. With P the product of the two r, the cut
  /// on circles implies sin Δ < γ · length, where γ = 1 / 2R + impact_term / P, and
  /// length² = dr² + 2 P w with w = 1 − cos Δ: a quadratic in w.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real widest_turn(Real inner, Real outer,
                                                             Real far) const {
    constexpr float margin = 1e-4F;
    const auto gamma = [&](Real r) {
      return rules_.inverse_diameter + rules_.impact_term / (aim_.r * r);
    };
    const Real largest = gamma(inner);
    const Real straight = square((side_ == outward ? gamma(outer) : largest) * far);
    const Real bent = square(largest) * aim_.r * outer;
    const bool is_narrow = straight + 2 * bent < 0.9F && aim_.r * inner > 1e-6F;
    if (!is_narrow) return pi<float> / 2 + margin;
    const Real chord_squared = 2 * straight / (1 - bent + sqrt(square(1 - bent) - straight));
    return sqrt(chord_squared) * (1.001F + 0.056F * chord_squared) + margin;  // ≥ 2 asin(chord / 2)
  }

  const Rules& rules_;
  const Axes& axes_;
  const Aim& aim_;
  float side_;
  Real inner_;
  Real outer_;
};

/// A lane tests up to this many candidates in a row, which a host compiler turns into vector code.
KOKKOS_FORCEINLINE_FUNCTION constexpr int pack_size() { return SAGITTA_DEVICE_OR_HOST(1, 32); }
inline constexpr int position_padding = 4;

/// A point's place in the grid's order is its slot. The order inside a cell is left to chance,
/// and no result depends on it.
struct Grid {
  GridShape shape;
  const Reach* reach;
  const int* offsets;         ///< The first slot of each cell, and the number of slots.
  const Position* positions;  ///< With `position_padding` zeros after the last slot.
  const Variance* variances;  ///< Null when the caller gave none.
  const int* indices;         ///< In the caller's Views.

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Variance variance(int slot) const {
    return variances ? variances[slot] : Variance{0, 0};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SpacePoint point(int slot) const {
    return space_point(positions[slot], variance(slot), indices[slot]);
  }
};

}  // namespace sagitta::detail::seeding
