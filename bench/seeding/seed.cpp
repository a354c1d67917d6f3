#include <stdexcept>

#include "seeding/jobs.hpp"
#include "support/harness.hpp"

namespace sagitta::bench {
namespace {

template <class Space>
void run(benchmark::State& state, const SeedJob& job) {
  const io::PointTable& points = job.points();
  const Space exec;
  Workspace work(exec);
  const test::PointsOn on(exec, points);
  TripletSeeds<Space> seeds;
  time_calls(state, exec, [&] { find_seeds(exec, work, on, job.options, seeds); });
  state.counters["points"] = points.x.size();
  state.counters["seeds"] = seeds.size();
  state.counters["scratch_mb"] = work.capacity() / 1e6;

  // Brute force can afford some fifty middles.
  const int every = static_cast<int>(points.x.size() / 50) + 1;
  if (test::of_every(every, to_host(exec, seeds)) !=
      test::defined_seeds(points, job.options, every)) {
    throw std::runtime_error("the seeds differ from those of host_reference");
  }
}

io::PointTable with_variances(io::PointTable points) {
  points.variance_r.assign(points.x.size(), 1e-3F);
  points.variance_z.assign(points.x.size(), 1e-3F);
  return points;
}

std::vector<SeedJob> jobs() {
  std::vector<SeedJob> all = preset_jobs();
  all.push_back({"variances", [make = all[0].make] { return with_variances(make()); }, {}});
  for (const int size : {1000, 10'000, 100'000, 1'000'000}) {
    all.push_back({std::to_string(size), [size] { return test::simulated_points(size); }, {}});
  }
  all.push_back({"crowd", [] { return test::crowd(25'000, 25'000); }, {}});
  return all;
}

[[maybe_unused]] const bool registered = [] {
  for (const SeedJob& job : jobs()) {
    EnabledSpaces::for_each([&job](auto space) {
      using Space = typename decltype(space)::type;
      add("seed", job.name, backend_name<Space>(),
          [job](benchmark::State& state) { run<Space>(state, job); });
    });
  }
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
