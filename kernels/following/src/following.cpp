#include <sagitta/detail/follower.hpp>
#include <sagitta/detail/following.hpp>
#include <sagitta/detail/lockstep.hpp>
#include <sagitta/detail/work_meter.hpp>
#include <sagitta/error.hpp>

namespace sagitta::detail {
namespace {

constexpr int lanes_per_seed = 8;
constexpr std::uint64_t free_tests_per_run = 512;
constexpr std::uint64_t max_charged_tests = std::uint64_t{1} << 29;

/// Every lane of a group runs the same filter, and they share each search. That keeps one wide
/// window from holding up the 31 other seeds of a GPU's warp.
struct SharedSearch : HitGrid {
  WorkMeter meter;
  Lockstep group;

  template <class RankOfHit>
  KOKKOS_FORCEINLINE_FUNCTION Choice choose(int layer, const Surface& surface, const Window& window,
                                            RankOfHit rank_of_hit) const {
    const Runs runs = runs_of(layer, surface, window);
    if (!affords(runs)) return {};
    const int run_bits = 32 - leading_zeros(max(runs.count, 1) - 1);
    const int shift = max(trailing_zeros(group.width()) - run_bits, 0);
    const int lanes_per_run = 1 << shift;
    const int own = group.lane() & (lanes_per_run - 1);
    Choice choice;
    for (int run = group.lane() >> shift; run < runs.count; run += group.width() >> shift) {
      const auto [begin, end] = runs[run];
      for (int i = begin + own;; i += lanes_per_run) {
        while (i < end && !window.contains(sorted[i])) i += lanes_per_run;
        if (i >= end) break;
        choice.add(rank_of_hit(sorted[i]));
      }
    }
    return choice;
  }

  /// Apart from the search, because an atomic in a loop keeps a GPU's lanes from meeting after it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool affords(const Runs& runs) const {
    std::uint32_t charge = 0;
    SAGITTA_KEEP_ROLLED
    for (int run = group.lane(); run < runs.count; run += group.width()) {
      const std::uint32_t tests = runs[run].end - runs[run].begin;
      charge += tests > meter.allowance ? tests : 0;
    }
    return meter.allows(charge);
  }
};

struct FollowSeed {
  HitGrid grid;
  WorkMeter meter;
  Geometry geometry;
  PassCuts cuts;
  const Seed* seeds;
  Claimants claimants;

  KOKKOS_FUNCTION void operator()(int i, Lockstep pace = Lockstep()) const {
    const SharedSearch search{grid, meter, pace};
    const bool is_idle = i == no_task;
    const Claimant claimant =
        Follower(search, pace, geometry, cuts, claimants.hits_of(is_idle ? 0 : i))
            .follow(is_idle ? nullptr : seeds + i);
    if (!is_idle) claimants.values[i] = claimant;
  }
};

}  // namespace

void throw_if_crowded(const FollowingDemand& demand) {
  if (demand.hit_tests > max_charged_tests) {
    throw Error(
        "the event is too crowded: following its seeds would try more than 536 million hits");
  }
}

template <class Space>
void follow_seeds(const Space& exec, const HitGrid& grid, const Geometry& geometry,
                  const PassCuts& cuts, const Seed* seeds, FollowingDemand* demand,
                  const Claimants& claimants) {
  const WorkMeter meter{&demand->hit_tests, free_tests_per_run, max_charged_tests};
  for_each_in_lockstep<256, lanes_per_seed, 2>(
      "sagitta::following::follow", exec, claimants.count,
      FollowSeed{grid, meter, geometry, cuts, seeds, claimants});
}

#define SAGITTA_INSTANTIATE(Space)                                                           \
  template void follow_seeds(const Space&, const HitGrid&, const Geometry&, const PassCuts&, \
                             const Seed*, FollowingDemand*, const Claimants&);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
