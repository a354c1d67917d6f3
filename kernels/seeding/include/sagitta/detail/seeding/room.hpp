#pragma once

// The memory in which one group of lanes works on one middle.

#include <cstddef>
#include <cstdint>
#include <sagitta/detail/seeding/rules.hpp>

namespace sagitta::detail::seeding {

struct Range {
  int first;
  int count;
};

struct alignas(16) Bottom {
  Doublet doublet;
  int slot;
  Range tops;
  int listed;  ///< Room::bottoms[i].listed is where the i-th bottom with tops stands.
};

inline constexpr int bottoms_at_once = 32;

struct Triplet {
  Circle circle;
  Real q;  ///< Filled in before weighing.
  int bottom_slot;
  int top_slot;
};

/// A weighed triplet. `bottom` and `top` are the caller's indices, which break ties.
struct Contender {
  float weight;
  int bottom;
  int top;
  int bottom_slot;
  int top_slot;
};

struct Capacity {
  int words;     ///< For the slots of both sides' doublets, and after them the tops in order.
  int triplets;  ///< Of the bottoms in hand.
  int contenders;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION constexpr std::size_t bytes() const {
    const std::size_t sum = bottoms_at_once * sizeof(Bottom) + words * sizeof(int) +
                            triplets * sizeof(Triplet) + contenders * sizeof(Contender);
    return (sum + 15) / 16 * 16;
  }
};

/// What fits in a GPU's team scratch with 24 groups on a multiprocessor.
KOKKOS_FORCEINLINE_FUNCTION constexpr Capacity capacity_in_team() { return {1560, 88, 8}; }

struct Room {
  Capacity capacity;
  Bottom* bottoms;
  int* words;
  Triplet* triplets;
  Contender* contenders;

  KOKKOS_FORCEINLINE_FUNCTION Room(std::byte* memory, const Capacity& sizes)
      : capacity(sizes),
        bottoms(reinterpret_cast<Bottom*>(memory)),
        words(reinterpret_cast<int*>(bottoms + bottoms_at_once)),
        triplets(reinterpret_cast<Triplet*>(words + sizes.words)),
        contenders(reinterpret_cast<Contender*>(triplets + sizes.triplets)) {}
};

}  // namespace sagitta::detail::seeding
