// The formulas that the kernels share with the reference, against answers found another way.

#include <cmath>

#include "contacts/scenes.hpp"

namespace sagitta::test {
namespace {

using Exact = long double;

/// The least gap over all images and over the step, by a search along the convex path.
Exact least_gap(const SphereList<float>& two, double side, double time_step) {
  Exact least = INFINITY;
  for (int image = 0; image < 27; ++image) {
    const auto distance = [&](Exact time) {
      Exact squared = 0;
      for (int axis = 0, digits = image; axis < 3; ++axis, digits /= 3) {
        const Exact d = Exact{two[0].ball.centre[axis]} - two[1].ball.centre[axis] +
                        (digits % 3 - 1) * side +
                        time * (Exact{two[0].velocity[axis]} - two[1].velocity[axis]);
        squared += d * d;
      }
      return std::sqrt(squared);
    };
    Exact low = 0;
    Exact high = time_step;
    while (high - low > 1e-7) {
      const Exact third = (high - low) / 3;
      if (distance(low + third) < distance(high - third)) {
        high -= third;
      } else {
        low += third;
      }
    }
    least = std::min(least, distance(low));
  }
  return least - two[0].ball.radius - two[1].ball.radius;
}

TEST(ContactRule, AgreesWithASearchInLongDouble) {
  int touching = 0;
  for (int seed = 0; seed < 4000; ++seed) {
    const double side = seed % 2;
    const double time_step = seed % 3 == 0 ? 0 : 0.1;
    const SphereList<float> two = scattered<float>(2, 0.08, 0.13, seed);
    const Exact gap = least_gap(two, side, time_step) - 0.03;
    if (std::abs(gap) < 1e-6) continue;
    const ContactOptions options{0.03, {side, side, side}, time_step};
    ASSERT_EQ(reference::contacts(two, options).size(), gap < 0 ? 1U : 0U) << seed;
    touching += gap < 0;
  }
  EXPECT_GT(touching, 200);
}

TEST(ContactRule, SeesASphereThatPassesThroughAnother) {
  const SphereList<double> two{sphere<double>(0, 0, 0, 1, 100), sphere<double>(50, 1.9, 0, 1)};
  EXPECT_EQ(reference::contacts(two, {.time_step = 1}).size(), 1U);
  EXPECT_EQ(reference::contacts(two, {.time_step = 0.49}).size(), 0U);
}

TEST(ContactRule, WrappingLosesNoBitOfANearPairsSeparation) {
  const auto rule = detail::ContactRule<float>::of({.periodic = {10, 0, 0}});
  Dice dice(3);
  for (int k = 0; k < 10'000; ++k) {
    const auto a = static_cast<float>(dice.between(-40, 40));
    const auto b = static_cast<float>(a + dice.between(-2, 2) + 10 * dice.below(3));
    ASSERT_EQ(rule.separation(rule.wrap({a, 0, 0}), rule.wrap({b, 0, 0})).x,
              static_cast<float>(std::remainder(Exact{a} - b, 10)));
  }
}

TEST(ContactRule, CellNumbersRiseWithoutGaps) {
  EXPECT_EQ(detail::cell_number(-0.5F), -1);
  EXPECT_EQ(detail::cell_number(-3.0), -3);
  for (float t : {-16777300.0F, -1e-44F, 16777100.0F, 3e38F}) {
    for (int k = 0; k < 200; ++k) {
      const int before = detail::cell_number(t);
      t = std::nextafter(t, INFINITY);
      EXPECT_LE(static_cast<unsigned>(detail::cell_number(t) - before), 1U) << t;
    }
  }
}

TEST(ContactRule, NearbyCellsNeverShareAKey) {
  using Steps = detail::FoldedSteps;
  for (int bits = Steps::least_bits; bits <= Steps::most_bits; ++bits) {
    const Steps steps = Steps::of(bits);
    int sharing = 0;
    for (int x = -Steps::clearance; x <= Steps::clearance; ++x) {
      for (int y = -Steps::clearance; y <= Steps::clearance; ++y) {
        for (int z = -Steps::clearance; z <= Steps::clearance; ++z) {
          sharing += (x + y * steps.y + z * steps.z) % (1U << bits) == 0;
        }
      }
    }
    EXPECT_EQ(sharing, 1) << bits;
  }
}

}  // namespace
}  // namespace sagitta::test
