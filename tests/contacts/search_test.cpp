// Every form of the result against the all-pairs reference.

#include <cmath>
#include <sagitta/atomic.hpp>
#include <sagitta/reference/sphere_workloads.hpp>

#include "contacts/scenes.hpp"

namespace sagitta::test {
namespace {

SAGITTA_BACKEND_SUITE(ContactSearch);

struct Collect {
  ContactPair* pairs;
  int* count;
  int capacity;

  KOKKOS_FUNCTION void operator()(int i, int j) const {
    const int slot = atomic_add(count, 1);
    if (slot < capacity) pairs[slot] = {i, j};
  }
};

/// Returns the number of pairs.
template <class Space, class T>
std::size_t expect_exact(const Space& exec, Workspace<Space>& work, const Scene<T>& scene) {
  const PairList expected = scene.expected();
  const PairList found = pairs_in(exec, work, scene);
  EXPECT_EQ(sorted(found), expected);
  const ContactCount count = count_in(exec, work, scene);
  EXPECT_EQ(count.pairs, std::ssize(expected));
  EXPECT_GE(count.distance_tests, count.pairs);
#ifdef KOKKOS_ENABLE_SERIAL
  if constexpr (!runs_on_one_thread<Space>) {
    const Kokkos::Serial serial;
    Workspace serial_work(serial);
    EXPECT_EQ(found, pairs_in(serial, serial_work, scene));
    EXPECT_EQ(count.distance_tests, count_in(serial, serial_work, scene).distance_tests);
  }
#endif

  PairList both_ways = expected;
  if (!scene.second) {
    for (const auto& [i, j] : expected) both_ways.emplace_back(j, i);
  }
  const auto called = to_device(exec, std::vector<ContactPair>(expected.size()));
  const auto calls = to_device(exec, std::vector<int>{0});
  const auto lists = [&](Listing listing) {
    return with_input(exec, scene, [&](const auto& input) {
      return listed(exec, find_contacts(exec, work, input, scene.options, listing));
    });
  };
  EXPECT_EQ(lists(Listing::half), expected);
  EXPECT_EQ(lists(Listing::full), sorted(both_ways));
  with_input(exec, scene, [&](const auto& input) {
    for_each_contact(exec, work, input, scene.options,
                     Collect{called.data(), calls.data(), static_cast<int>(expected.size())});
    EXPECT_EQ(to_host(exec, calls)[0], std::ssize(expected));
  });
  EXPECT_EQ(sorted(listed(exec, called)), expected);
  return expected.size();
}

/// Draws every option, and shapes that strain a grid.
template <class T>
Scene<T> random_scene(int seed) {
  Dice dice(seed);
  Scene<T> scene;
  scene.dimensions = dice.one_in(3) ? 2 : 3;
  const double scale = std::pow(10, dice.one_in(2) ? 0 : dice.between(-9, 9));
  const double largest = scale * std::pow(10, dice.between(-1.8, -0.8));
  const double ratio = std::pow(10, dice.one_in(3) ? 0 : dice.between(0, dice.one_in(4) ? 9 : 2));
  const double offset = dice.one_in(3) ? scale * std::pow(10, dice.between(0, 8)) : -scale / 3;
  const double clump_spacing = dice.one_in(3) ? scale * std::pow(10, dice.between(0, 7)) : 0;
  const double lattice = dice.one_in(4) ? std::exp2(std::round(std::log2(largest))) : 0;
  const double drift = dice.one_in(2) ? 0 : 100;
  const bool has_points = dice.one_in(5);
  if (dice.one_in(2)) scene.options.skin = largest * dice.between(0, 1);
  if (dice.one_in(3)) scene.options.time_step = largest * dice.between(0, 2);

  const double shortest = 2.002 * (2 * largest + scene.options.skin + 2 * scene.options.time_step);
  for (int axis = 0; axis < scene.dimensions && seed % 2 == 0; ++axis) {
    const double sides[] = {0, shortest, shortest * dice.between(1, 2), max(scale, shortest),
                            1e7 * scale};
    scene.options.periodic.at(axis) = sides[dice.below(5)];
  }

  const auto make_set = [&] {
    SphereList<T> spheres(dice.below(dice.one_in(8) ? 4 : 500));
    for (auto& one : spheres) {
      double at[3] = {};
      double velocity[3] = {};
      const int clump = dice.below(3);
      for (int axis = 0; axis < scene.dimensions; ++axis) {
        at[axis] = dice.between(0, scale);
        if (lattice > 0) at[axis] = lattice * std::floor(at[axis] / lattice);
        at[axis] += offset + clump * clump_spacing;
        velocity[axis] = drift + dice.between(-1, 1);
      }
      double radius = largest / std::pow(ratio, dice.between(0, 1));
      if (lattice > 0 && dice.one_in(2)) radius = lattice / 2;
      if (has_points && dice.one_in(3)) radius = 0;
      one = sphere<T>(at[0], at[1], at[2], radius, velocity[0], velocity[1], velocity[2]);
    }
    return spheres;
  };
  scene.spheres = make_set();
  if (dice.one_in(3)) scene.second = make_set();
  return scene;
}

template <class T, class Space>
void expect_random_scenes_exact(const Space& exec, Workspace<Space>& work) {
  constexpr int scenes = 200;
  int with_pairs = 0;
  for (int seed = 0; seed < scenes && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    with_pairs += expect_exact(exec, work, random_scene<T>(seed + (sizeof(T) - 4) * 1000)) > 0;
  }
  EXPECT_GT(with_pairs, scenes * 2 / 3);
}

TYPED_TEST(ContactSearch, MatchesTheReferenceInFloat) {
  expect_random_scenes_exact<float>(this->exec, this->work);
}

TYPED_TEST(ContactSearch, MatchesTheReferenceInDouble) {
  expect_random_scenes_exact<double>(this->exec, this->work);
}

TYPED_TEST(ContactSearch, LargeMovingSpheresTakeFewerTestsThanAllPairs) {
  constexpr std::int64_t n = 16'384;
  const Scene<float> scene{scattered<float>(n, 0, 0.25), {.time_step = 0.05}};
  const auto input = upload(this->exec, scene.spheres);
  const auto lists = find_contacts(this->exec, this->work, input, scene.options, Listing::half);
  static const PairList expected = scene.expected();
  EXPECT_TRUE(listed(this->exec, lists) == expected);
  const ContactCount count = count_contacts(this->exec, this->work, input, scene.options);
  EXPECT_EQ(count.pairs, std::ssize(expected));
  EXPECT_LT(count.distance_tests, n * (n - 1) / 2);
}

template <class T, class Space>
void expect_strict_contact(const Space& exec, Workspace<Space>& work, int side) {
  Scene<T> scene{{}, {.periodic = {1.0 * side, 1.0 * side, 1.0 * side}}};
  for (int k = 0; k < side * side * side; ++k) {
    const int row = k / side;
    const int layer = row / side;
    scene.spheres.push_back(sphere<T>(k % side, row % side, layer, 0.5));
  }
  EXPECT_EQ(expect_exact(exec, work, scene), 0U);
  if (side == 2) return;  // any larger radius is too large for the box
  for (auto& one : scene.spheres) one.ball.radius = std::nextafter(T{0.5}, T{1});
  EXPECT_EQ(expect_exact(exec, work, scene), 3 * scene.spheres.size());
  scene.options = {};
  EXPECT_EQ(expect_exact(exec, work, scene), 3U * side * side * (side - 1));
}

TYPED_TEST(ContactSearch, ExactTouchingIsNoContact) {
  for (const int side : {2, 3, 8}) {
    expect_strict_contact<float>(this->exec, this->work, side);
    expect_strict_contact<double>(this->exec, this->work, side);
  }
}

TYPED_TEST(ContactSearch, BoxesOfOneOrTwoCells) {
  for (const double radius : {0.24, 0.25, 0.3, 0.6}) {
    EXPECT_GT(
        expect_exact(this->exec, this->work, Scene<float>{scattered<float>(150, radius, radius)}),
        0U);
  }
  Scene<float> scene{scattered<float>(150, 0.25, 0.25), {.periodic = {1, 1, 1}}};
  EXPECT_GT(expect_exact(this->exec, this->work, scene), 0U);
  scene.spheres = scattered<float>(300, 0.01, 0.05);
  scene.spheres[7].ball.radius = 0.44F;  // its cell is nearly the whole box
  EXPECT_GT(expect_exact(this->exec, this->work, scene), 0U);
}

TYPED_TEST(ContactSearch, WrapsSpheresOutsideTheBox) {
  const Scene<double> scene{{sphere<double>(-30.25, 0, 0, 0.3), sphere<double>(1000.25, 0, 0, 0.3),
                             sphere<double>(5, 0, 0, 0.3), sphere<double>(0, 10, 0, 0.3)},
                            {.periodic = {10, 0, 0}}};
  EXPECT_EQ(pairs_in(this->exec, this->work, scene), (PairList{{0, 1}}));
}

TYPED_TEST(ContactSearch, SizesAroundEachTile) {
  for (const int tile : {1, 32, 128, 256, 512, 2048, 4096}) {
    for (const int size : {tile - 1, tile, tile + 1}) {
      SCOPED_TRACE(size);
      const double radius = 0.5 / std::cbrt(tile);
      expect_exact(this->exec, this->work,
                   Scene<float>{scattered<float>(size, radius, radius, size)});
    }
  }
}

TYPED_TEST(ContactSearch, DenseStartsAndLongRows) {
  Scene<float> scene{scattered<float>(2500, 0.1, 0.2)};
  scene.spheres[1234].ball.radius = 5;
  EXPECT_GT(expect_exact(this->exec, this->work, scene), 100U * scene.spheres.size());
}

TYPED_TEST(ContactSearch, RowsAroundEachLengthThatChangesTheirSort) {
  for (const int edge : {4, 16, 64, 128, 256, 2048, 8192}) {
    for (const int length : {edge - 1, edge, edge + 1}) {
      SCOPED_TRACE(length);
      const SphereList<float> boulders(3, sphere<float>(0, 0, 0, 2));
      const Scene<float> scene{boulders, {}, scattered<float>(length, 0.001, 0.003)};
      EXPECT_EQ(expect_exact(this->exec, this->work, scene), 3U * length);
    }
  }
}

TYPED_TEST(ContactSearch, HugeRowsAmongShortOnes) {
  Scene<float> scene{scattered<float>(11'000, 0.01, 0.03)};
  for (const int boulder : {3, 900, 10'999}) scene.spheres[boulder].ball.radius = 2;
  EXPECT_GT(expect_exact(this->exec, this->work, scene), 4U * scene.spheres.size());
}

TYPED_TEST(ContactSearch, MoreSizesThanLevels) {
  Scene<double> scene{scattered<double>(600, 0, 0)};
  scene.second = scattered<double>(600, 0, 0, 2);
  for (int i = 0; i < 600; ++i) {
    for (auto* ball : {&scene.spheres[i].ball, &(*scene.second)[i].ball}) {
      const double size = std::exp2(3 * (i % 100) - 150);
      *ball = {ball->centre * size, size / 4};
    }
  }
  EXPECT_GT(expect_exact(this->exec, this->work, scene), 0U);
  scene.second.reset();
  EXPECT_GT(expect_exact(this->exec, this->work, scene), 0U);
}

TYPED_TEST(ContactSearch, CoordinatesAtTheEndsOfTheRange) {
  Scene<float> scene{scattered<float>(300, 0.05, 0.1)};
  for (const double x : {3.4e38, -3.4e38, 1e20, 16777216.0, 16777218.0, 1e-40}) {
    scene.spheres.push_back(sphere<float>(x, -x, 0.5, 1.5, 1));
    scene.spheres.push_back(sphere<float>(x, -x, 0.6, 0.01, -1));
  }
  for (const ContactOptions& options :
       {ContactOptions{}, {.time_step = 0.1}, {.periodic = {3e38, 7, 0}}}) {
    scene.options = options;
    EXPECT_GT(expect_exact(this->exec, this->work, scene), 0U);
  }
}

TYPED_TEST(ContactSearch, CountsMorePairsThanAnIntHolds) {
  constexpr std::int64_t n = 70'000;
  const auto spheres = upload(this->exec, scattered<float>(n, 1, 1));
  EXPECT_EQ(count_contacts(this->exec, this->work, spheres).pairs, n * (n - 1) / 2);
  if (runs_on_host<TypeParam>) return;  // the refusal is the same code, and takes as long again
  EXPECT_THROW((void)find_contacts(this->exec, this->work, spheres), Error);
}

TYPED_TEST(ContactSearch, ReproducesTheStandardInputs) {
  const TypeParam& space = this->exec;
  for (const reference::SphereWorkload& workload : reference::sphere_workloads) {
    if (workload.size > 1'000'000 && runs_on_host<TypeParam>) continue;
    SCOPED_TRACE(workload.name);
    const auto [x, y, z, radii] = reference::make_spheres(workload);
    const Spheres spheres{Columns{to_device(space, x), to_device(space, y), to_device(space, z)},
                          to_device(space, radii)};
    Workspace fresh(space);
    reference::PairDigest digest;
    for (const ContactPair pair : to_host(space, find_contacts(space, fresh, spheres))) {
      digest.add(pair.i, pair.j);
    }
    EXPECT_EQ(digest, workload.expected);
    EXPECT_LE(fresh.capacity(), 100U * workload.size);
    if (workload.radius_ratio == 1) {
      EXPECT_LE(count_contacts(space, fresh, spheres).distance_tests, 30LL * workload.size);
    }
  }
}

TYPED_TEST(ContactSearch, WorkFollowsTheSpheresAndThePairs) {
  constexpr int n = 40'000;
  const auto expect_linear = [&](const char* name, const ContactOptions& options, auto change) {
    SCOPED_TRACE(name);
    Scene<double> scene{scattered<double>(n, 0.01, 0.01), options};
    for (int i = 0; i < n; ++i) change(i, scene.spheres[i]);
    for (const int sets : {1, 2}) {
      if (sets == 2) scene.second.emplace(scene.spheres.end() - 100, scene.spheres.end());
      Workspace fresh(this->exec);
      EXPECT_LE(count_in(this->exec, fresh, scene).distance_tests, 30 * n);
      EXPECT_LE(fresh.capacity(), 100U * n + 100'000);
    }
  };
  using One = detail::MovingBall<double>;
  expect_linear("outlier", {}, [](int i, One& s) { s.ball.centre.x += i == 0 ? 1e300 : 0; });
  expect_linear("far away", {}, [](int, One& s) { s.ball.centre.y -= 1e13; });
  expect_linear("giant", {}, [](int i, One& s) { s.ball.radius *= i == 0 ? 1e14 : 1; });
  expect_linear("dust", {}, [](int, One& s) { s.ball.radius = 1e-60; });
  expect_linear("one point", {}, [](int, One& s) { s.ball = {}; });
  expect_linear("vast box", {.periodic = {1e30, 1e30, 1e30}},
                [](int, One& s) { s.ball.centre.z -= 0.5; });
  expect_linear("diagonal", {}, [](int i, One& s) {
    s.ball.centre = {i * 0.01, i * 0.01, i * 0.01};
  });
  expect_linear("wide lattice", {}, [](int i, One& s) {
    s.ball = {{i % 200 * 65536.0, std::floor(i / 200.0) * 65536, 0}, 0.5};
  });
  expect_linear("drift", {.time_step = 0.002}, [](int, One& s) { s.velocity.x += 1e6; });
  expect_linear("bullet", {.time_step = 0.002}, [](int i, One& s) { s.velocity.x += i ? 0 : 1e4; });
}

}  // namespace
}  // namespace sagitta::test
