#include <sagitta/atomic.hpp>

#include "cell_graph.hpp"

namespace sagitta::detail {
namespace {

template <class Space>
struct MakeSeeds : CellGraph {
  Seeds seeds;

  KOKKOS_FUNCTION void operator()(int place) const {
    for (int range = 0; range < rules.seeds_per_hit(); ++range) make_seed(place, range);
  }

  KOKKOS_FUNCTION void make_seed(int place, int range) const {
    const int cell = chosen_cell[place * rules.seeds_per_hit() + range];
    if (cell == none || (rules.thins_chains() && has_better_neighbour(place, cell))) return;
    const Hit& first = grid.sorted[inner[link[cell]]];
    const Hit& middle = grid.sorted[place];
    const Hit& last = grid.sorted[outer[cell]];
    const Link best = rules.link(
        first, middle, last, rules.outer_cell(middle, last, summary[cell].slope), grid.occupancy());
    seeds.values[atomic_add<Space>(seeds.count, 1)] = {middle.index * rules.seeds_per_hit() + range,
                                                       first.index,
                                                       middle.index,
                                                       last.index,
                                                       best.curvature,
                                                       best.curvature_variance};
  }

  /// Whether a seed with a better link shares one of this seed's cells.
  [[nodiscard]] KOKKOS_FUNCTION bool has_better_neighbour(int place, int cell) const {
    const int before = chosen_cell[contest(inner[link[cell]], cell)];
    const int after = chosen_cell[contest(outer[cell], cell)];
    return (before != none && outer[before] == place && link_score[before] > link_score[cell]) ||
           (after != none && link[after] == cell && link_score[after] >= link_score[cell]);
  }
};

}  // namespace

template <class Space>
void find_cell_seeds(const Space& exec, Workspace<Space>& work, const SeedingJob& job,
                     Seeds seeds) {
  Scratch scratch(exec, work);
  const CellGraph graph = build_cell_graph(exec, work, scratch, job, seeds.count);
  for_each_index("sagitta::automaton::make_seeds", exec, job.grid.unused_count(),
                 MakeSeeds<Space>{graph, seeds});
}

#define SAGITTA_INSTANTIATE(Space) \
  template void find_cell_seeds(const Space&, Workspace<Space>&, const SeedingJob&, Seeds);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
