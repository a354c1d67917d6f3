// Describes a barrel of six layers in code, reconstructs a toy event in it, and prints the fits.

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <sagitta/tracking.hpp>
#include <sagitta/transfer.hpp>
#include <vector>

constexpr int particles = 200;
constexpr int layers = 6;
constexpr float tesla = 2;

sagitta::Detector make_barrel() {
  sagitta::Detector barrel;
  barrel.name = "barrel";
  barrel.field = sagitta::FieldTable::uniform(tesla);
  sagitta::Pass pass;
  for (int i = 0; i < layers; ++i) {
    barrel.layers.push_back({.layer_id = i,
                             .position = 40.0F + 60.0F * i,
                             .half_thickness = 1,
                             .min_v = -600,
                             .max_v = 600,
                             .resolution_u = 0.02F,
                             .resolution_v = 0.05F,
                             .material = 0.01F});
    if (i > 0) pass.pairs.push_back({.inner = i - 1, .outer = i});
  }
  barrel.passes = {pass};
  return barrel;
}

double true_pt(int particle) { return 1 + 0.02 * particle; }

/// Exact helices from the origin, one after another.
struct Event {
  std::vector<float> x, y, z;
  std::vector<int> layer;

  explicit Event(const sagitta::Detector& barrel) {
    for (int i = 0; i < particles; ++i) {
      const double radius = true_pt(i) / (sagitta::momentum_per_field_and_radius * tesla);
      for (int l = 0; l < layers; ++l) {
        const double r = barrel.layers[l].position;
        const double half_turn = std::asin(r / (2 * radius));
        const double phi = 2.4 * i + (i % 2 == 0 ? half_turn : -half_turn);
        x.push_back(r * std::cos(phi));
        y.push_back(r * std::sin(phi));
        z.push_back(2 * radius * half_turn * std::sin(5.0 * i));
        layer.push_back(l);
      }
    }
  }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  sagitta::Workspace work(exec);

  const sagitta::Detector barrel = make_barrel();
  const Event event(barrel);
  const auto x = sagitta::to_device(exec, event.x);
  const auto y = sagitta::to_device(exec, event.y);
  const auto z = sagitta::to_device(exec, event.z);
  const auto layer = sagitta::to_device(exec, event.layer);

  const auto tracks = sagitta::reconstruct(exec, work, {x, y, z, layer}, barrel);

  // Tracks come in the order of their lowest hit, which here is that of the particles.
  int right = 0;
  for (int i = 0; const sagitta::TrackFit& fit : sagitta::to_host(exec, tracks.fits)) {
    const double pt = std::sin(fit.theta) / std::abs(fit.q_over_p);
    if (i < 3) std::printf("Track %d has a pT of %.3f GeV, truly %.3f\n", i + 1, pt, true_pt(i));
    if (std::abs(pt / true_pt(i++) - 1) < 0.01) ++right;
  }
  std::printf("Found %d tracks of %d particles, %d with their pT within 1%%\n", tracks.count,
              particles, right);
  return right == particles ? 0 : 1;
}
