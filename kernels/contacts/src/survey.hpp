#pragma once

// One pass over a set of spheres, for all that the host needs to check it and to lay out its grid.

#include <cstdint>
#include <sagitta/atomic.hpp>
#include <sagitta/detail/last_arrival.hpp>
#include <sagitta/detail/sphere_input.hpp>
#include <sagitta/detail/team.hpp>
#include <sagitta/detail/tile_chain.hpp>
#include <sagitta/workspace.hpp>

#include "host/messages.hpp"

namespace sagitta::detail {

/// Turns a sphere into the ball that stands for it in the grid.
template <class T>
struct Enclosure {
  ContactRule<T> rule;
  /// Paths are measured in the frame that moves with the mean velocity, so a common drift is free.
  const Vector<T>* velocity_sum = nullptr;
  T per_sphere = 0;

  KOKKOS_FORCEINLINE_FUNCTION Ball<T> operator()(const MovingBall<T>& sphere) const {
    if (!rule.moves()) return sphere.ball;
    const Vector<T> drift = velocity_sum ? *velocity_sum * per_sphere : Vector<T>{};
    const Vector<T> step = (sphere.velocity - drift) * (rule.time_step / 2);
    const Vector<T> middle = sphere.ball.centre + step;
    T radius = sphere.ball.radius + sqrt(step.squared()) + 1 / max_length<T>;
    for (int axis = 0; axis < 3; ++axis) {
      radius += min(mul(abs(middle[axis]), epsilon<T>), abs(step[axis]));  // `middle` was rounded
    }
    return {rule.wrap(middle), radius + mul(radius + rule.skin, rounding_margin<T>)};
  }
};

enum class Fault { not_finite, negative, too_large };

template <class T>
struct Survey {
  static constexpr int classes = 256;  // of size: one for each power of two that a float has
  static constexpr std::uint64_t no_fault = ~std::uint64_t{0};

  /// The places in `extremes` of four vectors. Least values are negated, so that all are maxima.
  static constexpr int high = 0, low = 3, fastest = 6, slowest = 9, extreme_count = 12;

  T extremes[extreme_count];
  T largest[2];  // the two largest radii
  T class_radius[classes];
  int class_size[classes];
  std::uint64_t first_fault;    // the index, and below it a byte each for the field and the Fault
  int first_class, last_class;  // those outside are empty

  /// Clearing is shared out: call this for every k below `classes`.
  KOKKOS_FORCEINLINE_FUNCTION void clear(int k) {
    class_radius[k] = 0;
    class_size[k] = 0;
    if (k < extreme_count) extremes[k] = lowest<T>();
    if (k == 0) {
      largest[0] = largest[1] = 0;
      first_fault = no_fault;
      first_class = classes;
      last_class = 0;
    }
  }

  template <class Space>
  KOKKOS_FORCEINLINE_FUNCTION void add_largest(T first, T second) {
    atomic_max<Space>(largest + 1, max(min(atomic_max<Space>(largest, first), first), second));
  }

  template <class Space>
  KOKKOS_FORCEINLINE_FUNCTION void add_class(int k, int size, T radius) {
    if (size == 0) return;
    atomic_add<Space>(class_size + k, size);
    atomic_max<Space>(class_radius + k, radius);
  }
};

template <class Space, class T>
struct SurveySpheres {
  using Team = detail::Team<Space, 256, sizeof(T) == 4 ? 3 : 2>;
  using Result = Survey<T>;
  static constexpr int most_device_teams = sizeof(T) == 4 ? 396 : 264;
  /// A GPU thread has this many spheres on their way from memory.
  static constexpr int ahead = runs_on_host<Space> ? 1 : 4;
  static constexpr int least_per_team = runs_on_host<Space> ? 2048 : 2 * Team::size;

  struct Shared {
    Result survey;
    bool is_last;
  };

  /// What one thread has seen.
  struct Tally {
    T extremes[Result::extreme_count];
    T largest = 0;
    T second_largest = 0;
    // The latest spheres that fell in one class.
    int run_class = 0;
    int run_size = 0;
    T run_radius = 0;

    KOKKOS_FORCEINLINE_FUNCTION Tally() {
      for (T& extreme : extremes) extreme = lowest<T>();
    }

    KOKKOS_FORCEINLINE_FUNCTION void stretch(int high, int low, Vector<T> point) {
      SAGITTA_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        extremes[high + axis] = max(extremes[high + axis], point[axis]);
        extremes[low + axis] = max(extremes[low + axis], -point[axis]);
      }
    }
  };

  SphereFields<const T> fields;
  Enclosure<T> enclose;
  int teams;
  Result* partials;  // one for each team
  std::uint64_t* arrivals;
  Result* mailbox;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    for (int k = team.rank(); k < Result::classes; k += Team::size) shared.survey.clear(k);
    team.barrier();

    Tally tally;
    const int each = (fields.size() + teams - 1) / teams;
    const int end = min((team.index() + 1) * each, fields.size());
    const auto load = [&](int i) {
      return i < end ? Ball<T>{fields.centres[i], fields.radii[i]} : Ball<T>{};
    };
    for (int first = team.index() * each + team.rank(); first < end; first += ahead * Team::size) {
      Ball<T> queue[ahead];
      for (int k = 0; k < ahead; ++k) queue[k] = load(first + k * Team::size);
      SAGITTA_KEEP_ROLLED
      for (int i = first; i < min(end, first + ahead * Team::size); i += Team::size) {
        inspect(i, queue[0].centre, queue[0].radius, tally, shared.survey);
        for (int k = 1; k < ahead; ++k) queue[k - 1] = queue[k];
      }
    }
    join_lanes(team, tally, shared.survey);
    team.barrier();
    if (teams > 1) {
      if (!finishes_last(team, shared)) return;
      join_teams(team, shared.survey);
    }
    copy(team, shared.survey, mailbox);
  }

  KOKKOS_FORCEINLINE_FUNCTION void inspect(int i, Vector<T> centre, T radius, Tally& tally,
                                           Result& survey) const {
    const ContactRule<T>& rule = enclose.rule;
    const Vector<T> velocity = rule.moves() ? fields.velocities[i] : Vector<T>{};
    const bool plainly_good = is_finite(centre.x + centre.y + centre.z) && radius >= 0 &&
                              radius <= max_length<T> && !rule.moves();
    if (const int fault = plainly_good ? -1 : first_fault(centre, radius, velocity); fault >= 0) {
      atomic_min<Space>(&survey.first_fault, static_cast<std::uint64_t>(i) << 16 | fault);
      return;
    }

    const Ball<T> ball = enclose({{rule.wrap(centre), radius}, velocity});
    tally.stretch(Result::high, Result::low, ball.centre);
    if (rule.moves()) tally.stretch(Result::fastest, Result::slowest, velocity);
    tally.second_largest = max(tally.second_largest, min(tally.largest, radius));
    tally.largest = max(tally.largest, radius);

    const auto size = static_cast<float>(min(ball.radius + mul(rule.skin, T{0.5}), T{0x1p127}));
    const int size_class = static_cast<int>(bit_cast<std::uint32_t>(size) >> 23 & 0xFFU);
    if constexpr (Team::size == 1) {
      ++survey.class_size[size_class];
      if (ball.radius > survey.class_radius[size_class]) {
        survey.class_radius[size_class] = ball.radius;
      }
    } else {
      if (size_class != tally.run_class) {
        survey.template add_class<Space>(tally.run_class, tally.run_size, tally.run_radius);
        tally.run_class = size_class;
        tally.run_size = 0;
        tally.run_radius = 0;
      }
      ++tally.run_size;
      tally.run_radius = max(tally.run_radius, ball.radius);
    }
  }

  /// The field and the Fault, or −1.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_fault(Vector<T> centre, T radius,
                                                            Vector<T> velocity) const {
    const auto code = [](int field, Fault fault) { return field << 8 | static_cast<int>(fault); };
    SAGITTA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!is_finite(centre[axis])) return code(axis, Fault::not_finite);
    }
    if (!is_finite(radius)) return code(radius_field, Fault::not_finite);
    if (radius < 0) return code(radius_field, Fault::negative);
    if (radius > max_length<T>) return code(radius_field, Fault::too_large);
    if (!enclose.rule.moves()) return -1;
    SAGITTA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int field = radius_field + 1 + axis;
      if (!is_finite(velocity[axis])) return code(field, Fault::not_finite);
      if (abs(velocity[axis]) * max(enclose.rule.time_step, T{1}) > max_length<T>) {
        return code(field, Fault::too_large);
      }
    }
    return -1;
  }

  KOKKOS_FORCEINLINE_FUNCTION void join_lanes(const Team& team, const Tally& tally,
                                              Result& survey) const {
    SAGITTA_UNROLL
    for (int k = 0; k < Result::extreme_count; ++k) {
      if (k == Result::fastest && !enclose.rule.moves()) break;
      const T extreme = lanes::greatest(tally.extremes[k]);
      if (team.lane() == 0) atomic_max<Space>(survey.extremes + k, extreme);
    }
    const T largest = lanes::greatest(tally.largest);
    const bool holds = team.lane() == trailing_zeros(lanes::ballot(tally.largest == largest));
    const T second = lanes::greatest(holds ? tally.second_largest : tally.largest);
    if (holds) survey.template add_largest<Space>(largest, second);

    // Lanes mostly end in one class, which then takes one update.
    const bool alike = tally.run_class == lanes::shuffle(tally.run_class, 0);
    const int size = lanes::sum(alike ? tally.run_size : 0);
    const T radius = lanes::greatest(alike ? tally.run_radius : 0);
    if (team.lane() == 0) survey.template add_class<Space>(tally.run_class, size, radius);
    if (!alike) survey.template add_class<Space>(tally.run_class, tally.run_size, tally.run_radius);
  }

  static KOKKOS_FORCEINLINE_FUNCTION void copy(const Team& team, const Result& from, Result* to) {
    for (int k = team.rank(); k < Result::classes; k += Team::size) {
      to->class_size[k] = from.class_size[k];
      to->class_radius[k] = from.class_radius[k];
      if (k < Result::extreme_count) to->extremes[k] = from.extremes[k];
    }
    if (team.rank() != Team::size - 1) return;
    to->largest[0] = from.largest[0];
    to->largest[1] = from.largest[1];
    to->first_fault = from.first_fault;
    to->first_class = from.first_class;
    to->last_class = from.last_class;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool finishes_last(const Team& team, Shared& shared) const {
    for (int k = team.rank(); k < Result::classes; k += Team::size) {
      if (shared.survey.class_size[k] == 0) continue;
      atomic_min<Space>(&shared.survey.first_class, k);
      atomic_max<Space>(&shared.survey.last_class, k);
    }
    team.barrier();
    copy(team, shared.survey, partials + team.index());
    team.barrier();
    if (team.rank() == 0) shared.is_last = arrives_last<Space>(arrivals, teams);
    team.barrier();
    return shared.is_last;
  }

  /// A thread stands in for each other team.
  KOKKOS_FORCEINLINE_FUNCTION void join_teams(const Team& team, Result& survey) const {
    for (int first = team.group() * Team::width; first < teams; first += Team::size) {
      Tally tally;
      if (const int other = first + team.lane(); other < teams && other != team.index()) {
        const Result& partial = partials[other];
        SAGITTA_UNROLL
        for (int k = 0; k < Result::extreme_count; ++k) tally.extremes[k] = partial.extremes[k];
        tally.largest = partial.largest[0];
        tally.second_largest = partial.largest[1];
        tally.run_class = partial.last_class;
        tally.run_size = partial.class_size[tally.run_class];
        tally.run_radius = partial.class_radius[tally.run_class];
        for (int k = partial.first_class; k < tally.run_class; ++k) {
          survey.template add_class<Space>(k, partial.class_size[k], partial.class_radius[k]);
        }
        if (partial.first_fault != Result::no_fault) {
          atomic_min<Space>(&survey.first_fault, partial.first_fault);
        }
      }
      join_lanes(team, tally, survey);
    }
    team.barrier();
  }
};

/// Queues the survey of one set. The host may read `mailbox` once it has waited.
template <class Space, class T>
void survey_spheres(const Space& exec, Workspace<Space>& work, const SphereFields<const T>& fields,
                    const Enclosure<T>& enclose, Survey<T>* mailbox) {
  using Kernel = SurveySpheres<Space, T>;
  Scratch scratch(exec, work);
  const int most = runs_on_host<Space> ? exec.concurrency() : Kernel::most_device_teams;
  const int teams = max(min(fields.size() / Kernel::least_per_team, most), 1);
  for_each_team("sagitta::contacts::survey", exec, teams,
                Kernel{fields, enclose, teams, scratch.template take<Survey<T>>(teams),
                       scratch.signals(signal::posts) + signal::arrivals, mailbox});
}

}  // namespace sagitta::detail
