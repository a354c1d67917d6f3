// What the calls accept and refuse, and how they use the instance and the workspace.

#include <gmock/gmock.h>

#include <cmath>
#include <thread>

#include "contacts/scenes.hpp"
#include "support/files.hpp"
#include "support/tool_probe.hpp"

namespace sagitta::test {
namespace {

using testing::HasSubstr;

SAGITTA_BACKEND_SUITE(ContactCalls);

TYPED_TEST(ContactCalls, TakesAnyLayoutAndOneRadius) {
  const TypeParam& space = this->exec;
  SphereList<float> spheres = scattered<float>(400, 0.05, 0.05);
  const auto records = to_device(space, spheres);
  const auto* floats = reinterpret_cast<const float*>(records.data());
  constexpr int stride = sizeof(spheres[0]) / sizeof(float);
  const auto column = [&](int k) { return Span<const float, TypeParam>(floats + k, 400, stride); };
  const auto found = [&](const auto& input, const ContactOptions& options) {
    return sorted(listed(space, find_contacts(space, this->work, input, options)));
  };

  const Kokkos::View<const float* [3], Kokkos::LayoutStride, TypeParam> rows(
      floats, Kokkos::LayoutStride(400, stride, 3, 1));
  EXPECT_EQ(found(Spheres{rows, 0.05F}, {}), reference::contacts(spheres, {}));

  const Spheres moving{rows, column(3), Columns{column(4), column(5), column(6)}};
  const SphereList<float> still = [](SphereList<float> copy) {
    for (auto& one : copy) one.velocity = {};
    return copy;
  }(spheres);
  EXPECT_EQ(found(Between{moving, Spheres{rows, 0.05F}}, {.time_step = 0.1}),
            reference::contacts(spheres, still, {.time_step = 0.1}));

  for (auto& one : spheres) one.ball.centre.z = 0;
  EXPECT_EQ(found(Spheres{Columns{column(0), column(1)}, 0.05}, {}),
            reference::contacts(spheres, {}));
}

TYPED_TEST(ContactCalls, NamesTheFirstBadValue) {
  const auto error_with = [&](detail::MovingBall<float> bad, bool in_second = false) {
    Scene<float> scene{scattered<float>(9000, 0, 0.01), {.time_step = 0.01}};
    if (in_second) scene.second = scene.spheres;
    SphereList<float>& set = in_second ? *scene.second : scene.spheres;
    set[4321] = bad;
    set[8000].ball.centre.x = NAN;
    return error_of([&] { count_in(this->exec, this->work, scene); });
  };
  EXPECT_EQ(error_with(sphere<float>(0, NAN, 0, -1)), "y[4321] is not finite");
  EXPECT_EQ(error_with(sphere<float>(0, 0, -INFINITY, 1)), "z[4321] is not finite");
  EXPECT_EQ(error_with(sphere<float>(0, 0, 0, -1e-30)), "radius[4321] is negative");
  EXPECT_EQ(error_with(sphere<float>(0, 0, 0, INFINITY)), "radius[4321] is not finite");
  EXPECT_EQ(error_with(sphere<float>(0, 0, 0, 1e30)), "radius[4321] is above 1e+18");
  EXPECT_EQ(error_with(sphere<float>(0, 0, 0, 1, 0, NAN)), "vy[4321] is not finite");
  EXPECT_THAT(error_with(sphere<float>(0, 0, 0, 1, 1e30)), HasSubstr("vx[4321] or its travel"));
  EXPECT_EQ(error_with(sphere<float>(0, 0, 0, NAN), true), "second.radius[4321] is not finite");
}

TYPED_TEST(ContactCalls, RefusesImpossibleOptionsAndShapes) {
  const auto spheres = upload(this->exec, scattered<float>(100, 0.1, 0.1));
  const auto flat = upload(this->exec, scattered<float>(99, 0.1, 0.1), 2);
  const auto error_for = [&](const auto& input, const ContactOptions& options) {
    return error_of([&] { (void)count_contacts(this->exec, this->work, input, options); });
  };
  EXPECT_THAT(error_for(spheres, {.skin = -1}), HasSubstr("skin is -1"));
  EXPECT_THAT(error_for(spheres, {.skin = NAN}), HasSubstr("skin is nan"));
  EXPECT_THAT(error_for(spheres, {.time_step = -1}), HasSubstr("time_step is -1"));
  EXPECT_THAT(error_for(spheres, {.periodic = {1, 1e-60, 1}}), HasSubstr("along y is 1e-60"));
  EXPECT_THAT(
      error_for(spheres, {.periodic = {1, 0, 0.39}}),
      HasSubstr("along z is 0.39, too short for one nearest image: it must be at least 0.4"));
  EXPECT_THAT(error_for(spheres, {.skin = 0.31, .periodic = {1, 0, 0}}), HasSubstr("too short"));
  EXPECT_THAT(error_for(spheres, {.periodic = {1, 0, 0}, .time_step = 0.2}), HasSubstr("travel"));
  EXPECT_THAT(error_for(flat, {.periodic = {1, 1, 1}}), HasSubstr("in two dimensions"));
  EXPECT_THAT(error_for(Between{spheres, flat}, {}), HasSubstr("differ in dimensions"));
  EXPECT_THAT(error_for(Spheres{spheres.centres, flat.radii}, {}), HasSubstr("radius has 99"));
  EXPECT_EQ(error_for(Spheres{spheres.centres, -1}, {}), "radius[0] is negative");
  EXPECT_THAT(error_for(Spheres{spheres.centres, 1}, {.time_step = 1}), HasSubstr("no velocities"));
  EXPECT_THAT(error_for(Spheres{Kokkos::View<float**, TypeParam>("wide", 5, 4), 1}, {}),
              HasSubstr("4 columns"));
  const Span<const float, TypeParam> endless(spheres.radii.data(), std::int64_t{1} << 32, 0);
  EXPECT_THAT(error_for(Spheres{Columns{endless, endless}, 1}, {}), HasSubstr("0 to 500000000"));
}

TYPED_TEST(ContactCalls, RefusesTooManyPairsWithTheirNumber) {
  const auto spheres = upload(this->exec, scattered<float>(100, 1, 1));
  auto pairs = find_contacts(this->exec, this->work, spheres, {.max_pairs = 4950});
  auto lists = find_contacts(this->exec, this->work, spheres, {.max_pairs = 4950}, Listing::full);
  const ContactOptions tight{.max_pairs = 4949};
  const std::string refusal = "storing 4950 pairs takes 39600 bytes, and max_pairs is 4949";
  EXPECT_EQ(error_of([&] { find_contacts(this->exec, this->work, spheres, tight, pairs); }),
            refusal);
  EXPECT_EQ(error_of([&] {
              find_contacts(this->exec, this->work, spheres, tight, Listing::full, lists);
            }),
            refusal);
  EXPECT_EQ(pairs.size() + lists.offsets.size() + lists.items.size(), 0);
}

TYPED_TEST(ContactCalls, RefillsAResultThatGrowsAndShrinks) {
  ContactPairs<TypeParam> pairs;
  NeighbourLists<TypeParam> lists;
  for (const int size : {300, 310, 900, 0, 100, 900}) {
    const SphereList<float> spheres = scattered<float>(size, 0.02, 0.1, size);
    const auto input = upload(this->exec, spheres);
    find_contacts(this->exec, this->work, input, {}, pairs);
    find_contacts(this->exec, this->work, input, {}, Listing::half, lists);
    EXPECT_EQ(sorted(listed(this->exec, pairs)), reference::contacts(spheres, {}));
    EXPECT_EQ(listed(this->exec, lists), reference::contacts(spheres, {}));
  }
}

TYPED_TEST(ContactCalls, WarmCallsAllocateNothingAndWaitForTheirInstanceAlone) {
  const auto spheres = upload(this->exec, scattered<float>(5000, 0.01, 0.04));
  ContactPairs<TypeParam> pairs;
  NeighbourLists<TypeParam> lists;
  const auto search = [&] {
    find_contacts(this->exec, this->work, spheres, {.time_step = 0.01}, pairs);
    find_contacts(this->exec, this->work, spheres, {}, Listing::full, lists);
  };
  search();
  EXPECT_TRUE(stays_local(watch(search)));
}

TYPED_TEST(ContactCalls, HostThreadsRunAtOnce) {
  const Scene<float> scene{scattered<float>(3000, 0.01, 0.05)};
  const PairList expected = pairs_in(this->exec, this->work, scene);
  const auto spheres = upload(this->exec, scene.spheres);
  const auto search = [&](const TypeParam& instance) {
    Workspace own(instance);
    for (int round = 0; round < 5; ++round) {
      EXPECT_EQ(listed(instance, find_contacts(instance, own, spheres)), expected);
    }
  };
  const auto instances = detail::two_instances(this->exec);
  const std::jthread one(search, instances[0]);
  const std::jthread other(search, instances[1]);
}

}  // namespace
}  // namespace sagitta::test
