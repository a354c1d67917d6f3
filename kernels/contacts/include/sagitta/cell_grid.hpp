#pragma once

// The grid that the contact search uses, for searches of the caller's own.

#include <cstdint>
#include <sagitta/buffer.hpp>
#include <sagitta/detail/contact_search.hpp>
#include <sagitta/jagged.hpp>

namespace sagitta {

/// Looks into a CellGrid from a kernel; capture it by value. It is valid until the grid is rebuilt
/// or destroyed. Pass z = 0 in two dimensions.
template <class T>
class CellLookup {
 public:
  explicit CellLookup(const detail::SortedSpheres<T>& grid) : grid_(grid) {}

  /// The key of the cell for such a sphere. A finite centre beyond the grid gets the nearest cell.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t key_of(T x, T y, T z, T radius) const {
    const detail::GridLayout<T>& layout = grid_.layout;
    return layout.key_of({layout.clamp(layout.rule.wrap({x, y, z})), radius}, 0);
  }

  /// The indices of the spheres with this key, ascending.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION List<const int> members(std::uint32_t key) const {
    return {grid_.order + grid_.offsets[key], grid_.order + grid_.offsets[key + 1]};
  }

  /// Calls `visit(index)` once for each sphere whose centre is nearer to the point than its radius
  /// plus the grid's skin. A point that is not finite is near none.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_near(T x, T y, T z, Visit&& visit) const {
    if (!is_finite(x) || !is_finite(y) || !is_finite(z)) return;
    const detail::GridLayout<T>& layout = grid_.layout;
    const detail::Ball<T> point{layout.rule.wrap({x, y, z}), 0};
    auto report = [&](int place, bool touches) {
      if (touches) visit(grid_.order[place]);
    };
    detail::BallSearch<true, T, decltype(report)> search(grid_, point, -1, report);
    for (int k = 0; k < layout.level_count; ++k) search.search(layout.levels[k], false);
  }

 private:
  detail::SortedSpheres<T> grid_;
};

/// Each sphere in the one cell that holds its centre, among cells made for spheres of its size.
/// In a box that is mostly empty, cells far apart share a key, so that memory follows the spheres.
template <class Space, class T>
class CellGrid {
 public:
  /// Assigns the spheres to cells and sorts them, reusing the grid's capacity, and waits. It keeps
  /// its own copy of them. It takes no time step.
  template <class... Parts>
  void build(const Space& exec, Workspace<Space>& work, const Spheres<Parts...>& spheres,
             const ContactOptions& options = {}) {
    static_assert(std::is_same_v<detail::RealOf<Spheres<Parts...>>, T>,
                  "The grid has another precision");
    build_from(exec, work, detail::input_of<Space>(spheres), options);
  }

  /// Each sphere's key.
  [[nodiscard]] const Buffer<std::uint32_t, Space>& keys() const { return keys_; }
  /// The spheres' indices, by ascending key and then index.
  [[nodiscard]] const Buffer<int, Space>& order() const { return order_; }
  /// order[offsets[key] .. offsets[key + 1]) have that key.
  [[nodiscard]] const Buffer<int, Space>& offsets() const { return offsets_; }

  /// Throws unless the last `build` succeeded.
  [[nodiscard]] CellLookup<T> lookup() const {
    if (offsets_.size() == 0) throw Error("CellGrid: lookup() needs a build() that succeeded");
    return CellLookup<T>({layout_, balls_.data(), order_.data(), offsets_.data(), {}});
  }

 private:
  void build_from(const Space& exec, Workspace<Space>& work, const detail::SphereInput<T>& input,
                  const ContactOptions& options);

  detail::GridLayout<T> layout_{};
  Buffer<detail::Ball<T>, Space> balls_;
  Buffer<std::uint32_t, Space> keys_;
  Buffer<int, Space> order_;
  Buffer<int, Space> offsets_;
};

}  // namespace sagitta
