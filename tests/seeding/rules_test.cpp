// The formulas that the kernels share with host_reference, against the definition as written out
// in long double.

#include <gtest/gtest.h>

#include <complex>

#include "seeding/support.hpp"

namespace sagitta::test {
namespace {

using Exact = long double;
using Plane = std::complex<Exact>;

struct ExactPoint {
  Plane across;
  Exact z;
  Exact variance_r;
  Exact variance_z;
  Exact r = std::abs(across);
};

/// A conjunction of cuts, which remembers if one was too close for floats to decide.
struct Verdict {
  bool passes = true;
  bool is_close = false;

  void below(Exact value, Exact bound) {
    is_close |= passes && std::abs(value - bound) < 2e-3L * std::abs(bound);
    passes &= value < bound;
  }
};

struct Definition {
  SeedOptions o;
  Exact k = std::abs(o.field) * 2.99792458e-4L;
  Exact radius = o.min_pt / k;
  Exact highland =
      0.0136L * std::sqrt(o.radiation_lengths) * (1 + 0.038L * std::log(o.radiation_lengths));
  Verdict verdict = {};
  Exact q = 0;
  Exact impact = 0;
  Exact z0 = 0;

  struct Doublet {
    Exact length, u, v, cot, error;
  };

  Doublet doublet(const ExactPoint& m, const ExactPoint& other, int side) {
    const Exact dr = side * (other.r - m.r);
    const Exact dz = side * (other.z - m.z);
    verdict.below(0, std::real(other.across * std::conj(m.across)));
    verdict.below(o.min_dr, dr);
    verdict.below(dr, o.max_dr);
    verdict.below(std::abs(dz), o.max_cot_theta * dr);
    verdict.below(std::abs(dz), o.max_dz);
    verdict.below(o.min_collision_z, m.z - m.r * dz / dr);
    verdict.below(m.z - m.r * dz / dr, o.max_collision_z);
    const Plane step = other.across - m.across;
    const Exact length = std::abs(step);
    for (const Exact turn : {-1, 1}) {
      if (length > 2 * radius) break;
      const Plane aside = Plane(0, turn * std::sqrt(radius * radius / (length * length) - 0.25L));
      verdict.below(radius - std::abs(m.across + step / 2.0L + step * aside), o.max_impact);
    }
    const Plane conformal = step * m.r / m.across / (length * length);
    const Exact cot = dz / length;
    return {length, conformal.real(), conformal.imag(), cot,
            (m.variance_z + other.variance_z + cot * cot * (m.variance_r + other.variance_r)) /
                (length * length)};
  }

  void triplet(const ExactPoint& m, const Doublet& b, const Doublet& t) {
    const Exact error =
        std::sqrt(b.error + t.error +
                  2 * (b.cot * t.cot * m.variance_r + m.variance_z) / (b.length * t.length));
    const Exact kink = std::max<Exact>(std::abs(b.cot - t.cot) - error, 0);
    const Exact allowed = highland * std::sqrt(1 + b.cot * b.cot) * o.scattering_sigmas;
    verdict.below(kink, allowed / o.min_pt);
    const Exact slope = (t.v - b.v) / (t.u - b.u);
    const Exact offset = b.v - slope * b.u;
    q = offset / std::sqrt(1 + slope * slope);
    verdict.below(std::abs(q), 1 / (2 * radius));
    verdict.below(kink, allowed / std::min<Exact>(k / std::abs(2 * q), o.max_scattering_pt));
    impact = std::abs((slope - offset * m.r) * m.r);
    verdict.below(impact, o.max_impact);
    z0 = m.z - m.r * b.cot;
  }
};

TEST(SeedRules, AgreeWithTheDefinitionOnDrawnTriples) {
  Dice dice(5);
  int passed = 0;
  int failed = 0;
  for (int trial = 0; trial < 60'000; ++trial) {
    SeedOptions options = trial % 2 == 0 ? atlas_seeding : generic_seeding;
    options.atlas_cuts = false;
    options.min_pt = dice.one_of({0.02F, 0.1F, 0.5F, 0.5F});
    options.max_impact = dice.one_of({options.max_impact, 50});
    options.max_cot_theta = dice.one_of({6, 27});
    const float variance = dice.one_of({0, 0.05F});
    const float cot = dice.between(-9, 9);
    const float z0 = dice.between(-290, 290);
    const float phi = dice.between(-4, 4);
    const float spread = dice.one_of({0.003F, 0.03F, 0.3F});
    const float blur = dice.one_of({0.1F, 2});
    PointTable points;
    std::vector<ExactPoint> exact;
    for (float r = 0; exact.size() < 3;) {
      r += dice.between(10, exact.empty() ? 30 : 84);
      const float turned = phi + dice.between(-spread, spread);
      add_polar(points, r, turned, z0 + cot * r + dice.between(-blur, blur));
      points.variance_r.push_back(dice.between(0, variance));
      points.variance_z.push_back(dice.between(0, variance));
      exact.push_back({{points.x.back(), points.y.back()},
                       points.z.back(),
                       points.variance_r.back(),
                       points.variance_z.back()});
    }
    Definition defined{options};
    defined.verdict.below(std::abs(exact[2].z), options.max_z);
    const auto bottom = defined.doublet(exact[1], exact[0], -1);
    defined.triplet(exact[1], bottom, defined.doublet(exact[1], exact[2], 1));
    if (defined.verdict.is_close) continue;

    const SeedList seeds = defined_seeds(points, options);
    ASSERT_EQ(seeds.size(), defined.verdict.passes ? 1U : 0U) << trial;
    ++(seeds.empty() ? failed : passed);
    for (const TripletSeed& seed : seeds) {
      ASSERT_NEAR(seed.weight, -defined.impact, 1e-3);
      ASSERT_NEAR(seed.curvature, 2 * defined.q, 1e-7);
      ASSERT_NEAR(seed.z0, defined.z0, 1e-3);
    }
  }
  EXPECT_GT(passed, 3000);
  EXPECT_GT(failed, 3000);
}

}  // namespace
}  // namespace sagitta::test
