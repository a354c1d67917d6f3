#pragma once

#include <sagitta/detail/follower.hpp>
#include <sagitta/reference/tracking.hpp>

namespace sagitta::reference {

inline std::vector<detail::Hit> hits_of(const HitColumns& columns,
                                        const detail::Geometry& geometry) {
  std::vector<detail::Hit> hits;
  hits.reserve(columns.x.size());
  for (int i = 0; i < std::ssize(columns.x); ++i) {
    hits.push_back(detail::make_hit({columns.x[i], columns.y[i]}, columns.z[i], columns.layer[i], i,
                                    geometry.layers[columns.layer[i]]));
  }
  return hits;
}

/// The hits whose label is 0, in the form that the follower searches.
class FreeHits {
 public:
  FreeHits(const std::vector<detail::Hit>& hits, const std::vector<int>& labels,
           const detail::Geometry& geometry)
      : all_(hits),
        by_layer_(geometry.layer_count),
        counts_(geometry.layer_count * detail::bands_per_layer) {
    for (const detail::Hit& hit : hits) {
      if (labels[hit.index] != 0) continue;
      by_layer_[hit.layer].push_back(hit);
      ++counts_[detail::Occupancy::slot_of(hit, geometry.layers[hit.layer])];
    }
  }

  [[nodiscard]] const std::vector<detail::Hit>& all() const { return all_; }
  [[nodiscard]] const std::vector<detail::Hit>& on(int layer) const { return by_layer_[layer]; }

  // The follower is compiled for a GPU too, where it is never given this class.
  [[nodiscard]] KOKKOS_FUNCTION const detail::Hit& hit(int index) const { return first_[index]; }
  [[nodiscard]] KOKKOS_FUNCTION detail::Occupancy occupancy() const { return {first_count_}; }

  template <class RankOfHit>
  KOKKOS_FUNCTION detail::Choice choose([[maybe_unused]] int layer,
                                        const detail::Surface& /*surface*/,
                                        [[maybe_unused]] const detail::Window& window,
                                        [[maybe_unused]] RankOfHit rank_of_hit) const {
    detail::Choice choice;
#ifndef __CUDA_ARCH__
    for (const detail::Hit& hit : by_layer_[layer]) {
      if (window.contains(hit)) choice.add(rank_of_hit(hit));
    }
#endif
    return choice;
  }

 private:
  const std::vector<detail::Hit>& all_;
  std::vector<std::vector<detail::Hit>> by_layer_;
  std::vector<int> counts_;
  const detail::Hit* first_ = all_.data();
  const int* first_count_ = counts_.data();
};

}  // namespace sagitta::reference
