// Built cases for weights, variances, the ATLAS cuts and a user's hooks.

#include <gmock/gmock.h>

#include <limits>

#include "seeding/support.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace sagitta::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::IsEmpty;
using Point = const SpacePoint&;

SAGITTA_BACKEND_SUITE(SeedWeights);

/// Points on the x axis, where every impact and curvature is exactly zero.
PointTable on_axis(const std::vector<float>& radii) {
  return {radii, std::vector<float>(radii.size()), std::vector<float>(radii.size())};
}

/// One member of each seed whose middle is point 1.
template <class T>
std::vector<T> each(T TripletSeed::*member, const SeedList& seeds) {
  std::vector<T> values;
  for (const TripletSeed& seed : seeds) {
    if (seed.middle == 1) values.push_back(seed.*member);
  }
  return values;
}

template <class Space>
std::vector<float> weights(OnBackend<Space>& on, const PointTable& points,
                           const SeedOptions& options = {}) {
  const SeedList seeds = seeds_on(on, points, options);
  EXPECT_TRUE(seeds == defined_seeds(points, options));
  return each(&TripletSeed::weight, seeds);
}

TYPED_TEST(SeedWeights, ConfirmationsNeedTopsFiveApartAndStopAtTwo) {
  const SeedOptions plain{.atlas_cuts = false};
  EXPECT_THAT(weights(*this, on_axis({30, 70, 100, 104.9F}), plain), ElementsAre(0, 0));
  EXPECT_THAT(weights(*this, on_axis({30, 70, 100, 105}), plain), ElementsAre(200, 200));
  EXPECT_THAT(weights(*this, on_axis({30, 70, 109, 100, 105}), plain), ElementsAre(200, 200, 200));
  EXPECT_THAT(weights(*this, on_axis({30, 70, 130, 100, 120, 110}), plain),
              ElementsAre(400, 400, 400, 400));
  PointTable bent = on_axis({30, 70, 100, 110});
  for (const auto& [y, weight] : {std::pair{0.09F, 200}, {0.1F, 0}}) {  // q = y / 3200
    bent.y[3] = y;
    EXPECT_EQ(weights(*this, bent, plain).at(0), weight);
  }
}

TYPED_TEST(SeedWeights, TiesGoToTheLowerBottomAndThenTheLowerTop) {
  EXPECT_THAT(triples(seeds_on(*this, on_axis({100, 70, 31, 101, 30}),
                               {.seeds_per_middle = 3, .atlas_cuts = false})),
              ElementsAre(Triple{2, 1, 0}, Triple{2, 1, 3}, Triple{4, 1, 0}));
}

TYPED_TEST(SeedWeights, DoubletBoundsAreStrictAndThoseOfZAreNot) {
  EXPECT_THAT(weights(*this, on_axis({50, 70, 100})), IsEmpty());
  EXPECT_THAT(weights(*this, on_axis({30, 70, 150})), IsEmpty());
  EXPECT_THAT(weights(*this, on_axis({100, 150, 200})), IsEmpty());
  EXPECT_THAT(weights(*this, {{32, 64, 128}, {0, 0, 0}, {250, 250, 250}}), IsEmpty());
  EXPECT_THAT(weights(*this, {{96, 112, 128}, {0, 0, 0}, {1500, 1750, 2000}}, generic_seeding),
              ElementsAre(0));
}

TYPED_TEST(SeedWeights, AtlasBonusesOnBothSidesOf150) {
  EXPECT_THAT(weights(*this, on_axis({60, 100, 149.9F})), ElementsAre(200));
  EXPECT_THAT(weights(*this, on_axis({60, 100, 150})), ElementsAre(0));
  EXPECT_THAT(weights(*this, on_axis({150, 175, 199})), ElementsAre(0));
  EXPECT_THAT(weights(*this, on_axis({150.1F, 175, 199})), ElementsAre(400));
}

TYPED_TEST(SeedWeights, AtlasVetoOnBothSidesOf380) {
  const auto with_impact = [this](float bottom_x, float slope) {
    return weights(*this,
                   {{bottom_x, 175, 198}, {(bottom_x - 175) * slope, 0, 23 * slope}, {0, 0, 0}},
                   {.max_impact = 30});
  };
  EXPECT_THAT(with_impact(151, 19.9F / 175), ElementsAre(FloatNear(380.1F, 0.01F)));
  EXPECT_THAT(with_impact(151, 20.1F / 175), IsEmpty());
  EXPECT_THAT(with_impact(149, 20.1F / 175), ElementsAre(FloatNear(-20.1F, 0.01F)));
  const PointTable confirmed = on_axis({151, 172, 193, 199});
  EXPECT_THAT(weights(*this, confirmed, {.confirm_weight = -20}), ElementsAre(380, 380));
}

TYPED_TEST(SeedWeights, AtlasKeepsFurtherSeedsByWeightOrBottomRadius) {
  EXPECT_THAT(weights(*this, on_axis({43, 70, 100, 101})), ElementsAre(200));
  EXPECT_THAT(weights(*this, on_axis({43.1F, 70, 100, 101})), ElementsAre(200, 200));
  EXPECT_THAT(weights(*this, on_axis({43, 70, 100, 110}), {.confirm_weight = 0.5F}),
              ElementsAre(200.5F, 200.5F));
}

TYPED_TEST(SeedWeights, EachVarianceExcusesItsShareOfAKink) {
  // cot θ is 2 and then 2.1, over lengths of 40 and 50, and scattering excuses nothing. The
  // numbers are e² for a variance of 1 at the bottom, the middle and the top.
  const PointTable kinked{{30, 70, 120}, {0, 0, 0}, {60, 140, 245}};
  for (const auto& [field, shares] :
       {std::pair{&PointTable::variance_z, std::array{1 / 1600.0, 0.002025, 1 / 2500.0}},
        {&PointTable::variance_r, {4 / 1600.0, 0.008464, 4.41 / 2500}}}) {
    for (int point = 0; point < 3; ++point) {
      for (const double factor : {0.99, 1.01}) {
        PointTable points = kinked;
        (points.*field).resize(3);
        (points.*field)[point] = static_cast<float>(factor * 0.01 / shares[point]);
        EXPECT_EQ(weights(*this, points, {.scattering_sigmas = 0}).size(), factor > 1 ? 1U : 0U);
      }
    }
  }
}

template <class Values>
struct OwnCuts {
  static constexpr SeedHooks hooks{.add_weight = true, .veto = true, .veto_further = true};
  Values bonus;  ///< For each point as a top.
  float least_weight;
  float least_further_r;

  [[nodiscard]] KOKKOS_FUNCTION float add_weight(Point /*b*/, Point m, Point t) const {
    return (bonus[t.index] + m.variance_z) * (t.r / 100);
  }
  [[nodiscard]] KOKKOS_FUNCTION bool veto(float weight, Point /*b*/, Point /*m*/,
                                          Point /*t*/) const {
    return weight < least_weight;
  }
  [[nodiscard]] KOKKOS_FUNCTION bool veto_further(float /*w*/, Point b, Point /*m*/,
                                                  Point t) const {
    return t.r - b.r < least_further_r;
  }
};

struct OwnSettings {
  std::vector<float> bonus;
  float least_weight;
  float least_further_r;
};

template <class Space>
SeedList with_own_cuts(OnBackend<Space>& on, const PointTable& points, const SeedOptions& options,
                       const OwnSettings& cuts) {
  const auto bonus = to_device(on.exec, cuts.bonus);
  SeedList seeds =
      seeds_on(on, points, options,
               OwnCuts<decltype(bonus)>{bonus, cuts.least_weight, cuts.least_further_r});
  const OwnCuts<const float*> on_host{cuts.bonus.data(), cuts.least_weight, cuts.least_further_r};
  EXPECT_TRUE(seeds == defined_seeds(points, options, on_host));
  return seeds;
}

TYPED_TEST(SeedWeights, EachHookChangesTheOutcomeAtItsStep) {
  const PointTable points = on_axis({30, 70, 103, 100, 101, 102});
  const auto tops = [&](const OwnSettings& cuts) {
    return each(&TripletSeed::top, with_own_cuts(*this, points, {.seeds_per_middle = 3}, cuts));
  };
  const std::vector<float> bonus{0, 0, 1, 2, 3, 4};
  EXPECT_THAT(tops({std::vector<float>(6), 0, 0}), ElementsAre(2, 3, 4));
  EXPECT_THAT(tops({bonus, 0, 0}), ElementsAre(5, 4, 3));
  EXPECT_THAT(tops({bonus, 2.5F, 0}), ElementsAre(5, 4));
  EXPECT_THAT(tops({bonus, 9, 0}), IsEmpty());
  // The best stays though the hook would drop it, and top 2 does not move up.
  EXPECT_THAT(tops({bonus, 0, 72.5F}), ElementsAre(5));
  EXPECT_THAT(tops({{0, 0, 1, 3, 2, 4}, 0, 70.5F}), ElementsAre(5, 4));
}

TYPED_TEST(SeedWeights, AVetoedTripletStillConfirms) {
  const SeedList seeds =
      with_own_cuts(*this, on_axis({30, 70, 100, 110}), {}, {{0, 0, 0, -900}, 0, 0});
  EXPECT_THAT(each(&TripletSeed::weight, seeds), ElementsAre(200));
}

TYPED_TEST(SeedWeights, OwnCutsOnAnEventAndOnACrowd) {
  Dice dice(4);
  for (PointTable points : {simulated_points(3000), crowd(700, 600)}) {
    std::vector<float> bonus;
    for (std::size_t i = 0; i < points.x.size(); ++i) {
      bonus.push_back(dice.between(-9, 9));
      points.variance_z.push_back(dice.between(0, 0.1F));
    }
    EXPECT_GT(with_own_cuts(*this, points, {.seeds_per_middle = 99}, {bonus, -4, 85}).size(), 40U);
    EXPECT_TRUE(seeds_on(*this, points, {}, NoCuts{}) == defined_seeds(points, {}, NoCuts{}));
  }
}

TYPED_TEST(SeedWeights, AWeightOfNanIsAnError) {
  const std::vector<float> bonus{0, 0, std::numeric_limits<float>::quiet_NaN()};
  EXPECT_EQ(error_of([&] {
              with_own_cuts(*this, on_axis({30, 70, 100}), {}, {bonus, 0, 0});
            }),
            "points[1] is the middle of a seed for which add_weight returned NaN");
}

}  // namespace

// Outside the unnamed namespace, where compilers warn of functions that are never defined.
namespace faulty_cuts {

struct ListsVeto {
  static constexpr SeedHooks hooks{.veto = true};
};
struct Proper : ListsVeto {
  [[nodiscard]] bool veto(float, Point, Point, Point) const;
};
struct Misspelt : ListsVeto {
  [[nodiscard]] bool vetoes(float, Point, Point, Point) const;
};
struct WithoutWeight : ListsVeto {
  [[nodiscard]] bool veto(Point, Point, Point) const;
};
struct RoundsWeight : ListsVeto {
  [[nodiscard]] bool veto(int, Point, Point, Point) const;
};
struct ReturnsFloat : ListsVeto {
  [[nodiscard]] float veto(float, Point, Point, Point) const;
};
struct NotConst : ListsVeto {
  bool veto(float, Point, Point, Point);
};
struct Unlisted : Proper {
  [[nodiscard]] float add_weight(Point) const;
};
struct WithoutList {
  [[nodiscard]] bool veto(float, Point, Point, Point) const;
};

static_assert(SeedCuts<Proper> && SeedCuts<AtlasCuts> && SeedCuts<NoCuts>);
static_assert(!SeedCuts<Misspelt> && !SeedCuts<WithoutWeight> && !SeedCuts<RoundsWeight>);
static_assert(!SeedCuts<ReturnsFloat> && !SeedCuts<NotConst>);
static_assert(!SeedCuts<Unlisted> && !SeedCuts<WithoutList>);

}  // namespace faulty_cuts
}  // namespace sagitta::test
