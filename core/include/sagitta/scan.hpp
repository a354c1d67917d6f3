#pragma once

// Prefix sums of 32- and 64-bit integers, float and double, in one launch that does not wait.
//
// `in` and `out` are Views, Spans or Buffers of one size, either the same array or apart. Their
// types agree, except that 32-bit integers may be summed into 64-bit ones. Integer sums wrap.
// Floats are added in double, in an order that depends on the position alone, and then rounded.
// `total` gets the sum of all of `in`: 0 when it is empty.

#include <cstdint>
#include <sagitta/detail/arrays.hpp>
#include <sagitta/scalar.hpp>
#include <sagitta/span.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {
namespace detail {

enum class ScanKind { exclusive, inclusive };

template <class Space, class In, class Out>
void scan_numbers(const Space& exec, Workspace<Space>& work, ScanKind kind,
                  Span<const In, Space> in, Span<Out, Space> out, Out* total);

template <class Space, class In, class Out>
void scan(const Space& exec, Workspace<Space>& work, ScanKind kind, const In& in, const Out& out,
          Value<Out>* total) {
  using From = Number<Value<In>>;
  using To = Number<Value<Out>>;
  constexpr bool integers = std::is_integral_v<From> && std::is_integral_v<To>;
  constexpr bool widens = integers && sizeof(From) < sizeof(To);
  static_assert(std::is_same_v<From, To> || widens,
                "A scan keeps its type, or sums 32-bit integers into 64-bit ones");
  using Sum = std::conditional_t<integers, Bits<To>, To>;  // the sign only matters when widening
  scan_numbers(exec, work, kind,
               reinterpret_span<const std::conditional_t<widens, From, Sum>, Space>(in),
               reinterpret_span<Sum, Space>(out), reinterpret_cast<Sum*>(total));
}

}  // namespace detail

/// out[i] = in[0] + ... + in[i − 1].
template <class Space, class In, class Out>
void exclusive_scan(const Space& exec, Workspace<Space>& work, const In& in, const Out& out,
                    Slot<detail::Value<Out>, std::type_identity_t<Space>> total = {}) {
  detail::scan(exec, work, detail::ScanKind::exclusive, in, out, total.data());
}

/// out[i] = in[0] + ... + in[i].
template <class Space, class In, class Out>
void inclusive_scan(const Space& exec, Workspace<Space>& work, const In& in, const Out& out,
                    Slot<detail::Value<Out>, std::type_identity_t<Space>> total = {}) {
  detail::scan(exec, work, detail::ScanKind::inclusive, in, out, total.data());
}

/// In place.
template <class Space, class Array>
void exclusive_scan(const Space& exec, Workspace<Space>& work, const Array& values) {
  sagitta::exclusive_scan(exec, work, values, values);
}

template <class Space, class Array>
void inclusive_scan(const Space& exec, Workspace<Space>& work, const Array& values) {
  sagitta::inclusive_scan(exec, work, values, values);
}

}  // namespace sagitta
