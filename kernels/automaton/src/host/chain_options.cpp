#include <algorithm>
#include <sagitta/chain_options.hpp>

namespace sagitta {

Pass pass_of(const ChainOptions& options, const Detector& detector) {
  validate(detector);
  std::vector<int> rows;
  for (int i = 0; i < std::ssize(detector.layers); ++i) {
    if (detector.layers[i].shape == Shape::cylinder && detector.layers[i].efficiency > 0)
      rows.push_back(i);
  }
  std::stable_sort(rows.begin(), rows.end(), [&](int a, int b) {
    return detector.layers[a].position < detector.layers[b].position;
  });
  if (options.row_step < 1 || options.row_step >= (std::ssize(rows) + 1) / 2) {
    throw SettingError("row_step",
                       "must be at least 1, and leave room for three rows among the detector's " +
                           std::to_string(rows.size()));
  }
  Pass pass{.pairs = {},
            .cuts = {.seeding = Seeding::neighbours,
                     .min_pt = options.min_pt,
                     .max_z0 = options.max_z0,
                     .impact = options.impact,
                     .max_link_chi2 = options.max_link_chi2,
                     .min_chain = options.min_chain}};
  for (int row = options.row_step; row < std::ssize(rows); ++row)
    pass.pairs.push_back({rows[row - options.row_step], rows[row]});
  validate(pass);
  return pass;
}

}  // namespace sagitta
