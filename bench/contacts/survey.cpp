// The survey of the calls on spheres.

#include <cmath>
#include <sagitta/atomic.hpp>
#include <sagitta/cell_grid.hpp>
#include <sagitta/random_spheres.hpp>
#include <sagitta/verlet_list.hpp>

#include "support/survey.hpp"

namespace sagitta::bench {
namespace {

constexpr SurveySizes sphere_counts{613, 61'001, 610'007};

template <class Space>
using Grains = Spheres<Kokkos::View<float* [3], Space>, Kokkos::View<float*, Space>>;

/// Spheres of radius 0.3 to 0.6 in a box of one unit of volume each.
struct Scene {
  const char* name;
  SurveySizes sizes = sphere_counts;
  double skin = 0;
  double height = 0;     ///< Of the box, or 0 for a cube.
  bool boulder = false;  ///< One sphere touches all the others.
  bool pile = false;     ///< All touch one another.
};

constexpr Scene bulk{.name = "bulk"};
constexpr Scene scenes[] = {bulk,
                            {.name = "sheet", .height = 1},
                            {.name = "skin", .sizes = {613, 11'003, 110'017}, .skin = 1.7},
                            {.name = "boulder", .boulder = true},
                            {.name = "pile", .sizes = {61, 311, 3109}, .pile = true}};

RandomSpheres recipe_for(const Scene& scene, int size) {
  const double wide = scene.height > 0 ? std::sqrt(size / scene.height) : std::cbrt(size);
  const Limits side{0, scene.pile ? 0.3 : wide};
  return {.seed = survey_seed,
          .centre = {side, side, scene.height > 0 ? Limits{0, scene.height} : side},
          .radius = {0.3, 0.6}};
}

template <class Space>
Grains<Space> spheres_of(const Trial<Space>& t, const Scene& scene) {
  Grains<Space> spheres{Kokkos::View<float* [3], Space>("bench::centres", t.size),
                        Kokkos::View<float*, Space>("bench::radii", t.size)};
  generate_spheres(t.exec, spheres, recipe_for(scene, t.size));
  if (scene.boulder) detail::fill("bench::boulder", t.exec, spheres.radii.data() + 7, 1, 999.0F);
  return spheres;
}

template <class Space>
void survey_results(const Scene& scene) {
  const ContactOptions options{.skin = scene.skin};
  survey<Space>("contacts", scene.name, scene.sizes, [=](Trial<Space>& t) {
    const auto spheres = spheres_of(t, scene);
    ContactPairs<Space> pairs;
    t.time([&] { find_contacts(t.exec, t.work, spheres, options, pairs); });
    return t.hash(pairs);
  });
  for (const Listing listing : {Listing::half, Listing::full}) {
    const char* const job = listing == Listing::half ? "half_lists" : "full_lists";
    survey<Space>(job, scene.name, scene.sizes, [=](Trial<Space>& t) {
      const auto spheres = spheres_of(t, scene);
      NeighbourLists<Space> lists;
      t.time([&] { find_contacts(t.exec, t.work, spheres, options, listing, lists); });
      return t.hash(lists.offsets) + t.hash(lists.items);
    });
  }
}

template <class Space>
struct KeepHighest {
  int* highest;
  KOKKOS_FUNCTION void operator()(int i, int j) const { atomic_max<Space>(highest + i, j); }
};

template <class Space>
struct CountNear {
  CellLookup<float> cells;
  Kokkos::View<float* [3], Space> points;
  int* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    int count = 0;
    cells.for_each_near(points(i, 1), points(i, 2), points(i, 0), [&](int) { ++count; });
    counts[i] = count;
  }
};

template <class Space>
void survey_other_calls() {
  const auto add_call = [](const char* job, auto body) {
    survey<Space>(job, bulk.name, bulk.sizes,
                  [=](Trial<Space>& t) { return body(t, spheres_of(t, bulk)); });
  };
  add_call("generate_spheres", [](Trial<Space>& t, const Grains<Space>& spheres) {
    t.time([&] { generate_spheres(t.exec, spheres, recipe_for(bulk, t.size)); });
    return t.hash(spheres.radii);
  });
  add_call("count_contacts", [](Trial<Space>& t, const Grains<Space>& spheres) {
    ContactCount count;
    t.time([&] { count = count_contacts(t.exec, t.work, spheres); });
    return count.pairs;
  });
  add_call("for_each_contact", [](Trial<Space>& t, const Grains<Space>& spheres) {
    const Kokkos::View<int*, Space> highest("bench::highest", t.size);
    const KeepHighest<Space> callback{highest.data()};
    t.time([&] { for_each_contact(t.exec, t.work, spheres, {}, callback); });
    return t.hash(highest);
  });
  for (const bool rebuilds : {false, true}) {
    add_call(rebuilds ? "verlet_rebuild" : "verlet_keep",
             [=](Trial<Space>& t, const Grains<Space>& spheres) {
               VerletList<Space, float> list;
               ContactOptions options{.skin = 0.2};
               t.time([&] {
                 if (rebuilds) --options.max_pairs;  // any change of options forces a rebuild
                 list.update(t.exec, t.work, spheres, options);
               });
               return t.hash(list.lists().items);
             });
  }
  add_call("cell_grid", [](Trial<Space>& t, const Grains<Space>& spheres) {
    CellGrid<Space, float> grid;
    t.time([&] { grid.build(t.exec, t.work, spheres); });
    return t.hash(grid.order());
  });
  add_call("for_each_near", [](Trial<Space>& t, const Grains<Space>& spheres) {
    CellGrid<Space, float> grid;
    grid.build(t.exec, t.work, spheres);
    const Kokkos::View<int*, Space> counts("bench::counts", t.size);
    const CountNear<Space> body{grid.lookup(), spheres.centres, counts.data()};
    t.time([&] { detail::for_each_index("bench::near", t.exec, t.size, body); });
    return t.hash(counts);
  });
}

[[maybe_unused]] const bool registered = [] {
  EnabledSpaces::for_each([](auto space) {
    using Space = typename decltype(space)::type;
    for (const Scene& scene : scenes) survey_results<Space>(scene);
    survey_other_calls<Space>();
  });
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
