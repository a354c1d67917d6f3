#include <gmock/gmock.h>

#include <cmath>
#include <sagitta/io/display.hpp>
#include <sagitta/io/score.hpp>

#include "support/files.hpp"

namespace sagitta::io {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A character a hit. In `particles`, '1' is soft and central, '2' stiff and forward, and '0'
/// noise.
Score score_of(const std::string& particles, const std::string& tracks,
               const ScoreOptions& options = {}) {
  Truth truth{.hits = {}, .particles = {{.id = 1, .px = 0.25F}, {.id = 2, .py = 4, .pz = 20}}};
  std::vector<int> labels;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    truth.hits.push_back({.particle_id = particles[i] - '0', .weight = particles[i] - 48.0});
    labels.push_back(tracks.at(i) - '0');
  }
  return score(truth, labels, options);
}

TEST(Score, PerfectTracks) {
  const Score result = score_of("111122220", "555533330");
  EXPECT_EQ(result.trackml_score, 1);
  EXPECT_EQ(result.total, (Tally{.findable = 2, .found = 2, .tracks = 2}));
}

TEST(Score, BothMajoritiesAreStrict) {
  const Score half_of_track = score_of("11112222", "55555555");
  EXPECT_EQ(half_of_track.trackml_score, 0);
  EXPECT_EQ(half_of_track.total, (Tally{.findable = 2, .tracks = 1, .fakes = 1}));

  const Score half_of_particle = score_of("111111", "555000");
  EXPECT_EQ(half_of_particle.trackml_score, 0);
  EXPECT_EQ(half_of_particle.total, (Tally{.findable = 1, .tracks = 1}));
}

TEST(Score, OnlySharedHitsEarnTheirWeight) {
  EXPECT_DOUBLE_EQ(score_of("111122220", "555333305").trackml_score, (3 * 1 + 3 * 2) / 12.0);
}

TEST(Score, FurtherTracksOfAParticleAreDuplicates) {
  const Score result = score_of("1111111111111", "5555555666777");
  EXPECT_EQ(result.total, (Tally{.findable = 1, .found = 1, .tracks = 3, .duplicates = 2}));
  EXPECT_DOUBLE_EQ(result.total.duplicate_rate(), 2.0 / 3);
}

TEST(Score, NoiseTracksAreFakeAndPairsAreNotTracks) {
  const Score result = score_of("000001111", "555667777");
  EXPECT_EQ(result.total, (Tally{.findable = 1, .found = 1, .tracks = 2, .fakes = 1}));
  EXPECT_EQ(result.total.fake_rate(), 0.5);
}

TEST(Score, UnusedHitsAreNoTrack) {
  const Score result = score_of("1111", "0000");
  EXPECT_EQ(result.trackml_score, 0);
  EXPECT_EQ(result.total.efficiency(), 0);
  EXPECT_TRUE(std::isnan(result.total.fake_rate()));
  EXPECT_THAT(score_page(score_of("", ""), "empty"), Not(HasSubstr("nan")));
}

TEST(Score, OptionsChooseTheFindableParticles) {
  const Tally one_of_two{.findable = 1, .found = 1, .tracks = 2};
  EXPECT_EQ(score_of("1112222", "5556666").total, one_of_two);
  EXPECT_EQ(score_of("1112222", "5556666", {.min_hits = 3}).total.found, 2);
  EXPECT_EQ(score_of("1112222", "5556666", {.min_hits = 3, .min_pt = 1}).total, one_of_two);
}

TEST(Score, BinsFollowTheLeadingParticle) {
  const Score result = score_of("1111222200", "5555660066");
  const auto expect = [](const std::vector<ScoreBin>& bins, double found_low, double fake_low) {
    for (const ScoreBin& bin : bins) {
      const bool found = bin.low == found_low;
      const bool fake = bin.low == fake_low;
      EXPECT_EQ(bin.tally, (Tally{found || fake, found, found || fake, fake, 0})) << bin.low;
    }
  };
  expect(result.by_pt, 0.2, 3);
  expect(result.by_eta, 0, 2);
  EXPECT_THAT(score_tables(result), testing::ContainsRegex("3 to 5 +1 +0.0000 +1 +1.0000 +0.0000"));
}

TEST(Score, RefusesFilesThatDoNotBelongTogether) {
  const test::Folder folder;
  const auto problem = [&](const std::string& truth, const std::string& tracks) {
    return test::error_of([&] {
      read_tracks(folder.write("tracks", "hit_id,track_id\n" + tracks),
                  read_truth(folder.write("truth", "hit_id,particle_id\n" + truth),
                             folder.write("particles", "particle_id,px,py,pz\n9,1,0,0\n")));
    });
  };
  EXPECT_EQ(problem("1,9\n2,0\n", "2,5\n"), "no error");
  EXPECT_THAT(problem("1,9\n2,8\n", ""), HasSubstr("truth:3: particle_id 8 is not in"));
  EXPECT_THAT(problem("1,9\n1,9\n", ""), HasSubstr("truth:3: hit_id 1 is repeated from line 2"));
  EXPECT_THAT(problem("1,9\n", "1,5\n2,5\n"), HasSubstr("tracks:3: hit_id 2 is not in the truth"));
  EXPECT_THAT(problem("1,9\n", "1,5\n1,6\n"), HasSubstr("tracks:3: hit_id 1 is repeated"));
}

TEST(Pages, TitlesStayTextAndIdsStayExact) {
  const std::string title = "<b>a & b</b>{{data}}";
  Detector detector;
  detector.layers.emplace_back();
  const HitTable hits{{9007199254740993}, {1.5F}, {2}, {3}, {0}, {2}};
  const std::string display = display_page(detector, hits, std::vector<int>{0}, title);
  EXPECT_THAT(display, HasSubstr("id: '9007199254740993'"));
  for (const std::string& page : {display, score_page(score_of("1111", "5555"), title)}) {
    EXPECT_THAT(page, HasSubstr("<title>&#60;b&#62;a &#38; b&#60;/b&#62;{{data}}</title>"));
    EXPECT_THAT(page, Not(HasSubstr("<b>")));
    EXPECT_THAT(page, Not(HasSubstr("http"))) << "a page must need no other file";
  }
}

}  // namespace
}  // namespace sagitta::io
