#pragma once

// Where a sphere goes. Spheres of like size form a level, whose cells are as wide as the longest
// contact between its members. A cell's key is linear in its coordinates, so a row of cells is a
// run of keys. Where the cells would far outnumber the spheres, keys are taken modulo a power of
// two: distant cells then share a key, but two cells near one sphere never do.

#include <cstdint>
#include <sagitta/detail/contact_rule.hpp>
#include <sagitta/detail/lanes.hpp>

namespace sagitta::detail {

inline constexpr int max_levels = 16;

/// Cell coordinates, modulo 2^32.
struct Cell {
  std::uint32_t x, y, z;
};

/// floor(t), until T has no room between integers; from there on, each value of T counts as one.
/// It never decreases with t, which is all that the search relies on, however large t is.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION std::make_signed_t<Bits<T>> cell_number(T t) {
  using Number = std::make_signed_t<Bits<T>>;
  constexpr T coarse = 2 / epsilon<T>;
  if (abs(t) < coarse) {
    return SAGITTA_DEVICE_OR_HOST(
        static_cast<Number>(std::floor(t)),
        static_cast<Number>(t) - (t < static_cast<T>(static_cast<Number>(t)) ? 1 : 0));
  }
  const auto number =
      static_cast<Number>(magnitude_bits(t) - magnitude_bits(coarse)) + static_cast<Number>(coarse);
  return t < 0 ? -number : number;
}

template <class T>
struct Level {
  T radius;  // the largest of its spheres'
  T cells_per_length;
  std::uint32_t step_y;
  std::uint32_t step_z;
  std::uint32_t origin;
  std::uint32_t mask;
  std::uint32_t first_key;
  std::uint32_t keys;
  int end;                // where its spheres end in the sorted order
  std::uint16_t set;      // 0 or 1
  std::uint16_t targets;  // a bit for each level that its spheres search

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t coordinate(T x) const {
    return static_cast<std::uint32_t>(cell_number(mul(x, cells_per_length)));
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Cell cell_of(Vector<T> point) const {
    return {coordinate(point.x), coordinate(point.y), coordinate(point.z)};
  }
  /// The cell's key, less `first_key`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t slot_of(Cell cell) const {
    return (cell.x + cell.y * step_y + cell.z * step_z - origin) & mask;
  }
};

template <class T>
struct GridLayout {
  ContactRule<T> rule;
  Vector<T> low, high;  // the bounds of all centres
  int level_count;
  int key_count;
  Level<T> levels[max_levels];  // by descending radius

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vector<T> clamp(Vector<T> point) const {
    return {min(max(point.x, low.x), high.x), min(max(point.y, low.y), high.y),
            min(max(point.z, low.z), high.z)};
  }

  /// For a ball within the bounds.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t key_of(const Ball<T>& ball,
                                                                 int set) const {
    int own = 0;
    for (int k = 1; k < level_count; ++k) {
      if (levels[k].set == set && ball.radius <= levels[k].radius) own = k;
    }
    const Level<T>& level = levels[own];
    return level.first_key + level.slot_of(level.cell_of(ball.centre));
  }
};

/// The steps of a level that has 2^bits keys for more cells than that.
struct FoldedSteps {
  static constexpr int least_bits = 12;
  static constexpr int most_bits = 30;
  /// Cells that share a key lie further apart than this along some axis. A search spans fewer.
  static constexpr int clearance = 7;

  std::uint32_t y, z;

  /// The fractions are 1/p and 1/p² for the plastic number p, which no small ratio comes close to,
  /// so lines, sheets and clumps of cells all spread evenly over the keys.
  static constexpr FoldedSteps of(int bits) {
    return {0xC13FA9A9U >> (32 - bits) | 1U, 0x91E10DA5U >> (32 - bits) | 1U};
  }
};

}  // namespace sagitta::detail
