// Triplet seeding as the choice of a tracking pass.

#include <gmock/gmock.h>

#include <sagitta/io/detector_file.hpp>
#include <sagitta/io/score.hpp>
#include <sagitta/reference/tracking.hpp>
#include <sagitta/tracking.hpp>

#include "support/backends.hpp"
#include "support/tool_probe.hpp"
#include "tracking/device_hits.hpp"

namespace sagitta::test {
namespace {

SAGITTA_BACKEND_SUITE(TripletPass);

/// The TrackML detector with two passes on its pixels.
Detector seeded_by(const std::string& seeding) {
  std::string text = io::load_detector_file("trackml").text_without_tuned_passes;
  for (const char* cuts : {"min_pt = 0.5\nmin_layers = 5", "min_pt = 0.15\nseeds_per_hit = 2"}) {
    text += "[[pass]]\nseeding = '" + seeding + "'\n" + cuts + R"(
pairs = ["8:2 8:4 8:6 8:8", "8:2 9:2", "8:2 7:14", "8:4 9:2 9:4 9:6 9:8", "8:4 7:14 7:12 7:10 7:8"]
)";
  }
  return io::parse_detector_file(text, "test").detector;
}

TYPED_TEST(TripletPass, FindsTracksAsWellAsCellsDoAndEqualsTheReference) {
  const Detector detector = seeded_by("triplets");
  ASSERT_EQ(detector.passes.end()[-2].cuts.seeding, Seeding::triplets);
  const io::SimulatedEvent event = io::simulate(detector, {.particles = 300});
  const DeviceHits hits(this->exec, event.hits);
  const auto labels_by = [&](const Detector& chosen) {
    return to_host(this->exec, reconstruct(this->exec, this->work, hits, chosen).labels);
  };
  const std::vector<int> labels = labels_by(detector);
  const io::HitTable& table = event.hits;
  EXPECT_EQ(labels,
            reference::reconstruct({table.x, table.y, table.z, table.layer}, detector).labels);

  const io::Tally ours = io::score(event.truth, labels).total;
  const io::Tally by_cells = io::score(event.truth, labels_by(seeded_by("cells"))).total;
  EXPECT_GT(ours.efficiency(), 0.85);
  EXPECT_GT(ours.efficiency(), by_cells.efficiency() - 0.02);
  EXPECT_LT(ours.fake_rate(), 0.02);
}

TYPED_TEST(TripletPass, TakesAnEmptyEventAndAllocatesNothingOnceWarm) {
  const Detector detector = seeded_by("triplets");
  Tracks<TypeParam> tracks;
  reconstruct(this->exec, this->work, DeviceHits(this->exec, {}), detector, tracks);
  EXPECT_EQ(tracks.count, 0);
  const DeviceHits hits(this->exec, io::simulate(detector, {.particles = 50}).hits);
  const auto call = [&] { reconstruct(this->exec, this->work, hits, detector, tracks); };
  call();
  EXPECT_TRUE(stays_local(watch(call)));
  EXPECT_GT(tracks.count, 30);
}

}  // namespace
}  // namespace sagitta::test
