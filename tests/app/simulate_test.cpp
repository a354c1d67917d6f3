#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <sagitta/io/simulate.hpp>

#include "support/files.hpp"

namespace sagitta::io {
namespace {

/// Four cylinders and a disc at each end, which measure perfectly and hold no material.
Detector ideal_detector() {
  Detector detector;
  for (const float r : {50.0F, 200.0F, 300.0F, 400.0F}) {
    detector.layers.push_back({.position = r, .min_v = -500, .max_v = 500, .efficiency = 1});
  }
  for (const float z : {-800.0F, 800.0F}) {
    detector.layers.push_back(
        {.shape = Shape::disc, .position = z, .min_v = 30, .max_v = 400, .efficiency = 1});
  }
  return detector;
}

double radius(double x, double y) { return std::hypot(x, y); }

/// Calls `visit(particle, rows)` with each particle's rows, from the inside out.
template <class Visit>
void for_each_particle(const SimulatedEvent& event, Visit visit) {
  const std::vector<TrueHit>& hits = event.truth.hits;
  std::map<std::int64_t, std::vector<int>> rows;
  for (int i = 0; i < std::ssize(hits); ++i) rows[hits[i].particle_id].push_back(i);
  for (const Particle& particle : event.truth.particles) {
    std::vector<int>& own = rows[particle.id];
    std::sort(own.begin(), own.end(), [&](int a, int b) {
      return radius(hits[a].x, hits[a].y) < radius(hits[b].x, hits[b].y);
    });
    ASSERT_EQ(particle.hit_count, std::ssize(own));
    visit(particle, own);
  }
}

struct Spread {
  double squares = 0;
  int count = 0;
  void add(double value) {
    squares += value * value;
    ++count;
  }
  [[nodiscard]] double rms() const { return std::sqrt(squares / count); }
};

TEST(Simulate, HitsLieOnTheAnalyticHelixAndNoneIsMissed) {
  Detector detector = ideal_detector();
  detector.beam.sigma_xy = 0;
  const SimulatedEvent event = simulate(detector, {.particles = 1000, .noise = 0});
  for_each_particle(event, [&](const Particle& p, const std::vector<int>& rows) {
    // A positive particle turns clockwise in a field along +z.
    const double circle = p.pt() / (2.99792458e-4 * 2);
    const double z_per_turn = circle * p.pz / p.pt();
    std::vector<double> turns;
    for (const Layer& layer : detector.layers) {
      const bool is_disc = layer.shape == Shape::disc;
      const double turn = is_disc ? (layer.position - p.vz) / z_per_turn
                                  : 2 * std::asin(layer.position / (2 * circle));
      const double v = is_disc ? 2 * circle * std::sin(turn / 2) : p.vz + turn * z_per_turn;
      if (turn > 0 && turn < M_PI && v > layer.min_v && v < layer.max_v) turns.push_back(turn);
    }
    std::sort(turns.begin(), turns.end());
    ASSERT_EQ(rows.size(), turns.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double chord = 2 * circle * std::sin(turns[i] / 2);
      const double phi = std::atan2(p.py, p.px) - p.charge * turns[i] / 2;
      EXPECT_NEAR(event.hits.x[rows[i]], chord * std::cos(phi), 1e-3);
      EXPECT_NEAR(event.hits.y[rows[i]], chord * std::sin(phi), 1e-3);
      EXPECT_NEAR(event.hits.z[rows[i]], p.vz + turns[i] * z_per_turn, 1e-3);
    }
  });
}

TEST(Simulate, AnUnevenFieldConservesCanonicalAngularMomentum) {
  // Bz = 2 + z / 1000 and Br = -r / 2000 have no divergence, and A = r Bz / 2 in azimuth.
  Detector detector = ideal_detector();
  detector.field = {
      .max_r = 1000, .min_z = -1000, .max_z = 1000, .bz = {1, 1, 3, 3}, .br = {0, -0.5F, 0, -0.5F}};
  const SimulatedEvent event = simulate(detector, {.particles = 300, .noise = 0});
  for_each_particle(event, [&](const Particle& p, const std::vector<int>& rows) {
    for (const int row : rows) {
      const TrueHit& h = event.truth.hits[row];
      const double field_part = 2.99792458e-4 * (h.x * h.x + h.y * h.y) * (2 + h.z / 1000) / 2;
      EXPECT_NEAR(h.x * h.py - h.y * h.px + p.charge * field_part, p.vx * p.py - p.vy * p.px, 1e-3);
    }
  });
}

TEST(Simulate, KinksAndResidualsHaveTheStatedWidths) {
  Detector detector = ideal_detector();
  detector.field = FieldTable::uniform(0);
  for (Layer& layer : detector.layers) {
    layer.material = 0.02F;
    layer.resolution_u = 0.05F;
    layer.resolution_v = 0.4F;
  }
  const SimulatedEvent event = simulate(
      detector,
      {.particles = 4000, .min_pt = 0.2, .max_pt = 0.2, .min_eta = 1, .max_eta = 1, .noise = 0});
  Spread kink, u, v;
  for_each_particle(event, [&](const Particle& p, const std::vector<int>& rows) {
    const TrueHit& h = event.truth.hits[rows.at(1)];
    kink.add(std::hypot(h.px - p.px, h.py - p.py, h.pz - p.pz));
    u.add(radius(event.hits.x[rows[1]] - h.x, event.hits.y[rows[1]] - h.y));
    v.add(event.hits.z[rows[1]] - h.z);
  });
  // p = 0.3086 GeV, β = 0.9112 and 0.03086 radiation lengths give 2.275 MeV in each of two planes.
  EXPECT_NEAR(kink.rms() / std::sqrt(2), 2.275e-3, 0.06e-3);
  EXPECT_NEAR(u.rms(), 0.05, 0.002);
  EXPECT_NEAR(v.rms(), 0.4, 0.016);
}

TEST(Simulate, LosesAndDoublesHitsInsideTheirLayers) {
  Detector detector = ideal_detector();
  for (Layer& layer : detector.layers) {
    layer.half_thickness = 4;
    layer.resolution_v = 3;
    layer.material = 0.02F;
    layer.efficiency = 0.9F;
    layer.overlap = 0.2F;
  }
  const SimulatedEvent event = simulate(detector, {.particles = 8000});
  const HitTable& hits = event.hits;
  for (std::size_t i = 0; i < hits.id.size(); ++i) {
    const Layer& layer = detector.layers[hits.layer[i]];
    const bool is_disc = layer.shape == Shape::disc;
    const double r = radius(hits.x[i], hits.y[i]);
    ASSERT_NEAR(is_disc ? hits.z[i] : r, layer.position, 4);
    ASSERT_NEAR(is_disc ? r : hits.z[i], (layer.min_v + layer.max_v) / 2,
                (layer.max_v - layer.min_v) / 2);
  }
  double crossings = 0, seen = 0, doubled = 0;
  for_each_particle(event, [&](const Particle& p, std::vector<int> rows) {
    if (std::abs(p.eta()) > 2) return;
    std::erase_if(rows, [&](int row) { return hits.layer[row] != 0; });
    ++crossings;
    seen += !rows.empty();
    doubled += rows.size() > 1;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      EXPECT_GE(radius(hits.x[rows[i]], hits.y[rows[i]]),
                radius(hits.x[rows[i - 1]], hits.y[rows[i - 1]]) + 0.5);
    }
  });
  EXPECT_NEAR(seen / crossings, 0.9, 0.02);
  EXPECT_NEAR(doubled / seen, 0.2, 0.025);
}

TEST(Simulate, DefaultsGiveTheStatedSpectrumNoiseAndWeights) {
  const SimulatedEvent event = simulate(ideal_detector(), {.particles = 5000});
  double soft = 0, noise = 0, weight = 0, neighbours = 0;
  for (const Particle& p : event.truth.particles) {
    ASSERT_GE(p.pt(), 0.14999);
    ASSERT_LE(std::abs(p.eta()), 4.0001);
    ASSERT_EQ((p.id >> 24) & 0xFFF, 0);
    soft += p.pt() < 0.45;
  }
  std::int64_t previous = -1;
  for (const TrueHit& hit : event.truth.hits) {
    noise += hit.particle_id == 0;
    weight += hit.weight;
    neighbours += hit.particle_id != 0 && hit.particle_id == previous;
    previous = hit.particle_id;
  }
  EXPECT_NEAR(soft / 5000, 0.5, 0.03);
  EXPECT_NEAR(noise / event.truth.hits.size(), 0.15, 1e-3);
  EXPECT_NEAR(weight, 1, 1e-9);
  EXPECT_LT(neighbours, 10) << "the order of the rows gives the truth away";
}

TEST(Simulate, TheSeedDecidesTheEvent) {
  const auto hits = [](std::uint64_t seed) {
    return simulate(ideal_detector(), {.particles = 50, .seed = seed}).truth.hits;
  };
  EXPECT_TRUE(hits(7) == hits(7));
  EXPECT_FALSE(hits(7) == hits(8));
  EXPECT_TRUE(simulate(ideal_detector(), {.particles = 0}).hits.id.empty());
}

TEST(Simulate, RefusesImpossibleOptions) {
  const auto problem = [](const SimulationOptions& options) {
    return test::error_of([&] { simulate(ideal_detector(), options); });
  };
  EXPECT_THAT(problem({.particles = -1}), testing::HasSubstr("particles must"));
  EXPECT_THAT(problem({.particles = max_simulated_particles + 1}), testing::HasSubstr("1000000"));
  EXPECT_THAT(problem({.min_pt = 2, .max_pt = 1}), testing::HasSubstr("min_pt"));
  EXPECT_THAT(problem({.pt_scale = 0}), testing::HasSubstr("pt_scale"));
  EXPECT_THAT(problem({.max_eta = NAN}), testing::HasSubstr("max_eta"));
  EXPECT_THAT(problem({.noise = 1}), testing::HasSubstr("noise"));
  EXPECT_THAT(problem({.particles = 10, .noise = 1 - 1e-9}), testing::HasSubstr("limit of"));
}

}  // namespace
}  // namespace sagitta::io
