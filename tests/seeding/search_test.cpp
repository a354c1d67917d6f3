// Every back end finds exactly the seeds of host_reference.

#include <gmock/gmock.h>

#include <limits>
#include <sagitta/io/table_reader.hpp>

#include "seeding/support.hpp"
#include "support/backends.hpp"

namespace sagitta::test {
namespace {

constexpr float unlimited = std::numeric_limits<float>::infinity();
constexpr int all_seeds = std::numeric_limits<int>::max();

SAGITTA_BACKEND_SUITE(SeedSearch);

/// Returns how many seeds there are.
template <class Space>
std::size_t expect_defined(OnBackend<Space>& on, const PointTable& points,
                           const SeedOptions& options) {
  const SeedList found = seeds_on(on, points, options);
  const SeedList expected = defined_seeds(points, options);
  EXPECT_EQ(triples(found), triples(expected));
  EXPECT_TRUE(found == expected);
  for (const TripletSeed& seed : found) {
    EXPECT_TRUE(is_finite(seed.weight) && is_finite(seed.curvature) && is_finite(seed.z0));
  }
  return found.size();
}

SeedOptions drawn_options(Dice& dice) {
  return {.max_r = dice.one_of({120, 200, 1e6F}),
          .min_z = dice.one_of({-2000, -100}),
          .max_z = dice.one_of({700, 2000, 1e6F}),
          .beam_x = dice.one_of({0, 0, 0.7F, -40}),
          .beam_y = dice.one_of({0, 0, -1.5F}),
          .min_collision_z = dice.one_of({-unlimited, -250, -30, 10}),
          .max_collision_z = dice.one_of({40, 250, unlimited}),
          .field = dice.one_of({-2, 0.001F, 0.5F, 2, 4}),
          .min_pt = dice.one_of({0.01F, 0.06F, 0.2F, 0.5F, 3}),
          .max_scattering_pt = dice.one_of({0.3F, 10, unlimited}),
          .max_cot_theta = dice.one_of({1, 7, 27, unlimited}),
          .max_dz = dice.one_of({60, 450, unlimited}),
          .min_dr = dice.one_of({0, 1, 20}),
          .max_dr = dice.one_of({45, 80, unlimited}),
          .max_impact = dice.one_of({0.2F, 3, 10, 60, 1e6F}),
          .scattering_sigmas = dice.one_of({1, 3, 20}),
          .radiation_lengths = dice.between(0, 0.3F),
          .max_confirm_dq = dice.one_of({3e-5F, 1e-3F, unlimited}),
          .min_confirm_dr = dice.one_of({0, 1, 5}),
          .confirm_weight = dice.one_of({-5, 1, 200}),
          .max_confirmations = static_cast<int>(dice.one_of({0, 1, 2, 5})),
          .seeds_per_middle = static_cast<int>(dice.one_of({1, 2, 5, 40, 1e9F})),
          .atlas_cuts = dice.between(0, 1) < 0.5F};
}

void add_variances(PointTable& points, Dice& dice) {
  for (auto* variance : {&points.variance_r, &points.variance_z}) {
    const float most = dice.one_of({0, 0.01F, 2});
    variance->resize(most > 0 ? points.x.size() : 0);
    for (float& value : *variance) value = dice.between(0, most);
  }
}

TYPED_TEST(SeedSearch, SimulatedEventsUnderBothPresets) {
  for (const int size : {100, 1023, 5000}) {
    const PointTable points = simulated_points(size, size);
    EXPECT_GT(expect_defined(*this, points, atlas_seeding), size / 50U);
    EXPECT_GT(expect_defined(*this, points, generic_seeding), size / 50U);
  }
}

TYPED_TEST(SeedSearch, DrawnOptionsOnEventsAndOnClouds) {
  Dice dice(1);
  std::size_t seeds = 0;
  for (int trial = 0; trial < 120; ++trial) {
    SCOPED_TRACE(trial);
    PointTable points = trial % 4 == 0 ? simulated_points(400, trial) : PointTable();
    const float least_r = dice.one_of({0, 30});
    const float half_angle = dice.one_of({0.2F, 3.2F});
    const float half_length = dice.one_of({2, 50, 900});
    while (points.x.size() < 130) {
      const float r = dice.between(least_r, 210);
      const float phi = pi<float> + dice.between(-half_angle, half_angle);
      add_polar(points, r, phi, dice.between(-half_length, half_length));
    }
    add_variances(points, dice);
    seeds += expect_defined(*this, points, drawn_options(dice));
  }
  EXPECT_GT(seeds, 10'000U);
}

/// Each doublet that the cuts allow must lie in the grid's window, even on a grid far finer than
/// these few points would get, where a window has no spare cell.
TEST(SeedGrid, WindowsHoldEveryDoublet) {
  namespace impl = detail::seeding;
  Dice dice(2);
  int doublets = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const impl::Rules rules(drawn_options(dice));
    const impl::Reach reach{{impl::Reach::image(0), impl::Reach::image(400),
                             impl::Reach::image(2000), impl::Reach::image(2000)}};
    const impl::Axes axes({static_cast<int>(dice.one_of({3, 1000})), 500, 4000}, reach);
    for (int pair = 0; pair < 3000; ++pair) {
      const float phi = dice.between(-4, 4);
      const auto near_phi = [&](float spread) {
        const float r = dice.between(0, dice.one_of({1e-3F, 20, 200, 200, 400}));
        const float turned = phi + dice.between(-spread, spread);
        return impl::Position{r * std::cos(turned), r * std::sin(turned),
                              dice.between(-1, 1) * dice.one_of({30, 300, 2000}), r};
      };
      const impl::Position middle = near_phi(0);
      const impl::Position other = near_phi(dice.one_of({0.01F, 0.1F, 0.5F, 2}));
      const float side = other.r > middle.r ? impl::outward : impl::inward;
      if (!rules.is_doublet(middle, other, side)) continue;
      ++doublets;
      const impl::Aim aim(rules, middle);
      const impl::Wedge wedge(rules, axes, aim, side);
      const int ring = axes.r.bin(other.r);
      ASSERT_TRUE(ring >= wedge.first_ring() && ring <= wedge.last_ring());
      const impl::Window window = wedge.window(ring);
      const int row = axes.cell(other) / axes.phi.bins - window.first_row;
      const int sector = axes.cell(other) % axes.phi.bins;
      ASSERT_TRUE(row >= 0 && row < window.rows) << trial;
      const int bounds_met = (sector >= window.first_sector) + (sector < window.end_sector);
      ASSERT_EQ(bounds_met, window.end_sector < window.first_sector ? 1 : 2) << trial;
    }
  }
  EXPECT_GT(doublets, 20'000);
}

TYPED_TEST(SeedSearch, FindsATrackWhereverItLies) {
  PointTable points;
  constexpr int tracks = 720;
  for (int track = 0; track < tracks; ++track) {
    const double cot = (track % 21 - 10) * 1.1;
    const double bend = (track % 3 - 1) / (2 * 840.0);
    for (const double r : {32.0, 72.0, 111.0}) {
      const double phi = two_pi<double> * track / tracks + std::asin(r * bend);
      add_polar(points, r, phi - std::asin(72 * bend), (track % 5 - 2) * 120 + cot * r);
    }
  }
  const SeedOptions options{.seeds_per_middle = all_seeds, .atlas_cuts = false};
  std::vector<Triple> planted;
  planted.reserve(tracks);
  for (int i = 0; i < 3 * tracks; i += 3) planted.push_back({i, i + 1, i + 2});
  EXPECT_EQ(share_found(planted, triples(seeds_on(*this, points, options))), 1);
  expect_defined(*this, points, options);
}

TYPED_TEST(SeedSearch, DegeneratePointsGiveDefinedSeeds) {
  PointTable points;
  for (int copy = 0; copy < 2; ++copy) {
    for (const float r : {0.0F, 1e-30F, 1e-20F, 1e-9F, 1e-4F, 30.0F, 60.0F, 90.0F, 120.0F, 3e38F}) {
      points.add(r, 0, 0);
      points.add(-r, -0.0F, r);
      points.add(0, r, -5);
    }
  }
  const SeedOptions wide{.max_cot_theta = unlimited,
                         .min_dr = 0,
                         .max_impact = 1e6F,
                         .min_confirm_dr = 0,
                         .seeds_per_middle = all_seeds};
  const SeedOptions exact{.max_impact = 0, .scattering_sigmas = 0, .radiation_lengths = 0};
  for (const float variance : {0.0F, max_point_variance}) {
    points.variance_r = points.variance_z = std::vector(points.x.size(), variance);
    for (const SeedOptions& options : {atlas_seeding, generic_seeding, wide, exact}) {
      EXPECT_GT(expect_defined(*this, points, options), 0U);
      const PointsOn on(this->exec, points);
      const auto seeds = find_seeds(this->exec, this->work, on, options);
      EXPECT_EQ(estimate_parameters(this->exec, this->work, on, seeds).size(), seeds.size());
    }
  }
}

TYPED_TEST(SeedSearch, MiddlesAroundTheSizeOfEachRoom) {
  constexpr auto in_team = detail::seeding::capacity_in_team();
  for (const int more : {-1, 0, 1}) {
    // With four tops, the doublets of n bottoms need n + 58 words, and n is rounded up to fours.
    for (const auto& [bottoms, tops] : {std::pair{32, 32},
                                        {20, 232},
                                        {in_team.words - 60, 4},
                                        {in_team.words, 4},
                                        {5940, 4},
                                        {6000, 4}}) {
      const SeedOptions options{.scattering_sigmas = 30,
                                .seeds_per_middle = in_team.contenders + more,
                                .atlas_cuts = false};
      const PointTable points = crowd(bottoms + more, tops);
      const SeedList found = seeds_on(*this, points, options);
      EXPECT_THAT(found, testing::Not(testing::IsEmpty()));
      EXPECT_TRUE(found == defined_seeds(points, options, bottoms + tops + 1));
    }
    for (const int copies : {in_team.triplets, 512}) {
      PointTable line{{30, 70}, {0, 0}, {0, 0}};
      for (int i = 0; i < copies + more; ++i) line.add(100 + i % 3 * 6.0F, 0, 0);
      const SeedOptions options{.seeds_per_middle = all_seeds};
      EXPECT_EQ(expect_defined(*this, line, options), line.x.size() - 2);
    }
  }
}

TYPED_TEST(SeedSearch, AMiddleWithFiftyThousandDoubletsLosesNothing) {
  const SeedOptions options{.seeds_per_middle = all_seeds, .atlas_cuts = false};
  for (const auto& [bottoms, tops] : {std::pair{50'000, 200}, {200, 50'000}}) {
    const PointTable points = crowd(bottoms, tops);
    const SeedList found = seeds_on(*this, points, options);
    EXPECT_GT(found.size(), 10'000U);
    EXPECT_TRUE(found == defined_seeds(points, options, bottoms + tops + 1));
  }
}

TYPED_TEST(SeedSearch, GroupsThatShareCrowdedMiddlesKeepTheBestOfAllTheirParts) {
  // Some parts get no bottom at all in the second.
  for (const auto& [bottoms, tops] : {std::pair{2500, 1500}, {40, 9000}}) {
    for (const int middles : {1, 3}) {
      PointTable points = crowd(bottoms, tops);
      const int every = bottoms + tops + 1;
      for (int i = 1; i < middles; ++i) points.add(80, 0.01F * i, 0);
      for (const int wanted : {1, 5, 70}) {
        const SeedOptions options{
            .scattering_sigmas = 10, .seeds_per_middle = wanted, .atlas_cuts = false};
        const SeedList found = seeds_on(*this, points, options);
        EXPECT_EQ(std::ssize(found), middles * wanted);
        EXPECT_TRUE(of_every(every, found) == defined_seeds(points, options, every));
      }
    }
  }
}

TYPED_TEST(SeedSearch, SlicesOfARealEvent) {
  const auto path = real_file(real_event);
  if (!path) GTEST_SKIP() << "SAGITTA_DATA_DIR is unset";
  const PointTable event = io::read_points(*path);
  Dice dice(3);
  for (const float side : {-1.0F, 1.0F}) {
    PointTable slice =
        points_where(event, [side](float x, float y, float) { return side * x > 6 * std::abs(y); });
    if (side > 0) add_variances(slice, dice);
    EXPECT_GT(expect_defined(*this, slice, atlas_seeding), 1000U);
    EXPECT_GT(expect_defined(*this, slice, generic_seeding), 1000U);
  }
}

TYPED_TEST(SeedSearch, ContainsTheSeedsOfTracccInLittleScratch) {
  const auto path = real_file(real_event);
  if (!path) GTEST_SKIP() << "SAGITTA_DATA_DIR is unset";
  const PointTable event = io::read_points(*path);
  for (const std::string preset : {"atlas", "generic"}) {
    io::TableReader table(
        real_file("seeding/event000021000-traccc-" + preset + ".csv.gz").value_or(""),
        {"bottom", "middle", "top"});
    std::vector<Triple> theirs;
    while (table.next())
      theirs.push_back({table.get<int>(0), table.get<int>(1), table.get<int>(2)});
    const SeedOptions options = preset == "atlas" ? atlas_seeding : generic_seeding;
    const SeedList ours = seeds_on(*this, event, options);
    EXPECT_GT(share_found(theirs, triples(ours)), 0.99);
    EXPECT_NEAR(static_cast<double>(ours.size()) / theirs.size(), 1, 0.02);
    EXPECT_TRUE(of_every(97, ours) == defined_seeds(event, options, 97));
  }
  EXPECT_LT(this->work.capacity(), 256'000'000U);
}

}  // namespace
}  // namespace sagitta::test
