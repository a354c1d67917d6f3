#include <gmock/gmock.h>

#include <sagitta/io/table_reader.hpp>

#include "documented_detector.hpp"
#include "support/command.hpp"

namespace sagitta::test {
namespace {

double figure(const std::string& summary, const std::string& name) {
  return std::stod(summary.substr(summary.find(name) + name.size()));
}

TEST(TuneCommand, TheDocumentedDetectorReaches95PercentOnAnotherEvent) {
  Folder folder;
  folder.write("mine.toml", documented_detector);
  const Outcome outcome = run_in(folder, R"(set -e
    sagitta simulate --detector mine.toml --particles 300 --seed 1 -o train
    sagitta tune train --detector mine.toml --rounds 1 -o tuned.toml
    sagitta simulate --detector tuned.toml --particles 500 --seed 2 -o check
    sagitta reconstruct check-hits.csv --detector tuned.toml -o tracks.csv --parameters fits.csv
    sagitta score check tracks.csv)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GE(figure(outcome.out, "efficiency"), 0.95);
  EXPECT_LE(figure(outcome.out, "fake_rate"), 0.02);
  EXPECT_THAT(folder.read("tuned.toml"), testing::StartsWith(documented_detector));

  io::TableReader fits(folder.path("fits.csv"), {"track_id", "theta", "cov_q_over_p_q_over_p"});
  int rows = 0;
  while (fits.next()) {
    EXPECT_EQ(fits.get<int>(0), ++rows);
    EXPECT_GT(fits.get<float>(1), 0);
    EXPECT_GT(fits.get<float>(2), 0);
  }
  EXPECT_GT(rows, 400);
}

TEST(TuneCommand, AnUntunedDetectorOrAnEmptyEventGetsAdvice) {
  Folder folder;
  folder.write("mine.toml", documented_detector);
  ASSERT_EQ(run_in(folder, "sagitta simulate --detector mine.toml --particles 0 -o e").status, 0);
  EXPECT_THAT(run_in(folder, "sagitta reconstruct e-hits.csv --detector mine.toml -o t.csv").err,
              testing::HasSubstr("`sagitta tune` derives them"));
  EXPECT_THAT(run_in(folder, "sagitta tune e --detector mine.toml -o t.toml").err,
              testing::HasSubstr("too few particles"));
}

}  // namespace
}  // namespace sagitta::test
