#pragma once

// Triplet seeding by trying every pair of points, and every pair of a middle's doublets.

#include <functional>
#include <sagitta/seed_cuts.hpp>
#include <sagitta/seeding_options.hpp>
#include <span>
#include <vector>

namespace sagitta::reference {

/// An empty variance stands for zeros.
struct SeedingPoints {
  std::span<const float> x;
  std::span<const float> y;
  std::span<const float> z;
  std::span<const float> variance_r = {};
  std::span<const float> variance_z = {};
};

/// Any cuts, with the hooks that they lack filled in.
struct AnyCuts {
  using Point = const SpacePoint&;
  using Veto = std::function<bool(float, Point, Point, Point)>;

  std::function<float(Point, Point, Point)> add_weight = [](Point, Point, Point) { return 0.0F; };
  Veto veto = [](float, Point, Point, Point) { return false; };
  Veto veto_further = veto;

  template <SeedCuts Cuts>
  AnyCuts(const Cuts& cuts) {
    if constexpr (Cuts::hooks.add_weight) {
      add_weight = [cuts](const auto&... points) { return cuts.add_weight(points...); };
    }
    if constexpr (Cuts::hooks.veto) {
      veto = [cuts](const auto&... seed) { return cuts.veto(seed...); };
    }
    if constexpr (Cuts::hooks.veto_further) {
      veto_further = [cuts](const auto&... seed) { return cuts.veto_further(seed...); };
    }
  }
};

/// AtlasCuts or none, as the options say.
AnyCuts builtin_cuts(const SeedOptions& options);

/// The seeds whose middle is a multiple of `every`, in the order of sagitta::find_seeds.
std::vector<TripletSeed> find_seeds(const SeedingPoints& points, const SeedOptions& options,
                                    const AnyCuts& cuts, int every = 1);

}  // namespace sagitta::reference
