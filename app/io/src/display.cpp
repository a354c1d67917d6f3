#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sagitta/io/display.hpp>

#include "pages.hpp"

namespace sagitta::io {
namespace {

/// Bz on the axis at the grid point nearest the origin, for the page's rough momenta.
float central_field(const FieldTable& field) {
  const float share = std::clamp(field.min_z / (field.min_z - field.max_z), 0.0F, 1.0F);
  return field.bz[std::lround(share * (field.z_points - 1)) * field.r_points];
}

}  // namespace

std::string display_page(const Detector& detector, const HitTable& hits,
                         std::span<const int> labels, const std::string& title) {
  std::string data;
  const auto out = std::back_inserter(data);
  fmt::format_to(out, "ptPerRadius: {},\nlayers: [",
                 std::abs(momentum_per_field_and_radius * central_field(detector.field)));
  for (const Layer& layer : detector.layers) {
    fmt::format_to(out, "{{name: '{}/{}', cylinder: {}, position: {}, from: {}, to: {}}},",
                   layer.volume_id, layer.layer_id, layer.shape == Shape::cylinder, layer.position,
                   layer.min_v, layer.max_v);
  }
  // Ids are text, since a JavaScript number would round those past 2^53.
  fmt::format_to(out, "],\nid: '{}'.split(','),\n", fmt::join(hits.id, ","));
  fmt::format_to(out, "x: [{}],\ny: [{}],\nz: [{}],\n", fmt::join(hits.x, ","),
                 fmt::join(hits.y, ","), fmt::join(hits.z, ","));
  fmt::format_to(out, "layer: [{}],\ntrack: [{}]", fmt::join(hits.layer, ","),
                 fmt::join(labels, ","));
  return fill_page(display_template(), title, data);
}

}  // namespace sagitta::io
