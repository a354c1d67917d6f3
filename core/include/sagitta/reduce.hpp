#pragma once

// Reductions of a View, Span or Buffer of 32- or 64-bit integers, float or double, in one launch.
// Each has two forms: one leaves the result in a Slot and does not wait, the other waits and
// returns it.

#include <cstdint>
#include <sagitta/detail/arrays.hpp>
#include <sagitta/span.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {

/// The type of a sum of T: integers widen to 64 bits.
template <class T>
using SumOf =
    std::conditional_t<std::is_integral_v<T> && sizeof(T) == 4,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>, T>;

template <class T>
struct MinMax {
  T min;
  T max;
};

namespace detail {

template <class Space, class T>
void sum_numbers(const Space& exec, Workspace<Space>& work, Span<const T, Space> values,
                 SumOf<T>* result);

template <class Space, class T>
void min_max_numbers(const Space& exec, Workspace<Space>& work, Span<const T, Space> values,
                     MinMax<T>* result);

}  // namespace detail

/// 0 for no elements; a 64-bit sum wraps. Floats are added in double, in an order that depends on
/// the size alone, and then rounded.
template <class Space, class Array>
void sum(const Space& exec, Workspace<Space>& work, const Array& values,
         Slot<SumOf<detail::Value<Array>>, std::type_identity_t<Space>> result) {
  using T = detail::Number<detail::Value<Array>>;
  detail::sum_numbers(exec, work, detail::reinterpret_span<const T, Space>(values),
                      reinterpret_cast<SumOf<T>*>(result.data()));
}

/// NaNs are skipped, and −0 counts as below +0. With nothing to compare, `min` is the type's
/// highest value and `max` its lowest: the infinities, for floats.
template <class Space, class Array>
void min_max(const Space& exec, Workspace<Space>& work, const Array& values,
             Slot<MinMax<detail::Value<Array>>, std::type_identity_t<Space>> result) {
  using T = detail::Number<detail::Value<Array>>;
  detail::min_max_numbers(exec, work, detail::reinterpret_span<const T, Space>(values),
                          reinterpret_cast<MinMax<T>*>(result.data()));
}

template <class Space, class Array>
[[nodiscard]] auto sum(const Space& exec, Workspace<Space>& work, const Array& values) {
  return detail::await_result<SumOf<detail::Value<Array>>>(
      "sagitta::sum", exec, work, [&](auto* result) { sagitta::sum(exec, work, values, result); });
}

template <class Space, class Array>
[[nodiscard]] auto min_max(const Space& exec, Workspace<Space>& work, const Array& values) {
  return detail::await_result<MinMax<detail::Value<Array>>>(
      "sagitta::min_max", exec, work,
      [&](auto* result) { sagitta::min_max(exec, work, values, result); });
}

}  // namespace sagitta
