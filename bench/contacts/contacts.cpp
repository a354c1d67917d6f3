// From unsorted spheres to a stored result, with the checks, the bounds and the grid.

#include <cmath>
#include <sagitta/contacts.hpp>
#include <sagitta/random_spheres.hpp>
#include <sagitta/reference/sphere_workloads.hpp>
#include <sagitta/transfer.hpp>

#include "support/harness.hpp"

namespace sagitta::bench {
namespace {

template <class Space>
void time_workload(benchmark::State& state, const reference::SphereWorkload& workload) {
  const Space exec;
  Workspace work(exec);
  const auto [x, y, z, radii] = reference::make_spheres(workload);
  const Spheres spheres{Columns{to_device(exec, x), to_device(exec, y), to_device(exec, z)},
                        to_device(exec, radii)};
  ContactPairs<Space> pairs;
  time_calls(state, exec, [&] { find_contacts(exec, work, spheres, {}, pairs); });

  reference::PairDigest digest;
  for (const ContactPair pair : to_host(exec, pairs)) digest.add(pair.i, pair.j);
  if (digest != workload.expected) throw Error("wrong pairs");
  const auto size = static_cast<double>(workload.size);
  state.counters["tests_per_sphere"] = count_contacts(exec, work, spheres).distance_tests / size;
  state.counters["scratch_per_sphere"] = work.capacity() / size;
}

/// Equal spheres that fill half of a unit cube, under one option at a time.
struct Variant {
  const char* name;
  int size = 1'000'000;
  double skin_in_radii = 0;
  double travel_in_radii = 0;
  bool periodic = false;
  bool two_sets = false;
  bool as_lists = false;
  bool in_double = false;
};

constexpr Variant variants[] = {
    {.name = "mono-1k", .size = 1'000},
    {.name = "mono-128k", .size = 131'072},
    {.name = "mono-3m", .size = 3'000'000},
    {.name = "double-1m", .in_double = true},
    {.name = "periodic-1m", .periodic = true},
    {.name = "moving-1m", .travel_in_radii = 0.2},
    {.name = "two-sets-1m", .size = 500'000, .two_sets = true},
    {.name = "skin-1m", .skin_in_radii = 3},
    {.name = "lists-1m", .as_lists = true},
    {.name = "skin-lists-1m", .skin_in_radii = 3, .as_lists = true},
};
constexpr Variant largest{.name = "mono-100m", .size = 100'000'000};

/// Checks the stored result's size against the count.
template <class Space, class Input>
void time_input(benchmark::State& state, const Space& exec, const Input& spheres,
                const ContactOptions& options, bool as_lists) {
  Workspace work(exec);
  ContactPairs<Space> pairs;
  NeighbourLists<Space> lists;
  time_calls(state, exec, [&] {
    if (as_lists) {
      find_contacts(exec, work, spheres, options, Listing::full, lists);
    } else {
      find_contacts(exec, work, spheres, options, pairs);
    }
  });
  const std::int64_t stored = as_lists ? lists.items.size() / 2 : pairs.size();
  if (stored != count_contacts(exec, work, spheres, options).pairs) throw Error("wrong count");
  state.counters["pairs"] = static_cast<double>(stored);
}

template <class Space, class T>
void time_variant(benchmark::State& state, const Variant& variant) {
  const Space exec;
  const double radius = std::cbrt(0.375 / pi<double> / variant.size);
  const auto make = [&](std::uint64_t seed) {
    using Vectors = Kokkos::View<T* [3], Space>;
    Spheres spheres{Vectors("centres", variant.size), radius, Vectors("velocities", variant.size)};
    generate_spheres(exec, spheres, {.seed = seed});
    return spheres;
  };
  const double side = variant.periodic ? 1 : 0;
  const ContactOptions options{.skin = variant.skin_in_radii * radius,
                               .periodic = {side, side, side},
                               .time_step = variant.travel_in_radii * radius};
  if (variant.two_sets) {
    time_input(state, exec, Between{make(1), make(2)}, options, variant.as_lists);
  } else {
    time_input(state, exec, make(1), options, variant.as_lists);
  }
}

template <class Space>
void add_backend() {
  for (const reference::SphereWorkload& workload : reference::sphere_workloads) {
    add("contacts", workload.name, backend_name<Space>(),
        [&workload](benchmark::State& state) { time_workload<Space>(state, workload); });
  }
  const auto add_variant = [](const Variant& variant) {
    add("contacts", variant.name, backend_name<Space>(), [&variant](benchmark::State& state) {
      (variant.in_double ? time_variant<Space, double> : time_variant<Space, float>)(state,
                                                                                     variant);
    });
  };
  for (const Variant& variant : variants) add_variant(variant);
  if (!runs_on_host<Space>) add_variant(largest);
}

[[maybe_unused]] const bool added = [] {
  EnabledSpaces::for_each([](auto space) { add_backend<typename decltype(space)::type>(); });
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
