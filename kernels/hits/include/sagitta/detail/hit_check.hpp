#pragma once

#include <cstdint>
#include <sagitta/atomic.hpp>
#include <sagitta/detail/hit.hpp>
#include <sagitta/hits.hpp>

namespace sagitta::detail {

/// The first bad hit and what is wrong with it, packed so that the greatest value is reported.
/// 0 stands for none.
using HitFault = std::uint64_t;

enum class HitProblem { none, x, y, z, layer, off_layer };

/// Reads the caller's hit `index`. If it is bad, raises `*fault` and returns false.
template <class Space>
KOKKOS_FORCEINLINE_FUNCTION bool read_hit(const Hits<Space>& hits, int index,
                                          const Geometry& geometry, Hit& hit, HitFault* fault) {
  const float x = hits.x[index];
  const float y = hits.y[index];
  const float z = hits.z[index];
  const int layer = hits.layer[index];
  HitProblem problem = HitProblem::none;
  if (!is_finite(x)) {
    problem = HitProblem::x;
  } else if (!is_finite(y)) {
    problem = HitProblem::y;
  } else if (!is_finite(z)) {
    problem = HitProblem::z;
  } else if (layer < 0 || layer >= geometry.layer_count || !geometry.layers[layer].measures()) {
    problem = HitProblem::layer;
  } else {
    const Surface& surface = geometry.layers[layer];
    hit = make_hit({x, y}, z, layer, index, surface);
    const Real rounding = 1e-3F + 1e-5F * abs(surface.position);
    if (abs(depth_of(hit, surface) - surface.position) <= surface.half_thickness + rounding) {
      return true;
    }
    problem = HitProblem::off_layer;
  }
  atomic_max(fault, ~(static_cast<HitFault>(index) << 8 | static_cast<HitFault>(problem)));
  return false;
}

/// Throws the ElementError that a fault stands for, if any.
void throw_if_faulty(HitFault fault);

/// Throws an Error unless the columns have one size, at most max_hits.
void check_hit_columns(std::int64_t x, std::int64_t y, std::int64_t z, std::int64_t layer);

template <class Space>
int checked_size(const Hits<Space>& hits) {
  check_hit_columns(hits.x.size(), hits.y.size(), hits.z.size(), hits.layer.size());
  return static_cast<int>(hits.x.size());
}

}  // namespace sagitta::detail
