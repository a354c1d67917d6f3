#include <sagitta/atomic.hpp>
#include <sagitta/detail/cell_automaton.hpp>
#include <sagitta/detail/cell_rules.hpp>
#include <sagitta/detail/fused_scan.hpp>
#include <sagitta/detail/ranking.hpp>
#include <sagitta/detail/work_meter.hpp>
#include <sagitta/error.hpp>

namespace sagitta::detail {
namespace {

// With the free allowances, these keep a pass under 2^31 cells.
constexpr std::uint64_t free_hit_tests = std::uint64_t{1} << 29;
constexpr std::uint64_t max_charged_hit_tests = std::uint64_t{1} << 28;
constexpr std::uint64_t free_link_tests = std::uint64_t{1} << 35;
constexpr std::uint64_t max_charged_link_tests = std::uint64_t{1} << 34;

constexpr int none = -1;

/// One pass's state. Hits are named by their place in the grid. A hit's cells are those of which
/// it is the outer hit.
struct Automaton {
  HitGrid grid;
  PairTable pairs;
  CellRules rules;
  WorkMeter hit_meter;
  WorkMeter link_meter;

  // For each hit.
  int* cells_end;

  // For each hit and range of curvature.
  Rank* best_chain;  ///< Of those that have the hit in the middle.
  int* chosen_cell;  ///< The outer cell of that chain.

  // For each cell.
  int* inner;
  int* outer;
  CellRules::Summary* summary;
  int* link;
  float* link_score;
  float* outward_score;

  int* cell_count;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int cells_begin(int hit) const {
    return hit == 0 ? 0 : cells_end[hit - 1];
  }

  /// Calls `visit(layer, surface, window)` for each layer that pairs with the hit's.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_window(const Hit& hit, Visit visit) const {
    for (int k = pairs.first[hit.layer]; k < pairs.first[hit.layer + 1]; ++k) {
      const int layer = pairs.inner_layers[k];
      visit(layer, rules.layer(layer), rules.window(hit, rules.layer(layer)));
    }
  }

  /// The contest of the chains that have this hit in the middle and curve like this cell.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int contest(int hit, int cell) const {
    return hit * rules.seeds_per_hit() + rules.range_of(summary[cell].curvature);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Rank chain_rank(int cell) const {
    const Real score =
        CellRules::chain_score(link_score[cell], link_score[link[cell]], outward_score[cell]);
    return rules.is_seed(score) ? rank_of(score, grid.sorted[outer[cell]].index) : 0;
  }
};

struct CountCells : Automaton {
  KOKKOS_FUNCTION void operator()(int place) const {
    int count = 0;
    for_each_window(grid.sorted[place],
                    [&](int layer, const Surface& surface, const Window& window) {
                      grid.for_each_run(layer, surface, window, [&](int begin, int end) {
                        if (!hit_meter.allows(end - begin)) return;
                        for (int i = begin; i < end; ++i)
                          count += window.contains(grid.sorted[i]) ? 1 : 0;
                      });
                    });
    cells_end[place] = count;
    for (int k = place * rules.seeds_per_hit(); k < (place + 1) * rules.seeds_per_hit(); ++k) {
      best_chain[k] = 0;
      chosen_cell[k] = none;
    }
  }
};

struct LoadCount {
  const int* counts;
  KOKKOS_FUNCTION std::int64_t operator()(std::int64_t i) const { return counts[i]; }
};

struct StoreEnd {
  int* ends;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t begin, std::int64_t count) const {
    ends[i] = static_cast<int>(begin + count);
  }
};

/// Lets the pass go on only if its cells fit and the event is not too crowded.
struct ReviewDemand : Automaton {
  const std::int64_t* total;
  std::int64_t capacity;
  CellDemand* demand;
  int* seed_count;

  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const {
    if (*total > static_cast<std::int64_t>(free_hit_tests)) demand->hit_tests += *total;
    const bool given_up =
        hit_meter.is_spent() || link_meter.is_spent() || demand->missing_capacity != 0;
    if (!given_up && *total > capacity) demand->missing_capacity = static_cast<int>(*total);
    *cell_count = given_up || *total > capacity ? 0 : static_cast<int>(*total);
    demand->cells += *cell_count;
    *seed_count = 0;
  }
};

struct StoreCells : Automaton {
  KOKKOS_FUNCTION void operator()(int place) const {
    int cell = cells_begin(place);
    if (*cell_count == 0 || cell == cells_end[place]) return;
    for_each_window(grid.sorted[place],
                    [&](int layer, const Surface& surface, const Window& window) {
                      grid.for_each_run(layer, surface, window, [&](int begin, int end) {
                        for (int i = begin; i < end; ++i) {
                          if (!window.contains(grid.sorted[i])) continue;
                          inner[cell] = i;
                          outer[cell++] = place;
                        }
                      });
                    });
  }
};

struct MeasureCells : Automaton {
  KOKKOS_FUNCTION void operator()(int cell) const {
    summary[cell] = rules.summarise(grid.sorted[inner[cell]], grid.sorted[outer[cell]]);
    outward_score[cell] = 0;
  }
};

/// Each cell links to the cell that best continues it inward.
template <class Space>
struct LinkCells : Automaton {
  KOKKOS_FUNCTION void operator()(int cell) const {
    int best = none;
    Rank best_rank = 0;
    Real best_score = no_link;
    const int end = cells_end[inner[cell]];
    int other = cells_begin(inner[cell]);
    if (other < end && !is_nan(summary[cell].slope.value) && link_meter.allows(end - other)) {
      const Hit middle = grid.sorted[inner[cell]];
      const Hit last = grid.sorted[outer[cell]];
      const CellRules::Outer own = rules.outer_cell(middle, last, summary[cell].slope);
      for (;; ++other) {
        // A loop of its own, so that GPU threads come to the costly test together.
        while (other < end && !own.may_link(summary[other])) ++other;
        if (other >= end) break;
        const Hit& first = grid.sorted[inner[other]];
        const Real score = rules.link(first, middle, last, own, grid.occupancy()).score;
        if (!(score > no_link) || rank_of(score, first.index) < best_rank) continue;
        best = other;
        best_rank = rank_of(score, first.index);
        best_score = score;
      }
    }
    link[cell] = best;
    link_score[cell] = best_score.value;
    if (best_score > 0) atomic_max<Space>(outward_score + best, best_score.value);
  }
};

template <class Space>
struct RankChains : Automaton {
  KOKKOS_FUNCTION void operator()(int cell) const {
    if (link[cell] == none) return;
    if (const Rank rank = chain_rank(cell))
      atomic_max<Space>(best_chain + contest(inner[cell], cell), rank);
  }
};

struct ChooseChains : Automaton {
  KOKKOS_FUNCTION void operator()(int cell) const {
    if (link[cell] == none) return;
    const Rank rank = chain_rank(cell);
    if (rank != 0 && rank == best_chain[contest(inner[cell], cell)])
      chosen_cell[contest(inner[cell], cell)] = cell;
  }
};

template <class Space>
struct MakeSeeds : Automaton {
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

void throw_if_crowded(const CellDemand& demand) {
  if (demand.hit_tests > max_charged_hit_tests) {
    throw Error("the event is too crowded: a pass would try more than 268 million doublets");
  }
  if (demand.link_tests > max_charged_link_tests) {
    throw Error("the event is too crowded: its passes would try more than 17 billion links");
  }
}

template <class Space>
void find_cell_seeds(const Space& exec, Workspace<Space>& work, const HitGrid& grid,
                     const Geometry& geometry, PairTable pairs, const PassCuts& cuts,
                     std::int64_t least_capacity, CellDemand* demand, Seeds seeds) {
  Scratch scratch(exec, work);
  const DeviceCount hits = grid.unused_count();
  const auto hit_count = static_cast<std::uint64_t>(max(grid.hit_count, 1));
  Automaton all{
      .grid = grid,
      .pairs = pairs,
      .rules = {geometry, cuts},
      .hit_meter = {&demand->hit_tests, min<std::uint64_t>(free_hit_tests / hit_count, 2048),
                    max_charged_hit_tests},
      .link_meter = {&demand->link_tests, free_link_tests / free_hit_tests * 16,
                     max_charged_link_tests},
      .cells_end = scratch.template take<int>(hits.bound),
      .best_chain = scratch.template take<Rank>(hits.bound * cuts.seeds_per_hit),
      .chosen_cell = scratch.template take<int>(hits.bound * cuts.seeds_per_hit),
      .inner = nullptr,
      .outer = nullptr,
      .summary = nullptr,
      .link = nullptr,
      .link_score = nullptr,
      .outward_score = nullptr,
      .cell_count = scratch.template take<int>(1)};
  auto* total = scratch.template take<std::int64_t>(1);
  for_each_index("sagitta::automaton::count_cells", exec, hits, CountCells{all});
  fused_scan<std::int64_t>("sagitta::automaton::place_cells", exec, work, hits,
                           LoadCount{all.cells_end}, StoreEnd{all.cells_end}, total);

  // Taking all that is spare lets a warm workspace fit the event at the first try.
  constexpr int words_per_cell = 8;
  constexpr int padding = 64;
  const std::int64_t capacity =
      max(least_capacity, scratch.template spare<int>() / words_per_cell - padding);
  all.inner = scratch.template take<int>(capacity);
  all.outer = scratch.template take<int>(capacity);
  all.summary = scratch.template take<CellRules::Summary>(capacity);
  all.link = scratch.template take<int>(capacity);
  all.link_score = scratch.template take<float>(capacity);
  all.outward_score = scratch.template take<float>(capacity);
  const DeviceCount cells{all.cell_count, capacity};

  for_each_index("sagitta::automaton::review", exec, 1,
                 ReviewDemand{all, total, capacity, demand, seeds.count});
  for_each_index("sagitta::automaton::store_cells", exec, hits, StoreCells{all});
  for_each_index("sagitta::automaton::measure_cells", exec, cells, MeasureCells{all});
  for_each_index("sagitta::automaton::link_cells", exec, cells, LinkCells<Space>{all});
  for_each_index("sagitta::automaton::rank_chains", exec, cells, RankChains<Space>{all});
  for_each_index("sagitta::automaton::choose_chains", exec, cells, ChooseChains{all});
  for_each_index("sagitta::automaton::make_seeds", exec, hits, MakeSeeds<Space>{all, seeds});
}

#define SAGITTA_INSTANTIATE(Space)                                                                \
  template void find_cell_seeds(const Space&, Workspace<Space>&, const HitGrid&, const Geometry&, \
                                PairTable, const PassCuts&, std::int64_t, CellDemand*, Seeds);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
