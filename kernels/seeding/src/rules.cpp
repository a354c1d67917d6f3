#include <cmath>
#include <sagitta/detail/seeding/rules.hpp>
#include <sagitta/detector.hpp>

namespace sagitta::detail::seeding {

Rules::Rules(const SeedOptions& chosen) : options(chosen) {
  check(options);
  momentum_per_radius = options.field * momentum_per_field_and_radius;
  const double k = std::abs(momentum_per_radius.value);
  const double radius = options.min_pt / k;
  const double impact = options.max_impact;
  inverse_diameter = static_cast<float>(0.5 / radius);
  impact_term =
      impact > radius ? highest<float>() : static_cast<float>(impact * (1 - impact / (2 * radius)));

  const double thickness = options.radiation_lengths;
  const double highland =
      thickness == 0 ? 0 : 0.0136 * std::sqrt(thickness) * (1 + mul(0.038, std::log(thickness)));
  const auto kink_at = [&](double pt) -> Real {
    return static_cast<float>(std::abs(options.scattering_sigmas * highland / pt));
  };
  softest_kink = kink_at(options.min_pt);
  stiffest_scattering = square(kink_at(options.max_scattering_pt));
  scattering_per_q2 = square(kink_at(k / 2));
}

}  // namespace sagitta::detail::seeding
