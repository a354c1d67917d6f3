// The cell grid, the kept list and the generator.

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <sagitta/cell_grid.hpp>
#include <sagitta/random_spheres.hpp>
#include <sagitta/verlet_list.hpp>

#include "contacts/scenes.hpp"
#include "support/files.hpp"

namespace sagitta::test {
namespace {

using testing::HasSubstr;

SAGITTA_BACKEND_SUITE(ContactPieces);

struct LookUp {
  CellLookup<float> cells;
  const detail::MovingBall<float>* spheres;
  int* in_own_cell;
  int* near_sums;  // of the indices plus one of the spheres near a point beside this one

  static KOKKOS_FUNCTION detail::Vector<float> beside(detail::Vector<float> centre) {
    return centre + detail::Vector<float>{0.03F, -0.02F, 0.01F};
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const auto [centre, radius] = spheres[i].ball;
    for (const int member : cells.members(cells.key_of(centre.x, centre.y, centre.z, radius))) {
      in_own_cell[i] += member == i ? 1 : 0;
    }
    const auto point = beside(centre);
    cells.for_each_near(point.x, point.y, point.z, [&](int j) { near_sums[i] += j + 1; });
  }
};

TYPED_TEST(ContactPieces, EverySphereIsInItsOwnCellOnce) {
  const TypeParam& space = this->exec;
  CellGrid<TypeParam, float> grid;
  EXPECT_THROW((void)grid.lookup(), Error);
  for (const int size : {1500, 0, 1, 2000}) {
    SphereList<float> spheres = scattered<float>(size, size == 1500 ? 0.03 : 0, 0.05);
    if (size == 2000) spheres[5].ball.centre.z = 1e9;
    const ContactOptions options{.skin = 0.01, .periodic = {1, 0.5, 0}};
    grid.build(space, this->work, upload(space, spheres), options);

    const auto keys = to_host(space, grid.keys());
    const auto offsets = to_host(space, grid.offsets());
    std::vector<int> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
    ASSERT_EQ(to_host(space, grid.order()), order);
    for (int place = 0; place < size; ++place) {
      ASSERT_LE(offsets.at(keys[order[place]]), place);
      ASSERT_GT(offsets.at(keys[order[place]] + 1), place);
    }

    const auto records = to_device(space, spheres);
    const auto in_own_cell = to_device(space, std::vector<int>(size));
    const auto near_sums = to_device(space, std::vector<int>(size));
    detail::for_each_index(
        "look up", space, size,
        LookUp{grid.lookup(), records.data(), in_own_cell.data(), near_sums.data()});
    EXPECT_EQ(to_host(space, in_own_cell), std::vector<int>(size, 1));
    SphereList<float> points = spheres;
    for (auto& point : points) point.ball = {LookUp::beside(point.ball.centre), 0};
    std::vector<int> sums(size);
    for (const auto& [i, j] : reference::contacts(points, spheres, options)) sums[i] += j + 1;
    EXPECT_EQ(to_host(space, near_sums), sums);
  }
}

TYPED_TEST(ContactPieces, AKeptListHoldsEveryContactOfEveryStep) {
  const ContactOptions options{.skin = 0.04, .periodic = {1, 1, 0}};
  SphereList<double> spheres = scattered<double>(500, 0.02, 0.05);
  VerletList<TypeParam, double> kept;
  for (int step = 0; step < 30; ++step) {
    const bool rebuilt = kept.update(this->exec, this->work, upload(this->exec, spheres), options);
    const PairList held = listed(this->exec, kept.lists());
    const PairList touching = reference::contacts(spheres, {.periodic = options.periodic});
    EXPECT_TRUE(std::includes(held.begin(), held.end(), touching.begin(), touching.end()));
    EXPECT_TRUE(!rebuilt || held == reference::contacts(spheres, options));
    for (auto& one : spheres) one.ball.centre = one.ball.centre + one.velocity * 0.0025;
  }
  EXPECT_EQ(kept.rebuilds(), 5);  // the fastest passes 0.02 in its sixth step
}

TYPED_TEST(ContactPieces, AKeptListRebuildsOnlyWhenItMust) {
  Scene<float> scene{{sphere<float>(9.9, 0, 0, 1), sphere<float>(5, 0, 0, 1)}, {1, {10, 0, 0}}};
  VerletList<TypeParam, float> kept(Listing::full);
  const auto rebuilds = [&] {
    return with_input(this->exec, scene, [&](const auto& input) {
      return kept.update(this->exec, this->work, input, scene.options);
    });
  };
  EXPECT_TRUE(rebuilds());
  EXPECT_FALSE(rebuilds());
  scene.spheres[0].ball.centre.x = 0.39F;  // 0.49 on, and wrapped by the caller
  EXPECT_FALSE(rebuilds());
  scene.spheres[0].ball.radius = 1.02F;
  EXPECT_TRUE(rebuilds());
  scene.spheres[1].ball.centre.y = 0.5F;
  EXPECT_TRUE(rebuilds());
  scene.options.periodic[0] = 9;
  EXPECT_TRUE(rebuilds());
  scene.second = scene.spheres;
  EXPECT_TRUE(rebuilds());
  EXPECT_FALSE(rebuilds());
  (*scene.second)[1].ball.centre.z = NAN;
  EXPECT_EQ(error_of(rebuilds), "second.z[1] is not finite");
  scene.second = scene.spheres;
  EXPECT_TRUE(rebuilds());
  EXPECT_EQ(listed(this->exec, kept.lists()), scene.expected());
  scene.options.time_step = 1;
  EXPECT_THAT(error_of(rebuilds), HasSubstr("time_step must be 0"));
}

template <class T, class Space>
std::vector<std::vector<T>> generated(const Space& exec, int size, const RandomSpheres& recipe) {
  std::vector<Kokkos::View<T*, Space>> views;
  std::generate_n(std::back_inserter(views), 7,
                  [&] { return to_device(exec, std::vector<T>(size)); });
  generate_spheres(exec,
                   Spheres{Columns{views[0], views[1], views[2]}, views[3],
                           Columns{views[4], views[5], views[6]}},
                   recipe);
  std::vector<std::vector<T>> columns(views.size());
  for (std::size_t k = 0; k < views.size(); ++k) columns[k] = to_host(exec, views[k]);
  return columns;
}

template <class T, class Space>
void expect_uniform_within_limits(const Space& exec) {
  const std::vector<Limits> limits{{-1, 2},      {0.1, 0.100001}, {-3e38, 3e38}, {0, 0.25},
                                   {-0.3, -0.1}, {2, 2},          {1e-9, 1}};
  RandomSpheres recipe{
      7, {limits[0], limits[1], limits[2]}, limits[3], {limits[4], limits[5], limits[6]}};
  const auto columns = generated<T>(exec, 10'000, recipe);
  for (int k = 0; k < 7; ++k) {
    const auto [low, high] = limits[k];
    const auto [least, most] = std::minmax_element(columns[k].begin(), columns[k].end());
    EXPECT_GE(*least, low);
    EXPECT_LE(*most, high);
    EXPECT_GE(double{*most} - *least, 0.98 * (high - low));
    EXPECT_NEAR(std::accumulate(columns[k].begin(), columns[k].end(), 0.0) / 10'000,
                (low + high) / 2, 0.02 * (high - low));
  }
  EXPECT_EQ(columns, generated<T>(Kokkos::DefaultHostExecutionSpace(), 10'000, recipe));
  EXPECT_EQ(generated<T>(exec, 100, recipe)[3][99], columns[3][99]);
  recipe.seed = 8;
  EXPECT_NE(generated<T>(exec, 10'000, recipe)[0], columns[0]);
}

TYPED_TEST(ContactPieces, GeneratedValuesFillTheirLimitsAndStayInside) {
  expect_uniform_within_limits<float>(this->exec);
  expect_uniform_within_limits<double>(this->exec);
  for (const Limits bad : {Limits{-1, 1}, {2, 1}, {0, NAN}, {0, 1e300}}) {
    EXPECT_THAT(error_of([&] { generated<float>(this->exec, 1, {.radius = bad}); }),
                HasSubstr("the limits of radius"));
  }
}

}  // namespace
}  // namespace sagitta::test
