#pragma once

// The simulator's own motion through the field. It shares nothing with the track fit, so that
// each tests the other.

#include <cmath>
#include <optional>
#include <sagitta/detector.hpp>
#include <utility>
#include <vector>

namespace sagitta::io {

struct Vector {
  double x = 0, y = 0, z = 0;

  [[nodiscard]] double transverse() const { return std::sqrt(x * x + y * y); }
  [[nodiscard]] Vector unit() const { return (1 / std::sqrt(x * x + y * y + z * z)) * *this; }
  [[nodiscard]] Vector cross(const Vector& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
  friend Vector operator+(const Vector& a, const Vector& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend Vector operator*(double s, const Vector& a) { return {s * a.x, s * a.y, s * a.z}; }
};

struct Motion {
  Vector position;
  Vector direction;  ///< A unit vector.
  double charge_over_momentum = 0;

  /// The coordinate that is constant on a surface of this shape: r or z.
  [[nodiscard]] double depth(Shape shape) const {
    return shape == Shape::cylinder ? position.transverse() : position.z;
  }
  /// How fast `depth` grows along the path: the cosine of the angle of incidence.
  [[nodiscard]] double depth_rate(Shape shape) const {
    if (shape == Shape::disc) return direction.z;
    const double r = position.transverse();
    return r > 0 ? (position.x * direction.x + position.y * direction.y) / r
                 : direction.transverse();
  }
};

class Propagator {
 public:
  explicit Propagator(const Detector& detector);

  /// Follows a particle from its vertex until it leaves or turns back, and calls `cross(layer,
  /// motion)` wherever it meets the unbounded surface of a layer. That call may change `motion`.
  template <class Cross>
  void follow(Motion motion, Cross cross) const {
    // Layers are passed by these two marks and not by position, so rounding cannot repeat one.
    double r = motion.depth(Shape::cylinder);
    double z = motion.position.z;
    bool was_outbound = false;  // a vertex off the axis may send it inwards at first
    for (int steps = 0; steps < max_steps && !has_left(motion); ++steps) {
      const bool is_outbound = motion.depth_rate(Shape::cylinder) > 0;
      if (std::exchange(was_outbound, is_outbound) && !is_outbound) return;
      const Surface* surface = advance(motion, r, z);
      if (surface == nullptr) continue;
      for (const int layer : surface->layers) cross(layer, motion);
    }
  }

  /// The nearby point of the same path with the given r or z; none if the path only grazes it.
  [[nodiscard]] std::optional<Motion> move_to(Motion motion, Shape shape, double depth) const;

 private:
  static constexpr int max_steps = 100'000;

  /// The layers that share one r, or one z.
  struct Surface {
    double position;
    std::vector<int> layers;
  };

  static const Surface* first_between(const std::vector<Surface>& surfaces, double from, double to);
  const Surface* advance(Motion& motion, double& r, double& z) const;
  [[nodiscard]] bool has_left(const Motion& motion) const;
  [[nodiscard]] Vector field_at(const Vector& point) const;
  [[nodiscard]] double step_length(const Motion& motion) const;
  [[nodiscard]] Motion step(const Motion& motion, double length) const;

  const FieldTable& field_;
  std::vector<Surface> cylinders_;
  std::vector<Surface> discs_;
  double max_field_ = 0;
  double max_r_ = 0;
  double max_z_ = 0;
};

}  // namespace sagitta::io
