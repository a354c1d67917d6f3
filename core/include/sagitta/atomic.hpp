#pragma once

// Relaxed atomics on global or team scratch memory, for 32- and 64-bit integers and floats. Each
// returns the old value. Naming the kernel's space, as in `atomic_add<Space>(p, 1)`, makes them
// plain reads and writes on Serial.

#include <Kokkos_Core.hpp>
#include <sagitta/scalar.hpp>
#include <sagitta/spaces.hpp>
#include <type_traits>

namespace sagitta {

template <class Space = void, class T>
KOKKOS_FORCEINLINE_FUNCTION T atomic_exchange(T* target, std::type_identity_t<T> value) {
  if constexpr (runs_on_one_thread<Space>) {
    const T old = *target;
    *target = value;
    return old;
  } else {
    return Kokkos::atomic_exchange(target, value);
  }
}

/// Stores `value` if the target holds `expected`.
template <class Space = void, std::integral T>
KOKKOS_FORCEINLINE_FUNCTION T atomic_compare_exchange(T* target, std::type_identity_t<T> expected,
                                                      std::type_identity_t<T> value) {
  if constexpr (runs_on_one_thread<Space>) {
    return atomic_exchange<Space>(target, *target == expected ? value : *target);
  } else {
    return Kokkos::atomic_compare_exchange(target, expected, value);
  }
}

/// A float total depends on the order of arrival; `sum` gives a reproducible one.
template <class Space = void, class T>
KOKKOS_FORCEINLINE_FUNCTION T atomic_add(T* target, std::type_identity_t<T> value) {
  if constexpr (runs_on_one_thread<Space>) {
    return atomic_exchange<Space>(target, *target + value);
  } else {
    return Kokkos::atomic_fetch_add(target, value);
  }
}

template <class Space = void, std::integral T>
KOKKOS_FORCEINLINE_FUNCTION T atomic_or(T* target, std::type_identity_t<T> value) {
  if constexpr (runs_on_one_thread<Space>) {
    return atomic_exchange<Space>(target, *target | value);
  } else {
    return Kokkos::atomic_fetch_or(target, value);
  }
}

namespace detail {

template <bool Greatest, class Space, class T>
KOKKOS_FORCEINLINE_FUNCTION T atomic_extreme(T* target, T value) {
  if constexpr (std::is_floating_point_v<T>) {
    // Floats order as their bits do, backwards below zero, so one integer atomic does the job.
    using Signed = std::make_signed_t<Bits<T>>;
    if (is_nan(value)) value = Greatest ? lowest<T>() : highest<T>();
    const auto bits = bit_cast<Signed>(value);
    if constexpr (runs_on_one_thread<Space>) {
      const auto old = bit_cast<Signed>(*target);
      const bool greater = bits < 0 && old < 0 ? bits < old : bits > old;
      return atomic_exchange<Space>(target, greater == Greatest ? value : *target);
    } else if (bits >= 0) {
      return bit_cast<T>(atomic_extreme<Greatest, Space>(reinterpret_cast<Signed*>(target), bits));
    } else {
      return bit_cast<T>(atomic_extreme<!Greatest, Space>(reinterpret_cast<Bits<T>*>(target),
                                                          static_cast<Bits<T>>(bits)));
    }
  } else if constexpr (runs_on_one_thread<Space>) {
    return atomic_exchange<Space>(target, Greatest ? max(*target, value) : min(*target, value));
  } else if constexpr (Greatest) {
    return Kokkos::atomic_fetch_max(target, value);
  } else {
    return Kokkos::atomic_fetch_min(target, value);
  }
}

}  // namespace detail

/// The order of arrival never shows: −0 counts as below +0, and a NaN value is ignored.
/// The target must not start as NaN.
template <class Space = void, class T>
KOKKOS_FORCEINLINE_FUNCTION T atomic_min(T* target, std::type_identity_t<T> value) {
  return detail::atomic_extreme<false, Space>(target, value);
}

template <class Space = void, class T>
KOKKOS_FORCEINLINE_FUNCTION T atomic_max(T* target, std::type_identity_t<T> value) {
  return detail::atomic_extreme<true, Space>(target, value);
}

}  // namespace sagitta
