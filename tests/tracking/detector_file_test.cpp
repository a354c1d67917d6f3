#include "events.hpp"

namespace sagitta::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const std::string small = R"([field]
bz = 1.5
[[volume]]
id = 3
shape = "Cylinder"
layer_ids = { from = 1, to = 7 }
position = { from = 100, to = 700 }
min_v = -500
max_v = [500, 500, 500, 600, 700, 800, 900]
resolution_u = 0.1
resolution_v = 0.2
material = 0.01
[pairs]
odd = ["3:1 3:3 ... 3:7"]
[[pass]]
pairs = ["odd", "3:1 3:2", "3:1 3:3"]
min_pt = 1
[beam]
sigma_z = 9
)";

std::string error_with(const std::string& from, const std::string& to) {
  std::string text = small;
  text.replace(text.find(from), from.size(), to);
  return error_of([&] { io::parse_detector_file(text, "d.toml"); });
}

TEST(DetectorFile, ReadsRangesListsAndChains) {
  const io::DetectorFile file = io::parse_detector_file(small, "folder/d.toml");
  const Detector& detector = file.detector;
  EXPECT_EQ(detector.name, "d");
  ASSERT_EQ(detector.layers.size(), 7U);
  EXPECT_EQ(detector.layers[3].layer_id, 4);
  EXPECT_EQ(detector.layers[3].position, 400);
  EXPECT_EQ(detector.layers[3].max_v, 600);
  EXPECT_THAT(detector.field.bz, testing::Each(1.5F));
  EXPECT_THAT(detector.passes.at(0).pairs,
              ElementsAre(LayerPair{0, 2}, LayerPair{2, 4}, LayerPair{4, 6}, LayerPair{0, 1}));
  EXPECT_EQ(detector.passes[0].cuts.min_pt, 1);

  const Detector bare = io::parse_detector_file(file.text_without_tuned_passes, "d.toml").detector;
  EXPECT_THAT(bare.passes, testing::IsEmpty());
  EXPECT_EQ(bare.beam.sigma_z, 9);
}

TEST(DetectorFile, AFixedPassRunsLastAndOutlivesTuning) {
  const io::DetectorFile file = io::parse_detector_file(
      "[[pass]]\nfixed = true\npairs = ['3:4 3:5 3:6']\nmin_pt = 7\n" + small, "d.toml");
  EXPECT_EQ(file.detector.passes.at(1).cuts.min_pt, 7);
  const Detector bare = io::parse_detector_file(file.text_without_tuned_passes, "d.toml").detector;
  ASSERT_EQ(bare.passes.size(), 1U);
  EXPECT_EQ(bare.passes[0].cuts.min_pt, 7);
  EXPECT_THAT(error_with("min_pt = 1", "fixed = true"),
              StartsWith("d.toml:16: pass.pairs has 'odd'"));
}

TEST(DetectorFile, APassForCrowdedEventsRunsFirst) {
  const std::string text =
      small + "\n[[pass]]\nfixed = true\npairs = ['3:4 3:5 3:6']\nmin_event_hits = 900\n";
  const std::vector<Pass> passes = io::parse_detector_file(text, "d.toml").detector.passes;
  ASSERT_EQ(passes.size(), 2U);
  EXPECT_EQ(passes[0].min_event_hits, 900);
  EXPECT_EQ(passes[1].min_event_hits, 0);
}

TEST(DetectorFile, NamesTheLineAndKeyOfEachFault) {
  const std::array<const char*, 3> cases[] = {
      {"bz = 1.5", "bz = 1,5", "d.toml:2: this is not TOML"},
      {"bz = 1.5", "bz = 0", "d.toml:2: field.bz is zero everywhere"},
      {"bz = 1.5", "bz = [[1, 1],\n[1]]", "d.toml:3: field.bz has a row of 1 values"},
      {"[field]\nbz = 1.5", "", "d.toml:1: field is missing"},
      {"id = 3", "id = 3.5", "d.toml:4: volume.id must be a whole number"},
      {"Cylinder", "cone", "d.toml:5: volume.shape must be"},
      {"to = 7 }", "to = 7000 }", "d.toml:6: volume.layer_ids must rise, through at most 1024"},
      {"{ from = 1, to = 7 }", "[1, 1, 2, 3, 4, 5, 6]",
       "d.toml:6: volume.layer_ids repeats the layer 3:1"},
      {"-500", "nan", "d.toml:8: volume.min_v is too large or not finite"},
      {"[500, 500,", "[", "d.toml:9: volume.max_v has 5 values for 7 layers"},
      {"resolution_u = 0.1", "resolution_u = -1",
       "d.toml:10: volume.resolution_u is -1 but must lie"},
      {"resolution_v = 0.2", "resolution_v = \"fine\"",
       "d.toml:11: volume.resolution_v must be a number"},
      {"material = 0.01", "", "d.toml:3: volume.material is missing"},
      {"3:7", "3:9", "d.toml:14: pairs.odd names '3:9'"},
      {"\"odd\", ", "\"even\", ", "d.toml:16: pass.pairs has 'even'"},
      {"\"odd\", ", "", "d.toml:16: pass.pairs can give no seed"},
      {"min_pt", "minpt", "d.toml:17: pass.'minpt' is not a known key"},
      {"min_pt = 1", "seeding = \"guess\"", "d.toml:17: pass.seeding must be"},
      {"[beam]", "[beem]", "d.toml:18: 'beem' is not a known key"}};
  for (const auto& [from, to, message] : cases)
    EXPECT_THAT(error_with(from, to), StartsWith(message));
}

TEST(DetectorFile, AnUnknownNameListsTheBuiltInOnes) {
  EXPECT_THAT(error_of([] { io::load_detector("atlas"); }),
              HasSubstr("built-in detectors are tpc, trackml"));
}

}  // namespace
}  // namespace sagitta::test
