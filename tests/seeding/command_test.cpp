#include "support/command.hpp"

#include <gmock/gmock.h>

#include <sagitta/spaces.hpp>

namespace sagitta::test {
namespace {

using testing::HasSubstr;

const char* const header = "bottom,middle,top,weight\n";
const char* const four_points = "hit_id,z,y,x\n7,0,0,110\n8,0,0,70\n9,0,0,30\n5,0,0,100\n";

/// The rows below the header.
std::string seeded(const std::string& text, const std::string& options = "") {
  const Folder folder;
  folder.write("in", text);
  const Outcome outcome = run_in(folder, "sagitta seed " + options + " in -o out");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(folder.read("out"), testing::StartsWith(header));
  return folder.read("out").erase(0, std::string(header).size());
}

TEST(SeedCommand, WritesRowsAndWeightsOnEveryBackend) {
  EnabledSpaces::for_each([](auto space) {
    const std::string name(backend_name<typename decltype(space)::type>());
    EXPECT_EQ(seeded(four_points, "--backend " + name), "2,1,0,400\n2,1,3,400\n");
  });
  EXPECT_EQ(seeded("x,y,z\n"), "");
}

TEST(SeedCommand, AppliesSettingsToThePresetWhereverTheyStand) {
  EXPECT_EQ(seeded(four_points, "--preset generic"), "2,1,0,200\n1,3,0,0\n");
  EXPECT_EQ(seeded(four_points, "--set min_dr=15 --preset generic"), "2,1,0,200\n");
  EXPECT_EQ(seeded(four_points, "--set seeds_per_middle=1 --set atlas_cuts=false"), "2,1,0,200\n");
}

TEST(SeedCommand, ReadsVariancesWhereTheFileHasThem) {
  EXPECT_EQ(seeded("x,y,z\n30,0,0\n70,0,0\n100,0,1\n"), "");
  EXPECT_EQ(seeded("x,y,z,variance_z\n30,0,0,0\n70,0,0,0\n100,0,1,2\n"), "0,1,2,200\n");
}

TEST(SeedCommand, RefusesBadInputAndLeavesTheOutputAlone) {
  const Folder folder;
  folder.write("good", four_points);
  folder.write("nan", "x,y,z\n1,2,3\n4,nan,6\n");
  folder.write("negative", "x,y,z,variance_r\n1,2,3,-1\n");
  folder.write("out", "earlier");
  for (const auto& [arguments, message] :
       {std::pair{"nan", "nan:3: y is 'nan'"},
        {"negative", "negative:2: variance_r"},
        {"good --preset cms", "--preset"},
        {"good --set min_pt", "KEY=VALUE"},
        {"good --set minpt=1", "no key 'minpt'; the keys are max_r,"},
        {"good --set min_pt=1GeV", "min_pt is '1GeV'"},
        {"good --set seeds_per_middle=1.5", "seeds_per_middle is '1.5'"},
        {"good --set atlas_cuts=maybe", "true or false"},
        {"good --set max_dr=5", "below max_dr"}}) {
    const Outcome outcome = run_in(folder, std::string("sagitta seed -o out ") + arguments);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(folder.read("out"), "earlier");
}

}  // namespace
}  // namespace sagitta::test
