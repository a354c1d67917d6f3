#pragma once

// Stable ascending sorts, in place, that do not wait. Keys are 32- or 64-bit integers, float or
// double, in a View, Span or Buffer. −0 and +0 are equal; NaNs are equal and come last; every key
// keeps its bits. Scratch is at most one copy of the input, 5% and 1 MB.

#include <cstdint>
#include <optional>
#include <sagitta/detail/arrays.hpp>
#include <sagitta/span.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {

/// The most elements that a sort or a binning takes.
inline constexpr std::int64_t max_sort_size = 2'000'000'000;

/// Sorts by bits [begin, end) alone, which is faster. A signed key's sign bit counts as inverted.
/// A float's bits are those of its magnitude, added to or taken from the sign bit's value.
struct BitRange {
  int begin = 0;
  std::optional<int> end = std::nullopt;  ///< the key's width unless given
};

namespace detail {

template <class Space, class Key>
void sort_numbers(const Space& exec, Workspace<Space>& work, Span<Key, Space> keys,
                  const std::optional<Extent>& values, BitRange bits);

}  // namespace detail

template <class Space, class Keys>
void sort_keys(const Space& exec, Workspace<Space>& work, const Keys& keys, BitRange bits = {}) {
  using Key = detail::Number<detail::Value<Keys>>;
  detail::sort_numbers(exec, work, detail::reinterpret_span<Key, Space>(keys), std::nullopt, bits);
}

/// Moves each value with its key. Values of 4 bytes are the fastest.
template <class Space, class Keys, class Values>
void sort_pairs(const Space& exec, Workspace<Space>& work, const Keys& keys, const Values& values,
                BitRange bits = {}) {
  using Key = detail::Number<detail::Value<Keys>>;
  using Value = detail::Value<Values>;
  static_assert(std::is_trivially_copyable_v<Value> && alignof(Value) % 4 == 0,
                "sort_pairs moves trivially copyable values that are aligned to 4 bytes or more");
  detail::sort_numbers(exec, work, detail::reinterpret_span<Key, Space>(keys),
                       detail::Extent("values", detail::reinterpret_span<Value, Space>(values)),
                       bits);
}

}  // namespace sagitta
