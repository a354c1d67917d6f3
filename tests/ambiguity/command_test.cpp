#include "support/command.hpp"

#include <gmock/gmock.h>

#include <sagitta/io/candidates.hpp>
#include <sagitta/spaces.hpp>

namespace sagitta::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const char* const four_candidates = "0.9 1 2 3 4\n0.1 3 4 5\n0.5 7 8\n0.7 4 9 10\n";

std::string resolved(const std::string& text, const std::string& options = "") {
  const Folder folder;
  folder.write("in", text);
  const Outcome outcome = run_in(folder, "sagitta resolve in -o out " + options);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(folder.names(), ElementsAre("in", "out"));
  return folder.read("out");
}

std::string refusal_of(const std::string& text) {
  const Folder folder;
  return error_of([&] { io::read_candidates(folder.write("in", text)); });
}

TEST(CandidatesFile, IsReadHoweverItIsSpaced) {
  const Folder folder;
  const io::CandidateList list = io::read_candidates(folder.write(
      "in",
      "\xEF\xBB\xBF# pval ids\r\n\r\n 5E-1\t1  18446744073709551615 \r\n0.25\r\n\t\r\n1 7.0"));
  EXPECT_THAT(list.offsets, ElementsAre(0, 2, 2, 3));
  EXPECT_THAT(list.ids, ElementsAre(1U, 18446744073709551615U, 7U));
  EXPECT_THAT(list.quality, ElementsAre(0.5F, 0.25F, 1.0F));
}

TEST(CandidatesFile, NamesTheLineAndTheCause) {
  EXPECT_THAT(refusal_of("0.5 1\n\nnan 1 2\n"),
              HasSubstr("in:3: p-value is 'nan', which is not finite"));
  EXPECT_THAT(refusal_of("pval ids\n"),
              HasSubstr("in:1: p-value is 'pval', which is not a number"));
  EXPECT_THAT(refusal_of("0.5,1,2\n"), HasSubstr("separate numbers by spaces or tabs"));
  EXPECT_THAT(refusal_of("0,5 1 2\n"), HasSubstr("decimal point"));
  for (const std::string id : {"-1", "2.5", "18446744073709551616"}) {
    EXPECT_THAT(refusal_of("0.5 1 " + id), HasSubstr("in:1: measurement id is '" + id + "'"));
  }
}

TEST(ResolveCommand, WritesTheKeptIndicesOnEveryBackend) {
  EnabledSpaces::for_each([](auto space) {
    const std::string name(backend_name<typename decltype(space)::type>());
    EXPECT_EQ(resolved(four_candidates, "--backend " + name), "0\n");
  });
  EXPECT_EQ(resolved(""), "");
}

TEST(ResolveCommand, PassesEachOptionOn) {
  EXPECT_EQ(resolved(four_candidates, "--min-measurements 2"), "0\n2\n");
  EXPECT_EQ(resolved(four_candidates, "--max-shared 2"), "0\n3\n");
  EXPECT_EQ(resolved(four_candidates, "--max-iterations 0"), "0\n1\n3\n");
  EXPECT_EQ(resolved("1.5 1 2 3\n4 3 4 5\n", "--ties acts"), "0\n");
}

TEST(ResolveCommand, RefusesBadInputAndLeavesTheOutputAlone) {
  const Folder folder;
  folder.write("good", four_candidates);
  folder.write("bad", "0.5 1 2 3\ninf 4 5 6\n");
  folder.write("out", "earlier");
  for (const auto& [arguments, message] : {std::pair{"bad", "bad:2: p-value"},
                                           {"bad --ties acts", "bad:2: chi2/ndf"},
                                           {"good --max-shared 0", "max_shared is 0"},
                                           {"good --ties coin", "--ties"}}) {
    const Outcome outcome = run_in(folder, std::string("sagitta resolve -o out ") + arguments);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(folder.read("out"), "earlier");
}

}  // namespace
}  // namespace sagitta::test
