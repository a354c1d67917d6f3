// The survey of the calls on space points.

#include "support/survey.hpp"

#include "seeding/jobs.hpp"

namespace sagitta::bench {
namespace {

using MakePoints = io::PointTable (*)(int size);

io::PointTable event(int size) { return test::simulated_points(size, survey_seed); }

/// A fiftieth of the turn of an event of fifty times the size.
io::PointTable jet(int size) {
  return test::points_where(event(50 * size),
                            [](float x, float y, float) { return x > 15.9F * std::abs(y); });
}

io::PointTable one_middle(int size) { return test::crowd(size / 2, size / 2); }

struct PreferInnerBottoms {
  static constexpr SeedHooks hooks{.add_weight = true, .veto = true};
  using Point = const SpacePoint&;
  static KOKKOS_FUNCTION float add_weight(Point bottom, Point, Point) { return -bottom.r; }
  static KOKKOS_FUNCTION bool veto(float weight, Point, Point, Point) { return weight < -100; }
};

template <class Space>
test::PointsOn<Space> points_of(const Trial<Space>& t, const std::string& shape, MakePoints make) {
  const SeedJob job{survey_input(shape, t.size), [&] { return make(t.size); }, {}};
  return {t.exec, job.points()};
}

template <class Space, class... Cuts>
void survey_seeds(const char* job, const char* shape, MakePoints make, SurveySizes sizes,
                  const SeedOptions& options, Cuts... cuts) {
  survey<Space>(job, shape, sizes, [=](Trial<Space>& t) {
    const auto points = points_of(t, shape, make);
    TripletSeeds<Space> seeds;
    t.time([&] { find_seeds(t.exec, t.work, points, options, cuts..., seeds); });
    return t.hash(seeds);
  });
}

/// The time grows with the cube of the density, so these stop short of ten real events.
constexpr SurveySizes event_sizes{211, 11'003, 110'017};

template <class Space>
void add_backend(std::type_identity<Space> /*space*/) {
  survey_seeds<Space>("seed", "event", event, event_sizes, atlas_seeding);
  survey_seeds<Space>("seed", "jet", jet, {61, 701, 7001}, atlas_seeding);
  survey_seeds<Space>("seed", "one-middle", one_middle, {61, 3001, 30'011}, atlas_seeding);
  survey_seeds<Space>("seed_with_cuts", "event", event, event_sizes, generic_seeding,
                      PreferInnerBottoms{});
  survey<Space>("estimate_parameters", "event", event_sizes, [](Trial<Space>& t) {
    const auto points = points_of(t, "event", event);
    const auto seeds = find_seeds(t.exec, t.work, points, {.min_pt = 2});
    Buffer<SeedParameters, Space> parameters;
    t.time([&] { estimate_parameters(t.exec, t.work, points, seeds, {}, parameters); });
    return t.hash(parameters);
  });
}

[[maybe_unused]] const bool registered = [] {
  EnabledSpaces::for_each([](auto space) { add_backend(space); });
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
