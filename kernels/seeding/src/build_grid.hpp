#pragma once

// Checks the points and puts those that take part into the grid. Since nothing depends on the order
// inside a cell, one counting pass does what would take a stable sort several.

#include <cmath>
#include <sagitta/detail/fused_scan.hpp>

#include "points.hpp"

namespace sagitta::detail::seeding {

/// It starts as zeros.
struct Survey {
  Reach reach;
  int fault;
};

template <class Space>
struct SurveyPoints {
  using Team = detail::Team<Space, 256>;
  static constexpr int tile_size = 512;

  struct Shared {
    std::uint32_t images[4][Team::groups];
  };

  PointReader<Space> reader;
  Survey* survey;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    const int first = team.index() * tile_size;
    const int end = min<int>(first + tile_size, reader.points.x.size());
    std::uint32_t images[4]{};
    int fault = 0;
    for (int i = first + team.rank(); i < end; i += Team::size) {
      fault = max(fault, reader.fault(i));
      const Position at = reader.position(i);
      const Real values[4]{-at.r, at.r, -at.z, at.z};
      const bool counts = reader.rules.takes_part(at);
      for (int k = 0; k < 4; ++k) images[k] = max(images[k], counts ? Reach::image(values[k]) : 0);
    }
    if (fault != 0) atomic_max<Space>(&survey->fault, fault);
    for (int k = 0; k < 4; ++k) {
      const std::uint32_t greatest = lanes::greatest(images[k]);
      if (team.lane() == 0) shared.images[k][team.group()] = greatest;
    }
    team.barrier();
    for (int k = team.rank(); k < 4; k += Team::size) {
      std::uint32_t greatest = 0;
      for (const std::uint32_t image : shared.images[k]) greatest = max(greatest, image);
      atomic_max<Space>(&survey->reach.images[k], greatest);
    }
  }
};

struct alignas(8) Place {
  int cell;  ///< Negative for a point that takes no part.
  int rank;
};

template <class Space>
struct CountCells {
  PointReader<Space> reader;
  GridShape shape;
  const Survey* survey;
  int* counts;
  Place* places;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    const Position at = reader.position(i);
    places[i] = {-1, 0};
    if (survey->fault != 0 || !reader.rules.takes_part(at)) return;
    const int cell = Axes(shape, survey->reach).cell(at);
    places[i] = {cell, atomic_add<Space>(counts + cell, 1)};
  }
};

struct CountsToOffsets {
  int* values;
  KOKKOS_FORCEINLINE_FUNCTION int operator()(std::int64_t i) const { return values[i]; }
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i, int before, int /*count*/) const {
    values[i] = before;
  }
};

template <class Space>
struct FillCells {
  PointReader<Space> reader;
  const Place* places;
  const int* offsets;
  int cells;
  Position* positions;
  Variance* variances;
  int* indices;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    if (i == 0) {
      for (int k = 0; k < position_padding; ++k) positions[offsets[cells] + k] = {0, 0, 0, 0};
    }
    const Place place = places[i];
    if (place.cell < 0) return;
    const int slot = offsets[place.cell] + place.rank;
    positions[slot] = reader.position(i);
    indices[slot] = static_cast<int>(i);
    if (variances) variances[slot] = reader.variance(i);
  }
};

/// About two cells a point. Sectors are the finest, since a run of them costs no more than one.
inline GridShape grid_shape(int points) {
  const double scale = std::cbrt(points);
  return {static_cast<int>(0.21 * scale) + 1, static_cast<int>(0.8 * scale) + 1,
          static_cast<int>(10 * scale) + 8};
}

/// `survey` and the shape's cells() + 1 `offsets` start as zeros. The grid lives in `scratch`, and
/// is empty if a point is bad.
template <class Space>
Grid build_grid(const Space& exec, Workspace<Space>& work, Scratch<Space>& scratch,
                const PointReader<Space>& reader, const GridShape& shape, Survey* survey,
                int* offsets) {
  const std::int64_t size = reader.points.x.size();
  const bool has_variances = reader.points.variance_r.size() + reader.points.variance_z.size() > 0;
  auto* places = scratch.template take<Place>(size);
  auto* positions = scratch.template take<Position>(size + position_padding);
  auto* variances = has_variances ? scratch.template take<Variance>(size) : nullptr;
  auto* indices = scratch.template take<int>(size);

  for_each_team("sagitta::seeding::survey", exec, divide_up(size, SurveyPoints<Space>::tile_size),
                SurveyPoints<Space>{reader, survey});
  for_each_index("sagitta::seeding::count_cells", exec, size,
                 CountCells<Space>{reader, shape, survey, offsets, places});
  fused_scan<int>("sagitta::seeding::cell_offsets", exec, work, shape.cells() + 1,
                  CountsToOffsets{offsets}, CountsToOffsets{offsets});
  for_each_index(
      "sagitta::seeding::fill_cells", exec, size,
      FillCells<Space>{reader, places, offsets, shape.cells(), positions, variances, indices});
  return {shape, &survey->reach, offsets, positions, variances, indices};
}

}  // namespace sagitta::detail::seeding
