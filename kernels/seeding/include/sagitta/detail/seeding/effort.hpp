#pragma once

// Three piles of n coincident points have n³ triplets. A meter refuses such input, which would
// otherwise run for days. Its steps are counted from the definition, so every back end agrees.

#include <cstdint>
#include <sagitta/detail/lanes.hpp>

namespace sagitta::detail::seeding {

inline constexpr std::int64_t free_steps_per_middle = std::int64_t{1} << 22;
inline constexpr std::int64_t max_charged_steps = std::int64_t{1} << 32;

/// The work on one middle. All lanes call each method together.
class Effort {
 public:
  /// `charged` is the sum over the middles that are done.
  KOKKOS_FORCEINLINE_FUNCTION Effort(const std::int64_t* charged, int bottoms, int tops)
      : charged_(charged), steps_(std::int64_t{bottoms} * tops / 16) {}

  /// For each lane's triplet, how many share its bottom; 0 if the lane has none.
  KOKKOS_FORCEINLINE_FUNCTION void add(int siblings) {
    steps_ += lanes::sum(siblings > 0 ? siblings + 8 : 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_steps(std::int64_t steps) { steps_ += steps; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t charge() const {
    return steps_ - free_steps_per_middle;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_too_much() const {
    return charge() > 0 && lanes::any(charge() + load_relaxed(charged_) > max_charged_steps);
  }

 private:
  const std::int64_t* charged_;
  std::int64_t steps_;
};

}  // namespace sagitta::detail::seeding
