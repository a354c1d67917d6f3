#pragma once

// Stable selection in one launch. `out` needs room for every candidate, so nothing is ever dropped;
// past the selected elements it is left as it was. It may not overlap an input. A predicate runs
// once for each element, in any order. Each call has two forms: one leaves the count in a Slot
// and does not wait, the other waits and returns it.

#include <cstdint>
#include <limits>
#include <optional>
#include <sagitta/detail/arrays.hpp>
#include <sagitta/detail/fused_scan.hpp>
#include <sagitta/detail/last_arrival.hpp>
#include <sagitta/span.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {
namespace detail {

template <class Space>
using CountSlot = Slot<int, std::type_identity_t<Space>>;

template <class T>
struct FlaggedValue : Flag {
  T value;
};

/// A number travels with its flag. Anything else is read only if it is kept.
template <class In, class Keep>
struct FlagKept {
  In in;
  Keep keep;
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(std::int64_t i) const {
    using T = std::remove_cvref_t<decltype(in[i])>;
    const Flag flag{static_cast<bool>(keep(static_cast<int>(i)))};
    if constexpr (std::is_arithmetic_v<T>) {
      return FlaggedValue<T>{flag, in[i]};
    } else {
      return flag;
    }
  }
};

template <class In, class Out>
struct CopyKept {
  In in;
  Out out;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i, int place, Flag kept) const {
    if (kept.is_set) out[place] = in[i];
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t /*i*/, int place,
                                              FlaggedValue<T> kept) const {
    using Element = std::remove_reference_t<decltype(out[place])>;
    if constexpr (lanes::width() == 1 && std::is_arithmetic_v<Element>) {
      // A store to nowhere costs a CPU less than a branch that it cannot predict.
      Element nowhere;
      Element* const targets[]{&nowhere, &out[place]};
      *targets[kept.is_set ? 1 : 0] = kept.value;
    } else if (kept.is_set) {
      out[place] = kept.value;
    }
  }
};

template <class Space, class Predicate>
struct FindFirst {
  using Team = detail::Team<Space, 256>;
  struct Shared {};

  Predicate predicate;
  std::int64_t size;
  int teams;
  std::uint64_t* signals;
  std::int64_t* result;  // `size` if there is none

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const std::int64_t each = (size + teams - 1) / teams;
    const std::int64_t end = min((team.index() + 1) * each, size);
    std::int64_t first = size;
    for (std::int64_t i = team.index() * each + team.rank(); i < end; i += Team::size) {
      if (predicate(i) && i < first) first = i;
    }
    first = lanes::least(first);
    std::uint64_t* const from_end = signals + signal::extreme;
    if (team.lane() == 0 && first < size) atomic_max<Space>(from_end, size - first);
    team.barrier();
    if (team.rank() == 0 && arrives_last<Space>(signals + signal::arrivals, teams)) {
      *result = size - static_cast<std::int64_t>(atomic_exchange<Space>(from_end, 0));
    }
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
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const T& flag) const {
    return static_cast<bool>(flag);
  }
};

template <class Space, class Out>
void check_selection(std::int64_t size, const Span<Out, Space>& out) {
  require_at_most("select", "the input", size, std::numeric_limits<int>::max());
  require_room("select", {"out", out}, size);
}

template <class Shape = ShortTiles, class Space, class In, class Out, class Keep>
void select(const Space& exec, Workspace<Space>& work, std::int64_t size, const In& in,
            const Out& out, const Keep& keep, int* count) {
  fused_scan<int, Shape>("sagitta::select", exec, work, size, FlagKept<In, Keep>{in, keep},
                         CopyKept<In, Out>{in, out}, count);
}

/// Copies in[i] where `predicate(tested[i])`.
template <class Space, class In, class Tested, class Out, class Predicate>
void select_by(const Space& exec, Workspace<Space>& work, const In& in, const Tested& tested,
               const Out& out, const Predicate& predicate, int* count) {
  require_same_size("select", {"in", in}, {"flags", tested});
  require_apart("select", {"in", in}, {"out", out});
  require_apart("select", {"flags", tested}, {"out", out});
  check_selection(in.size(), out);
  if constexpr (!runs_on_host<Space> && std::is_arithmetic_v<Value<In>> &&
                std::is_arithmetic_v<Value<Tested>>) {
    constexpr std::int64_t long_tiles_from = 1 << 20;
    if (in.size() >= long_tiles_from && in.stride() == 1 && tested.stride() == 1 &&
        out.stride() == 1) {
      constexpr int items = sizeof(Value<In>) > 4 || sizeof(Value<Tested>) > 4 ? 12 : 24;
      const TestElement<decltype(tested.data()), Predicate> keep{tested.data(), predicate};
      return detail::select<ScanShape<256, items, 3>>(exec, work, in.size(), in.data(), out.data(),
                                                      keep, count);
    }
  }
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
  detail::check_selection(size, detail::as_span<Space>(out));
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

/// The least i in [0, size) for which `predicate(i)` holds, if any. It waits.
template <class Space, class Predicate>
[[nodiscard]] std::optional<std::int64_t> find_first(const Space& exec, Workspace<Space>& work,
                                                     std::int64_t size,
                                                     const Predicate& predicate) {
  using Kernel = detail::FindFirst<Space, Predicate>;
  constexpr const char* label = "sagitta::find_first";
  constexpr int least_per_team = 2048;
  const int most_teams = max(exec.concurrency() / Kernel::Team::size, 1);
  const auto teams = static_cast<int>(
      min<std::int64_t>(max<std::int64_t>(size, 0) / least_per_team + 1, most_teams));
  Scratch scratch(exec, work);
  std::uint64_t* signals = scratch.signals(detail::signal::posts);
  const auto first = detail::await_result<std::int64_t>(label, exec, work, [&](auto* result) {
    detail::for_each_team(label, exec, teams, Kernel{predicate, size, teams, signals, result});
  });
  return first < size ? std::optional(first) : std::nullopt;
}

}  // namespace sagitta
