#pragma once

#include <gmock/gmock.h>

#include <sagitta/io/detector_file.hpp>
#include <sagitta/io/score.hpp>
#include <sagitta/reference/tracking.hpp>
#include <sagitta/tracking.hpp>

#include "device_hits.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace sagitta::test {

inline const io::DetectorFile& trackml() {
  static const io::DetectorFile file = io::load_detector_file("trackml");
  return file;
}

inline const io::DetectorFile& tpc() {
  static const io::DetectorFile file = io::load_detector_file("tpc");
  return file;
}

inline io::SimulatedEvent event_in(const io::DetectorFile& file, int particles,
                                   std::uint64_t seed) {
  io::SimulationOptions options = file.simulation;
  options.particles = particles;
  options.seed = seed;
  return io::simulate(file.detector, options);
}

/// Four thin, precise barrels, whose tracks are quick to find.
inline Detector four_barrels() {
  Detector detector;
  for (const float radius : {100.0F, 200.0F, 300.0F, 400.0F}) {
    detector.layers.push_back({.position = radius,
                               .min_v = -2000,
                               .max_v = 2000,
                               .resolution_u = 0.005F,
                               .resolution_v = 0.005F,
                               .efficiency = 1});
  }
  detector.beam.sigma_z = 0.1F;
  detector.passes = {{{{0, 1}, {1, 2}},
                      {.min_pt = 0.9F,
                       .max_z0 = 1,
                       .impact = 0,
                       .max_link_chi2 = 30,
                       .min_layers = 4,
                       .min_score = 0}}};
  return detector;
}

/// Keeps the hits for which `keep(row)` holds.
template <class Keep>
io::SimulatedEvent thinned(const io::SimulatedEvent& event, Keep keep) {
  io::SimulatedEvent kept{.hits = {}, .truth = {.hits = {}, .particles = event.truth.particles}};
  for (std::size_t row = 0; row < event.hits.x.size(); ++row) {
    if (!keep(row)) continue;
    kept.hits.x.push_back(event.hits.x[row]);
    kept.hits.y.push_back(event.hits.y[row]);
    kept.hits.z.push_back(event.hits.z[row]);
    kept.hits.layer.push_back(event.hits.layer[row]);
    kept.truth.hits.push_back(event.truth.hits[row]);
  }
  return kept;
}

inline void add_hit(io::HitTable& hits, double x, double y, double z, int layer) {
  hits.x.push_back(static_cast<float>(x));
  hits.y.push_back(static_cast<float>(y));
  hits.z.push_back(static_cast<float>(z));
  hits.layer.push_back(layer);
}

inline reference::HitColumns columns_of(const io::HitTable& hits) {
  return {hits.x, hits.y, hits.z, hits.layer};
}

/// For a result with `count`, `offsets` and `hits`.
template <class Space, class Result>
std::vector<reference::HitList> lists_of(const Space& exec, const Result& result) {
  const std::vector<int> offsets = to_host(exec, result.offsets);
  const std::vector<int> hits = to_host(exec, result.hits);
  EXPECT_EQ(std::ssize(offsets), result.count + 1);
  EXPECT_EQ(offsets.back(), std::ssize(hits));
  std::vector<reference::HitList> lists(result.count);
  for (int i = 0; i < result.count; ++i)
    lists[i].assign(hits.begin() + offsets[i], hits.begin() + offsets[i + 1]);
  return lists;
}

template <class Space>
reference::FoundTracks found_by(const Space& exec, Workspace<Space>& work,
                                const io::HitTable& table, const Detector& detector) {
  const Tracks<Space> tracks = reconstruct(exec, work, DeviceHits(exec, table), detector);
  return {to_host(exec, tracks.labels), lists_of(exec, tracks), to_host(exec, tracks.fits)};
}

inline bool same_bytes(const std::vector<TrackFit>& a, const std::vector<TrackFit>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

inline void expect_same(const reference::FoundTracks& found,
                        const reference::FoundTracks& expected) {
  EXPECT_TRUE(found.labels == expected.labels);
  EXPECT_TRUE(found.hits == expected.hits);
  EXPECT_TRUE(same_bytes(found.fits, expected.fits));
}

}  // namespace sagitta::test
