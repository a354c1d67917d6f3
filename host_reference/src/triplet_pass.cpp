#include <sagitta/detail/triplet_pass.hpp>
#include <sagitta/reference/seeding.hpp>

#include "automata.hpp"

namespace sagitta::reference {

std::vector<detail::Seed> triplet_seeds(const FreeHits& hits, const detail::Geometry& geometry,
                                        const Pass& pass) {
  std::vector<int> first{0};
  std::vector<int> inner_layers;
  for (int layer = 0; layer < geometry.layer_count; ++layer) {
    for (const LayerPair& pair : pass.pairs) {
      if (pair.outer == layer) inner_layers.push_back(pair.inner);
    }
    first.push_back(static_cast<int>(inner_layers.size()));
  }
  const detail::TripletPassCuts cuts{{geometry, pass.cuts},
                                     {first.data(), inner_layers.data()},
                                     hits.all().data(),
                                     hits.occupancy(),
                                     pass.cuts.max_link_chi2};

  const std::size_t size = hits.all().size();
  std::vector<float> x(size), y(size), z(size, detail::parked_z), variance_r(size),
      variance_z(size);
  for (int layer = 0; layer < geometry.layer_count; ++layer) {
    for (const detail::Hit& hit : hits.on(layer)) {
      x[hit.index] = hit.xy.x.value;
      y[hit.index] = hit.xy.y.value;
      z[hit.index] = hit.z.value;
      variance_r[hit.index] = cuts.variance(hit, true);
      variance_z[hit.index] = cuts.variance(hit, false);
    }
  }
  const std::vector<TripletSeed> triplets =
      find_seeds({x, y, z, variance_r, variance_z}, detail::triplet_options(geometry, pass), cuts);
  std::vector<detail::Seed> seeds(triplets.size());
  for (int i = 0; i < std::ssize(seeds); ++i) seeds[i] = cuts.seed(triplets.data(), i);
  return seeds;
}

}  // namespace sagitta::reference
