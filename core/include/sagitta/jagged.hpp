#pragma once

// Jagged lists, laid end to end: list i is items[offsets[i] .. offsets[i + 1]).

#include <cstdint>
#include <limits>
#include <sagitta/buffer.hpp>
#include <sagitta/detail/arrays.hpp>
#include <sagitta/error.hpp>
#include <sagitta/launch.hpp>
#include <sagitta/scan.hpp>
#include <sagitta/search.hpp>
#include <sagitta/span.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>
#include <utility>

namespace sagitta {

/// One list, for indexing or a range-based for.
template <class T>
struct List {
  T* first;
  T* last;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* begin() const { return first; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* end() const { return last; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return last - first; }
  KOKKOS_FORCEINLINE_FUNCTION T& operator[](std::int64_t k) const { return first[k]; }
};

/// Lists as a kernel sees them. It owns nothing, and offsets has one more element than `lists`.
template <class T, class Offset = std::int64_t>
struct JaggedSpan {
  const Offset* offsets;
  T* items;
  std::int64_t lists;

  KOKKOS_FORCEINLINE_FUNCTION List<T> operator[](std::int64_t i) const {
    return {items + offsets[i], items + offsets[i + 1]};
  }

  /// The list that holds items[item].
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t list_of(Offset item) const {
    return sagitta::upper_bound(offsets + 1, offsets + 1 + lists, item) - (offsets + 1);
  }
};

/// Lists that own their memory, and keep its capacity when they are filled again.
template <class T, class Space>
struct Jagged {
  Buffer<std::int64_t, Space> offsets;
  Buffer<T, Space> items;

  [[nodiscard]] std::int64_t lists() const { return offsets.size() > 0 ? offsets.size() - 1 : 0; }
  [[nodiscard]] JaggedSpan<T> span() const { return {offsets.data(), items.data(), lists()}; }
};

/// What a generator of build_lists calls with each item.
template <class T>
class Emit {
 public:
  KOKKOS_FUNCTION Emit(T* items, std::int64_t room) : items_(items), room_(room) {}

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const T& item) {
    if (count_ < room_) items_[count_] = item;
    ++count_;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t count() const { return count_; }

 private:
  T* items_;
  std::int64_t room_;
  std::int64_t count_ = 0;
};

namespace detail {

inline constexpr const char* jagged_offsets_label = "sagitta::jagged::offsets";
inline constexpr const char* jagged_items_label = "sagitta::jagged::items";

template <class T, class Generate>
struct CountLists {
  Generate generate;
  std::int64_t lists;
  std::int64_t* lengths;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    Emit<T> emit(nullptr, 0);
    if (i < lists) generate(i, emit);
    lengths[i] = emit.count();
  }
};

template <class T, class Generate>
struct FillLists {
  Generate generate;
  JaggedSpan<T> out;
  std::int64_t capacity;
  int* length_changed;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    if (out.offsets[out.lists] > capacity) return;
    Emit<T> emit(out[i].begin(), out[i].size());
    generate(i, emit);
    if (emit.count() != out[i].size()) *length_changed = 1;
  }
};

template <class In, class T>
struct GatherItems {
  In values;
  const int* order;
  T* items;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const { items[i] = values[order[i]]; }
};

template <class Space, class Offset>
void check_offset_numbers(const Space& exec, Workspace<Space>& work,
                          Span<const Offset, Space> offsets, std::int64_t items);

/// Bins `keys`, which must all be in [0, lists). Returns the order, which lives in `scratch`.
template <class Space>
const int* order_by_list(const Space& exec, Workspace<Space>& work, Scratch<Space>& scratch,
                         Span<const std::uint32_t, Space> keys, std::int64_t lists,
                         Buffer<std::int64_t, Space>& offsets);

}  // namespace detail

/// Makes list i of the items that `generate(i, emit)` passes to `emit`, an Emit<T>&, in that order.
/// The generator runs twice for each list, to count and to store, and must not read `result`. If
/// the two lengths differ, the call throws and leaves no lists. It waits once, or twice to grow.
template <class Space, class T, class Generate>
void build_lists(const Space& exec, Workspace<Space>& work, std::int64_t lists,
                 const Generate& generate, Jagged<T, Space>& result) {
  static_assert(std::is_trivially_copyable_v<T>, "Jagged lists hold trivially copyable items");
  struct Reply {
    std::int64_t items;
    int length_changed;
  };
  detail::require_at_most("build_lists", "result", lists, std::numeric_limits<int>::max());
  const Scratch scratch(exec, work);
  auto* reply = scratch.template reply<Reply>();
  *reply = {};

  Jagged<T, Space> built = std::move(result);
  built.offsets.resize(detail::jagged_offsets_label, lists + 1);
  detail::for_each_index("sagitta::build_lists::count", exec, lists + 1,
                         detail::CountLists<T, Generate>{generate, lists, built.offsets.data()});
  sagitta::exclusive_scan(exec, work, built.offsets, built.offsets, &reply->items);
  for (bool fits = false; !fits;) {
    const std::int64_t capacity = built.items.capacity();
    detail::for_each_index(
        "sagitta::build_lists::fill", exec, lists,
        detail::FillLists<T, Generate>{generate, built.span(), capacity, &reply->length_changed});
    scratch.wait("sagitta::build_lists");
    fits = reply->items <= capacity;
    built.items.resize(detail::jagged_items_label, reply->items);
  }
  if (reply->length_changed != 0) {
    throw Error("build_lists: the generator gave a list two different lengths");
  }
  result = std::move(built);
}

/// Makes list k of the values[i] with keys[i] = k, by ascending i. Keys are int or unsigned; one
/// outside [0, lists) throws an ElementError and leaves `result` as it was. Neither array may be
/// part of `result`. It waits once, for that check, and queues the rest.
template <class Space, class Keys, class Values, class T>
void group_by_key(const Space& exec, Workspace<Space>& work, const Keys& keys, const Values& values,
                  std::int64_t lists, Jagged<T, Space>& result) {
  static_assert(std::is_integral_v<detail::Value<Keys>> && sizeof(detail::Value<Keys>) == 4,
                "group_by_key takes int or unsigned keys");
  const auto numbers = detail::reinterpret_span<const std::uint32_t, Space>(keys);
  const auto from = detail::as_span<Space>(values);
  const Span<T, Space> old_items(result.items.data(), result.items.capacity());
  detail::require_same_size("group_by_key", {"keys", numbers}, {"values", from});
  detail::require_apart("group_by_key", {"values", from}, {"result", old_items});
  Scratch scratch(exec, work);
  const int* order = detail::order_by_list(exec, work, scratch, numbers, lists, result.offsets);
  result.items.resize(detail::jagged_items_label, from.size());
  detail::for_each_index("sagitta::group_by_key::gather", exec, from.size(),
                         detail::GatherItems<decltype(from), T>{from, order, result.items.data()});
}

/// Throws an ElementError for the first of a caller's integer `offsets` that keeps them from rising
/// from 0 to `items`. No offsets at all pass as no lists, if there are no items. It waits once.
template <class Space, class Offsets>
void check_offsets(const Space& exec, Workspace<Space>& work, const Offsets& offsets,
                   std::int64_t items) {
  using Offset = detail::Number<detail::Value<Offsets>>;
  static_assert(std::is_integral_v<Offset>, "Offsets are integers of 32 or 64 bits");
  detail::check_offset_numbers(exec, work, detail::reinterpret_span<const Offset, Space>(offsets),
                               items);
}

}  // namespace sagitta
