#include <cmath>
#include <map>
#include <sagitta/fitting.hpp>
#include <sagitta/random.hpp>

#include "events.hpp"

namespace sagitta::test {
namespace {

using reference::HitList;
using testing::HasSubstr;

SAGITTA_BACKEND_SUITE(Fit);

template <class Space>
std::vector<TrackFit> fit_flat(OnBackend<Space>& on, const io::HitTable& table,
                               const std::vector<int>& offsets, const std::vector<int>& listed,
                               const Detector& detector) {
  return to_host(on.exec,
                 fit_tracks(on.exec, on.work, DeviceHits(on.exec, table),
                            {to_device(on.exec, offsets), to_device(on.exec, listed)}, detector));
}

template <class Space>
std::vector<TrackFit> fit(OnBackend<Space>& on, const io::HitTable& table,
                          const std::vector<HitList>& tracks, const Detector& detector) {
  std::vector<int> offsets{0};
  std::vector<int> listed;
  for (const HitList& track : tracks) {
    listed.insert(listed.end(), track.begin(), track.end());
    offsets.push_back(static_cast<int>(listed.size()));
  }
  return fit_flat(on, table, offsets, listed, detector);
}

/// Each particle's hits, in the file's random order.
std::vector<HitList> true_tracks(const io::SimulatedEvent& event) {
  std::map<std::int64_t, HitList> hits;
  for (int row = 0; row < std::ssize(event.truth.hits); ++row)
    hits[event.truth.hits[row].particle_id].push_back(row);
  std::vector<HitList> tracks;
  for (const io::Particle& particle : event.truth.particles) tracks.push_back(hits[particle.id]);
  return tracks;
}

/// The vertex is microns from the axis, so a straight step takes it to the perigee.
std::array<double, 5> errors_of(const TrackFit& fit, const io::Particle& particle, double tesla) {
  const double phi = std::atan2(particle.py, particle.px);
  const double path = -(particle.vx * std::cos(phi) + particle.vy * std::sin(phi));
  const double turn =
      -particle.charge * momentum_per_field_and_radius * tesla * path / particle.pt();
  return {fit.d0 - (particle.vy * std::cos(phi) - particle.vx * std::sin(phi)),
          fit.z0 - (particle.vz + path * particle.pz / particle.pt()),
          std::remainder(fit.phi - phi - turn, 2 * M_PI),
          fit.theta - std::atan2(particle.pt(), particle.pz),
          fit.q_over_p - particle.charge / std::hypot(particle.pt(), particle.pz)};
}

template <class Space>
void expect_unit_pulls(OnBackend<Space>& on, const Detector& detector,
                       const io::SimulationOptions& options, double tesla) {
  const io::SimulatedEvent event = io::simulate(detector, options);
  const std::vector<HitList> tracks = true_tracks(event);
  const std::vector<TrackFit> fits = fit(on, event.hits, tracks, detector);
  EXPECT_TRUE(same_bytes(fits, reference::fit_tracks(columns_of(event.hits), tracks, detector)));

  std::array<double, 5> sum{};
  std::array<double, 5> squares{};
  double count = 0, chi2 = 0, ndf = 0;
  for (std::size_t i = 0; i < fits.size(); ++i) {
    if (tracks[i].size() < 6) continue;
    ASSERT_TRUE(fits[i].status == FitStatus::ok || fits[i].status == FitStatus::straight) << i;
    const auto errors = errors_of(fits[i], event.truth.particles[i], tesla);
    for (int k = 0; k < 5; ++k) {
      const double pull = errors[k] / std::sqrt(fits[i].covariance[k * (k + 3) / 2]);
      sum[k] += pull;
      squares[k] += pull * pull;
    }
    ++count;
    chi2 += fits[i].chi2;
    ndf += fits[i].ndf;
  }
  ASSERT_GT(count, 0.8 * options.particles);
  for (int k = 0; k < 5; ++k) {
    const double mean = sum[k] / count;
    const double width = std::sqrt(squares[k] / count - mean * mean);
    testing::Test::RecordProperty("pull_" + std::to_string(k),
                                  std::to_string(mean) + " " + std::to_string(width));
    EXPECT_NEAR(mean, 0, 0.1) << "parameter " << k;
    EXPECT_NEAR(width, 1, 0.1) << "parameter " << k;
  }
  EXPECT_NEAR(chi2 / ndf, 1, 0.1);
}

TYPED_TEST(Fit, PullsAreUnitInTrackml) {
  expect_unit_pulls(*this, trackml().detector, {.particles = 4000, .seed = 8}, 2);
}

TYPED_TEST(Fit, PullsAreUnitForStiffTracks) {
  expect_unit_pulls(*this, trackml().detector,
                    {.particles = 2000, .seed = 9, .min_pt = 5, .pt_scale = 30}, 2);
}

TYPED_TEST(Fit, PullsAreUnitWhereSlantedPathsAreLonger) {
  Detector detector = trackml().detector;
  detector.oblique_paths = true;
  expect_unit_pulls(*this, detector, {.particles = 2000, .seed = 10}, 2);
}

TYPED_TEST(Fit, PullsAreUnitInTheTpc) {
  io::SimulationOptions options = tpc().simulation;
  options.particles = 1500;
  expect_unit_pulls(*this, tpc().detector, options, 0.5);
}

TYPED_TEST(Fit, AListsFitDependsOnNoOtherListNorOnItsOrder) {
  const io::SimulatedEvent event = event_in(tpc(), 150, 9);
  std::vector<HitList> tracks;
  for (const HitList& whole : true_tracks(event)) {
    // Every length from none to some hundreds, with gaps and with hits listed twice.
    HitList& list = tracks.emplace_back(whole.empty() ? 0 : 2 * tracks.size());
    for (std::size_t k = 0; k < list.size(); ++k)
      list[k] = whole[draw(tracks.size(), k) % whole.size()];
  }
  const std::vector<TrackFit> together = fit(*this, event.hits, tracks, tpc().detector);
  for (std::size_t i = 0; i < tracks.size(); i += 7) {
    const HitList backwards(tracks[i].rbegin(), tracks[i].rend());
    EXPECT_TRUE(same_bytes(fit(*this, event.hits, {backwards}, tpc().detector), {together[i]}))
        << i;
    EXPECT_EQ(together[i].status, i == 0 ? FitStatus::too_few_hits : FitStatus::ok) << i;
  }
}

TYPED_TEST(Fit, GivesEachHardCaseAStatusAndGoesOn) {
  io::HitTable table;
  for (int layer = 0; layer < 4; ++layer)
    add_hit(table, 0, 100.0 * (layer + 1), 7 + 100.0 * (layer + 1), layer);
  const std::vector<TrackFit> fits =
      fit(*this, table, {{}, {0, 1}, {2, 2, 2}, {3, 1, 0, 2}}, four_barrels());
  EXPECT_EQ(fits[0].status, FitStatus::too_few_hits);
  EXPECT_EQ(fits[1].status, FitStatus::too_few_hits);
  EXPECT_EQ(fits[2].status, FitStatus::singular);
  EXPECT_EQ(fits[2].chi2, 0);
  EXPECT_EQ(fits[3].status, FitStatus::straight);
  EXPECT_NEAR(fits[3].z0, 7, 1e-3);
  EXPECT_NEAR(fits[3].phi, M_PI / 2, 1e-6);
  EXPECT_NEAR(fits[3].theta, M_PI / 4, 1e-6);
  EXPECT_EQ(fits[3].ndf, 3);
}

TYPED_TEST(Fit, NamesBadOffsetsIndicesAndHits) {
  io::HitTable table;
  EXPECT_THAT(fit_flat(*this, table, {}, {}, four_barrels()), testing::IsEmpty());
  add_hit(table, 100, 0, 0, 0);
  const auto error = [&](const std::vector<int>& offsets, const std::vector<int>& listed) {
    return error_of([&] { fit_flat(*this, table, offsets, listed, four_barrels()); });
  };
  EXPECT_THAT(error({0, 2, 1}, {0, 0}), HasSubstr("offsets[2] is"));
  EXPECT_THAT(error({0, 3}, {0, 0}), HasSubstr("offsets[1] is"));
  EXPECT_THAT(error({-1, 1}, {0}), HasSubstr("offsets[0] is"));
  EXPECT_EQ(error({0, 3}, {0, 1, -1}), "hits[1] is not the index of a hit");
  EXPECT_THAT(error({0, max_hits_per_fit + 1}, std::vector<int>(max_hits_per_fit + 1)),
              HasSubstr("more than 100000 hits"));
  table.z[0] = NAN;
  EXPECT_EQ(error({0, 1}, {0}), "z[0] is not finite");
}

}  // namespace
}  // namespace sagitta::test
