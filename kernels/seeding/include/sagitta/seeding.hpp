#pragma once

#include <functional>
#include <sagitta/buffer.hpp>
#include <sagitta/detail/seeding/search.hpp>
#include <sagitta/error.hpp>
#include <sagitta/seed_cuts.hpp>
#include <sagitta/seeding_options.hpp>
#include <sagitta/span.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {

/// The caller's one-dimensional Views, of any layout. An empty variance stands for zeros.
template <class Space>
struct SpacePoints {
  Span<const float, Space> x;
  Span<const float, Space> y;
  Span<const float, Space> z;
  Span<const float, Space> variance_r = {};
  Span<const float, Space> variance_z = {};
};

/// Seeds by ascending middle, and each middle's best first. It owns its memory, which lies in that
/// of `Space`.
template <class Space>
using TripletSeeds = Buffer<TripletSeed, Space>;

namespace detail::seeding {

/// Gives memory for this many seeds.
using SeedMemory = std::function<TripletSeed*(std::int64_t)>;

/// All of `find_seeds` but the kernel that holds the cuts, which `search` queues.
template <class Space>
void find_by(const Space& exec, Workspace<Space>& work, const SpacePoints<Space>& points,
             const SeedOptions& options, const std::function<void(const Job&)>& search,
             const SeedMemory& memory);

/// Asks `memory` at most once.
template <class Space, class Cuts>
void find_into(const Space& exec, Workspace<Space>& work, const SpacePoints<Space>& points,
               const SeedOptions& options, const Cuts& cuts, const SeedMemory& memory) {
  require_cuts<Cuts>();
  if constexpr (SeedCuts<Cuts>) {
    find_by(
        exec, work, points, options, [&](const Job& job) { search(exec, job, cuts); }, memory);
  }
}

}  // namespace detail::seeding

/// Finds the seeds among `points` and puts them in `seeds`, reusing its capacity. The result is
/// complete on return. It applies AtlasCuts or none, as `options.atlas_cuts` says.
///
/// A coordinate that is not finite, or a variance outside [0, max_point_variance], throws an
/// ElementError, and an event that is too crowded an Error. Every throw leaves `seeds` empty.
template <class Space>
void find_seeds(const Space& exec, Workspace<Space>& work,
                const std::type_identity_t<SpacePoints<Space>>& points, const SeedOptions& options,
                TripletSeeds<Space>& seeds);

/// The same with the caller's own cuts (see seed_cuts.hpp) in the place of AtlasCuts.
template <class Space, class Cuts>
void find_seeds(const Space& exec, Workspace<Space>& work,
                const std::type_identity_t<SpacePoints<Space>>& points, const SeedOptions& options,
                const Cuts& cuts, TripletSeeds<Space>& seeds) {
  const auto resize = [&seeds](std::int64_t count) {
    seeds.resize("sagitta::seeding::seeds", count);
    return seeds.data();
  };
  resize(0);
  detail::seeding::find_into<Space>(exec, work, points, options, cuts, resize);
}

template <class Space>
[[nodiscard]] TripletSeeds<Space> find_seeds(const Space& exec, Workspace<Space>& work,
                                             const std::type_identity_t<SpacePoints<Space>>& points,
                                             const SeedOptions& options = {}) {
  TripletSeeds<Space> seeds;
  find_seeds(exec, work, points, options, seeds);
  return seeds;
}

template <class Space, class Cuts>
[[nodiscard]] TripletSeeds<Space> find_seeds(const Space& exec, Workspace<Space>& work,
                                             const std::type_identity_t<SpacePoints<Space>>& points,
                                             const SeedOptions& options, const Cuts& cuts) {
  TripletSeeds<Space> seeds;
  find_seeds(exec, work, points, options, cuts, seeds);
  return seeds;
}

/// Each seed's helix in the uniform field and around the beam position of `options`, put in
/// `parameters`, reusing its capacity. The result is complete on return.
///
/// Seeds that were not found among these points may name a point that is missing or give no helix.
/// That throws an ElementError and leaves `parameters` empty.
template <class Space>
void estimate_parameters(const Space& exec, Workspace<Space>& work,
                         const std::type_identity_t<SpacePoints<Space>>& points,
                         const TripletSeeds<Space>& seeds, const SeedOptions& options,
                         Buffer<SeedParameters, Space>& parameters);

template <class Space>
[[nodiscard]] Buffer<SeedParameters, Space> estimate_parameters(
    const Space& exec, Workspace<Space>& work,
    const std::type_identity_t<SpacePoints<Space>>& points, const TripletSeeds<Space>& seeds,
    const SeedOptions& options = {}) {
  Buffer<SeedParameters, Space> parameters;
  estimate_parameters(exec, work, points, seeds, options, parameters);
  return parameters;
}

}  // namespace sagitta
