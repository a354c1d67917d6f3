#include "seed.hpp"

#include <sagitta/seeding.hpp>
#include <sagitta/transfer.hpp>

#include "device/on_backend.hpp"

namespace sagitta::command {

std::vector<TripletSeed> seeds_among(const io::PointTable& points, const SeedOptions& options,
                                     Session& session) {
  std::vector<TripletSeed> found;
  on_backend(session, [&](const auto& exec) {
    Workspace work(exec);
    const auto x = to_device(exec, points.x);
    const auto y = to_device(exec, points.y);
    const auto z = to_device(exec, points.z);
    const auto variance_r = to_device(exec, points.variance_r);
    const auto variance_z = to_device(exec, points.variance_z);
    session.stopwatch.lap("transfer");
    const auto seeds = find_seeds(exec, work, {x, y, z, variance_r, variance_z}, options);
    session.stopwatch.lap("seed");
    found = to_host(exec, seeds);
  });
  session.stopwatch.lap("transfer");
  return found;
}

}  // namespace sagitta::command
