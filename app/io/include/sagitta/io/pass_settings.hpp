#pragma once

#include <sagitta/detector.hpp>

namespace sagitta::io {

/// Calls `visit(key, field)` for each of a pass's cuts, with its key in detector files.
template <class Cuts, class Visit>
void for_each_cut(Cuts& cuts, Visit visit) {
  visit("min_pt", cuts.min_pt);
  visit("max_z0", cuts.max_z0);
  visit("impact", cuts.impact);
  visit("scattering", cuts.scattering);
  visit("max_link_chi2", cuts.max_link_chi2);
  visit("min_seed_score", cuts.min_seed_score);
  visit("seeds_per_hit", cuts.seeds_per_hit);
  visit("thin_chains", cuts.thin_chains);
  visit("min_chain", cuts.min_chain);
  visit("max_hit_chi2", cuts.max_hit_chi2);
  visit("max_holes", cuts.max_holes);
  visit("min_outward_score", cuts.min_outward_score);
  visit("return_layers", cuts.return_layers);
  visit("min_layers", cuts.min_layers);
  visit("min_score", cuts.min_score);
  visit("max_shared", cuts.max_shared);
}

}  // namespace sagitta::io
