#pragma once

// Stable selection in one launch. `out` needs room for every candidate, so nothing is ever dropped;
// past the selected elements it is left as it was. It may not overlap an input. A predicate runs
// once for each element, in any order. Each call has two forms: one leaves the count in a Slot
// and does not wait, the other waits and returns it.

#include <cstdint>
#include <limits>
#include <sagitta/detail/arrays.hpp>
#include <sagitta/detail/fused_scan.hpp>
#include <sagitta/span.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {
namespace detail {

template <class Space>
using CountSlot = Slot<int, std::type_identity_t<Space>>;

template <class Keep>
struct CountKept {
  Keep keep;
  KOKKOS_FORCEINLINE_FUNCTION int operator()(std::int64_t i) const {
    return keep(static_cast<int>(i)) ? 1 : 0;
  }
};

template <class In, class Out>
struct CopyKept {
  In in;
  Out out;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i, int place, int kept) const {
    if (kept != 0) out[place] = in[i];
  }
};

struct Indices {
  KOKKOS_FORCEINLINE_FUNCTION int operator[](std::int64_t i) const { return static_cast<int>(i); }
};

template <class In, class Predicate>
struct TestElement {
  In in;
  Predicate predicate;
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(int i) const { return predicate(in[i]); }
};

struct IsSet {
  template <class Flag>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Flag& flag) const {
    return static_cast<bool>(flag);
  }
};

template <class Space, class In, class Out, class Keep>
void select(const Space& exec, Workspace<Space>& work, std::int64_t size, const In& in,
            const Out& out, const Keep& keep, int* count) {
  require_at_most("select", "the input", size, std::numeric_limits<int>::max());
  require_room("select", {"out", out}, size);
  fused_scan<int>("sagitta::select", exec, work, size, CountKept<Keep>{keep},
                  CopyKept<In, Out>{in, out}, count);
}

/// Copies in[i] where `predicate(tested[i])`.
template <class Space, class In, class Tested, class Out, class Predicate>
void select_by(const Space& exec, Workspace<Space>& work, const In& in, const Tested& tested,
               const Out& out, const Predicate& predicate, int* count) {
  require_same_size("select", {"in", in}, {"flags", tested});
  require_apart("select", {"in", in}, {"out", out});
  require_apart("select", {"flags", tested}, {"out", out});
  detail::select(exec, work, in.size(), in, out, TestElement<Tested, Predicate>{tested, predicate},
                 count);
}

}  // namespace detail

/// Copies the elements of `in` for which `predicate(element)` holds.
template <class Space, class In, class Out, class Predicate>
void select_if(const Space& exec, Workspace<Space>& work, const In& in, const Out& out,
               const Predicate& predicate, detail::CountSlot<Space> count) {
  const auto from = detail::as_span<Space>(in);
  detail::select_by(exec, work, from, from, detail::as_span<Space>(out), predicate, count.data());
}

/// Copies the elements of `in` whose flag is not zero.
template <class Space, class In, class Flags, class Out>
void select_flagged(const Space& exec, Workspace<Space>& work, const In& in, const Flags& flags,
                    const Out& out, detail::CountSlot<Space> count) {
  detail::select_by(exec, work, detail::as_span<Space>(in), detail::as_span<Space>(flags),
                    detail::as_span<Space>(out), detail::IsSet{}, count.data());
}

/// Lists the i in [0, size) for which `predicate(i)` holds.
template <class Space, class Out, class Predicate>
void select_indices(const Space& exec, Workspace<Space>& work, std::int64_t size, const Out& out,
                    const Predicate& predicate, detail::CountSlot<Space> count) {
  detail::select(exec, work, size, detail::Indices{}, detail::as_span<Space>(out), predicate,
                 count.data());
}

template <class Space, class In, class Out, class Predicate>
[[nodiscard]] int select_if(const Space& exec, Workspace<Space>& work, const In& in, const Out& out,
                            const Predicate& predicate) {
  return detail::await_result<int>("sagitta::select", exec, work, [&](int* count) {
    sagitta::select_if(exec, work, in, out, predicate, count);
  });
}

template <class Space, class In, class Flags, class Out>
[[nodiscard]] int select_flagged(const Space& exec, Workspace<Space>& work, const In& in,
                                 const Flags& flags, const Out& out) {
  return detail::await_result<int>("sagitta::select", exec, work, [&](int* count) {
    sagitta::select_flagged(exec, work, in, flags, out, count);
  });
}

template <class Space, class Out, class Predicate>
[[nodiscard]] int select_indices(const Space& exec, Workspace<Space>& work, std::int64_t size,
                                 const Out& out, const Predicate& predicate) {
  return detail::await_result<int>("sagitta::select", exec, work, [&](int* count) {
    sagitta::select_indices(exec, work, size, out, predicate, count);
  });
}

}  // namespace sagitta
