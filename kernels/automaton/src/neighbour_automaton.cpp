#include <sagitta/atomic.hpp>
#include <sagitta/chains.hpp>
#include <sagitta/detail/empty_on_error.hpp>
#include <sagitta/detail/fused_scan.hpp>
#include <sagitta/detail/neighbours.hpp>
#include <sagitta/error.hpp>

#include "cell_graph.hpp"

namespace sagitta {
namespace detail {
namespace {

struct PickNeighbours : CellGraph {
  Neighbours neighbours;

  KOKKOS_FUNCTION void operator()(int place) const {
    const int cell = chosen_cell[place];
    if (cell == none) return;
    const int hit = grid.sorted[place].index;
    neighbours.below[hit] = grid.sorted[inner[link[cell]]].index;
    neighbours.above[hit] = grid.sorted[outer[cell]].index;
  }
};

template <class Space>
struct SeedChains : CellGraph {
  Neighbours neighbours;
  int min_chain;
  Seeds seeds;

  KOKKOS_FUNCTION void operator()(int place) const {
    if (chosen_cell[place] == none) return;
    const int hit = grid.sorted[place].index;
    if (const int length = neighbours.chain_from(hit, min_chain)) {
      seeds.values[atomic_add<Space>(seeds.count, 1)] =
          neighbours.seed(rules, grid.by_index, hit, length);
    }
  }
};

/// No hit has any yet.
template <class Space>
Neighbours take_neighbours(const Space& exec, Scratch<Space>& scratch, std::int64_t hit_count) {
  int* picks = scratch.template take<int>(2 * hit_count);
  fill("sagitta::automaton::clear_neighbours", exec, picks, 2 * hit_count, -1);
  return {picks, picks + hit_count};
}

template <class Space>
CellGraph pick_neighbours(const Space& exec, Workspace<Space>& work, Scratch<Space>& scratch,
                          const SeedingJob& job, Neighbours neighbours, int* zeroed) {
  const CellGraph graph = build_cell_graph(exec, work, scratch, job, zeroed);
  for_each_index("sagitta::automaton::pick_neighbours", exec, job.grid.unused_count(),
                 PickNeighbours{graph, neighbours});
  return graph;
}

/// One chain in the high half and its hits in the low, so that one scan counts both.
struct CountChain {
  Neighbours neighbours;
  int min_chain;

  KOKKOS_FUNCTION std::int64_t operator()(std::int64_t hit) const {
    const int length = neighbours.chain_from(static_cast<int>(hit), min_chain);
    return length == 0 ? 0 : (std::int64_t{1} << 32) + length;
  }
};

struct StoreChain {
  Neighbours neighbours;
  int* offsets;
  int* hits;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t before, std::int64_t own) const {
    if (first == 0) offsets[0] = 0;
    if (own == 0) return;
    auto place = static_cast<int>(before & 0xFFFFFFFF);
    for (auto hit = static_cast<int>(first); hit >= 0; hit = neighbours.next(hit))
      hits[place++] = hit;
    offsets[(before >> 32) + 1] = place;
  }
};

struct Report {
  HitFault fault;
  CellDemand cells;
  std::int64_t chains_and_hits;
  int unused;
};

struct SendReport {
  const Report* report;
  Report* mailbox;
  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const { *mailbox = *report; }
};

template <class Space>
Report try_chains(const Space& exec, Workspace<Space>& work, const Hits<Space>& hits,
                  const GeometryImage& image, const PassCuts& cuts, std::int64_t capacity,
                  Chains<Space>& chains) {
  Scratch scratch(exec, work);
  const std::int64_t count = hits.x.size();
  const std::byte* tables = image.on_device(exec, scratch);
  auto* report = scratch.template take<Report>(1);
  const Neighbours neighbours = take_neighbours(exec, scratch, count);
  fill("sagitta::chains::start", exec, report, 1, Report{});
  if (count == 0) fill("sagitta::chains::none", exec, chains.offsets.data(), 1, 0);
  const UnusedHits<Space> all(exec, work, scratch, hits, image.geometry(tables), &report->fault);
  {
    Scratch frame(exec, work);
    pick_neighbours(exec, work, frame,
                    {all.grid(), image.geometry(tables), image.pairs(tables, 0), cuts, capacity,
                     &report->cells},
                    neighbours, &report->unused);
  }
  fused_scan<std::int64_t, ScanShape<256, 1, 1>>(
      "sagitta::chains::list", exec, work, count, CountChain{neighbours, cuts.min_chain},
      StoreChain{neighbours, chains.offsets.data(), chains.hits.data()}, &report->chains_and_hits);
  auto* mailbox = scratch.template mailbox<Report>();
  for_each_index("sagitta::chains::report", exec, 1, SendReport{report, mailbox});
  scratch.wait("sagitta::chains::wait");
  return *mailbox;
}

template <class Space>
void resize(Chains<Space>& chains, std::int64_t count, std::int64_t hits) {
  chains.count = static_cast<int>(count);
  chains.offsets.resize("sagitta::chains::offsets", count + 1);
  chains.hits.resize("sagitta::chains::hits", hits);
}

}  // namespace

template <class Space>
void find_neighbour_seeds(const Space& exec, Workspace<Space>& work, const SeedingJob& job,
                          Seeds seeds) {
  Scratch scratch(exec, work);
  const Neighbours neighbours = take_neighbours(exec, scratch, job.grid.hit_count);
  const CellGraph graph = pick_neighbours(exec, work, scratch, job, neighbours, seeds.count);
  for_each_index("sagitta::automaton::seed_chains", exec, job.grid.unused_count(),
                 SeedChains<Space>{graph, neighbours, job.cuts.min_chain, seeds});
}

}  // namespace detail

template <class Space>
void find_chains(const Space& exec, Workspace<Space>& work,
                 const std::type_identity_t<Hits<Space>>& hits, const Detector& detector,
                 const ChainOptions& options, Chains<Space>& chains) {
  detail::fill_or_leave_empty(exec, chains, [&] {
    const int count = detail::checked_size(hits);
    Detector rows = detector;
    rows.passes = {pass_of(options, detector)};
    const detail::GeometryImage image(rows);
    detail::resize(chains, count / 3, count);
    for (std::int64_t capacity = detail::first_cell_capacity(count);;) {
      const auto report =
          detail::try_chains(exec, work, hits, image, rows.passes[0].cuts, capacity, chains);
      detail::throw_if_faulty(report.fault);
      detail::throw_if_crowded(report.cells);
      capacity = report.cells.missing_capacity;
      if (capacity == 0)
        return detail::resize(chains, report.chains_and_hits >> 32,
                              report.chains_and_hits & 0xFFFFFFFF);
    }
  });
}

#define SAGITTA_INSTANTIATE(Space)                                                                \
  template void detail::find_neighbour_seeds(const Space&, Workspace<Space>&,                     \
                                             const detail::SeedingJob&, detail::Seeds);           \
  template void find_chains(const Space&, Workspace<Space>&, const Hits<Space>&, const Detector&, \
                            const ChainOptions&, Chains<Space>&);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta
