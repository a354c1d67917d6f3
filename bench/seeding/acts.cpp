// ACTS's grid triplet seeder under the cuts nearest to ours, on one thread.

#ifdef SAGITTA_BENCH_ACTS

#include <Acts/EventData/SeedContainer2.hpp>
#include <Acts/Seeding2/BroadTripletSeedFilter.hpp>
#include <Acts/Seeding2/CylindricalSpacePointGrid2.hpp>
#include <Acts/Seeding2/TripletSeeder.hpp>
#include <stdexcept>

#include "seeding/jobs.hpp"
#include "support/harness.hpp"

namespace sagitta::bench {
namespace {

using ActsPoint = const Acts::ConstSpacePointProxy2&;
using ActsRange = Acts::SpacePointContainer2::ConstRange;

SpacePoint radius_only(ActsPoint point) { return {0, 0, 0, point.zr()[1], 0, 0, 0}; }

struct ActsAtlasCuts : Acts::ITripletSeedCuts {
  const Acts::SpacePointContainer2& points;

  explicit ActsAtlasCuts(const Acts::SpacePointContainer2& all) : points(all) {}

  float seedWeight(ActsPoint bottom, ActsPoint /*middle*/, ActsPoint top) const override {
    return AtlasCuts::add_weight(radius_only(bottom), {}, radius_only(top));
  }
  bool singleSeedCut(float weight, ActsPoint bottom, ActsPoint, ActsPoint) const override {
    return !AtlasCuts::veto(weight, radius_only(bottom), {}, {});
  }
  void cutPerMiddleSp(std::span<Acts::TripletCandidate2>& seeds) const override {
    if (seeds.empty()) return;
    const auto dropped = std::ranges::remove_if(seeds.subspan(1), [this](const auto& seed) {
      return AtlasCuts::veto_further(seed.weight, radius_only(points[seed.bottom]), {}, {});
    });
    seeds = seeds.first(seeds.size() - dropped.size());
  }
};

class ActsSeeder {
 public:
  explicit ActsSeeder(const SeedOptions& options)
      : options_(options),
        field_(options.field * Acts::UnitConstants::T),
        bottoms_(doublet_finder(Acts::Direction::Backward())),
        tops_(doublet_finder(Acts::Direction::Forward())),
        triplets_(Acts::TripletSeedFinder::create({{.minPt = options.min_pt,
                                                    .sigmaScattering = options.scattering_sigmas,
                                                    .radLengthPerSeed = options.radiation_lengths,
                                                    .impactMax = options.max_impact},
                                                   field_})),
        grid_(grid_config()) {
    weights_.maxSeedsPerSpM = options.seeds_per_middle - 1;  // ACTS keeps one more than this
    weights_.maxSeedsPerSpMConf = options.seeds_per_middle;
    weights_.zOriginWeightFactor = 0;
    if (options.atlas_cuts) weights_.experimentCuts = std::make_shared<ActsAtlasCuts>(sorted_);
  }

  void find(const io::PointTable& points) {
    sort_into_bins(points);
    seeds_.clear();
    seeds_.assignSpacePointContainer(sorted_);
    Acts::BroadTripletSeedFilter::State state;
    const Acts::BroadTripletSeedFilter filter(weights_, state, filter_cache_,
                                              Acts::getDummyLogger());
    std::vector<ActsRange> inner;
    std::vector<ActsRange> outer;
    for (const auto [bottom_bins, middle_bin, top_bins] : grid_.binnedGroup()) {
      inner.clear();
      outer.clear();
      for (const std::size_t bin : bottom_bins) inner.push_back(range(bin));
      for (const std::size_t bin : top_bins) outer.push_back(range(bin));
      seeder_.createSeedsFromGroups(cache_, *bottoms_, *tops_, *triplets_, filter, sorted_, inner,
                                    range(middle_bin), outer, middle_radii_, seeds_);
    }
  }

  [[nodiscard]] std::vector<test::Triple> found() const {
    std::vector<test::Triple> all;
    for (const auto& seed : seeds_) {
      const auto slots = seed.spacePointIndices();
      all.push_back({rows_[slots[0]], rows_[slots[1]], rows_[slots[2]]});
    }
    return all;
  }

 private:
  [[nodiscard]] std::unique_ptr<Acts::DoubletSeedFinder> doublet_finder(Acts::Direction way) const {
    Acts::DoubletSeedFinder::Config config;
    config.spacePointsSortedByRadius = true;
    config.candidateDirection = way;
    config.deltaRMin = options_.min_dr;
    config.deltaRMax = options_.max_dr;
    config.deltaZMin = -options_.max_dz;
    config.deltaZMax = options_.max_dz;
    config.impactMax = options_.max_impact;
    config.interactionPointCut = true;
    config.collisionRegionMin = options_.min_collision_z;
    config.collisionRegionMax = options_.max_collision_z;
    config.cotThetaMax = options_.max_cot_theta;
    config.minPt = options_.min_pt;
    return Acts::DoubletSeedFinder::create({config, field_});
  }

  /// The fastest bins of those tried. Beyond the collision region, bottoms lie toward the centre
  /// and tops away from it.
  [[nodiscard]] Acts::CylindricalSpacePointGrid2::Config grid_config() const {
    const float width = 250;
    const int reach = static_cast<int>(std::ceil(options_.max_dz / width));
    const int coverage = 2;
    Acts::CylindricalSpacePointGrid2::Config config;
    config.minPt = options_.min_pt;
    config.rMax = options_.max_r;
    config.zMin = options_.min_z;
    config.zMax = options_.max_z;
    config.deltaRMax = options_.max_dr;
    config.cotThetaMax = options_.max_cot_theta;
    config.impactMax = options_.max_impact;
    config.bFieldInZ = field_;
    config.phiBinDeflectionCoverage = coverage;
    std::vector<std::pair<int, int>> inner;
    std::vector<std::pair<int, int>> outer;
    config.zBinEdges = {options_.min_z};
    while (config.zBinEdges.back() < options_.max_z) {
      const float low = config.zBinEdges.back();
      const int down = low + width > options_.min_collision_z ? reach : 0;
      const int up = low < options_.max_collision_z ? reach : 0;
      inner.emplace_back(-down, up);
      outer.emplace_back(-up, down);
      config.zBinEdges.push_back(low + width);
    }
    config.bottomBinFinder.emplace(int{coverage}, std::move(inner), 0);
    config.topBinFinder.emplace(int{coverage}, std::move(outer), 0);
    return config;
  }

  void sort_into_bins(const io::PointTable& points) {
    grid_.clear();
    radii_.resize(points.x.size());
    middle_radii_ = {options_.max_r, 0};
    for (std::uint32_t i = 0; i < radii_.size(); ++i) {
      const float r = radii_[i] = std::sqrt(points.x[i] * points.x[i] + points.y[i] * points.y[i]);
      if (r >= options_.max_r) continue;
      grid_.insert(i, std::atan2(points.y[i], points.x[i]), points.z[i], r);
      middle_radii_ = {std::min(middle_radii_.first, r + options_.min_dr),
                       std::max(middle_radii_.second, r - options_.min_dr)};
    }
    sorted_.clear();
    rows_.clear();
    starts_ = {0};
    for (std::size_t bin = 0; bin < grid_.numberOfBins(); ++bin) {
      std::ranges::sort(grid_.at(bin), {}, [this](std::uint32_t i) { return radii_[i]; });
      for (const std::uint32_t i : grid_.at(bin)) {
        auto point = sorted_.createSpacePoint();
        point.xy() = {points.x[i], points.y[i]};
        point.zr() = {points.z[i], radii_[i]};
        rows_.push_back(static_cast<int>(i));
      }
      starts_.push_back(sorted_.size());
    }
  }

  [[nodiscard]] ActsRange range(std::size_t bin) const {
    return sorted_.range({starts_[bin], starts_[bin + 1]});
  }

  using Columns = Acts::SpacePointColumns;
  SeedOptions options_;
  float field_;
  std::unique_ptr<Acts::DoubletSeedFinder> bottoms_;
  std::unique_ptr<Acts::DoubletSeedFinder> tops_;
  std::unique_ptr<Acts::TripletSeedFinder> triplets_;
  Acts::CylindricalSpacePointGrid2 grid_;
  Acts::SpacePointContainer2 sorted_{Columns::PackedXY | Columns::PackedZR | Columns::VarianceZ |
                                     Columns::VarianceR};
  Acts::BroadTripletSeedFilter::Config weights_;
  Acts::BroadTripletSeedFilter::Cache filter_cache_;
  Acts::TripletSeeder seeder_;
  Acts::TripletSeeder::Cache cache_;
  Acts::SeedContainer2 seeds_;
  std::vector<float> radii_;
  std::vector<int> rows_;
  std::vector<std::uint32_t> starts_;
  std::pair<float, float> middle_radii_;
};

void run(benchmark::State& state, const SeedJob& job) {
  const Kokkos::DefaultHostExecutionSpace exec;
  ActsSeeder seeder(job.options);
  const io::PointTable& points = job.points();
  time_calls(state, exec, [&] { seeder.find(points); });

  Workspace work(exec);
  const auto ours = find_seeds(exec, work, test::PointsOn(exec, points), job.options);
  const double shared = test::share_found(test::triples(to_host(exec, ours)), seeder.found());
  state.counters["seeds"] = seeder.found().size();
  state.counters["share_of_ours"] = shared;
  if (shared < 0.8) throw std::runtime_error("ACTS finds other seeds, so the times do not compare");
}

[[maybe_unused]] const bool registered = [] {
  for (const SeedJob& job : preset_jobs()) {
    add("seed", job.name, "acts", [job](benchmark::State& state) { run(state, job); });
  }
  return true;
}();

}  // namespace
}  // namespace sagitta::bench

#endif
