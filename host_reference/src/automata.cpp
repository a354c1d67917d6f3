#include "automata.hpp"

#include <map>
#include <sagitta/detail/cell_rules.hpp>
#include <sagitta/detail/neighbours.hpp>
#include <sagitta/detail/ranking.hpp>

namespace sagitta::reference {
namespace {

using namespace detail;

struct Cell {
  int inner;
  int outer;
  CellRules::Summary summary;
  const Cell* continued_by = nullptr;  // inward
  Link link{no_link, 0, 0};
  Real outward_score = 0;
};

/// All of a pass's cells, each with its best link, and the best chain of each middle hit and range.
class Cells {
 public:
  Cells(const FreeHits& hits, const Geometry& geometry, const Pass& pass)
      : rules(geometry, pass.cuts), ending_at_(hits.all().size()) {
    for (const LayerPair& pair : pass.pairs) {
      for (const Hit& outer : hits.on(pair.outer)) {
        const Window window = rules.window(outer, geometry.layers[pair.inner]);
        for (const Hit& inner : hits.on(pair.inner)) {
          if (window.contains(inner))
            ending_at_[outer.index].push_back(
                {inner.index, outer.index, rules.summarise(inner, outer)});
        }
      }
    }
    for_each_cell([&](Cell& cell) { link(cell, hits); });
    for_each_cell([&](const Cell& cell) {
      if (!cell.continued_by || !rules.is_seed(chain_score(cell))) return;
      const Cell*& rival = best[{cell.inner, rules.range_of(cell.summary.curvature)}];
      if (!rival ||
          rank_of(chain_score(cell), cell.outer) > rank_of(chain_score(*rival), rival->outer))
        rival = &cell;
    });
  }

  CellRules rules;
  std::map<std::pair<int, int>, const Cell*> best;

 private:
  template <class Visit>
  void for_each_cell(Visit visit) {
    for (std::vector<Cell>& cells : ending_at_) {
      for (Cell& cell : cells) visit(cell);
    }
  }

  static Real chain_score(const Cell& cell) {
    return CellRules::chain_score(cell.link.score, cell.continued_by->link.score,
                                  cell.outward_score);
  }

  void link(Cell& cell, const FreeHits& hits) {
    const Hit& middle = hits.hit(cell.inner);
    const Hit& last = hits.hit(cell.outer);
    const CellRules::Outer own = rules.outer_cell(middle, last, cell.summary.slope);
    Cell* chosen = nullptr;
    for (Cell& other : ending_at_[cell.inner]) {
      if (!own.may_link(other.summary)) continue;
      const Link link = rules.link(hits.hit(other.inner), middle, last, own, hits.occupancy());
      if (!(link.score > no_link)) continue;
      if (chosen && rank_of(link.score, other.inner) < rank_of(cell.link.score, chosen->inner))
        continue;
      chosen = &other;
      cell.link = link;
    }
    cell.continued_by = chosen;
    if (chosen) chosen->outward_score = max(chosen->outward_score, cell.link.score);
  }

  std::vector<std::vector<Cell>> ending_at_;
};

std::vector<HitList> chains_of(const Cells& cells, int min_chain) {
  std::map<int, int> next;
  std::map<int, int> previous;
  for (const auto& [key, cell] : cells.best) {
    const auto above = cells.best.find({cell->outer, 0});
    if (above == cells.best.end() || above->second->continued_by->inner != cell->inner) continue;
    next[cell->inner] = cell->outer;
    previous[cell->outer] = cell->inner;
  }
  std::vector<HitList> chains;
  for (const auto& [first, second] : next) {
    if (previous.contains(first)) continue;
    HitList chain{first};
    while (next.contains(chain.back())) chain.push_back(next[chain.back()]);
    if (std::ssize(chain) >= min_chain) chains.push_back(chain);
  }
  return chains;
}

}  // namespace

std::vector<Seed> cell_seeds(const FreeHits& hits, const Geometry& geometry, const Pass& pass) {
  const Cells cells(hits, geometry, pass);
  const auto best_at = [&](int hit, int range) {
    const auto found = cells.best.find({hit, range});
    return found == cells.best.end() ? nullptr : found->second;
  };
  std::vector<Seed> seeds;
  for (const auto& [key, cell] : cells.best) {
    const auto [middle, range] = key;
    const Cell* before = best_at(cell->continued_by->inner, range);
    const Cell* after = best_at(cell->outer, range);
    const bool is_outdone =
        (before == cell->continued_by && before->link.score > cell->link.score) ||
        (after && after->continued_by == cell && after->link.score >= cell->link.score);
    if (pass.cuts.thin_chains && is_outdone) continue;
    seeds.push_back({middle * pass.cuts.seeds_per_hit + range, cell->continued_by->inner, middle,
                     cell->outer, cell->link.curvature, cell->link.curvature_variance});
  }
  return seeds;
}

std::vector<Seed> neighbour_seeds(const FreeHits& hits, const Geometry& geometry,
                                  const Pass& pass) {
  const Cells cells(hits, geometry, pass);
  std::vector<Seed> seeds;
  for (const HitList& chain : chains_of(cells, pass.cuts.min_chain)) {
    const int steps = seed_spacing(static_cast<int>(chain.size()));
    seeds.push_back(cells.rules.chain_seed(hits.hit(chain[0]), hits.hit(chain[steps]),
                                           hits.hit(chain[2 * steps])));
  }
  return seeds;
}

std::vector<HitList> find_chains(const HitColumns& hits, const Detector& detector,
                                 const ChainOptions& options) {
  const GeometryImage image(detector);
  const Geometry geometry = image.geometry(image.on_host());
  const std::vector<Hit> all = hits_of(hits, geometry);
  const FreeHits free(all, std::vector<int>(all.size()), geometry);
  return chains_of(Cells(free, geometry, pass_of(options, detector)), options.min_chain);
}

}  // namespace sagitta::reference
