#pragma once

// From surveys to a GridLayout, on the host. The plan fixes the order of the pairs, so it must not
// depend on the back end.

#include <algorithm>
#include <array>
#include <bit>
#include <sagitta/detail/grid_layout.hpp>
#include <span>

#include "survey.hpp"

namespace sagitta::detail {

/// The most keys that a level takes. Where cells share keys, it takes at least half as many.
inline double affordable_keys(int spheres) {
  return max<double>(3.5 * spheres, 1 << FoldedSteps::least_bits);
}

template <class T>
class GridPlanner {
 public:
  GridPlanner(const ContactRule<T>& rule, std::span<const Survey<T>> surveys) {
    layout_.rule = rule;
    for (std::size_t set = 0; set < surveys.size(); ++set) gather_groups(surveys[set], set);
    while (group_count_ > max_levels) merge_cheapest();
    std::sort(groups_.begin(), groups_.begin() + group_count_, [](const Group& a, const Group& b) {
      return a.radius != b.radius ? a.radius > b.radius : a.set < b.set;
    });
    if (group_count_ == 0) {
      groups_[group_count_++] = {0, 0, 0};
    } else {
      set_bounds(surveys.front(), surveys.back());
    }
    for (int k = 0; k < group_count_; ++k) add_level(groups_[k], surveys.size() == 2);
  }

  [[nodiscard]] const GridLayout<T>& layout() const { return layout_; }

 private:
  /// A class joins the level above it unless that would widen its cells by more than this.
  static constexpr double join_ratio = 1.5;
  /// Cells are wider than the longest contact by no round factor, so that regular packings do not
  /// fall into step with them.
  static constexpr double cell_slack = 1.00271;

  struct Group {
    T radius;
    int size;
    std::uint16_t set;
  };

  [[nodiscard]] double width(T radius) const { return layout_.rule.reach(radius, radius); }

  void gather_groups(const Survey<T>& survey, std::uint16_t set) {
    const int first = group_count_;
    for (int k = Survey<T>::classes - 1; k >= 0; --k) {
      if (survey.class_size[k] == 0) continue;
      const T radius = survey.class_radius[k];
      if (group_count_ == first ||
          width(groups_[group_count_ - 1].radius) > join_ratio * width(radius)) {
        groups_[group_count_++] = {radius, 0, set};
      }
      groups_[group_count_ - 1].size += survey.class_size[k];
    }
  }

  /// Joins to its larger neighbour the group that this costs the fewest tests.
  void merge_cheapest() {
    int cheapest = 0;
    double least = 0;
    for (int k = 1; k < group_count_; ++k) {
      if (groups_[k].set != groups_[k - 1].set) continue;
      const double ratio = width(groups_[k - 1].radius) / width(groups_[k].radius);
      const double cost = groups_[k].size * min<double>(ratio * ratio * ratio, groups_[k].size);
      if (cheapest == 0 || cost < least) {
        cheapest = k;
        least = cost;
      }
    }
    groups_[cheapest - 1].size += groups_[cheapest].size;
    std::shift_left(groups_.begin() + cheapest, groups_.begin() + group_count_--, 1);
  }

  void set_bounds(const Survey<T>& one, const Survey<T>& other) {
    const auto joint = [&](int first) {
      const auto at = [&](int k) { return max(one.extremes[k], other.extremes[k]); };
      return Vector<T>{at(first), at(first + 1), at(first + 2)};
    };
    layout_.high = joint(Survey<T>::high);
    layout_.low = Vector<T>{} - joint(Survey<T>::low);
  }

  void add_level(const Group& group, bool two_sets) {
    const int own = layout_.level_count++;
    Level<T>& level = layout_.levels[own];
    level.radius = group.radius;
    level.set = group.set;
    level.end = (own > 0 ? layout_.levels[own - 1].end : 0) + group.size;

    // Points cannot touch one another; they are sorted only to search in good order.
    if (width(group.radius) > 0) {
      const double cell = max<double>(width(group.radius), 1 / max_length<T>) * cell_slack;
      level.cells_per_length = static_cast<T>(1 / cell);
    } else {
      level.cells_per_length = own > 0 ? layout_.levels[own - 1].cells_per_length : 1;
    }
    for (int k = 0; k <= own; ++k) {
      const Level<T>& target = layout_.levels[k];
      if (width(target.radius) > 0 && (!two_sets || target.set != level.set)) {
        level.targets |= 1U << k;
      }
    }

    number_cells(level, group.size);
    level.first_key = layout_.key_count;
    layout_.key_count += static_cast<int>(level.keys);
  }

  void number_cells(Level<T>& level, int spheres) const {
    const auto cells_along = [&](int axis) {
      const auto number = [&](Vector<T> point) {
        return static_cast<std::uint64_t>(cell_number(mul(point[axis], level.cells_per_length)));
      };
      return static_cast<double>(number(layout_.high) - number(layout_.low) + 1);
    };
    const double affordable = affordable_keys(spheres);
    const double cells = cells_along(0) * cells_along(1) * cells_along(2);
    if (cells <= affordable) {
      level.keys = static_cast<std::uint32_t>(cells);
      level.step_y = static_cast<std::uint32_t>(cells_along(0));
      level.step_z = static_cast<std::uint32_t>(cells_along(0) * cells_along(1));
      level.mask = ~0U;
      level.origin = level.slot_of(level.cell_of(layout_.low));
    } else {
      level.keys = std::bit_floor(static_cast<std::uint32_t>(affordable));
      const FoldedSteps steps = FoldedSteps::of(std::countr_zero(level.keys));
      level.step_y = steps.y;
      level.step_z = steps.z;
      level.mask = level.keys - 1;
    }
  }

  GridLayout<T> layout_{};
  std::array<Group, 2 * Survey<T>::classes> groups_;
  int group_count_ = 0;
};

}  // namespace sagitta::detail
