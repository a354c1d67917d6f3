#include <sagitta/detail/follower.hpp>
#include <sagitta/detail/following.hpp>
#include <sagitta/detail/work_meter.hpp>
#include <sagitta/error.hpp>

namespace sagitta::detail {
namespace {

constexpr std::uint64_t free_tests_per_run = 512;
constexpr std::uint64_t max_charged_tests = std::uint64_t{1} << 29;

struct MeteredGrid : HitGrid {
  WorkMeter meter;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_hit(int layer, const Surface& surface,
                                                const Window& window, Visit visit) const {
    for_each_run(layer, surface, window, [&](int begin, int end) SAGITTA_INLINE_LAMBDA {
      if (!meter.allows(end - begin)) return;
      for (int i = begin; i < end; ++i) {
        if (window.contains(sorted[i])) visit(sorted[i]);
      }
    });
  }
};

struct FollowSeed {
  MeteredGrid grid;
  Geometry geometry;
  PassCuts cuts;
  const Seed* seeds;
  Claimants claimants;

  KOKKOS_FUNCTION void operator()(int i) const {
    claimants.values[i] = Follower(grid, geometry, cuts, claimants.hits_of(i)).follow(seeds[i]);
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
  const MeteredGrid metered{grid, {&demand->hit_tests, free_tests_per_run, max_charged_tests}};
  for_each_index<32>("sagitta::following::follow", exec, claimants.count,
                     FollowSeed{metered, geometry, cuts, seeds, claimants});
}

#define SAGITTA_INSTANTIATE(Space)                                                           \
  template void follow_seeds(const Space&, const HitGrid&, const Geometry&, const PassCuts&, \
                             const Seed*, FollowingDemand*, const Claimants&);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
