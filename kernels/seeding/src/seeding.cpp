#include <sagitta/detail/fused_scan.hpp>
#include <sagitta/seeding.hpp>
#include <string>
#include <utility>

#include "build_grid.hpp"

namespace sagitta {
namespace detail::seeding {
namespace {

/// Rooms in the workspace take at most this together, unless a single one is larger.
std::int64_t room_budget(std::int64_t points) { return max<std::int64_t>(128 << 20, 400 * points); }

constexpr Capacity first_capacity_in_workspace{6000, 512, 64};

/// The first pool holds this many seeds a point, or seeds_per_middle if that is fewer.
constexpr int pooled_per_point = 8;

/// Counters that many groups add to lie in cache lines of their own.
struct Counters {
  alignas(64) Survey survey;
  alignas(64) Progress progress;
  alignas(64) Round round;
};

struct Report {
  int fault;
  Progress progress;
  Round round;
};

/// The scan of the middles' counts, which also tells the host how the search went.
struct OrderMiddles {
  const Segment* segments;
  int* shifts;  ///< From a seed's place in the pool to its place in the result.
  const Counters* counters;
  Report* report;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(std::int64_t i) const { return segments[i].count; }
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i, int before, int count) const {
    if (count > 0) shifts[i] = before - segments[i].first;
    if (i == 0) *report = {counters->survey.fault, counters->progress, counters->round};
  }
};

struct WriteSeeds {
  Grid grid;
  const Pooled* pool;
  const int* shifts;
  TripletSeed* seeds;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    const Pooled seed = pool[i];
    const int middle = grid.indices[seed.middle_slot];
    seeds[i + shifts[middle]] = described(
        {grid.indices[seed.bottom_slot], middle, grid.indices[seed.top_slot], seed.weight, 0, 0},
        grid.positions[seed.bottom_slot], grid.positions[seed.middle_slot],
        grid.positions[seed.top_slot]);
  }
};

/// One kernel serves both presets.
struct OptionalAtlasCuts {
  static constexpr SeedHooks hooks = AtlasCuts::hooks;
  using Point = const SpacePoint&;
  bool applies;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float add_weight(Point b, Point m, Point t) const {
    return applies ? AtlasCuts::add_weight(b, m, t) : 0;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool veto(float w, Point b, Point m, Point t) const {
    return applies && AtlasCuts::veto(w, b, m, t);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool veto_further(float w, Point b, Point m,
                                                              Point t) const {
    return applies && AtlasCuts::veto_further(w, b, m, t);
  }
};

/// Room for what `needed` asks and half as much again, since a middle stops at its first lack.
Capacity grown(const Capacity& had, const Capacity& needed) {
  const auto most = [&](int Capacity::*size) {
    const std::int64_t roomy = needed.*size + std::int64_t{needed.*size} / 2;
    const auto asked = static_cast<int>(min<std::int64_t>(roomy, highest<int>()));
    return max(max(had.*size, first_capacity_in_workspace.*size), asked);
  };
  return {most(&Capacity::words), most(&Capacity::triplets), most(&Capacity::contenders)};
}

template <class Space>
class Driver {
 public:
  Driver(const Space& exec, Workspace<Space>& work, const PointReader<Space>& reader,
         const std::function<void(const Job&)>& search)
      : exec_(exec),
        work_(work),
        reader_(reader),
        search_(search),
        size_(static_cast<int>(reader.points.x.size())) {}

  /// Returns how many seeds there are. It writes them if that is at most `pool_size`.
  std::int64_t run(int pool_size, const SeedMemory& memory) const {
    Scratch scratch(exec_, work_);
    const GridShape shape = grid_shape(size_);
    const std::int64_t words =
        (sizeof(Counters) + size_ * sizeof(Segment)) / sizeof(int) + shape.cells() + 1;
    int* zeros = scratch.template take<int>(words);
    fill("sagitta::seeding::clear", exec_, zeros, words, 0);
    auto* counters = reinterpret_cast<Counters*>(zeros);
    auto* segments = reinterpret_cast<Segment*>(counters + 1);
    auto* offsets = reinterpret_cast<int*>(segments + size_);

    Job job{.rules = reader_.rules,
            .grid = build_grid(exec_, work_, scratch, reader_, shape, &counters->survey, offsets),
            .middles = nullptr,
            .middle_count = offsets + shape.cells(),
            .rooms = nullptr,
            .capacity = runs_on_host<Space> ? first_capacity_in_workspace : capacity_in_team(),
            .groups = 0,
            .middles_at_once = 0,
            .round = &counters->round,
            .crowded = scratch.template take<int>(size_),
            .progress = &counters->progress,
            .pool = scratch.template take<Pooled>(pool_size),
            .pool_size = pool_size,
            .segments = segments};
    const OrderMiddles order{segments, scratch.template take<int>(size_), counters,
                             scratch.template mailbox<Report>()};
    const std::int64_t count = search_all(scratch, job, order);
    if (count > pool_size) return count;

    for_each_index("sagitta::seeding::write", exec_, count,
                   WriteSeeds{job.grid, job.pool, order.shifts, memory(count)});
    scratch.wait("sagitta::seeding::write");
    return count;
  }

 private:
  /// Searches again with more room until no middle is left.
  std::int64_t search_all(Scratch<Space>& scratch, Job job, const OrderMiddles& order) const {
    int* spare_list = scratch.template take<int>(size_);
    int* left = scratch.template take<int>(1);
    for (int middles = size_;;) {
      const Report report = search_once(job, middles, order);
      throw_if_fault(report.fault);
      if (report.progress.charged > max_charged_steps) {
        throw Error(
            "the points are too crowded: weighing their triplets would take more than 4 billion "
            "steps; are many of them at one place?");
      }
      middles = report.round.crowded;
      if (middles == 0) return finished(report.progress);
      job.capacity = grown(job.capacity, report.round.needed);
      std::swap(job.crowded, spare_list);
      job.middles = spare_list;
      job.middle_count = left;
      fill("sagitta::seeding::clear", exec_, left, 1, middles);
      fill("sagitta::seeding::clear", exec_, job.round, 1, Round{});
    }
  }

  Report search_once(Job job, int middles, const OrderMiddles& order) const {
    Scratch scratch(exec_, work_);
    job.middles_at_once = runs_on_host<Space> && !job.middles ? 32 : 1;
    // A GPU keeps no more than half of its threads resident in this kernel.
    int at_once = max(exec_.concurrency() / (runs_on_host<Space> ? 1 : 2 * lane_count<Space>), 1);
    const bool in_workspace = runs_on_host<Space> || job.middles;
    const auto bytes = static_cast<std::int64_t>(job.capacity.bytes());
    if (in_workspace)
      at_once = min<std::int64_t>(at_once, max<std::int64_t>(room_budget(size_) / bytes, 1));
    if (job.middles) job.parts = share_out(scratch, middles, at_once, job.capacity);
    job.groups = min<int>(at_once, divide_up(middles, job.middles_at_once) * job.parts.count);
    if (in_workspace) job.rooms = scratch.template take<std::byte>(job.groups * bytes);
    search_(job);
    fused_scan<int>("sagitta::seeding::order", exec_, work_, size_, order, order);
    scratch.wait("sagitta::seeding::search");
    return *order.report;
  }

  Parts share_out(Scratch<Space>& scratch, int middles, int groups,
                  const Capacity& capacity) const {
    constexpr int words_per_part = 512;  // each part lists all the doublets again
    const int worthwhile = (capacity.words - first_capacity_in_workspace.words) / words_per_part;
    const int count = min(groups / middles, worthwhile);
    if (count < 2) return {};
    auto* arrivals = scratch.template take<std::uint64_t>(middles);
    fill("sagitta::seeding::clear", exec_, arrivals, middles, 0);
    return {count, scratch.template take<Outcome>(middles * count), arrivals};
  }

  static std::int64_t finished(const Progress& progress) {
    if (progress.nan_weight == 0) return progress.pooled;
    throw ElementError("points", highest<int>() - progress.nan_weight,
                       "is the middle of a seed for which add_weight returned NaN");
  }

  const Space& exec_;
  Workspace<Space>& work_;
  const PointReader<Space>& reader_;
  const std::function<void(const Job&)>& search_;
  int size_;
};

}  // namespace

template <class Space>
void find_by(const Space& exec, Workspace<Space>& work, const SpacePoints<Space>& points,
             const SeedOptions& options, const std::function<void(const Job&)>& search,
             const SeedMemory& memory) {
  constexpr const char* call = "find_seeds";
  const PointReader<Space> reader{Rules(options), points};
  check_sizes(call, points);
  if (points.x.size() == 0) return;

  const Driver<Space> driver(exec, work, reader, search);
  std::int64_t room = points.x.size() * min(options.seeds_per_middle, pooled_per_point);
  for (std::int64_t count; (count = driver.run(static_cast<int>(room), memory)) > room;) {
    require_at_most(call, "the result", count, highest<int>());
    room = count;
  }
}

}  // namespace detail::seeding

template <class Space>
void find_seeds(const Space& exec, Workspace<Space>& work,
                const std::type_identity_t<SpacePoints<Space>>& points, const SeedOptions& options,
                TripletSeeds<Space>& seeds) {
  find_seeds(exec, work, points, options, detail::seeding::OptionalAtlasCuts{options.atlas_cuts},
             seeds);
}

#define SAGITTA_INSTANTIATE(Space)                                                                \
  template void detail::seeding::find_by(const Space&, Workspace<Space>&,                         \
                                         const SpacePoints<Space>&, const SeedOptions&,           \
                                         const std::function<void(const detail::seeding::Job&)>&, \
                                         const detail::seeding::SeedMemory&);                     \
  template void find_seeds<Space>(const Space&, Workspace<Space>&, const SpacePoints<Space>&,     \
                                  const SeedOptions&, TripletSeeds<Space>&);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta
