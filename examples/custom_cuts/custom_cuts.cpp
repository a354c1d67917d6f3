// Seeds a toy event with an experiment's own cuts: a seed's three points must have been hit at
// nearly one time, and the closer the better.

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <sagitta/seeding.hpp>
#include <sagitta/transfer.hpp>
#include <vector>

using sagitta::SpacePoint;

struct TimingCuts {
  static constexpr sagitta::SeedHooks hooks{.add_weight = true, .veto = true};

  Kokkos::View<const float*> time;  // ns, for each point
  float max_spread;

  [[nodiscard]] KOKKOS_FUNCTION float spread(const SpacePoint& a, const SpacePoint& b) const {
    return sagitta::abs(time(a.index) - time(b.index));
  }

  [[nodiscard]] KOKKOS_FUNCTION float add_weight(const SpacePoint& bottom,
                                                 const SpacePoint& /*middle*/,
                                                 const SpacePoint& top) const {
    return -100 * spread(bottom, top);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool veto(float /*weight*/, const SpacePoint& bottom,
                                          const SpacePoint& middle, const SpacePoint& top) const {
    return spread(bottom, middle) > max_spread || spread(middle, top) > max_spread;
  }
};

/// Points 3 i, 3 i + 1 and 3 i + 2 are those of particle i, and all fly in one narrow jet.
struct Event {
  std::vector<float> x, y, z, time;

  explicit Event(int particles) {
    for (int i = 0; i < particles; ++i) {
      for (const double r : {32.0, 72.0, 116.0}) {
        const double scatter = 0.002 * std::sin(r * i);
        const double phi =
            0.02 * std::sin(7.0 * i) + std::asin(r * 4e-4 * std::sin(3.0 * i)) + scatter;
        x.push_back(r * std::cos(phi));
        y.push_back(r * std::sin(phi));
        z.push_back(r * 0.01 * std::sin(5.0 * i));
        time.push_back(0.1 * i);
      }
    }
  }
};

int count_true(const std::vector<sagitta::TripletSeed>& seeds) {
  int count = 0;
  for (const auto& seed : seeds) {
    if (seed.bottom == seed.middle - 1 && seed.top == seed.middle + 1) ++count;
  }
  return count;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  sagitta::Workspace work(exec);

  constexpr int particles = 100;
  const Event event(particles);
  const auto x = sagitta::to_device(exec, event.x);
  const auto y = sagitta::to_device(exec, event.y);
  const auto z = sagitta::to_device(exec, event.z);
  const TimingCuts cuts{sagitta::to_device(exec, event.time), 0.15F};

  const sagitta::SeedOptions options{.seeds_per_middle = 1};
  const auto untimed = sagitta::find_seeds(exec, work, {x, y, z}, options);
  const auto timed = sagitta::find_seeds(exec, work, {x, y, z}, options, cuts);

  const int found = count_true(sagitta::to_host(exec, timed));
  std::printf("Of %d particles, the ATLAS cuts find %d and the timing cuts %d\n", particles,
              count_true(sagitta::to_host(exec, untimed)), found);
  return found == particles ? 0 : 1;
}
