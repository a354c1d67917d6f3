// What a call takes, gives, refuses and costs in memory.

#include <gmock/gmock.h>

#include <limits>
#include <thread>

#include "seeding/support.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"
#include "support/tool_probe.hpp"

namespace sagitta::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

SAGITTA_BACKEND_SUITE(SeedCall);

TYPED_TEST(SeedCall, TooFewPointsGiveNoSeeds) {
  for (const PointTable& points :
       {PointTable(), {{50}, {0}, {0}}, {{500, 600, 700}, {0, 0, 0}, {0, 0, 0}}}) {
    const PointsOn on(this->exec, points);
    const auto seeds = find_seeds(this->exec, this->work, on);
    EXPECT_EQ(seeds.size(), 0);
    EXPECT_EQ(estimate_parameters(this->exec, this->work, on, seeds).size(), 0);
  }
}

TYPED_TEST(SeedCall, TakesTheColumnsOfAMatrix) {
  const PointTable points = simulated_points(500);
  std::vector<float> rows;
  for (std::size_t i = 0; i < points.x.size(); ++i) {
    rows.insert(rows.end(), {points.x[i], points.y[i], points.z[i]});
  }
  const auto owner = to_device(this->exec, rows);
  const Kokkos::View<const float**, Kokkos::LayoutRight, typename TypeParam::memory_space> matrix(
      owner.data(), points.x.size(), 3);
  const auto column = [&](int j) { return Kokkos::subview(matrix, Kokkos::ALL, j); };
  const auto seeds = find_seeds(this->exec, this->work, {column(0), column(1), column(2)});
  EXPECT_TRUE(to_host(this->exec, seeds) == defined_seeds(points));
}

TYPED_TEST(SeedCall, AWarmCallAllocatesNothingAndWaitsTwice) {
  for (const PointTable& points : {crowd(3000, 900), simulated_points(2000)}) {
    const PointsOn on(this->exec, points);
    TripletSeeds<TypeParam> seeds;
    const auto call = [&] { find_seeds(this->exec, this->work, on, {}, seeds); };
    call();
    const ToolEvents seen = watch(call);
    EXPECT_TRUE(stays_local(seen));
    EXPECT_TRUE(to_host(this->exec, seeds) == defined_seeds(points));
    const auto ours = [](const std::string& label) { return label.starts_with("sagitta"); };
    if (seeds.size() > 5) {
      EXPECT_LE(std::count_if(seen.instance_fences.begin(), seen.instance_fences.end(), ours), 2);
    }
  }
}

TYPED_TEST(SeedCall, HostThreadsSeedAtOnce) {
  const std::array events{simulated_points(1500, 1), simulated_points(1500, 2)};
  std::array<SeedList, 2> found;
  {
    const auto seed_often = [&](int i) {
      const TypeParam own = TypeParam();
      Workspace room(own);
      for (int round = 0; round < 5; ++round) {
        found[i] = to_host(own, find_seeds(own, room, PointsOn(own, events[i])));
      }
    };
    const std::jthread other(seed_often, 1);
    seed_often(0);
  }
  for (int i = 0; i < 2; ++i) EXPECT_TRUE(found[i] == defined_seeds(events[i]));
}

TYPED_TEST(SeedCall, NamesTheFirstBadPointAndLeavesNoSeeds) {
  PointTable good = simulated_points(3000);
  good.variance_r = good.variance_z = std::vector<float>(good.x.size());
  TripletSeeds<TypeParam> seeds;
  const auto refusal = [&](const PointTable& points) {
    return error_of(
        [&] { find_seeds(this->exec, this->work, PointsOn(this->exec, points), {}, seeds); });
  };
  for (const auto& [name, field] : {std::pair{"x", &PointTable::x},
                                    {"y", &PointTable::y},
                                    {"z", &PointTable::z},
                                    {"variance_r", &PointTable::variance_r},
                                    {"variance_z", &PointTable::variance_z}}) {
    for (const float bad : {not_a_number, -std::numeric_limits<float>::infinity()}) {
      ASSERT_EQ(refusal(good), "no error");
      PointTable points = good;
      points.x[2100] = (points.*field)[1234] = bad;
      EXPECT_THAT(refusal(points), StartsWith(name + std::string("[1234] is not a")));
      EXPECT_EQ(seeds.size(), 0);
      (points.*field).resize(7);
      EXPECT_THAT(refusal(points), HasSubstr(name + std::string(" has 7")));
    }
  }
  good.variance_z[5] = -1e-9F;
  EXPECT_EQ(refusal(good), "variance_z[5] is not a number from 0 to 1e12");
}

TYPED_TEST(SeedCall, NamesImpossibleOptionsAndSizes) {
  const auto refusal = [this](const SeedOptions& options) {
    return error_of([&] { seeds_on(*this, {}, options); });
  };
  EXPECT_EQ(refusal({.min_dr = 90}), "min_dr is 90 but must be below max_dr, which is 80");
  EXPECT_EQ(refusal({.min_dr = -1}), "min_dr is -1 but must be at least 0");
  EXPECT_EQ(refusal({.max_r = 2e6F}), "max_r is 2e+06 but must be at most 1e+06");
  EXPECT_THAT(refusal({.max_r = 10}), HasSubstr("below max_r"));
  EXPECT_THAT(refusal({.min_z = 2001}), HasSubstr("below max_z"));
  EXPECT_THAT(refusal({.max_collision_z = -300}), HasSubstr("below max_collision_z"));
  EXPECT_THAT(refusal({.field = 0}), StartsWith("field is 0"));
  EXPECT_THAT(refusal({.min_pt = 0}), StartsWith("min_pt is 0"));
  EXPECT_THAT(refusal({.seeds_per_middle = 0}), StartsWith("seeds_per_middle is 0"));
  for (const SeedOptionField& field : seed_option_fields()) {
    const auto* member = std::get_if<float SeedOptions::*>(&field.member);
    if (member == nullptr) continue;
    SeedOptions options;
    options.*(*member) = not_a_number;
    EXPECT_EQ(refusal(options), std::string(field.name) + " is nan but must be a number");
  }
  const Span<const float, TypeParam> huge(nullptr, max_seeding_points + 1);
  EXPECT_THAT(error_of([&] {
                std::ignore = find_seeds(this->exec, this->work, {huge, huge, huge});
              }),
              HasSubstr("takes 0 to 50000000"));
}

TYPED_TEST(SeedCall, RefusesPilesOfCoincidentPoints) {
  PointTable points;
  for (const auto& [x, copies] : {std::pair{30, 270'000}, {70, 1}, {110, 270'000}}) {
    for (int i = 0; i < copies; ++i) points.add(x, 0, 0);
  }
  EXPECT_THAT(error_of([&] { seeds_on(*this, points); }), HasSubstr("too crowded"));
}

TYPED_TEST(SeedCall, AddsUpTheWorkOfTheGroupsThatShareAMiddle) {
  if (runs_on_host<TypeParam>) GTEST_SKIP() << "takes seconds on a CPU";
  PointTable points;
  for (const auto& [x, copies] : {std::pair{30, 120'000}, {70, 1}, {110, 200}}) {
    for (int i = 0; i < copies; ++i) points.add(x, 0, 0);
  }
  EXPECT_THAT(error_of([&] { seeds_on(*this, points); }), HasSubstr("too crowded"));
}

TYPED_TEST(SeedCall, EstimatesTheHelixThatMadeTheSeed) {
  Dice dice(6);
  for (int trial = 0; trial < 60; ++trial) {
    const SeedOptions options{.beam_x = 3, .beam_y = -2, .field = dice.one_of({-2, 2})};
    const double q_over_pt = dice.one_of({-1.5F, -0.01F, 1e-6F, 0.2F, 1.5F});
    const double curvature = -q_over_pt * options.field * 2.99792458e-4;
    const double d0 = dice.between(-4, 4);
    const double z0 = dice.between(-100, 100);
    const double phi = dice.between(-3.1F, 3.1F);
    const double theta = dice.between(0.2F, 2.9F);
    PointTable points;
    for (const double path : {35.0, 75.0, 120.0}) {
      const double half_turn = curvature * path / 2;
      const double chord = path * std::sin(half_turn) / half_turn;
      points.add(3 - d0 * std::sin(phi) + chord * std::cos(phi + half_turn),
                 -2 + d0 * std::cos(phi) + chord * std::sin(phi + half_turn),
                 z0 + path / std::tan(theta));
    }
    const PointsOn on(this->exec, points);
    const auto seeds = find_seeds(this->exec, this->work, on, options);
    ASSERT_EQ(seeds.size(), 1) << trial;
    EXPECT_NEAR(to_host(this->exec, seeds)[0].curvature, curvature, 3e-8);
    const SeedParameters found =
        to_host(this->exec, estimate_parameters(this->exec, this->work, on, seeds, options))[0];
    EXPECT_NEAR(found.d0, d0, 1e-4);
    EXPECT_NEAR(found.z0, z0, 1e-3);
    EXPECT_NEAR(found.phi, phi, 1e-5);
    EXPECT_NEAR(found.theta, theta, 1e-5);
    EXPECT_NEAR(found.q_over_p, q_over_pt * std::sin(theta), 5e-5);
  }
}

TYPED_TEST(SeedCall, ParametersHaveTheSameBitsOnEveryBackend) {
  const PointTable points = simulated_points(2000);
  const auto estimate = [&points](const auto& own) {
    Workspace room(own);
    const PointsOn on(own, points);
    return to_host(own, estimate_parameters(own, room, on, find_seeds(own, room, on)));
  };
  EXPECT_TRUE(estimate(this->exec) == estimate(Kokkos::DefaultHostExecutionSpace()));
}

TYPED_TEST(SeedCall, RefusesToEstimateSeedsOfOtherPoints) {
  const PointTable points{{30, 70, 100}, {0, 0, 0}, {0, 0, 0}};
  const auto seeds = find_seeds(this->exec, this->work, PointsOn(this->exec, points));
  for (const PointTable& other :
       {PointTable{{30, 70}, {0, 0}, {0, 0}}, {{9, 9, 9}, {0, 0, 0}, {0, 0, 0}}}) {
    Buffer<SeedParameters, TypeParam> parameters;
    const PointsOn on(this->exec, other);
    EXPECT_THAT(
        error_of([&] { estimate_parameters(this->exec, this->work, on, seeds, {}, parameters); }),
        StartsWith("seeds[0] is no seed of these points"));
    EXPECT_THAT(to_host(this->exec, parameters), IsEmpty());
  }
}

}  // namespace
}  // namespace sagitta::test
