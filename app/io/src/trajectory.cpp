#include "trajectory.hpp"

#include <algorithm>
#include <map>

namespace sagitta::io {
namespace {

constexpr double longest_step = 25;   // mm
constexpr double widest_turn = 0.05;  // radians a step
constexpr double on_surface = 1e-7;   // mm
constexpr double grazing_cosine = 1e-3;

/// The lower grid point and the weight of the next, for a coordinate scaled to [0, 1].
std::pair<int, double> grid_cell(double share, int points) {
  const double at = std::clamp(share, 0.0, 1.0) * (points - 1);
  const int cell = std::min(static_cast<int>(at), points - 2);
  return {cell, at - cell};
}

}  // namespace

Propagator::Propagator(const Detector& detector) : field_(detector.field) {
  std::map<std::pair<Shape, float>, std::vector<int>> surfaces;
  for (int i = 0; i < std::ssize(detector.layers); ++i) {
    const Layer& layer = detector.layers[i];
    const bool cylinder = layer.shape == Shape::cylinder;
    const float longest_v = std::max(std::abs(layer.min_v), std::abs(layer.max_v));
    surfaces[{layer.shape, layer.position}].push_back(i);
    max_r_ = std::max<double>(max_r_, cylinder ? layer.position : longest_v);
    max_z_ = std::max<double>(max_z_, cylinder ? longest_v : std::abs(layer.position));
  }
  for (const auto& [place, layers] : surfaces) {
    (place.first == Shape::cylinder ? cylinders_ : discs_).push_back({place.second, layers});
  }
  for (std::size_t i = 0; i < field_.bz.size(); ++i) {
    max_field_ = std::max(max_field_, Vector{field_.bz[i], field_.br[i], 0}.transverse());
  }
}

std::optional<Motion> Propagator::move_to(Motion motion, Shape shape, double depth) const {
  const double sense = motion.depth_rate(shape) < 0 ? -1 : 1;
  const double limit = step_length(motion);
  for (int round = 0; round < 50; ++round) {
    const double gap = depth - motion.depth(shape);
    if (std::abs(gap) < on_surface) return motion;
    const double rate = motion.depth_rate(shape);
    if (sense * rate < grazing_cosine) break;
    motion = step(motion, std::clamp(gap / rate, -limit, limit));
  }
  return std::nullopt;
}

/// The first surface past `from` on the way to `to`.
const Propagator::Surface* Propagator::first_between(const std::vector<Surface>& surfaces,
                                                     double from, double to) {
  const auto above = std::partition_point(surfaces.begin(), surfaces.end(), [&](const Surface& s) {
    return to > from ? s.position <= from : s.position < from;
  });
  if (to > from) return above != surfaces.end() && above->position <= to ? &*above : nullptr;
  return above != surfaces.begin() && above[-1].position >= to ? &above[-1] : nullptr;
}

/// Takes one step, which ends early on a surface if there is one in the way.
const Propagator::Surface* Propagator::advance(Motion& motion, double& r, double& z) const {
  const Motion end = step(motion, step_length(motion));
  const double end_r = std::max(r, end.depth(Shape::cylinder));
  const Surface* cylinder = first_between(cylinders_, r, end_r);
  const Surface* disc = first_between(discs_, z, end.position.z);
  const auto on_cylinder =
      cylinder ? move_to(motion, Shape::cylinder, cylinder->position) : std::nullopt;
  const auto on_disc = disc ? move_to(motion, Shape::disc, disc->position) : std::nullopt;

  if (on_disc && !(on_cylinder && cylinder->position <= on_disc->depth(Shape::cylinder))) {
    motion = *on_disc;
    z = disc->position;
    return disc;
  }
  if (on_cylinder) {
    motion = *on_cylinder;
    r = cylinder->position;
    return cylinder;
  }
  motion = end;
  r = end_r;
  z = end.position.z;
  return nullptr;
}

bool Propagator::has_left(const Motion& motion) const {
  const double r = motion.depth(Shape::cylinder);
  const bool has_left_in_z = std::abs(motion.position.z) > max_z_ + longest_step &&
                             motion.position.z * motion.direction.z >= 0;
  return r > max_r_ + longest_step || has_left_in_z;
}

Vector Propagator::field_at(const Vector& point) const {
  const Vector position = point + Vector{-field_.centre_x, -field_.centre_y, -field_.centre_z};
  const double r = position.transverse();
  const auto in_r = grid_cell(r / field_.max_r, field_.r_points);
  const auto in_z = grid_cell((position.z - field_.min_z) / (double{field_.max_z} - field_.min_z),
                              field_.z_points);
  const auto interpolate = [&](const std::vector<float>& values) {
    const auto along_r = [&](int row) {
      const float* pair = &values[row * field_.r_points + in_r.first];
      return (1 - in_r.second) * pair[0] + in_r.second * pair[1];
    };
    return (1 - in_z.second) * along_r(in_z.first) + in_z.second * along_r(in_z.first + 1);
  };
  const double radial = r > 0 ? interpolate(field_.br) / r : 0;
  return {radial * position.x, radial * position.y, interpolate(field_.bz)};
}

double Propagator::step_length(const Motion& motion) const {
  const double curvature =
      momentum_per_field_and_radius * max_field_ * std::abs(motion.charge_over_momentum);
  return curvature * longest_step > widest_turn ? widest_turn / curvature : longest_step;
}

/// A fourth-order Runge-Kutta-Nyström step of the Lorentz force.
[[gnu::flatten]] Motion Propagator::step(const Motion& motion, double length) const {
  const double bend = momentum_per_field_and_radius * motion.charge_over_momentum;
  const double h = length;
  const Vector& p = motion.position;
  const Vector& t = motion.direction;
  const Vector k1 = bend * t.cross(field_at(p));
  const Vector middle_field = field_at(p + h / 2 * t + h * h / 8 * k1);
  const Vector k2 = bend * (t + h / 2 * k1).cross(middle_field);
  const Vector k3 = bend * (t + h / 2 * k2).cross(middle_field);
  const Vector k4 = bend * (t + h * k3).cross(field_at(p + h * t + h * h / 2 * k3));
  return {p + h * t + h * h / 6 * (k1 + k2 + k3), (t + h / 6 * (k1 + 2 * (k2 + k3) + k4)).unit(),
          motion.charge_over_momentum};
}

}  // namespace sagitta::io
