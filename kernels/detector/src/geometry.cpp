#include <algorithm>
#include <cstring>
#include <numeric>
#include <sagitta/detail/geometry.hpp>

namespace sagitta::detail {
namespace {

Surface surface_of(const Layer& layer, bool oblique_paths) {
  // Even a perfect layer loses a hit now and then, to an earlier track or to a large scatter.
  const Real miss = max(1 - layer.efficiency, 1e-3F);
  return {.position = layer.position,
          .half_thickness = layer.half_thickness,
          .min_v = layer.min_v,
          .max_v = layer.max_v,
          .variance_u = square(layer.resolution_u),
          .variance_v = square(layer.resolution_v),
          .material = layer.material,
          .support = layer.support,
          .bands_per_mm = bands_per_layer / (layer.max_v - layer.min_v),
          .efficiency = layer.efficiency,
          .overlap = layer.overlap,
          .hole_score = log(miss),
          .crossing_scatter =
              highland_variance(layer.support + Real(layer.material) * (1 + layer.overlap)),
          .dead_half_angle = layer.dead_angle / 2,
          .sectors = layer.sectors,
          .most_hits = layer.overlap > 0 ? max_hits_per_layer : 1,
          .rank = 0,
          .is_disc = layer.shape == Shape::disc,
          .oblique_paths = oblique_paths};
}

/// Cylinders by radius, then discs by z.
std::vector<Wall> walls_of(const std::vector<Surface>& surfaces) {
  std::vector<Wall> walls;
  for (int layer = 0; layer < std::ssize(surfaces); ++layer) {
    const Surface& surface = surfaces[layer];
    walls.push_back({surface.position, surface.min_v, surface.max_v, layer});
  }
  const auto order = [&](const Wall& wall) {
    return std::tuple(surfaces[wall.layer].is_disc, wall.position.value, wall.layer);
  };
  std::sort(walls.begin(), walls.end(),
            [&](const Wall& a, const Wall& b) { return order(a) < order(b); });
  return walls;
}

/// Beyond its seed, a track meets each layer once.
constexpr int seed_hits = 3;

int most_hits_of(const std::vector<Surface>& surfaces) {
  int hits = seed_hits * max_hits_per_layer;
  for (const Surface& surface : surfaces) hits += surface.most_hits;
  return hits;
}

/// PairTable::first, then PairTable::inner_layers.
std::vector<int> pair_table_of(const Pass& pass, int layer_count) {
  std::vector<int> table(layer_count + 1 + pass.pairs.size());
  for (const LayerPair& pair : pass.pairs) ++table[pair.outer];
  std::partial_sum(table.begin(), table.begin() + layer_count + 1, table.begin());
  for (const LayerPair& pair : pass.pairs)
    table[layer_count + 1 + --table[pair.outer]] = pair.inner;
  return table;
}

template <class T>
const T* table_at(const std::byte* block, std::size_t offset) {
  return reinterpret_cast<const T*>(block + offset);
}

}  // namespace

template <class T>
std::size_t GeometryImage::append(const std::vector<T>& table) {
  const std::size_t offset = (bytes_.size() + 15) / 16 * 16;
  bytes_.resize(offset + table.size() * sizeof(T));
  std::memcpy(bytes_.data() + offset, table.data(), table.size() * sizeof(T));
  return offset;
}

GeometryImage::GeometryImage(const Detector& detector) : detector_(detector) {
  validate(detector);
  std::vector<Surface> surfaces;
  for (const Layer& layer : detector.layers)
    surfaces.push_back(surface_of(layer, detector.oblique_paths));
  const std::vector<Wall> walls = walls_of(surfaces);
  int disc_count = 0;
  for (const Wall& wall : walls) {
    Surface& surface = surfaces[wall.layer];
    surface.rank = surface.is_disc ? disc_count++ : cylinder_count_++;
  }
  most_hits_ = most_hits_of(surfaces);
  std::vector<Float2> nodes(detector.field.bz.size());
  for (std::size_t i = 0; i < nodes.size(); ++i)
    nodes[i] = {detector.field.br[i], detector.field.bz[i]};

  layers_at_ = append(surfaces);
  walls_at_ = append(walls);
  field_at_ = append(nodes);
  for (const Pass& pass : detector.passes) {
    pairs_at_.push_back(append(pair_table_of(pass, static_cast<int>(surfaces.size()))));
  }
}

Geometry GeometryImage::geometry(const std::byte* block) const {
  const FieldTable& table = detector_.field;
  const auto layer_count = static_cast<int>(detector_.layers.size());
  const auto* walls = table_at<Wall>(block, walls_at_);
  const auto [lowest_bz, highest_bz] = std::minmax_element(table.bz.begin(), table.bz.end());
  const bool is_uniform = *lowest_bz == *highest_bz && std::count(table.br.begin(), table.br.end(),
                                                                  0.0F) == std::ssize(table.br);
  return {.layers = table_at<Surface>(block, layers_at_),
          .layer_count = layer_count,
          .most_hits = most_hits_,
          .most_layers = layer_count + seed_hits,
          .cylinders = {walls, cylinder_count_},
          .discs = {walls + cylinder_count_, layer_count - cylinder_count_},
          .field = {.nodes = table_at<Float2>(block, field_at_),
                    .r_points = table.r_points,
                    .z_points = table.z_points,
                    .centre = {table.centre_x, table.centre_y},
                    .min_z = table.min_z + table.centre_z,
                    .r_scale = static_cast<float>(table.r_points - 1) / table.max_r,
                    .z_scale = static_cast<float>(table.z_points - 1) / (table.max_z - table.min_z),
                    .uniform_bz = is_uniform ? *lowest_bz : 0},
          .strongest_bz = max(-*lowest_bz, *highest_bz),
          .beam_variance_xy = square(detector_.beam.sigma_xy),
          .beam_variance_z = square(detector_.beam.sigma_z),
          .energy_loss = detector_.energy_loss};
}

PairTable GeometryImage::pairs(const std::byte* block, std::size_t pass) const {
  const int* first = table_at<int>(block, pairs_at_[pass]);
  return {first, first + detector_.layers.size() + 1};
}

}  // namespace sagitta::detail
