#pragma once

#include <sagitta/detail/seed.hpp>

#include "free_hits.hpp"

namespace sagitta::reference {

std::vector<detail::Seed> cell_seeds(const FreeHits& hits, const detail::Geometry& geometry,
                                     const Pass& pass);
std::vector<detail::Seed> neighbour_seeds(const FreeHits& hits, const detail::Geometry& geometry,
                                          const Pass& pass);
std::vector<detail::Seed> triplet_seeds(const FreeHits& hits, const detail::Geometry& geometry,
                                        const Pass& pass);

}  // namespace sagitta::reference
