#include <sagitta/detail/follower.hpp>
#include <sagitta/detail/following.hpp>
#include <sagitta/detail/lane_group.hpp>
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
  using Group = LaneGroup<lanes_per_seed>;
  WorkMeter meter;

  static KOKKOS_FORCEINLINE_FUNCTION void sync() { Group::sync(); }
  static KOKKOS_FORCEINLINE_FUNCTION bool leads() { return Group::lane() == 0; }

  template <class RankOfHit>
  KOKKOS_FORCEINLINE_FUNCTION Choice choose(int layer, const Surface& surface, const Window& window,
                                            RankOfHit rank_of_hit) const {
    const Runs runs = runs_of(layer, surface, window);
    int lanes_per_run = Group::width();
    while (lanes_per_run > 1 && lanes_per_run * runs.count > Group::width()) lanes_per_run /= 2;
    const int shift = trailing_zeros(lanes_per_run);
    const int own = Group::lane() & (lanes_per_run - 1);
    Choice choice;
    for (int run = Group::lane() >> shift; run < runs.count; run += Group::width() >> shift) {
      const auto [begin, end] = runs[run];
      if (own == 0) meter.charge(end - begin);
      if (static_cast<std::uint64_t>(end - begin) > meter.allowance && meter.is_spent()) continue;
      for (int i = begin + own;; i += lanes_per_run) {
        while (i < end && !window.contains(sorted[i])) i += lanes_per_run;
        if (i >= end) break;
        choice.add(rank_of_hit(sorted[i]));
      }
    }
    return {Group::greatest(choice.best), Group::sum(choice.count)};
  }
};

struct FollowSeed {
  SharedSearch search;
  Geometry geometry;
  PassCuts cuts;
  const Seed* seeds;
  Claimants claimants;

  KOKKOS_FUNCTION void operator()(int i) const {
    claimants.values[i] = Follower(search, geometry, cuts, claimants.hits_of(i)).follow(seeds[i]);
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
  for_each_index<32, lanes_per_seed, 16>(
      "sagitta::following::follow", exec, claimants.count,
      FollowSeed{{grid, meter}, geometry, cuts, seeds, claimants});
}

#define SAGITTA_INSTANTIATE(Space)                                                           \
  template void follow_seeds(const Space&, const HitGrid&, const Geometry&, const PassCuts&, \
                             const Seed*, FollowingDemand*, const Claimants&);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
