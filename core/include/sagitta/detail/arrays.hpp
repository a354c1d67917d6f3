#pragma once

// How the primitives take their arguments: a View, Span or Buffer becomes a Span of one of the six
// number types for which code is precompiled.

#include <cstdint>
#include <sagitta/buffer.hpp>
#include <sagitta/detail/checks.hpp>
#include <sagitta/span.hpp>
#include <type_traits>

/// Expands X(Space, T) for each precompiled number type.
#define SAGITTA_FOR_EACH_NUMBER(X, Space) \
  X(Space, std::int32_t)                  \
  X(Space, std::uint32_t)                 \
  X(Space, std::int64_t)                  \
  X(Space, std::uint64_t)                 \
  X(Space, float)                         \
  X(Space, double)

namespace sagitta::detail {

template <class Array>
using Element = std::remove_pointer_t<decltype(std::declval<const Array&>().data())>;

template <class Array>
using Value = std::remove_const_t<Element<Array>>;

template <class Space, class Array>
Span<Element<Array>, Space> as_span(const Array& array) {
  return array;
}

template <class Space, class T, class Owner>
Span<T, Space> as_span(const Buffer<T, Owner>& buffer) {
  return buffer.view();
}

template <class T>
struct NumberOf {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "This call takes 32- or 64-bit integers, float or double");
  using Signed = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  using Integer = std::conditional_t<std::is_signed_v<T>, Signed, std::make_unsigned_t<Signed>>;
  using Type = std::conditional_t<std::is_integral_v<T>, Integer, T>;
};

/// The precompiled type that stands for T; `long long` and `long` share one.
template <class T>
using Number = typename NumberOf<std::remove_const_t<T>>::Type;

template <class To, class Space, class Array>
Span<To, Space> reinterpret_span(const Array& array) {
  static_assert(sizeof(To) == sizeof(Element<Array>));
  static_assert(std::is_const_v<To> || !std::is_const_v<Element<Array>>,
                "This call writes to an array that is const");
  const auto span = as_span<Space>(array);
  return {reinterpret_cast<To*>(span.data()), span.size(), span.stride()};
}

}  // namespace sagitta::detail
