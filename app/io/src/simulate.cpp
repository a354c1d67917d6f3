#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>
#include <sagitta/error.hpp>
#include <sagitta/io/simulate.hpp>

#include "large_arrays.hpp"
#include "trajectory.hpp"

namespace sagitta::io {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;
constexpr double pion_mass = 0.13957039;
constexpr int pion_type = 211;
constexpr int fewest_scored_hits = 4;
constexpr int sampled_particles = 500;
constexpr double rounding_margin = 1e-3;  // mm; more than storing a coordinate as float moves it
constexpr double module_gap = 0.5 + rounding_margin;

/// The standard fixes this engine's output but not that of its distributions.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  double between(double low, double high) { return low + (high - low) * unit(); }
  bool chance(double probability) { return unit() < probability; }
  std::size_t below(std::size_t count) { return engine_() % count; }
  double normal(double sigma) {
    const double radius = std::sqrt(-2 * std::log(1 - unit()));
    return sigma * radius * std::cos(two_pi * unit());
  }

 private:
  std::mt19937_64 engine_;
};

void check_hit_count(double count) {
  if (count <= max_simulated_hits) return;
  throw Error(fmt::format("cannot simulate: the event would pass the limit of {} hits",
                          max_simulated_hits));
}

double v_of(const Layer& layer, const Vector& point) {
  return layer.shape == Shape::cylinder ? point.z : point.transverse();
}

bool covers(const Layer& layer, double v) {
  return v >= layer.min_v + rounding_margin && v <= layer.max_v - rounding_margin;
}

bool is_dead(const Layer& layer, double phi) {
  return layer.sectors > 0 &&
         std::abs(std::remainder(phi, two_pi / layer.sectors)) < layer.dead_angle / 2;
}

double usable_half_thickness(const Layer& layer) {
  return std::max(0.0, layer.half_thickness - rounding_margin);
}

Vector point_on(Shape shape, double depth, double phi, double v) {
  const double r = shape == Shape::cylinder ? depth : v;
  return {r * std::cos(phi), r * std::sin(phi), shape == Shape::cylinder ? v : depth};
}

/// TrackML's weight for a particle: stiff tracks count up to five times as much as soft ones.
double score_weight(const Particle& particle) {
  if (particle.hit_count < fewest_scored_hits) return 0;
  return 0.2 + 0.8 * std::clamp((particle.pt() - 0.5) / 2.5, 0.0, 1.0);
}

class Simulation {
 public:
  Simulation(const Detector& detector, const SimulationOptions& options)
      : detector_(detector), options_(options), propagator_(detector), random_(options.seed) {}

  SimulatedEvent run() && {
    for (int i = 0; i < options_.particles; ++i) {
      if (i == sampled_particles) reserve_large(rows_, likely_hits());
      add_particle();
    }
    add_noise();
    std::vector<int> order(rows_.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random_.below(i)]);

    SimulatedEvent event;
    event.truth.particles = std::move(particles_);
    HitTable& hits = event.hits;
    reserve_each(order.size(), event.truth.hits, hits.id, hits.x, hits.y, hits.z, hits.layer,
                 hits.line);
    for (std::size_t i = 0; i < order.size(); ++i) {
      constexpr std::size_t ahead = 16;  // rows, which a large event has to fetch from memory
      const Row& later = rows_[order[std::min(i + ahead, order.size() - 1)]];
      __builtin_prefetch(&later.measured);
      __builtin_prefetch(&later.truth.weight);
      Row row = rows_[order[i]];
      row.truth.hit_id = std::ssize(hits.id) + 1;
      if (total_weight_ > 0) row.truth.weight /= total_weight_;
      event.truth.hits.push_back(row.truth);
      hits.id.push_back(row.truth.hit_id);
      hits.x.push_back(static_cast<float>(row.measured.x));
      hits.y.push_back(static_cast<float>(row.measured.y));
      hits.z.push_back(static_cast<float>(row.measured.z));
      hits.layer.push_back(row.layer);
      hits.line.push_back(row.truth.hit_id + 1);
    }
    return event;
  }

 private:
  struct Row {
    Vector measured;
    int layer;
    TrueHit truth;
  };

  /// A little more than the particles so far suggest for the whole event.
  [[nodiscard]] std::size_t likely_hits() const {
    const double each = static_cast<double>(rows_.size()) / static_cast<double>(particles_.size());
    const double all = 1.1 * each * options_.particles / (1 - options_.noise);
    return static_cast<std::size_t>(std::min<double>(all, max_simulated_hits));
  }

  Particle draw_particle() {
    const double kept = -std::expm1((options_.min_pt - options_.max_pt) / options_.pt_scale);
    const double pt = options_.min_pt - options_.pt_scale * std::log1p(-kept * random_.unit());
    const double eta = random_.between(options_.min_eta, options_.max_eta);
    const double phi = two_pi * random_.unit();
    const int charge = random_.chance(0.5) ? 1 : -1;
    // TrackML counts primaries from bit 36; the bits below mark the products of decays.
    return {.id = (std::ssize(particles_) + 1) << 36,
            .type = charge * pion_type,
            .vx = static_cast<float>(random_.normal(detector_.beam.sigma_xy)),
            .vy = static_cast<float>(random_.normal(detector_.beam.sigma_xy)),
            .vz = static_cast<float>(random_.normal(detector_.beam.sigma_z)),
            .px = static_cast<float>(pt * std::cos(phi)),
            .py = static_cast<float>(pt * std::sin(phi)),
            .pz = static_cast<float>(pt * std::sinh(eta)),
            .charge = charge};
  }

  void add_particle() {
    Particle particle = draw_particle();
    const Vector p{particle.px, particle.py, particle.pz};
    const Motion start{{particle.vx, particle.vy, particle.vz},
                       p.unit(),
                       particle.charge / std::sqrt(p.x * p.x + p.y * p.y + p.z * p.z)};
    const std::size_t first = rows_.size();
    propagator_.follow(start,
                       [&](int layer, Motion& motion) { cross(layer, particle.id, motion); });
    check_hit_count(static_cast<double>(rows_.size()));

    particle.hit_count = static_cast<int>(rows_.size() - first);
    const double weight = score_weight(particle);
    for (std::size_t i = first; i < rows_.size(); ++i) {
      rows_[i].truth.weight = weight / particle.hit_count;
    }
    total_weight_ += weight;
    particles_.push_back(particle);
  }

  /// How far past the layer's middle each module on the path lies, in ascending order.
  const std::vector<double>& draw_module_offsets(const Layer& layer, bool leaves_hits) {
    const double half = usable_half_thickness(layer);
    int further = 0;
    while (leaves_hits && (further + 1) * module_gap <= 2 * half && random_.chance(layer.overlap)) {
      ++further;
    }
    offsets_.resize(1 + further);
    for (double& offset : offsets_) offset = random_.between(-half, half - further * module_gap);
    std::sort(offsets_.begin(), offsets_.end());
    for (int i = 1; i <= further; ++i) offsets_[i] += i * module_gap;
    return offsets_;
  }

  /// `motion` comes in on the middle of the layer and goes out there, on its scattered path.
  void cross(int index, std::int64_t particle_id, Motion& motion) {
    const Layer& layer = detector_.layers[index];
    if (!covers(layer, v_of(layer, motion.position))) return;
    const double sense = motion.depth_rate(layer.shape) < 0 ? -1 : 1;
    const bool leaves_hits = random_.chance(layer.efficiency);
    double support = layer.support;
    for (const double offset : draw_module_offsets(layer, leaves_hits)) {
      const auto there = propagator_.move_to(motion, layer.shape, layer.position + sense * offset);
      if (!there || !covers(layer, v_of(layer, there->position))) continue;
      motion = *there;
      if (leaves_hits) measure(index, particle_id, motion);
      cross_material(layer, layer.material + std::exchange(support, 0), motion);
    }
    motion = propagator_.move_to(motion, layer.shape, layer.position).value_or(motion);
  }

  void measure(int index, std::int64_t particle_id, const Motion& motion) {
    const Layer& layer = detector_.layers[index];
    const Vector& at = motion.position;
    const double phi =
        std::atan2(at.y, at.x) + random_.normal(layer.resolution_u) / at.transverse();
    const double v = v_of(layer, at) + random_.normal(layer.resolution_v);
    if (!covers(layer, v) || is_dead(layer, phi)) return;
    add_row(index, point_on(layer.shape, motion.depth(layer.shape), phi, v), particle_id, at,
            (1 / std::abs(motion.charge_over_momentum)) * motion.direction);
  }

  /// Highland's formula gives the width of the kink in each of two planes.
  void cross_material(const Layer& layer, double material, Motion& motion) {
    if (material == 0) return;
    const double thickness =
        detector_.oblique_paths ? material / std::abs(motion.depth_rate(layer.shape)) : material;
    const double p = 1 / std::abs(motion.charge_over_momentum);
    const double beta = p / std::sqrt(p * p + pion_mass * pion_mass);
    const double width =
        0.0136 / (beta * p) * std::sqrt(thickness) * (1 + 0.038 * std::log(thickness));
    const Vector across = Vector{0, 0, 1}.cross(motion.direction).unit();
    const Vector along = motion.direction.cross(across);
    const double kink_across = random_.normal(width);
    const double kink_along = random_.normal(width);
    motion.direction = (motion.direction + kink_across * across + kink_along * along).unit();
    // Ionisation grows as 1 / β², and dp = dE / β. The cap stands for a particle about to stop.
    const double lost = std::min(detector_.energy_loss * thickness / (beta * beta * beta), 0.5 * p);
    motion.charge_over_momentum *= p / (p - lost);
  }

  /// Each layer gets noise in proportion to its real hits, evenly in azimuth and v.
  void add_noise() {
    const std::size_t real = rows_.size();
    const double total = std::round(static_cast<double>(real) / (1 - options_.noise));
    check_hit_count(total);
    while (rows_.size() < static_cast<std::size_t>(total)) {
      const int index = rows_[random_.below(real)].layer;
      const Layer& layer = detector_.layers[index];
      const double depth = layer.position + usable_half_thickness(layer) * random_.between(-1, 1);
      const double phi = two_pi * random_.unit();
      if (is_dead(layer, phi)) continue;
      const double v =
          random_.between(layer.min_v + rounding_margin, layer.max_v - rounding_margin);
      const Vector point = point_on(layer.shape, depth, phi, v);
      add_row(index, point, 0, point, {});
    }
  }

  void add_row(int layer, const Vector& measured, std::int64_t particle_id, const Vector& position,
               const Vector& momentum) {
    rows_.push_back({measured,
                     layer,
                     {.particle_id = particle_id,
                      .x = static_cast<float>(position.x),
                      .y = static_cast<float>(position.y),
                      .z = static_cast<float>(position.z),
                      .px = static_cast<float>(momentum.x),
                      .py = static_cast<float>(momentum.y),
                      .pz = static_cast<float>(momentum.z)}});
  }

  const Detector& detector_;
  const SimulationOptions& options_;
  Propagator propagator_;
  Random random_;
  std::vector<Particle> particles_;
  std::vector<Row> rows_;
  std::vector<double> offsets_;
  double total_weight_ = 0;
};

}  // namespace

void validate(const SimulationOptions& options) {
  const auto require = [](bool holds, const char* key, const std::string& rule) {
    if (!holds) throw SettingError(key, rule);
  };
  require(options.particles >= 0 && options.particles <= max_simulated_particles, "particles",
          fmt::format("must be from 0 to {}", max_simulated_particles));
  require(options.min_pt >= 1e-3 && options.min_pt <= options.max_pt && options.max_pt <= 1e6,
          "min_pt", "and max_pt must be in order, from 0.001 to 1e6");
  require(options.pt_scale > 0 && std::isfinite(options.pt_scale), "pt_scale", "must be above 0");
  require(options.min_eta >= -10 && options.min_eta <= options.max_eta && options.max_eta <= 10,
          "min_eta", "and max_eta must be in order, from -10 to 10");
  require(options.noise >= 0 && options.noise < 1, "noise", "must be at least 0 and below 1");
}

SimulatedEvent simulate(const Detector& detector, const SimulationOptions& options) {
  validate(options);
  return Simulation(detector, options).run();
}

}  // namespace sagitta::io
