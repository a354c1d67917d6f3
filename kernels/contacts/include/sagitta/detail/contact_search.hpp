#pragma once

// The one search behind every contact call. A sphere looks through the levels of larger spheres
// and the half of its own level that comes after it, so each pair is met once, by its smaller
// sphere, and no sphere's work grows with the largest radius.

#include <cstdint>
#include <sagitta/detail/grid_layout.hpp>
#include <sagitta/detail/sphere_input.hpp>
#include <sagitta/launch.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {

struct ContactPair {
  alignas(8) int i;
  int j;

  friend KOKKOS_FORCEINLINE_FUNCTION bool operator==(ContactPair a, ContactPair b) {
    return a.i == b.i && a.j == b.j;
  }
  friend KOKKOS_FORCEINLINE_FUNCTION bool operator<(ContactPair a, ContactPair b) {
    return a.i != b.i ? a.i < b.i : a.j < b.j;
  }
};

namespace detail {

/// A GPU tests two balls at a time, so it reads, and ignores, this many after the last.
inline constexpr int spare_balls = 1;

/// Spheres in order of key, and then of index. A place is a position in that order.
template <class T>
struct SortedSpheres {
  GridLayout<T> layout;
  Ball<T>* balls;  // wrapped; with a time step, each holds its sphere's whole path
  int* order;      // the index of the sphere at each place
  int* offsets;    // the first place of each key, and then the number of spheres
  SphereInput<T> input;

  [[nodiscard]] DeviceCount places() const { return {offsets + layout.key_count, input.size()}; }

  /// The caller's names for the spheres of two indices.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ContactPair pair_of(int a, int b) const {
    return {min(a, b), max(a, b) - (input.has_two_sets() ? input.sets[0].size() : 0)};
  }
};

/// Checks the input, waits for that, and queues its sorting into memory from `scratch`.
/// `keys`, if given, gets each sphere's key.
template <class Space, class T>
SortedSpheres<T> sort_spheres(const Space& exec, Workspace<Space>& work, Scratch<Space>& scratch,
                              const SphereInput<T>& input, const ContactOptions& options,
                              std::uint32_t* keys = nullptr);

/// Calls `visit(place, overlaps)` for each ball of the grid that one ball is tested against.
template <bool Periodic, class T, class Visit>
class BallSearch {
 public:
  /// `place` is the ball's own, or −1 for a ball from outside.
  KOKKOS_FORCEINLINE_FUNCTION BallSearch(const SortedSpheres<T>& grid, Ball<T> ball, int place,
                                         Visit& visit)
      : grid_(grid), ball_(ball), place_(place), visit_(visit) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t tests() const { return tests_; }

  /// The ball must be no larger than the level's radius.
  KOKKOS_FORCEINLINE_FUNCTION void search(const Level<T>& level, bool own) {
    const GridLayout<T>& layout = grid_.layout;
    const T reach = mul(layout.rule.reach(ball_.radius, level.radius), 1 + rounding_margin<T>);
    if constexpr (Periodic) {
      // Image x + 3 y + 9 z has a digit for each axis: 0 stays, 1 looks through the upper face and
      // 2 through the lower. Within a level, a pair is left to the ball whose last moved axis is
      // a 1.
      constexpr std::uint32_t onward_images = 0b111111111'000'111'011;
      const std::uint32_t near = digits(0, 1, reach) * digits(1, 3, reach) * digits(2, 9, reach);
      const Vector<T> half = layout.rule.half_box;
      for (std::uint32_t left = own ? near & onward_images : near; left != 0; left &= left - 1) {
        const unsigned image = trailing_zeros(left);
        const Vector<T> shift{shift_for(image % 3, half.x), shift_for(image / 3 % 3, half.y),
                              shift_for(image / 9, half.z)};
        search_image(level, shift, reach, own && image == 0);
      }
    } else {
      search_image(level, {}, reach, own);
    }
  }

 private:
  struct Run {
    int begin, end;
  };

  /// A bit, `spacing` apart, for each digit through which the ball may reach others.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t digits(int axis, int spacing,
                                                                 T reach) const {
    const GridLayout<T>& layout = grid_.layout;
    const T half = layout.rule.half_box[axis];
    const bool upper = ((ball_.centre[axis] - half) + reach) - half >= layout.low[axis];
    const bool lower = ((ball_.centre[axis] + half) - reach) + half <= layout.high[axis];
    return 1U | (upper ? 1U << spacing : 0) | (lower ? 1U << 2 * spacing : 0);
  }

  static KOKKOS_FORCEINLINE_FUNCTION T shift_for(unsigned digit, T half) {
    return digit == 0 ? 0 : (digit == 1 ? half : -half);
  }

  /// Rounding never changes the order of two numbers, so a centre within reach always lies in the
  /// cells between those of the rounded limits.
  KOKKOS_FORCEINLINE_FUNCTION void search_image(const Level<T> level, Vector<T> shift, T reach,
                                                bool onward_only) {
    const GridLayout<T>& layout = grid_.layout;
    const Vector<T> centre = ball_.centre - shift;
    const Vector<T> corner{reach, reach, reach};
    const Cell first = level.cell_of(layout.clamp((centre - corner) - shift));
    const Cell last = level.cell_of(layout.clamp((centre + corner) - shift));
    // Only so long a reach can meet a ball through an image that is not the nearest.
    const bool ambiguous = Periodic && reach >= layout.rule.least_half_side();

    constexpr int at_once = SAGITTA_DEVICE_OR_HOST(1 + spare_balls, 1);
    Cell cell = onward_only ? level.cell_of(centre) : first;
    Run run = take_run(level, cell, last.x);
    if (onward_only) run.begin = place_ + 1;
    for (bool more = true; more;) {
      more = step(cell, first, last);
      const Run next = more ? take_run(level, cell, last.x) : Run{};  // loads during the tests
      tests_ += static_cast<std::uint32_t>(run.end - run.begin);
      SAGITTA_KEEP_ROLLED
      for (int other = run.begin; other < run.end; other += at_once) {
        Ball<T> balls[at_once];
        SAGITTA_UNROLL
        for (int k = 0; k < at_once; ++k) balls[k] = grid_.balls[other + k];
        SAGITTA_UNROLL
        for (int k = 0; k < at_once; ++k) {
          const Vector<T> at = balls[k].centre;
          const Vector<T> apart = centre - (Periodic ? at + shift : at);
          bool overlaps = layout.rule.within(apart, ball_.radius, balls[k].radius);
          overlaps &= k == 0 || other + k < run.end;
          if (ambiguous && overlaps) overlaps = layout.rule.shift(ball_.centre, at) == shift;
          visit_(other + k, overlaps);
        }
      }
      run = next;
    }
  }

  /// The places of the row's cells from `cell` on, as far as their keys run; moves `cell` past
  /// them.
  KOKKOS_FORCEINLINE_FUNCTION Run take_run(const Level<T>& level, Cell& cell,
                                           std::uint32_t last_x) const {
    const std::uint32_t slot = level.slot_of(cell);
    const std::uint32_t cells = min(last_x - cell.x + 1, level.keys - slot);
    const std::uint32_t key = level.first_key + slot;
    cell.x += cells;
    return {grid_.offsets[key], grid_.offsets[key + cells]};
  }

  /// Goes to the next row if this one has ended. False after the last.
  static KOKKOS_FORCEINLINE_FUNCTION bool step(Cell& cell, Cell first, Cell last) {
    if (cell.x != last.x + 1) return true;
    cell.x = first.x;
    if (cell.y++ != last.y) return true;
    cell.y = first.y;
    return cell.z++ != last.z;
  }

  const SortedSpheres<T>& grid_;
  Ball<T> ball_;
  int place_;
  Visit& visit_;
  std::int64_t tests_ = 0;
};

/// Searches for the overlaps that fall to the ball at `place`. Returns the number of tests.
template <bool Periodic, class T, class Visit>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t search_balls(const SortedSpheres<T>& grid, int place,
                                                      Visit&& visit) {
  BallSearch<Periodic, T, Visit> search(grid, grid.balls[place], place, visit);
  const Level<T>* levels = grid.layout.levels;
  int own = grid.layout.level_count - 1;
  while (own > 0 && place < levels[own - 1].end) --own;
  for (std::uint32_t left = levels[own].targets; left != 0; left &= left - 1) {
    const int target = trailing_zeros(left);
    search.search(levels[target], target == own);
  }
  return search.tests();
}

/// Each kind also does the work of those before it, with more registers.
enum class SearchKind { open, periodic, moving };

/// Calls `visit(other, touches)`, with `touches` true once for each pair that falls to the sphere
/// at `place`. Returns the number of tests.
template <SearchKind Kind, class T, class Visit>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t search_from(const SortedSpheres<T>& grid, int place,
                                                     Visit&& visit) {
  if constexpr (Kind != SearchKind::moving) {
    return search_balls<Kind == SearchKind::periodic>(grid, place, visit);
  } else {
    // Overlapping paths wait here, so that a GPU's lanes make the costly exact test together.
    constexpr int most_waiting = 32;
    int waiting[most_waiting];
    int count = 0;
    const auto decide = [&] {
      const ContactRule<T>& rule = grid.layout.rule;
      const MovingBall<T> own = grid.input.wrapped(grid.order[place], rule);
      SAGITTA_KEEP_ROLLED
      for (int k = 0; k < count; ++k) {
        visit(waiting[k], rule.touch(own, grid.input.wrapped(grid.order[waiting[k]], rule)));
      }
      count = 0;
    };
    const std::int64_t tests = search_balls<true>(grid, place, [&](int other, bool overlaps) {
      if (!overlaps) return;
      waiting[count++] = other;
      if (count == most_waiting) decide();
    });
    if (count > 0) decide();
    return tests;
  }
}

/// Calls `launch(kind)` with the least SearchKind that `rule` needs, as a std::integral_constant.
template <class T, class Launch>
void with_search_for(const ContactRule<T>& rule, Launch launch) {
  if (rule.moves()) {
    launch(std::integral_constant<SearchKind, SearchKind::moving>{});
  } else if (rule.wraps()) {
    launch(std::integral_constant<SearchKind, SearchKind::periodic>{});
  } else {
    launch(std::integral_constant<SearchKind, SearchKind::open>{});
  }
}

template <SearchKind Kind, class T, class Callback>
struct CallOnContacts {
  SortedSpheres<T> grid;
  Callback callback;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int place) const {
    const int index = grid.order[place];
    search_from<Kind>(grid, place, [&](int other, bool touches) {
      if (!touches) return;
      const ContactPair pair = grid.pair_of(index, grid.order[other]);
      callback(pair.i, pair.j);
    });
  }
};

/// Queues `callback(i, j)` for each pair.
template <class Space, class T, class Callback>
void call_on_contacts(const char* label, const Space& exec, const SortedSpheres<T>& grid,
                      const Callback& callback) {
  with_search_for(grid.layout.rule, [&](auto kind) {
    for_each_index(label, exec, grid.places(),
                   CallOnContacts<decltype(kind)::value, T, Callback>{grid, callback});
  });
}

}  // namespace detail
}  // namespace sagitta
