#include <cmath>
#include <sagitta/chains.hpp>

#include "events.hpp"

namespace sagitta::test {
namespace {

using testing::HasSubstr;

SAGITTA_BACKEND_SUITE(Tpc);

/// A wedge that is as dense as a full event, and holds a sector border.
const io::SimulatedEvent& dense_wedge() {
  static const io::SimulatedEvent wedge = [] {
    io::SimulationOptions options = tpc().simulation;
    options.particles = 1500;
    options.min_eta = 0.3;
    options.max_eta = 0.48;
    const io::SimulatedEvent event = io::simulate(tpc().detector, options);
    return thinned(event, [&](std::size_t row) {
      return std::abs(std::atan2(event.hits.y[row], -event.hits.x[row])) < 0.3;
    });
  }();
  return wedge;
}

io::Tally tally_of(const io::SimulatedEvent& event, const reference::FoundTracks& found) {
  return io::score(event.truth, found.labels, {.min_hits = 70, .min_pt = 0.2}).total;
}

TYPED_TEST(Tpc, EqualsTheReference) {
  const io::HitTable& hits = dense_wedge().hits;
  const reference::FoundTracks found = found_by(this->exec, this->work, hits, tpc().detector);
  expect_same(found, reference::reconstruct(columns_of(hits), tpc().detector));
  EXPECT_GT(found.hits.size(), 150U);
}

TYPED_TEST(Tpc, EqualsTheReferenceWithThePassesForCrowds) {
  Detector detector = tpc().detector;
  for (Pass& pass : detector.passes) pass.min_event_hits = 0;
  const io::HitTable& hits = dense_wedge().hits;
  const reference::FoundTracks found = found_by(this->exec, this->work, hits, detector);
  expect_same(found, reference::reconstruct(columns_of(hits), detector));
  EXPECT_GT(found.hits.size(), 150U);
}

TYPED_TEST(Tpc, FindsSoftTracksThatEndInTheInnerRows) {
  io::SimulationOptions options = tpc().simulation;
  options.particles = 1000;
  options.min_pt = 0.09;
  options.pt_scale = 0.01;
  const io::SimulatedEvent event = io::simulate(tpc().detector, options);
  const reference::FoundTracks found = found_by(this->exec, this->work, event.hits, tpc().detector);
  const io::Tally tally = io::score(event.truth, found.labels).total;
  EXPECT_GT(tally.efficiency(), 0.99);
  EXPECT_EQ(tally.fakes, 0);
}

TYPED_TEST(Tpc, FindsNearlyAllParticlesOnce) {
  const io::SimulatedEvent event = event_in(tpc(), 1500, 5);
  const io::Tally tally =
      tally_of(event, found_by(this->exec, this->work, event.hits, tpc().detector));
  EXPECT_GT(tally.efficiency(), 0.998);
  EXPECT_LT(tally.fake_rate(), 0.002);
  EXPECT_LT(tally.duplicate_rate(), 0.01);
}

TYPED_TEST(Tpc, MergesThePiecesBetweenEmptyRows) {
  const io::SimulatedEvent whole = event_in(tpc(), 200, 6);
  const io::SimulatedEvent event =
      thinned(whole, [&](std::size_t row) { return whole.hits.layer[row] % 55 < 45; });
  const reference::FoundTracks found = found_by(this->exec, this->work, event.hits, tpc().detector);
  expect_same(found, reference::reconstruct(columns_of(event.hits), tpc().detector));
  EXPECT_GT(tally_of(event, found).efficiency(), 0.98);
  EXPECT_LT(tally_of(event, found).duplicate_rate(), 0.03);

  Detector unmerged = tpc().detector;
  unmerged.max_merge_chi2 = 0;
  EXPECT_GT(
      tally_of(event, found_by(this->exec, this->work, event.hits, unmerged)).duplicate_rate(),
      0.4);
}

TYPED_TEST(Tpc, BridgesADeadSector) {
  const io::SimulatedEvent whole = event_in(tpc(), 600, 7);
  const io::SimulatedEvent event = thinned(whole, [&](std::size_t row) {
    const double phi = std::atan2(whole.hits.y[row], whole.hits.x[row]);
    return phi < 0 || phi > 2 * M_PI / 18;
  });
  const io::Tally tally =
      tally_of(event, found_by(this->exec, this->work, event.hits, tpc().detector));
  EXPECT_GT(tally.efficiency(), 0.99);
  EXPECT_LT(tally.duplicate_rate(), 0.01);
  EXPECT_EQ(tally.fakes, 0);
}

TYPED_TEST(Tpc, PureNoiseGivesNoTracks) {
  io::SimulationOptions options = tpc().simulation;
  options.particles = 20;
  options.noise = 0.99;
  const io::SimulatedEvent mixed = io::simulate(tpc().detector, options);
  const io::SimulatedEvent noise =
      thinned(mixed, [&](std::size_t row) { return mixed.truth.hits[row].particle_id == 0; });
  ASSERT_GT(noise.hits.x.size(), 200'000U);
  EXPECT_THAT(found_by(this->exec, this->work, noise.hits, tpc().detector).hits,
              testing::IsEmpty());
}

TYPED_TEST(Tpc, ChainsEqualTheReference) {
  const io::HitTable& table = dense_wedge().hits;
  const DeviceHits hits(this->exec, table);
  for (const ChainOptions& options :
       {ChainOptions{},
        {.row_step = 1, .max_link_chi2 = 5, .min_chain = 6},
        {.row_step = 7, .min_pt = 0.3F, .max_z0 = 900, .impact = 20}}) {
    const auto chains =
        lists_of(this->exec, find_chains(this->exec, this->work, hits, tpc().detector, options));
    EXPECT_TRUE(chains == reference::find_chains(columns_of(table), tpc().detector, options));
    EXPECT_GT(chains.size(), 100U);
  }
}

TYPED_TEST(Tpc, ALineOfHitsGivesOneChainOfEvenRowsAndOneOfOdd) {
  io::HitTable table;
  for (int row = 0; row < 12; ++row)
    add_hit(table, 0, tpc().detector.layers[row].position, 100, row);
  const auto chains =
      find_chains(this->exec, this->work, DeviceHits(this->exec, table), tpc().detector);
  // The outermost hits have no pair to pick.
  EXPECT_EQ(lists_of(this->exec, chains),
            (std::vector<reference::HitList>{{2, 4, 6, 8}, {3, 5, 7, 9}}));
}

TYPED_TEST(Tpc, ChainsTakeNoHitsAndRefuseBadInput) {
  io::HitTable table;
  const auto count = [&](const ChainOptions& options) {
    return lists_of(this->exec, find_chains(this->exec, this->work, DeviceHits(this->exec, table),
                                            tpc().detector, options))
        .size();
  };
  EXPECT_EQ(count({}), 0U);
  EXPECT_THAT(error_of([&] { count({.row_step = 80}); }), HasSubstr("row_step must"));
  EXPECT_THAT(error_of([&] { count({.min_chain = 2}); }), HasSubstr("min_chain is 2"));
  add_hit(table, 850, NAN, 0, 0);
  EXPECT_EQ(error_of([&] { count({}); }), "y[0] is not finite");
}

}  // namespace
}  // namespace sagitta::test
