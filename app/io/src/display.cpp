#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sagitta/io/display.hpp>

#include "pages.hpp"

namespace sagitta::io {
namespace {

/// Bz on the axis at the grid point nearest the origin, for the page's rough momenta.
float central_field(const FieldTable& field) {
  const float share = std::clamp(field.min_z / (field.min_z - field.max_z), 0.0F, 1.0F);
  return field.bz[std::lround(share * (field.z_points - 1)) * field.r_points];
}

/// Appends `before` and then the values, between commas.
template <class Values>
void append_list(fmt::memory_buffer& data, std::string_view before, const Values& values) {
  data.append(before);
  for (const auto value : values) fmt::format_to(fmt::appender(data), FMT_COMPILE("{},"), value);
  if (!values.empty()) data.resize(data.size() - 1);
}

}  // namespace

std::string display_page(const Detector& detector, const HitTable& hits,
                         std::span<const int> labels, const std::string& title) {
  fmt::memory_buffer data;
  constexpr std::size_t usual_hit_bytes = 48;
  data.reserve(usual_hit_bytes * hits.id.size());
  const auto out = fmt::appender(data);
  fmt::format_to(out, "ptPerRadius: {},\nlayers: [",
                 std::abs(momentum_per_field_and_radius * central_field(detector.field)));
  for (const Layer& layer : detector.layers) {
    fmt::format_to(out, "{{name: '{}/{}', cylinder: {}, position: {}, from: {}, to: {}}},",
                   layer.volume_id, layer.layer_id, layer.shape == Shape::cylinder, layer.position,
                   layer.min_v, layer.max_v);
  }
  // Ids are text, since a JavaScript number would round those past 2^53.
  append_list(data, "],\nid: '", hits.id);
  append_list(data, "'.split(','),\nx: [", hits.x);
  append_list(data, "],\ny: [", hits.y);
  append_list(data, "],\nz: [", hits.z);
  append_list(data, "],\nlayer: [", hits.layer);
  append_list(data, "],\ntrack: [", labels);
  data.push_back(']');
  return fill_page(display_template(), title, {data.data(), data.size()});
}

}  // namespace sagitta::io
