#pragma once

// Binary search: over random-access iterators in any code, and of many keys in a whole array.
// With iterators from namespace std, qualify the call, or it is ambiguous with std's.

#include <Kokkos_Macros.hpp>
#include <cstdint>
#include <sagitta/detail/arrays.hpp>
#include <sagitta/span.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {

template <class T = void>
struct less {  // NOLINT(readability-identifier-naming): spelt as in the standard library
  KOKKOS_FORCEINLINE_FUNCTION constexpr bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};

template <>
struct less<void> {
  using is_transparent = void;
  template <class A, class B>
  KOKKOS_FORCEINLINE_FUNCTION constexpr bool operator()(const A& a, const B& b) const {
    return a < b;
  }
};

/// The first i in [0, size) for which `holds(i)` is false, or `size`; it must be true and then
/// false. The number of steps depends on `size` alone, so GPU threads stay together.
template <class Index, class Predicate>
KOKKOS_FORCEINLINE_FUNCTION constexpr Index partition_index(Index size, Predicate holds) {
  if (size <= 0) return 0;
  Index base = 0;
  while (size > 1) {
    const Index half = size / 2;
    base += holds(base + half - 1) ? half : 0;
    size -= half;
  }
  return base + (holds(base) ? 1 : 0);
}

/// The first element of the sorted range that is not before `value`, or `last`.
template <class Iterator, class T, class Compare = less<>>
KOKKOS_FORCEINLINE_FUNCTION constexpr Iterator lower_bound(Iterator first, Iterator last,
                                                           const T& value, Compare before = {}) {
  return first + partition_index(last - first, [&](auto i) { return before(first[i], value); });
}

/// The first element that `value` is before, or `last`.
template <class Iterator, class T, class Compare = less<>>
KOKKOS_FORCEINLINE_FUNCTION constexpr Iterator upper_bound(Iterator first, Iterator last,
                                                           const T& value, Compare before = {}) {
  return first + partition_index(last - first, [&](auto i) { return !before(value, first[i]); });
}

/// The first element equivalent to `value`, or `last`.
template <class Iterator, class T, class Compare = less<>>
KOKKOS_FORCEINLINE_FUNCTION constexpr Iterator binary_find(Iterator first, Iterator last,
                                                           const T& value, Compare before = {}) {
  const Iterator found = sagitta::lower_bound(first, last, value, before);
  return found != last && !before(value, *found) ? found : last;
}

namespace detail {

enum class Bound { lower, upper };

template <class Space, class Key>
void search_numbers(const Space& exec, Workspace<Space>& work, Bound bound,
                    Span<const Key, Space> sorted, Span<const Key, Space> keys,
                    Span<int, Space> positions);

template <class Space, class Sorted, class Keys, class Positions>
void search(const Space& exec, Workspace<Space>& work, Bound bound, const Sorted& sorted,
            const Keys& keys, const Positions& positions) {
  using Key = Number<Value<Sorted>>;
  static_assert(std::is_same_v<Key, Number<Value<Keys>>>, "sorted and keys must hold one type");
  search_numbers<Space, Key>(exec, work, bound, reinterpret_span<const Key, Space>(sorted),
                             reinterpret_span<const Key, Space>(keys), as_span<Space>(positions));
}

}  // namespace detail

/// positions[i] = how many elements of `sorted` come before keys[i], without waiting. The types
/// and the order are those of sort_keys, NaN included; positions are int, so `sorted` has fewer
/// than 2^31 elements. If it is not sorted, positions are meaningless but stay in [0, size].
/// Scratch is at most a byte for each key.
template <class Space, class Sorted, class Keys, class Positions>
void lower_bounds(const Space& exec, Workspace<Space>& work, const Sorted& sorted, const Keys& keys,
                  const Positions& positions) {
  detail::search(exec, work, detail::Bound::lower, sorted, keys, positions);
}

/// The same, counting equal elements too.
template <class Space, class Sorted, class Keys, class Positions>
void upper_bounds(const Space& exec, Workspace<Space>& work, const Sorted& sorted, const Keys& keys,
                  const Positions& positions) {
  detail::search(exec, work, detail::Bound::upper, sorted, keys, positions);
}

}  // namespace sagitta
