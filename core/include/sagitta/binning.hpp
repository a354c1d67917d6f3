#pragma once

#include <cstdint>
#include <sagitta/detail/arrays.hpp>
#include <sagitta/span.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {
namespace detail {

template <class Space>
void bin_numbers(const Space& exec, Workspace<Space>& work, Span<const std::uint32_t, Space> keys,
                 Span<int, Space> order, Span<int, Space> offsets);

}  // namespace detail

/// Groups the indices of 32-bit integer `keys` into offsets.size() − 1 bins, without waiting:
/// order[offsets[b] .. offsets[b + 1]) are the i with keys[i] = b, ascending. Indices whose key is
/// no bin's (negative or too large) follow from the last offset on, also ascending.
///
/// `order` has the size of `keys`, at most max_sort_size; it and `offsets` hold int. The three are
/// Views, Spans or Buffers that do not overlap. Scratch is 12.2 bytes a key.
template <class Space, class Keys, class Order, class Offsets>
void bin_by_key(const Space& exec, Workspace<Space>& work, const Keys& keys, const Order& order,
                const Offsets& offsets) {
  static_assert(std::is_integral_v<detail::Value<Keys>> && sizeof(detail::Value<Keys>) == 4,
                "bin_by_key takes int or unsigned keys");
  detail::bin_numbers<Space>(exec, work, detail::reinterpret_span<const std::uint32_t, Space>(keys),
                             detail::as_span<Space>(order), detail::as_span<Space>(offsets));
}

}  // namespace sagitta
