#pragma once

// What the precompiled driver and the search kernel, which may be compiled with the user's cuts,
// tell each other.

#include <cstddef>
#include <cstdint>
#include <sagitta/detail/seeding/grid.hpp>
#include <sagitta/detail/seeding/room.hpp>

namespace sagitta::detail::seeding {

/// A chosen seed that waits for its place in the result.
struct alignas(16) Pooled {
  int bottom_slot;
  int middle_slot;
  int top_slot;
  float weight;
};

/// Where in the pool one middle's seeds are.
struct alignas(8) Segment {
  int first;
  int count;
};

/// What one launch of the search leaves. It starts as zeros.
struct Round {
  int handed_out;
  int crowded;      ///< How many middles did not fit their room.
  Capacity needed;  ///< What they asked for.
};

/// It starts as zeros.
struct Progress {
  std::int64_t pooled;   ///< It counts on when the pool is full.
  std::int64_t charged;  ///< See effort.hpp.
  int nan_weight;        ///< The largest int minus the first middle at which a hook gave NaN.
};

/// What a group found among its part of a middle's bottoms. Its best seeds stay in its room.
struct Outcome {
  std::int64_t steps;  ///< Of weighing.
  std::int64_t offered;
  int kept;
  int triplets_needed;  ///< 0 if they fitted.
};

/// A few crowded middles would leave most groups idle, so `count` neighbouring groups share each.
/// Every group then takes one turn.
struct Parts {
  int count = 1;
  Outcome* outcomes = nullptr;        ///< One for each group.
  std::uint64_t* arrivals = nullptr;  ///< A zero for each middle.
};

struct Job {
  Rules rules;
  Grid grid;
  const int* middles;  ///< Slots; null stands for all.
  const int* middle_count;
  std::byte* rooms;  ///< One for each group; null stands for team scratch.
  Capacity capacity;
  int groups;
  int middles_at_once;
  Parts parts = {};
  Round* round;
  int* crowded;
  Progress* progress;
  Pooled* pool;
  int pool_size;
  /// A hook's weight is multiplied by it, so that the hook's last product cannot fuse into our sum.
  /// A literal 1 would be optimised away first.
  float one = 1;
  Segment* segments;  ///< By the caller's index.
};

}  // namespace sagitta::detail::seeding
