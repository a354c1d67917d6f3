#include "support/command.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <sagitta/reference/sphere_workloads.hpp>
#include <sstream>

namespace sagitta::test {
namespace {

using testing::HasSubstr;

Outcome contacts_of(const std::string& text, const std::string& options = "") {
  const Folder folder;
  folder.write("in", text);
  return run_in(folder, "sagitta contacts in -o - " + options);
}

/// The pairs without their header, or else the message.
std::string answer(const std::string& text, const std::string& options = "") {
  const Outcome outcome = contacts_of(text, options);
  return outcome.status == 0 && outcome.out.starts_with("i,j\n") ? outcome.out.substr(4)
                                                                 : outcome.err;
}

std::string dump(const std::string& box, const std::string& atoms, int count = 3) {
  return "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n" + std::to_string(count) +
         "\nITEM: BOX BOUNDS " + box + "\nITEM: ATOMS " + atoms;
}

const std::string table = "radius,z,y,x\n1,0,0,9.5\n1,0,0,3\n1,0,0,0.5\n1,0,1,4\n";
const std::string cube = "\n-5 5\n-5 5\n-5 5";
const std::string atoms = "id x y z radius\n7 4.5 0 0 1\n8 -4.5 0 0 1\n9 4.5 0 1.5 1\n";

TEST(ContactsCommand, ListsSortedPairsOfATable) {
  EXPECT_EQ(answer(table), "1,3\n");
  EXPECT_EQ(answer(table, "--skin 0.6 --periodic 10,0,0"), "0,2\n1,2\n1,3\n");
  EXPECT_EQ(answer("x,y\n0,0\n1,1\n3,3\n", "--dimensions 2 --radius 1"), "0,1\n");
  EXPECT_EQ(answer("x,y,z,radius\n"), "");
  const std::string barely = "x,y,z,radius\n0,0,0,1\n1.999999999,0,0,1\n";
  EXPECT_EQ(answer(barely), "0,1\n");
  EXPECT_EQ(answer(barely, "--precision float"), "");
}

TEST(ContactsCommand, HonoursADumpsBoxAndColumns) {
  EXPECT_EQ(answer(dump("pp ff fs" + cube, atoms)), "0,1\n0,2\n1,2\n");
  EXPECT_EQ(answer(dump("ff pp pp" + cube, atoms)), "0,2\n");
  EXPECT_EQ(answer(dump("pp pp pp" + cube, atoms), "--periodic 0,0,0"), "0,2\n");
  EXPECT_EQ(answer(dump("pp pp pp" + cube, "xs ys zs diameter\n.95 0 0 2\n.05 0 0 2\n.7 0 0 2\n")),
            "0,1\n");
  EXPECT_EQ(answer(dump("pp pp pp\n0 9\n0 9\n-0.5 0.5", "xu yu zu\n1 1 0\n19 2 0\n5 5 0\n"),
                   "--radius 1"),
            "0,1\n");
  EXPECT_EQ(answer(dump("xy xz yz ff ff ff\n0 15 5\n0 10 0\n0 10 0",
                        "xs ys zs radius\n0.5 0 0 5.1\n0 1 0 5.1\n0 0 1 0\n")),
            "0,1\n");
  EXPECT_EQ(answer(dump("pp pp pp" + cube, "x y z radius\n", 0)), "");
}

TEST(ContactsCommand, AsksWhichFrame) {
  const std::string two = dump("ff ff ff" + cube, atoms) + dump("pp ff ff" + cube, atoms);
  EXPECT_THAT(answer(two), HasSubstr("has 2 frames; choose with --frame"));
  EXPECT_THAT(answer(two, "--frame 2"), HasSubstr("from 0 to 1"));
  EXPECT_EQ(answer(two, "--frame 0"), "0,2\n");
  EXPECT_EQ(answer(two, "--frame last"), "0,1\n0,2\n1,2\n");
}

TEST(ContactsCommand, NamesTheCauseOfARefusal) {
  EXPECT_THAT(answer(table + "-1,0,0,0\n"), HasSubstr("in:6: radius is -1, which is negative"));
  EXPECT_THAT(answer(table + "1,0,nan,0\n"), HasSubstr("in:6: y is 'nan'"));
  EXPECT_THAT(answer(table, "--periodic 3,0,0"), HasSubstr("along x is 3, too short"));
  EXPECT_THAT(answer(table, "--periodic 3,3"), HasSubstr("three sides"));
  EXPECT_THAT(answer(table, "--skin -1"), HasSubstr("skin is -1"));
  EXPECT_THAT(answer(table, "--max-pairs 0"), HasSubstr("max_pairs is 0"));
  EXPECT_THAT(answer(dump("ff ff ff" + cube, atoms, 4)), HasSubstr("in:9: 3 rows follow"));
  EXPECT_THAT(answer(dump("ff ff ff" + cube, atoms + "1 2\n", 4)), HasSubstr("in:13: the row has"));
  EXPECT_THAT(answer(dump(cube, atoms)), HasSubstr("give --periodic"));
  EXPECT_THAT(answer(dump("ff ff ff" + cube, "x y z\n", 0)), HasSubstr("give --radius"));
  EXPECT_THAT(answer(dump("xy xz yz pp pp pp\n0 15 5\n0 10 0\n0 10 0", atoms)),
              HasSubstr("tilted"));
  EXPECT_THAT(answer("ITEM: TIMESTEP\n0\n"), HasSubstr("cut short"));
}

TEST(ContactsCommand, ARefusalKeepsTheEarlierOutput) {
  const Folder folder;
  folder.write("in", table);
  folder.write("out", "earlier");
  EXPECT_EQ(run_in(folder, "sagitta contacts in --periodic 1,1,1 -o out").status, 1);
  EXPECT_EQ(folder.read("out"), "earlier");
}

TEST(ContactsCommand, FindsThePairsOfARealPacking) {
  const char* const data = std::getenv("SAGITTA_DATA_DIR");
  if (data == nullptr) GTEST_SKIP() << "SAGITTA_DATA_DIR is unset";
  const std::string path = std::filesystem::absolute(data) / "spheres/polydisperse.dump.gz";
  std::istringstream rows(run_in(Folder(), "sagitta contacts '" + path + "' -o -").out.substr(4));
  reference::PairDigest digest;
  char comma = 0;
  for (std::uint64_t i = 0, j = 0; rows >> i >> comma >> j;) digest.add(i, j);
  EXPECT_EQ(digest, (reference::PairDigest{56'836, 9286450551592U}));
}

}  // namespace
}  // namespace sagitta::test
