#include <array>
#include <cmath>
#include <limits>
#include <sagitta/random.hpp>
#include <sagitta/random_spheres.hpp>

#include "sphere_checks.hpp"

namespace sagitta::detail {
namespace {

template <class T>
struct DrawField {
  Field<T> field;
  int number;
  std::uint64_t seed;
  T low;
  T high;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    const auto bits = static_cast<std::int64_t>(draw(seed, i * sphere_field_count + number) >> 11);
    const double share = mul(static_cast<double>(bits), 0x1p-53);
    const double value = mul(1 - share, double{low}) + mul(share, double{high});
    field.element(i) = min(max(static_cast<T>(value), low), high);
  }
};

Limits limits_of(const RandomSpheres& recipe, int field) {
  if (field == radius_field) return recipe.radius;
  return field < radius_field ? recipe.centre.at(field) : recipe.velocity.at(field - 4);
}

/// The limits, rounded inward.
template <class T>
std::array<T, 2> checked_limits(Limits limits, int field) {
  const double most = std::numeric_limits<T>::max();
  const double least = field == radius_field ? 0 : -most;
  if (!(least <= limits.low && limits.low <= limits.high && limits.high <= most)) {
    throw Error(std::string("generate_spheres: the limits of ") + sphere_field_name(field) +
                " are " + number_text(limits.low) + " and " + number_text(limits.high) +
                "; they must be finite, ascending" + (least == 0 ? " and not negative" : ""));
  }
  const auto nearest = static_cast<T>(limits.low);
  const T low = nearest < limits.low ? std::nextafter(nearest, highest<T>()) : nearest;
  auto high = static_cast<T>(limits.high);
  if (high > limits.high) high = std::nextafter(high, lowest<T>());
  return low <= high ? std::array{low, high} : std::array{nearest, nearest};
}

}  // namespace

template <class Space, class T>
void generate_fields(const Space& exec, const SphereFields<T>& fields,
                     const RandomSpheres& recipe) {
  check_shape(fields, "");
  std::array<std::array<T, 2>, sphere_field_count> limits{};
  for (int k = 0; k < sphere_field_count; ++k) {
    limits.at(k) = checked_limits<T>(limits_of(recipe, k), k);
  }
  [[maybe_unused]] const TurnGuard turn;
  for (int k = 0; k < sphere_field_count; ++k) {
    if (!fields.field(k).is_array()) continue;
    for_each_index("sagitta::contacts::generate", exec, fields.size(),
                   DrawField<T>{fields.field(k), k, recipe.seed, limits.at(k)[0], limits.at(k)[1]});
  }
}

#define SAGITTA_GENERATE(Space, T) \
  template void generate_fields(const Space&, const SphereFields<T>&, const RandomSpheres&);
#define SAGITTA_INSTANTIATE(Space) SAGITTA_FOR_EACH_REAL(SAGITTA_GENERATE, Space)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
