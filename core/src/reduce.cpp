#include <sagitta/detail/last_arrival.hpp>
#include <sagitta/detail/team.hpp>
#include <sagitta/detail/tile_chain.hpp>
#include <sagitta/reduce.hpp>

namespace sagitta::detail {
namespace {

template <class T>
struct Summing {
  using Partial = std::conditional_t<std::is_integral_v<T>, std::uint64_t, double>;
  using Result = SumOf<T>;

  static KOKKOS_FORCEINLINE_FUNCTION Partial none() { return 0; }
  static KOKKOS_FORCEINLINE_FUNCTION Partial lift(T x) { return static_cast<Partial>(x); }
  static KOKKOS_FORCEINLINE_FUNCTION Partial join(Partial a, Partial b) { return a + b; }
  static KOKKOS_FORCEINLINE_FUNCTION Partial join_lanes(Partial a) { return lanes::sum(a); }
  static KOKKOS_FORCEINLINE_FUNCTION Result finish(Partial a) { return static_cast<Result>(a); }
};

/// Compares floats as integers, so that no tie between the zeros is left to the order of arrival.
template <class T>
struct Bounding {
  using Rank = std::conditional_t<std::is_integral_v<T>, T, std::make_signed_t<Bits<T>>>;
  using Partial = MinMax<Rank>;
  using Result = MinMax<T>;

  /// Reverses the order of the negative floats; it is its own inverse.
  template <class To, class From>
  static KOKKOS_FORCEINLINE_FUNCTION To convert(From x) {
    const auto bits = bit_cast<Rank>(x);
    if constexpr (std::is_integral_v<T>) {
      return bits;
    } else {
      return bit_cast<To>(bits < 0 ? bits ^ highest<Rank>() : bits);
    }
  }

  static KOKKOS_FORCEINLINE_FUNCTION Partial none() {
    return {convert<Rank>(highest<T>()), convert<Rank>(lowest<T>())};
  }
  static KOKKOS_FORCEINLINE_FUNCTION Partial lift(T x) {
    if constexpr (std::is_floating_point_v<T>) {
      if (is_nan(x)) return none();
    }
    return {convert<Rank>(x), convert<Rank>(x)};
  }
  static KOKKOS_FORCEINLINE_FUNCTION Partial join(Partial a, Partial b) {
    return {min(a.min, b.min), max(a.max, b.max)};
  }
  static KOKKOS_FORCEINLINE_FUNCTION Partial join_lanes(Partial a) {
    return {lanes::least(a.min), lanes::greatest(a.max)};
  }
  static KOKKOS_FORCEINLINE_FUNCTION Result finish(Partial a) {
    return {convert<T>(a.min), convert<T>(a.max)};
  }
};

constexpr int columns = 256;
constexpr int rows = 16;
constexpr int tile_size = columns * rows;
constexpr int most_teams = 1024;

/// The same order on every back end: tiles are dealt to the teams in turn, a team joins down each
/// column and then pairwise across them, and the last team to finish does so with the teams'
/// results.
template <class Space, class Op, class Array>
struct Reduce {
  using Team = detail::Team<Space, columns, 8>;
  using Partial = typename Op::Partial;
  static constexpr int own = columns / Team::size;

  struct Shared {
    Partial groups[Team::groups];
    bool is_last;
  };

  Array values;
  std::int64_t size;
  int teams;
  Partial* partials;
  std::uint64_t* arrivals;
  typename Op::Result* result;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    Partial column[own];
    for (Partial& partial : column) partial = Op::none();
    for (std::int64_t first = std::int64_t{team.index()} * tile_size; first < size;
         first += std::int64_t{teams} * tile_size) {
      const auto element = [&](int i) { return Op::lift(values[first + i]); };
      if (size - first >= tile_size) {
        SAGITTA_UNROLL
        for (int row = 0; row < rows; ++row) join_row(team, column, row, tile_size, element);
      } else {
        join_rows(team, column, static_cast<int>(size - first), element);
      }
    }
    Partial all = join_columns(team, shared, column);
    if (teams > 1) {
      if (!finishes_last(team, shared, all)) return;
      for (Partial& partial : column) partial = Op::none();
      join_rows(team, column, teams, [&](int i) { return partials[i]; });
      all = join_columns(team, shared, column);
    }
    if (team.rank() == 0) *result = Op::finish(all);
  }

  template <class Element>
  static KOKKOS_FORCEINLINE_FUNCTION void join_row(const Team& team, Partial* column, int row,
                                                   int count, const Element& element) {
    for (int k = 0; k < own; ++k) {
      const int i = row * columns + team.rank() * own + k;
      if (count == tile_size || i < count) column[k] = Op::join(column[k], element(i));
    }
  }

  template <class Element>
  static KOKKOS_FORCEINLINE_FUNCTION void join_rows(const Team& team, Partial* column, int count,
                                                    const Element& element) {
    for (int row = 0; row * columns < count; ++row) join_row(team, column, row, count, element);
  }

  template <int N>
  static KOKKOS_FORCEINLINE_FUNCTION Partial join_pairwise(Partial* partial) {
    for (int count = N / 2; count > 0; count /= 2) {
      for (int k = 0; k < count; ++k) partial[k] = Op::join(partial[2 * k], partial[2 * k + 1]);
    }
    return partial[0];
  }

  /// The first thread gets the result.
  static KOKKOS_FORCEINLINE_FUNCTION Partial join_columns(const Team& team, Shared& shared,
                                                          Partial* column) {
    const Partial group = Op::join_lanes(join_pairwise<own>(column));
    if (team.lane() == 0) shared.groups[team.group()] = group;
    team.barrier();
    return team.rank() == 0 ? join_pairwise<Team::groups>(shared.groups) : group;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool finishes_last(const Team& team, Shared& shared,
                                                 Partial partial) const {
    if (team.rank() == 0) {
      partials[team.index()] = partial;
      shared.is_last = arrives_last<Space>(arrivals, teams);
    }
    team.barrier();
    return shared.is_last;
  }
};

template <class Op, class Space, class T>
void reduce(const char* label, const Space& exec, Workspace<Space>& work,
            Span<const T, Space> values, typename Op::Result* result) {
  if (!result) return;
  Scratch scratch(exec, work);
  const auto teams = static_cast<int>(
      min<std::int64_t>(max<std::int64_t>(divide_up(values.size(), tile_size), 1), most_teams));
  auto* partials = scratch.template take<typename Op::Partial>(teams);
  std::uint64_t* arrivals = scratch.signals(signal::posts) + signal::arrivals;
  const auto launch = [&](auto array) {
    using Kernel = Reduce<Space, Op, decltype(array)>;
    for_each_team(label, exec, teams,
                  Kernel{array, values.size(), teams, partials, arrivals, result});
  };
  if (values.stride() == 1) {
    launch(values.data());
  } else {
    launch(values);
  }
}

}  // namespace

template <class Space, class T>
void sum_numbers(const Space& exec, Workspace<Space>& work, Span<const T, Space> values,
                 SumOf<T>* result) {
  reduce<Summing<T>>("sagitta::sum", exec, work, values, result);
}

template <class Space, class T>
void min_max_numbers(const Space& exec, Workspace<Space>& work, Span<const T, Space> values,
                     MinMax<T>* result) {
  reduce<Bounding<T>>("sagitta::min_max", exec, work, values, result);
}

#define SAGITTA_REDUCE(Space, T)                                                               \
  template void sum_numbers(const Space&, Workspace<Space>&, Span<const T, Space>, SumOf<T>*); \
  template void min_max_numbers(const Space&, Workspace<Space>&, Span<const T, Space>, MinMax<T>*);
#define SAGITTA_INSTANTIATE(Space) SAGITTA_FOR_EACH_NUMBER(SAGITTA_REDUCE, Space)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
