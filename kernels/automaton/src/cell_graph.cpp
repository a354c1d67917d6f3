#include "cell_graph.hpp"

#include <sagitta/atomic.hpp>
#include <sagitta/detail/fused_scan.hpp>
#include <sagitta/detail/lane_group.hpp>
#include <sagitta/error.hpp>

namespace sagitta::detail {
namespace {

constexpr std::int64_t max_cells = 250'000'000;
constexpr std::uint64_t max_hit_tests = 2'000'000'000;
constexpr std::uint64_t max_link_tests = 8'000'000'000;
constexpr int tests_per_full_link = 32;

struct CountCells : CellGraph {
  KOKKOS_FUNCTION void operator()(int place) const {
    int count = 0;
    const auto count_in = [&](int layer, const Surface& surface, const Window& window) {
      int tests = 0;
      const HitGrid::Runs runs = grid.runs_of(layer, surface, window);
      for (int run = 0; run < runs.count; ++run) tests += runs[run].end - runs[run].begin;
      if (tests == 0 || !hit_meter.allows(tests)) return;
      grid.for_each_hit(layer, surface, window, [&](int /*place*/) { ++count; });
    };
    for_each_window(grid.sorted[place], count_in);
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
struct ReviewDemand : CellGraph {
  const std::int64_t* total;
  std::int64_t capacity;
  CellDemand* demand;
  int* zeroed;

  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const {
    if (*total > max_cells) demand->too_many_cells = true;
    const bool given_up = demand->too_many_cells || hit_meter.is_spent() || link_meter.is_spent() ||
                          demand->missing_capacity != 0;
    if (!given_up && *total > capacity) demand->missing_capacity = static_cast<int>(*total);
    *cell_count = given_up || *total > capacity ? 0 : static_cast<int>(*total);
    // A cell costs more the more cells there are for each hit to link with.
    const std::int64_t cells = *cell_count;
    demand->work += cells + cells * cells / (10 * std::int64_t{grid.bin_start[grid.bin_count]} + 1);
    *zeroed = 0;
  }
};

struct StoreCells : CellGraph {
  KOKKOS_FUNCTION void operator()(int place) const {
    int cell = cells_begin(place);
    if (*cell_count == 0 || cell == cells_end[place]) return;
    const auto store_from = [&](int layer, const Surface& surface, const Window& window) {
      grid.for_each_hit(layer, surface, window, [&](int partner) {
        inner[cell] = partner;
        outer[cell++] = place;
      });
    };
    for_each_window(grid.sorted[place], store_from);
  }
};

/// A counting sort of each hit's cells. No result depends on their order within a bucket.
template <class Space>
struct SortCells : CellGraph {
  static constexpr int lanes = 16;
  using Group = LaneGroup<lanes>;

  KOKKOS_FUNCTION void operator()(int place) const {
    const Buckets buckets = buckets_of(place);
    if (buckets.count == 0 || *cell_count == 0) return;
    const Hit hit = grid.sorted[place];
    const int begin = cells_begin(place);
    const int end = cells_end[place];
    // Both are free until the cells are measured.
    int* const partners = link;
    float* const slopes = link_score;
    const auto count_one = [&](int cell) {
      return atomic_add<InTeam<Space>>(buckets.ends + bucket_of(hit, slopes[cell], buckets.count),
                                       1);
    };

    for (int k = Group::lane(); k < buckets.count; k += Group::width()) buckets.ends[k] = 0;
    Group::sync();
    for (int cell = begin + Group::lane(); cell < end; cell += Group::width()) {
      partners[cell] = inner[cell];
      slopes[cell] = rules.summarise(grid.sorted[inner[cell]], hit).slope.value;
      count_one(cell);
    }
    Group::sync();
    for (int k = Group::lane(), start = begin; k < buckets.count + Group::lane();
         k += Group::width()) {
      const int size = k < buckets.count ? buckets.ends[k] : 0;
      const int before = Group::sum_before(size);
      if (k < buckets.count) buckets.ends[k] = start + before;
      start += Group::sum(size);
    }
    Group::sync();
    for (int cell = begin + Group::lane(); cell < end; cell += Group::width())
      inner[count_one(cell)] = partners[cell];
  }
};

struct MeasureCells : CellGraph {
  KOKKOS_FUNCTION void operator()(int cell) const {
    summary[cell] = rules.summarise(grid.sorted[inner[cell]], grid.sorted[outer[cell]]);
    outward_score[cell] = 0;
  }
};

/// Each cell links to the cell that best continues it inward.
template <class Space>
struct LinkCells : CellGraph {
  KOKKOS_FUNCTION void operator()(int cell) const {
    int best = none;
    Rank best_rank = 0;
    Real best_score = no_link;
    if (cells_begin(inner[cell]) < cells_end[inner[cell]] && !is_nan(summary[cell].slope.value)) {
      const Hit middle = grid.sorted[inner[cell]];
      const Hit last = grid.sorted[outer[cell]];
      const CellRules::Outer own = rules.outer_cell(middle, last, summary[cell].slope);
      auto [other, end] = cells_near(inner[cell], own);
      std::uint64_t tests = end - other;
      if (tests * (1 + tests_per_full_link) > link_meter.allowance && link_meter.is_spent())
        end = other;
      for (;; ++other) {
        // A loop of its own, so that GPU threads come to the costly test together.
        while (other < end && !own.may_link(summary[other])) ++other;
        if (other >= end) break;
        tests += tests_per_full_link;
        const Hit& first = grid.sorted[inner[other]];
        const Real score = rules.link(first, middle, last, own, grid.occupancy()).score;
        if (!(score > no_link) || rank_of(score, first.index) < best_rank) continue;
        best = other;
        best_rank = rank_of(score, first.index);
        best_score = score;
      }
      link_meter.charge(tests);
    }
    link[cell] = best;
    link_score[cell] = best_score.value;
    if (best_score > 0) atomic_max<Space>(outward_score + best, best_score.value);
  }
};

template <class Space>
struct RankChains : CellGraph {
  KOKKOS_FUNCTION void operator()(int cell) const {
    if (link[cell] == none) return;
    if (const Rank rank = chain_rank(cell))
      atomic_max<Space>(best_chain + contest(inner[cell], cell), rank);
  }
};

struct ChooseChains : CellGraph {
  KOKKOS_FUNCTION void operator()(int cell) const {
    if (link[cell] == none) return;
    const Rank rank = chain_rank(cell);
    if (rank != 0 && rank == best_chain[contest(inner[cell], cell)])
      chosen_cell[contest(inner[cell], cell)] = cell;
  }
};

}  // namespace

void throw_if_crowded(const CellDemand& demand) {
  if (demand.too_many_cells || demand.hit_tests > max_hit_tests) {
    throw Error(
        "the event is too crowded: a pass would make more than 250 million doublets, or try more "
        "than 2 billion");
  }
  if (demand.link_tests > max_link_tests) {
    throw Error(
        "the event is too crowded: linking its doublets would take more than 8 billion tests");
  }
}

template <class Space>
CellGraph build_cell_graph(const Space& exec, Workspace<Space>& work, Scratch<Space>& scratch,
                           const SeedingJob& job, int* zeroed) {
  const auto& [grid, geometry, pairs, cuts, least_capacity, demand] = job;
  const DeviceCount hits = grid.unused_count();

  CellGraph all{.grid = grid,
                .pairs = pairs,
                .rules = {geometry, cuts},
                .hit_meter = {&demand->hit_tests, 1024, max_hit_tests},
                .link_meter = {&demand->link_tests, 4096, max_link_tests},
                .cells_end = scratch.template take<int>(hits.bound),
                .best_chain = scratch.template take<Rank>(hits.bound * cuts.seeds_per_hit),
                .chosen_cell = scratch.template take<int>(hits.bound * cuts.seeds_per_hit),
                .inner = nullptr,
                .outer = nullptr,
                .summary = nullptr,
                .link = nullptr,
                .link_score = nullptr,
                .outward_score = nullptr,
                .bucket_ends = nullptr,
                .cell_count = scratch.template take<int>(1)};
  auto* total = scratch.template take<std::int64_t>(1);
  for_each_index("sagitta::automaton::count_cells", exec, hits, CountCells{all});
  fused_scan<std::int64_t>("sagitta::automaton::place_cells", exec, work, hits,
                           LoadCount{all.cells_end}, StoreEnd{all.cells_end}, total);

  // The host knows the count by now. On a GPU, taking all that is spare lets a warm workspace fit
  // the event at the first try.
  constexpr int bytes_per_cell = 33;
  constexpr int padding = 64;
  std::int64_t capacity =
      max(least_capacity, scratch.template spare<std::byte>() / bytes_per_cell - padding);
  if constexpr (runs_on_host<Space>) capacity = *total > max_cells ? 0 : *total;
  all.inner = scratch.template take<int>(capacity);
  all.outer = scratch.template take<int>(capacity);
  all.summary = scratch.template take<CellRules::Summary>(capacity);
  all.link = scratch.template take<int>(capacity);
  all.link_score = scratch.template take<float>(capacity);
  all.outward_score = scratch.template take<float>(capacity);
  all.bucket_ends = scratch.template take<int>(capacity / CellGraph::cells_per_bucket);
  const DeviceCount cells{all.cell_count, capacity};

  for_each_index("sagitta::automaton::review", exec, 1,
                 ReviewDemand{all, total, capacity, demand, zeroed});
  for_each_index("sagitta::automaton::store_cells", exec, hits, StoreCells{all});
  for_each_index<128, SortCells<Space>::lanes>("sagitta::automaton::sort_cells", exec, hits,
                                               SortCells<Space>{all});
  for_each_index("sagitta::automaton::measure_cells", exec, cells, MeasureCells{all});
  for_each_index("sagitta::automaton::link_cells", exec, cells, LinkCells<Space>{all});
  for_each_index("sagitta::automaton::rank_chains", exec, cells, RankChains<Space>{all});
  for_each_index("sagitta::automaton::choose_chains", exec, cells, ChooseChains{all});
  return all;
}

#define SAGITTA_INSTANTIATE(Space)                                                      \
  template CellGraph build_cell_graph(const Space&, Workspace<Space>&, Scratch<Space>&, \
                                      const SeedingJob&, int*);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
