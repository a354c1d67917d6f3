#include <array>
#include <cmath>
#include <limits>
#include <sagitta/error.hpp>
#include <sagitta/seeding_options.hpp>
#include <sstream>
#include <string>

namespace sagitta {
namespace {

constexpr float unlimited = std::numeric_limits<float>::infinity();

// Within these, no product in the cuts leaves the range of a float.
constexpr float large = 1e6F;
constexpr float small = 1e-6F;

#define SAGITTA_FIELD(name, least, most) \
  SeedOptionField { #name, &SeedOptions::name, least, most }
constexpr std::array fields{
    SAGITTA_FIELD(max_r, small, large),
    SAGITTA_FIELD(min_z, -large, large),
    SAGITTA_FIELD(max_z, -large, large),
    SAGITTA_FIELD(beam_x, -large, large),
    SAGITTA_FIELD(beam_y, -large, large),
    SAGITTA_FIELD(min_collision_z, -unlimited, unlimited),
    SAGITTA_FIELD(max_collision_z, -unlimited, unlimited),
    SAGITTA_FIELD(field, -1000, 1000),
    SAGITTA_FIELD(min_pt, small, large),
    SAGITTA_FIELD(max_scattering_pt, small, unlimited),
    SAGITTA_FIELD(max_cot_theta, small, unlimited),
    SAGITTA_FIELD(max_dz, small, unlimited),
    SAGITTA_FIELD(min_dr, 0, large),
    SAGITTA_FIELD(max_dr, small, unlimited),
    SAGITTA_FIELD(max_impact, 0, large),
    SAGITTA_FIELD(scattering_sigmas, 0, large),
    SAGITTA_FIELD(radiation_lengths, 0, 1000),
    SAGITTA_FIELD(max_confirm_dq, 0, unlimited),
    SAGITTA_FIELD(min_confirm_dr, 0, unlimited),
    SAGITTA_FIELD(confirm_weight, -large, large),
    SAGITTA_FIELD(max_confirmations, 0, unlimited),
    SAGITTA_FIELD(seeds_per_middle, 1, unlimited),
    SAGITTA_FIELD(atlas_cuts, 0, 1),
};
#undef SAGITTA_FIELD

constexpr float weakest_field = 1e-3F;

std::string shown(float value) {
  std::ostringstream text;
  text << value;
  return text.str();
}

void require_in_range(const SeedOptionField& field, const SeedOptions& options) {
  const float value =
      std::visit([&](auto member) { return static_cast<float>(options.*member); }, field.member);
  if (value >= field.least && value <= field.most) return;
  const std::string rule = value < field.least  ? "at least " + shown(field.least)
                           : value > field.most ? "at most " + shown(field.most)
                                                : "a number";
  throw Error(std::string(field.name) + " is " + shown(value) + " but must be " + rule);
}

void require_below(const std::string& low_name, float low, const std::string& high_name,
                   float high) {
  if (low < high) return;
  throw Error(low_name + " is " + shown(low) + " but must be below " + high_name + ", which is " +
              shown(high));
}

}  // namespace

std::span<const SeedOptionField> seed_option_fields() { return fields; }

void check(const SeedOptions& options) {
  for (const SeedOptionField& field : fields) require_in_range(field, options);
  if (std::abs(options.field) < weakest_field) {
    throw Error("field is " + shown(options.field) + " but a cut on pT needs at least ±" +
                shown(weakest_field));
  }
  require_below("min_z", options.min_z, "max_z", options.max_z);
  require_below("min_collision_z", options.min_collision_z, "max_collision_z",
                options.max_collision_z);
  require_below("min_dr", options.min_dr, "max_dr", options.max_dr);
  require_below("min_dr", options.min_dr, "max_r", options.max_r);
}

}  // namespace sagitta
