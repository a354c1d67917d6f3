#pragma once

// The arrays of the survey.

#include "core/inputs.hpp"
#include "support/survey.hpp"

namespace sagitta::bench {

inline constexpr SurveySizes array_sizes{1237, 500'009, 5'000'011};

/// Under `one_common`, nine values in ten are equal.
enum class Shape { random, rising, equal, one_common };

template <class T>
struct DrawShaped {
  T* values;
  Shape shape;
  int size;
  int end;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const bool common =
        shape == Shape::equal || (shape == Shape::one_common && draw(survey_seed + 1, i) % 10 > 0);
    const std::int64_t any = shape == Shape::rising ? i * end / size : draw(survey_seed, i) % end;
    values[i] = static_cast<T>(common ? end / 3 : any);
  }
};

template <class T, class Space>
Array<T, Space> blank(const Trial<Space>& trial) {
  return Array<T, Space>("bench::array", trial.size);
}

/// Whole numbers in [0, end).
template <class T, class Space>
Array<T, Space> shaped(const Trial<Space>& trial, Shape shape, int end = 2'000'000'011) {
  Array<T, Space> values = blank<T>(trial);
  detail::for_each_index("bench::draw", trial.exec, trial.size,
                         DrawShaped<T>{values.data(), shape, trial.size, end});
  return values;
}

}  // namespace sagitta::bench
