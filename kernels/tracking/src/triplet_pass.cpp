#include <sagitta/detail/triplet_pass.hpp>
#include <sagitta/seeding.hpp>

namespace sagitta::detail {
namespace {

struct Interval {
  Real low;
  Real high;
};

/// Where a layer's hits lie in r, or else in z.
Interval extent_of(const Surface& layer, bool in_r) {
  if (layer.is_disc == in_r) return {layer.min_v, layer.max_v};
  return {layer.position - layer.half_thickness, layer.position + layer.half_thickness};
}

struct PassPoint {
  float x;
  float y;
  float z;
  float variance_r;
  float variance_z;
};

struct PlaceHits {
  const Hit* unused;
  TripletPassCuts cuts;
  PassPoint* points;

  KOKKOS_FUNCTION void operator()(int i) const {
    const Hit& hit = unused[i];
    points[hit.index] = {hit.xy.x.value, hit.xy.y.value, hit.z.value, cuts.variance(hit, true),
                         cuts.variance(hit, false)};
  }
};

struct StartTracks {
  TripletPassCuts cuts;
  const TripletSeed* triplets;
  Seed* seeds;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    seeds[i] = cuts.seed(triplets, static_cast<int>(i));
  }
};

}  // namespace

SeedOptions triplet_options(const Geometry& on_host, const Pass& pass) {
  constexpr float margin = 10;  // for hits a little outside their layers
  constexpr float longest = 1e6F;
  Real max_r = 0;
  Real max_z = 0;
  Real max_dr = 0;
  Real max_dz = 0;
  Real scatter = 0;
  for (const LayerPair& pair : pass.pairs) {
    const Surface& inner = on_host.layers[pair.inner];
    const Surface& outer = on_host.layers[pair.outer];
    const Interval from = extent_of(inner, false);
    const Interval to = extent_of(outer, false);
    max_r = max(max_r, extent_of(outer, true).high);
    max_z = max(max_z, max(max(-from.low, from.high), max(-to.low, to.high)));
    max_dr = max(max_dr, extent_of(outer, true).high - extent_of(inner, true).low);
    max_dz = max(max_dz, max(to.high - from.low, from.high - to.low));
    scatter = max(scatter, inner.crossing_scatter);
  }

  const PassCuts& cuts = pass.cuts;
  const auto widened = [&](Real length) { return min(length + margin, Real(longest)).value; };
  constexpr float highland_of_one_length = 0.0136F;
  constexpr float slant = 3;  // the material met, as a multiple of a square crossing's
  const Real kink = cuts.scattering * sqrt(cuts.max_link_chi2 * slant * scatter);
  return {.max_r = widened(max_r),
          .min_z = -widened(max_z),
          .max_z = widened(max_z),
          .min_collision_z = -widened(cuts.max_z0),
          .max_collision_z = widened(cuts.max_z0),
          .field = on_host.strongest_bz.value,
          .min_pt = cuts.min_pt,
          .max_cot_theta = highest<float>(),
          .max_dz = widened(max_dz),
          .min_dr = 1,
          .max_dr = widened(max_dr),
          .max_impact =
              min(3 * (1 + cuts.impact + sqrt(on_host.beam_variance_xy)), Real(longest)).value,
          .scattering_sigmas = (kink / highland_of_one_length).value,
          .radiation_lengths = 1,
          .confirm_weight = 3,
          .seeds_per_middle = cuts.seeds_per_hit};
}

template <class Space>
void find_triplet_seeds(const Space& exec, Workspace<Space>& work, const SeedingJob& job,
                        const SeedOptions& options, Seeds seeds) {
  Scratch scratch(exec, work);
  const HitGrid& grid = job.grid;
  const std::int64_t hits = grid.hit_count;
  const TripletPassCuts cuts{
      {job.geometry, job.cuts}, job.pairs, grid.by_index, grid.occupancy(), job.cuts.max_link_chi2};
  auto* points = scratch.template take<PassPoint>(max<std::int64_t>(hits, 1));
  fill("sagitta::triplet_pass::park", exec, points, hits, {0, 0, parked_z, 0, 0});
  for_each_index("sagitta::triplet_pass::place", exec, grid.unused_count(),
                 PlaceHits{grid.sorted, cuts, points});

  const auto column = [hits](const float& first) {
    return Span<const float, Space>(&first, hits, sizeof(PassPoint) / sizeof(float));
  };
  auto* triplets = scratch.template take<TripletSeed>(hits * options.seeds_per_middle);
  int count = 0;
  seeding::find_into<Space>(exec, work,
                            {column(points->x), column(points->y), column(points->z),
                             column(points->variance_r), column(points->variance_z)},
                            options, cuts, [&](std::int64_t found) {
                              count = static_cast<int>(found);
                              return triplets;
                            });
  for_each_index("sagitta::triplet_pass::start", exec, count,
                 StartTracks{cuts, triplets, seeds.values});
  fill("sagitta::triplet_pass::count", exec, seeds.count, 1, count);
}

#define SAGITTA_INSTANTIATE(Space)                                                     \
  template void find_triplet_seeds(const Space&, Workspace<Space>&, const SeedingJob&, \
                                   const SeedOptions&, Seeds);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
