#pragma once

// Events for the tests and benchmarks of seeding, and ways to seed them.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <sagitta/io/detector_file.hpp>
#include <sagitta/io/points.hpp>
#include <sagitta/random.hpp>
#include <sagitta/reference/seeding.hpp>
#include <sagitta/seeding.hpp>
#include <sagitta/transfer.hpp>
#include <string>
#include <vector>

namespace sagitta::test {

using io::PointTable;
using SeedList = std::vector<TripletSeed>;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}
  float between(float low, float high) { return low + mul(high - low, draw_unit(seed_, next_++)); }
  float one_of(std::initializer_list<float> values) {
    return values.begin()[draw(seed_, next_++) % values.size()];
  }

 private:
  std::uint64_t seed_;
  std::uint64_t next_ = 0;
};

inline void add_polar(PointTable& points, double r, double phi, double z) {
  points.add(r * std::cos(phi), r * std::sin(phi), z);
}

template <class Keep>
PointTable points_where(const PointTable& all, Keep keep) {
  PointTable kept;
  for (std::size_t i = 0; i < all.x.size(); ++i) {
    if (keep(all.x[i], all.y[i], all.z[i])) kept.add(all.x[i], all.y[i], all.z[i]);
  }
  return kept;
}

/// `count` hits of one simulated event in the pixels of the TrackML detector.
inline PointTable simulated_points(int count, std::uint64_t seed = 1) {
  Detector detector = io::load_detector("trackml");
  std::erase_if(detector.layers, [](const Layer& layer) { return layer.volume_id > 9; });
  detector.passes.clear();
  constexpr double hits_per_particle = 7.5;  // a little below the truth
  io::HitTable hits =
      io::simulate(detector, {.particles = int(count / hits_per_particle) + 5, .seed = seed}).hits;
  for (auto* column : {&hits.x, &hits.y, &hits.z}) column->resize(count);
  return {std::move(hits.x), std::move(hits.y), std::move(hits.z)};
}

/// A file under SAGITTA_DATA_DIR, if that is set.
inline std::optional<std::string> real_file(const std::string& name) {
  const char* const folder = std::getenv("SAGITTA_DATA_DIR");
  return folder == nullptr ? std::nullopt : std::optional(folder + ("/" + name));
}

inline const char* const real_event = "trackml/event000021000-hits.csv.gz";

/// One middle, point 0, with this many bottoms and tops, each of which makes a doublet with it.
inline PointTable crowd(int bottoms, int tops) {
  Dice dice(7);
  PointTable points;
  points.add(80, 0, 0);
  for (int i = 0; i < bottoms + tops; ++i) {
    const float r = i < bottoms ? dice.between(40, 41) : dice.between(120, 132);
    const float phi = dice.between(-0.04F, 0.04F);
    add_polar(points, r, phi, (r - 80) * dice.between(-2.5F, 2.5F));
  }
  return points;
}

template <class Space>
struct PointsOn {
  using View = Kokkos::View<float*, typename Space::memory_space>;
  View x, y, z, variance_r, variance_z;

  PointsOn(const Space& exec, const PointTable& points)
      : x(to_device(exec, points.x)),
        y(to_device(exec, points.y)),
        z(to_device(exec, points.z)),
        variance_r(to_device(exec, points.variance_r)),
        variance_z(to_device(exec, points.variance_z)) {}

  operator SpacePoints<Space>() const { return {x, y, z, variance_r, variance_z}; }
};

/// The seeds that a fixture's back end finds, with the caller's cuts if there are any.
template <class Fixture, class... Cuts>
SeedList seeds_on(Fixture& on, const PointTable& points, const SeedOptions& options = {},
                  const Cuts&... cuts) {
  return to_host(on.exec,
                 find_seeds(on.exec, on.work, PointsOn(on.exec, points), options, cuts...));
}

inline SeedList defined_seeds(const PointTable& points, const SeedOptions& options,
                              const reference::AnyCuts& cuts, int every = 1) {
  return reference::find_seeds({points.x, points.y, points.z, points.variance_r, points.variance_z},
                               options, cuts, every);
}

inline SeedList defined_seeds(const PointTable& points, const SeedOptions& options = {},
                              int every = 1) {
  return defined_seeds(points, options, reference::builtin_cuts(options), every);
}

inline SeedList of_every(int every, SeedList seeds) {
  std::erase_if(seeds, [every](const TripletSeed& seed) { return seed.middle % every != 0; });
  return seeds;
}

using Triple = std::array<int, 3>;

inline std::vector<Triple> triples(const SeedList& seeds) {
  std::vector<Triple> all;
  for (const TripletSeed& seed : seeds) all.push_back({seed.bottom, seed.middle, seed.top});
  return all;
}

/// The share of `theirs` that is among `ours`.
inline double share_found(const std::vector<Triple>& theirs, std::vector<Triple> ours) {
  std::sort(ours.begin(), ours.end());
  const auto found = std::count_if(theirs.begin(), theirs.end(), [&](const Triple& triple) {
    return std::binary_search(ours.begin(), ours.end(), triple);
  });
  return static_cast<double>(found) / static_cast<double>(theirs.size());
}

}  // namespace sagitta::test
