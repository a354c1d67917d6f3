#include <cmath>
#include <cstdlib>
#include <future>
#include <random>

#include "events.hpp"
#include "support/tool_probe.hpp"

namespace sagitta::test {
namespace {

using testing::HasSubstr;

SAGITTA_BACKEND_SUITE(Reconstruct);

/// As dense as a full event, in a slice that brute force can search.
io::SimulatedEvent dense_slice(std::uint64_t seed) {
  const double eta = -3.5 + static_cast<double>(seed % 8);
  return io::simulate(trackml().detector,
                      {.particles = 500, .seed = seed, .min_eta = eta - 0.2, .max_eta = eta + 0.2});
}

Detector with_random_cuts(Detector detector, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto one_of = [&](auto... values) {
    return std::array{values...}[random() % sizeof...(values)];
  };
  std::shuffle(detector.passes.begin(), detector.passes.end(), random);
  detector.passes.resize(3);
  for (Pass& pass : detector.passes) {
    pass.min_event_hits = 0;
    pass.cuts = {.seeding = one_of(Seeding::cells, Seeding::cells, Seeding::neighbours),
                 .min_pt = one_of(0.1F, 0.3F, 1.0F),
                 .max_z0 = one_of(30.0F, 300.0F),
                 .impact = one_of(0.0F, 0.5F, 8.0F),
                 .min_seed_score = one_of(-9.0F, 2.0F),
                 .thin_chains = one_of(true, false),
                 .max_holes = one_of(0, 1, 5),
                 .min_score = one_of(-20.0F, 10.0F),
                 .max_shared = one_of(0, 1, 9)};
    if (pass.cuts.seeding == Seeding::cells) pass.cuts.seeds_per_hit = one_of(1, 3);
  }
  detector.max_merge_chi2 = one_of(0.0F, 100.0F);
  return detector;
}

reference::FoundTracks found_on_serial(const io::HitTable& hits, const Detector& detector) {
  const Kokkos::Serial serial;
  Workspace work(serial);
  return found_by(serial, work, hits, detector);
}

TYPED_TEST(Reconstruct, EqualsTheReference) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    const io::HitTable hits = dense_slice(seed).hits;
    for (const Detector& detector :
         {trackml().detector, with_random_cuts(trackml().detector, seed)}) {
      expect_same(found_by(this->exec, this->work, hits, detector),
                  reference::reconstruct(columns_of(hits), detector));
    }
  }
}

TYPED_TEST(Reconstruct, EqualsTheReferenceWhereHitsHaveHundredsOfCells) {
  Detector detector = four_barrels();
  for (Layer& layer : detector.layers) layer.material = 0.001F;
  detector.beam.sigma_z = 30;
  detector.passes[0].cuts = {
      .min_pt = 0.13F, .max_z0 = 100, .min_seed_score = -9, .seeds_per_hit = 3, .min_score = -30};
  for (const double eta : {0.0, 1.5}) {
    const io::HitTable hits =
        io::simulate(detector, {.particles = 2500, .min_eta = eta - 0.02, .max_eta = eta + 0.02})
            .hits;
    const reference::FoundTracks found = found_by(this->exec, this->work, hits, detector);
    expect_same(found, reference::reconstruct(columns_of(hits), detector));
    EXPECT_GT(found.hits.size(), 200U);
  }
}

TYPED_TEST(Reconstruct, OnlyLargeEventsGetThePassesForCrowds) {
  const io::HitTable hits = dense_slice(3).hits;
  const auto found_from = [&](int min_event_hits) {
    Detector detector = trackml().detector;
    for (Pass& pass : detector.passes) {
      if (pass.min_event_hits > 0) pass.min_event_hits = min_event_hits;
    }
    reference::FoundTracks found = found_by(this->exec, this->work, hits, detector);
    expect_same(found, reference::reconstruct(columns_of(hits), detector));
    return found.labels;
  };
  const auto count = static_cast<int>(hits.x.size());
  EXPECT_EQ(found_from(count + 1), found_from(10 * count));
  EXPECT_NE(found_from(count), found_from(count + 1));
}

TYPED_TEST(Reconstruct, FindsMostParticlesOfACrowdedBarrel) {
  // Six times the usual density. Without the passes for crowds, the efficiency is 0.85.
  const io::SimulatedEvent event = io::simulate(
      trackml().detector, {.particles = 15'000, .seed = 5, .min_eta = -1, .max_eta = 1});
  const io::Tally tally =
      io::score(event.truth,
                found_by(this->exec, this->work, event.hits, trackml().detector).labels)
          .total;
  EXPECT_GT(tally.efficiency(), 0.95);
  EXPECT_LT(tally.fake_rate(), 0.01);
}

TYPED_TEST(Reconstruct, FindsNearlyAllSimulatedParticles) {
  const io::SimulatedEvent event = event_in(trackml(), 4000, 11);
  const io::Score score = io::score(
      event.truth, found_by(this->exec, this->work, event.hits, trackml().detector).labels);
  EXPECT_GT(score.trackml_score, 0.975);
  EXPECT_GT(score.total.efficiency(), 0.98);
  EXPECT_LT(score.total.fake_rate(), 0.01);
  EXPECT_LT(score.total.duplicate_rate(), 0.01);
}

TYPED_TEST(Reconstruct, GivesSerialsBytesOnARealEvent) {
  const char* const folder = std::getenv("SAGITTA_DATA_DIR");
  if (folder == nullptr) GTEST_SKIP() << "SAGITTA_DATA_DIR is unset";
  const Detector& detector = trackml().detector;
  const io::HitTable hits =
      io::read_hits(std::string(folder) + "/trackml/event000021000-hits.csv.gz", detector);
  const reference::FoundTracks expected = found_on_serial(hits, detector);
  EXPECT_GT(expected.hits.size(), 8200U);
  for (int run = 0; run < 2; ++run)
    expect_same(found_by(this->exec, this->work, hits, detector), expected);
}

TYPED_TEST(Reconstruct, NoHitsOrOneGiveNoTracks) {
  for (const io::DetectorFile* file : {&trackml(), &tpc()}) {
    io::HitTable hits;
    expect_same(found_by(this->exec, this->work, hits, file->detector), {});
    add_hit(hits, file->detector.layers[0].position, 0, 0, 0);
    expect_same(found_by(this->exec, this->work, hits, file->detector), {{0}, {}, {}});
  }
}

TYPED_TEST(Reconstruct, NamesTheFirstBadHitAndLeavesNoTracks) {
  const io::HitTable good = event_in(trackml(), 100, 1).hits;
  Tracks<TypeParam> tracks;
  const auto error_after = [&](auto spoil) {
    reconstruct(this->exec, this->work, DeviceHits(this->exec, good), trackml().detector, tracks);
    io::HitTable hits = good;
    hits.z[900] = NAN;
    spoil(hits);
    std::string error = error_of([&] {
      reconstruct(this->exec, this->work, DeviceHits(this->exec, hits), trackml().detector, tracks);
    });
    EXPECT_EQ(tracks.count + tracks.labels.size(), 0);
    return error;
  };
  using Table = io::HitTable;
  const int beam_pipe = 48;
  EXPECT_EQ(error_after([](Table&) {}), "z[900] is not finite");
  EXPECT_EQ(error_after([](Table& hits) { hits.x[7] = INFINITY; }), "x[7] is not finite");
  EXPECT_EQ(error_after([](Table& hits) { hits.y[0] = NAN; }), "y[0] is not finite");
  for (const int layer : {-1, beam_pipe, 1000}) {
    EXPECT_THAT(error_after([=](Table& hits) { hits.layer[5] = layer; }),
                HasSubstr("layer[5] is not one of"));
  }
  EXPECT_THAT(error_after([](Table& hits) { hits.x[3] = hits.z[3] = 3e38F; }),
              HasSubstr("layer[3] does not pass through the hit"));
  EXPECT_THAT(error_after([](Table& hits) { hits.y.pop_back(); }), HasSubstr("must have one size"));
}

TYPED_TEST(Reconstruct, HitsFarAlongALayerOrOnTheAxisAreHarmless) {
  io::HitTable hits = event_in(trackml(), 200, 2).hits;
  for (int layer = 0; layer < 4; ++layer)
    add_hit(hits, trackml().detector.layers[layer].position, 0, 3e38, layer);
  for (int layer = 11; layer < 18; ++layer) {
    for (const double x : {0.0, 1e-30, 3e38})
      add_hit(hits, x, 0, trackml().detector.layers[layer].position, layer);
  }
  const reference::FoundTracks found = found_by(this->exec, this->work, hits, trackml().detector);
  expect_same(found, reference::reconstruct(columns_of(hits), trackml().detector));
  EXPECT_GT(found.hits.size(), 180U);
}

TYPED_TEST(Reconstruct, RefusesAnImpossibleDetector) {
  Detector detector = four_barrels();
  const auto error = [&] {
    return error_of([&] { found_by(this->exec, this->work, {}, detector); });
  };
  detector.passes[0].cuts.min_pt = 0;
  EXPECT_THAT(error(), HasSubstr("passes[0].min_pt is 0"));
  detector.passes[0].cuts.min_pt = 1;
  detector.passes[0].min_event_hits = 5;
  EXPECT_THAT(error(), HasSubstr("no passes for events of every size"));
  detector.passes.clear();
  EXPECT_THAT(error(), HasSubstr("no passes"));
}

TYPED_TEST(Reconstruct, ReadsStridedViews) {
  const io::HitTable hits = event_in(trackml(), 200, 3).hits;
  std::vector<float> rows;
  for (std::size_t i = 0; i < hits.x.size(); ++i)
    rows.insert(rows.end(), {hits.x[i], hits.y[i], hits.z[i]});
  const auto flat = to_device(this->exec, rows);
  const Kokkos::View<float* [3], Kokkos::LayoutRight, typename TypeParam::memory_space> points(
      flat.data(), hits.x.size());
  const auto column = [&](int axis) { return Kokkos::subview(points, Kokkos::ALL, axis); };
  const auto tracks = reconstruct(
      this->exec, this->work, {column(0), column(1), column(2), to_device(this->exec, hits.layer)},
      trackml().detector);
  EXPECT_EQ(to_host(this->exec, tracks.labels),
            reference::reconstruct(columns_of(hits), trackml().detector).labels);
}

TYPED_TEST(Reconstruct, AWarmCallAllocatesNothingAndWaitsOnce) {
  for (const io::DetectorFile* file : {&trackml(), &tpc()}) {
    const DeviceHits hits(this->exec, event_in(*file, 300, 4).hits);
    Tracks<TypeParam> tracks;
    reconstruct(this->exec, this->work, hits, file->detector, tracks);
    const ToolEvents seen =
        watch([&] { reconstruct(this->exec, this->work, hits, file->detector, tracks); });
    EXPECT_TRUE(stays_local(seen));
    if (!runs_on_host<TypeParam>) {
      EXPECT_THAT(seen.instance_fences, testing::ElementsAre("sagitta::tracking::wait"));
    }
    EXPECT_GT(tracks.count, 270);
  }
}

TYPED_TEST(Reconstruct, KeepsMoreThan65536Tracks) {
  const io::SimulatedEvent event = io::simulate(
      four_barrels(), {.particles = 70'000, .min_pt = 1, .min_eta = -2, .max_eta = 2, .noise = 0});
  const reference::FoundTracks found = found_by(this->exec, this->work, event.hits, four_barrels());
  // So many seeds get fewer of a GPU's lanes each.
  expect_same(found, found_on_serial(event.hits, four_barrels()));
  const io::Tally tally = io::score(event.truth, found.labels).total;
  EXPECT_GT(tally.found, 69'900);
  EXPECT_EQ(tally.fakes, 0);
}

TYPED_TEST(Reconstruct, KeepsATrackAmongThousandsOfDoubletsOnEachHit) {
  io::HitTable hits;
  for (int i = 1; i <= 5000; ++i) {
    const double phi = 0.005 + 4e-6 * i;
    add_hit(hits, 100 * std::cos(phi), 100 * std::sin(phi), 0, 0);
  }
  for (int i = 1; i <= 30; ++i)
    add_hit(hits, 200 * std::cos(1e-4 * i), 200 * std::sin(1e-4 * i), 0.5, 1);
  for (int layer = 0; layer < 4; ++layer) add_hit(hits, 100.0 * (layer + 1), 0, 0, layer);
  const reference::FoundTracks found = found_by(this->exec, this->work, hits, four_barrels());
  EXPECT_THAT(found.hits, testing::ElementsAre(testing::ElementsAre(5030, 5031, 5032, 5033)));
}

TYPED_TEST(Reconstruct, RefusesAnEventThatIsTooCrowded) {
  io::HitTable hits;
  for (int i = 0; i < 200'000; ++i) add_hit(hits, 100.0 * (1 + i % 4), 0, 0, i % 4);
  EXPECT_THAT(error_of([&] { found_by(this->exec, this->work, hits, four_barrels()); }),
              HasSubstr("too crowded"));
}

TYPED_TEST(Reconstruct, TakesAsManyHitsAsTheDetectorAllows) {
  const io::HitTable hits = io::simulate(four_barrels(), {.particles = 10, .min_pt = 1}).hits;
  Detector detector = four_barrels();
  const auto error = [&] {
    return error_of([&] { found_by(this->exec, this->work, hits, detector); });
  };
  detector.max_hits = static_cast<int>(hits.x.size());
  EXPECT_EQ(error(), "no error");
  --detector.max_hits;
  EXPECT_THAT(error(), HasSubstr("max_hits is " + std::to_string(detector.max_hits)));
}

TEST(ReconstructOnThreads, EachInstanceGetsItsOwnResult) {
  const auto run = [](std::uint64_t seed) {
    const io::HitTable hits = dense_slice(seed).hits;
    const auto exec = detail::two_instances(Kokkos::Serial())[seed % 2];
    Workspace work(exec);
    expect_same(found_by(exec, work, hits, trackml().detector),
                reference::reconstruct(columns_of(hits), trackml().detector));
  };
  auto other = std::async(std::launch::async, run, 20);
  run(21);
  other.get();
}

}  // namespace
}  // namespace sagitta::test
