// The kernels and the reference share these formulas, so each is checked against another source.

#include <cmath>
#include <random>
#include <sagitta/detail/cell_rules.hpp>
#include <sagitta/detail/crossing.hpp>
#include <sagitta/detail/propagation.hpp>

#include "events.hpp"

namespace sagitta::test {
namespace {

using namespace detail;

struct Formulas : testing::Test {
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  }

  /// From near the origin, in the uniform 2 T of `detector`.
  TrackState random_track() {
    TrackState track{};
    track.xy = {static_cast<float>(between(-1, 1)), static_cast<float>(between(-1, 1))};
    track.direction = unit_at(static_cast<float>(between(-3, 3)));
    track.slope = static_cast<float>(between(-2, 2));
    track.q_over_pt = static_cast<float>(between(-3, 3));
    track.bending = -2 * momentum_per_field_and_radius;
    return track;
  }

  std::mt19937_64 random{1};
  Detector detector = four_barrels();
  GeometryImage image{detector};
  Geometry geometry = image.geometry(image.on_host());
};

TEST_F(Formulas, PropagationFollowsTheHelixToTheRadiusAskedFor) {
  for (int trial = 0; trial < 500; ++trial) {
    const TrackState start = random_track();
    TrackState track = start;
    const long double path = path_to_radius(track, 900).value;
    propagate(track, geometry.field, static_cast<float>(path));
    const long double k = start.curvature().value;
    const long double phi =
        std::atan2(static_cast<long double>(start.direction.y.value), start.direction.x.value);
    EXPECT_NEAR(track.xy.x.value, start.xy.x.value + (std::sin(phi + k * path) - std::sin(phi)) / k,
                2e-3);
    EXPECT_NEAR(track.xy.y.value, start.xy.y.value - (std::cos(phi + k * path) - std::cos(phi)) / k,
                2e-3);
    EXPECT_NEAR(track.z.value, start.slope.value * path, 2e-3);
    EXPECT_NEAR(length(track.xy).value, 900, 2e-3);
    EXPECT_NEAR(path_to_point(track, start.xy).value, -path, 5e-3);
  }
}

TEST_F(Formulas, TheCovarianceMovesAsANeighbouringTrackDoes) {
  const float steps[] = {0.5F, 0.5F, 1e-3F, 1e-3F, 3e-3F};
  for (int trial = 0; trial < 100; ++trial) {
    const int varied = trial % parameter_count;
    ParameterVector change{};
    change[varied] = steps[varied];
    TrackState track = random_track();
    TrackState other = track;
    other.xy = other.xy + change[at_offset] * left_of(other.direction);
    other.z += change[at_z];
    other.direction = rotated(other.direction, unit_at(change[at_phi]));
    other.slope += change[at_slope];
    other.q_over_pt += change[at_q_over_pt];
    track.covariance(varied, varied) = square(change[varied]);

    propagate(track, geometry.field, 400);
    propagate(other, geometry.field, path_to_point(other, track.xy));
    const Real seen[] = {cross(track.direction, other.xy - track.xy), other.z - track.z,
                         cross(track.direction, other.direction)};
    for (int k = 0; k < 3; ++k) {
      EXPECT_NEAR(sqrt(track.covariance(k, k)).value, abs(seen[k]).value,
                  0.01 * abs(seen[k]).value + (k < 2 ? 1e-3 : 3e-6))
          << varied << " " << k;
    }
  }
}

TEST_F(Formulas, AnUpdateIsTheWeightedMean) {
  TrackState track{
      {.xy = {100, 0}, .z = 0, .direction = {1, 0}, .slope = 0, .q_over_pt = 0, .bending = 0},
      Covariance::diagonal({{1e-4F, 4e-4F, 1e-6F, 1e-6F, 1}})};
  const Residual residual(track, make_hit({100, 0.01F}, -0.03F, 0, 0, geometry.layers[0]),
                          geometry.layers[0]);
  const double measured = 1.02 * 0.005 * 0.005;
  EXPECT_NEAR(residual.chi2().value, 1e-4 / (1e-4 + measured) + 9e-4 / (4e-4 + measured), 1e-4);
  update(track, residual);
  EXPECT_NEAR(track.xy.y.value, 0.01 * 1e-4 / (1e-4 + measured), 1e-7);
  EXPECT_NEAR(track.z.value, -0.03 * 4e-4 / (4e-4 + measured), 1e-7);
  EXPECT_NEAR(track.covariance(at_z, at_z).value, 1 / (1 / 4e-4 + 1 / measured), 1e-9);
}

TEST_F(Formulas, ScatteringIsHighlands) {
  const double p = 0.3, x = 0.02;
  const double angle =
      0.0136 * std::hypot(p, 0.13957) / (p * p) * std::sqrt(x) * (1 + 0.038 * std::log(x));
  EXPECT_NEAR(sqrt(scattering_variance(0.02F, Slowness(std::sqrt(2.0F) / 0.3F, 1))).value, angle,
              1e-6 * angle);
}

TEST_F(Formulas, ArcLengthIsWithinOnePercent) {
  for (int degrees = 1; degrees <= 120; ++degrees) {
    const double turn = degrees * M_PI / 180;
    EXPECT_NEAR(arc_length(static_cast<float>(2 * std::sin(turn / 2)), 1).value, turn, 0.01 * turn);
  }
}

TEST_F(Formulas, WindowsHoldEveryTrackWithinTheCuts) {
  const CellRules rules(geometry, {.min_pt = 1 / 3.0F, .max_z0 = 50, .impact = 0.6F});
  for (int trial = 0; trial < 2000; ++trial) {
    TrackState track = random_track();
    track.z = static_cast<float>(between(-46, 46));
    std::vector<Hit> hits;
    for (int layer = 0; layer < 2; ++layer) {
      const Surface& surface = geometry.layers[layer];
      propagate(track, geometry.field, path_to_radius(track, surface.position));
      hits.push_back(make_hit(track.xy, track.z, layer, layer, surface));
      EXPECT_TRUE(Crossing(track, surface, 3).window.contains(hits.back()));
    }
    EXPECT_TRUE(rules.window(hits[1], geometry.layers[0]).contains(hits[0]));
    EXPECT_NEAR(rules.summarise(hits[0], hits[1]).slope.value, track.slope.value, 1e-3);
  }
}

}  // namespace
}  // namespace sagitta::test
