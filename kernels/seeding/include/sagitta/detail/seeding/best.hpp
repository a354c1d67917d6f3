#pragma once

// Weighing a middle's triplets and keeping the best.

#include <cstdint>
#include <sagitta/detail/lanes.hpp>
#include <sagitta/detail/seeding/grid.hpp>
#include <sagitta/detail/seeding/room.hpp>

namespace sagitta::detail::seeding {

/// The triplets that share the bottom of triplets[own]. They stand together, in any order.
KOKKOS_FORCEINLINE_FUNCTION Range siblings_of(const Triplet* triplets, int count, int own) {
  const int bottom = triplets[own].bottom_slot;
  int first = own;
  int end = own + 1;
  while (first > 0 && triplets[first - 1].bottom_slot == bottom) --first;
  while (end < count && triplets[end].bottom_slot == bottom) ++end;
  return {first, end - first};
}

/// How many siblings confirm triplets[own]. Each confirmation is the innermost that is left.
KOKKOS_FORCEINLINE_FUNCTION int confirmations(const Rules& rules, const Grid& grid,
                                              const Triplet* triplets, Range siblings, int own) {
  const Triplet& seed = triplets[own];
  const Real top_r = grid.positions[seed.top_slot].r;
  const int most = min(rules.options.max_confirmations, siblings.count - 1);
  int found = 0;
  int last = -1;
  Real last_r = lowest<float>();
  for (; found < most; ++found) {
    int next = -1;
    Real next_r = highest<float>();
    SAGITTA_KEEP_ROLLED
    for (int i = siblings.first; i < siblings.first + siblings.count; ++i) {
      if (i == own || !rules.bend_alike(seed.q, triplets[i].q)) continue;
      const Real r = grid.positions[triplets[i].top_slot].r;
      const bool is_later = r > last_r || (r == last_r && i > last);
      if (is_later && r < next_r && rules.are_apart(r, last_r) && rules.are_apart(r, top_r)) {
        next = i;
        next_r = r;
      }
    }
    if (next < 0) break;
    last = next;
    last_r = next_r;
  }
  return found;
}

/// The best `limit` contenders offered so far, in a heap with the worst on top. All lanes call each
/// method together, and take turns at the heap.
class Best {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Best(Contender* memory, int limit) : heap_(memory), limit_(limit) {}

  KOKKOS_FORCEINLINE_FUNCTION void offer(const Contender& own, bool present) {
    std::uint32_t waiting = lanes::ballot(present);
    offered_ += popcount(waiting);
    while (waiting != 0) {
      if (size_ == limit_) {
        waiting &= lanes::ballot(is_better(own, heap_[0]));
        if (waiting == 0) break;
        lanes::sync();
      }
      if (lanes::index() == trailing_zeros(waiting)) {
        size_ < limit_ ? rise(own, size_) : sink(own, size_);
      }
      size_ = min(size_ + 1, limit_);
      waiting &= waiting - 1;
      lanes::sync();
    }
  }

  /// Takes in the `size` contenders that another heap kept of its `offered`.
  KOKKOS_FORCEINLINE_FUNCTION void absorb(const Contender* kept, int size, std::int64_t offered) {
    for (int first = 0; first < size; first += lanes::width()) {
      const int own = first + lanes::index();
      offer(Contender{kept[min(own, size - 1)]}, own < size);
    }
    offered_ += offered - size;
  }

  /// Puts the best first, after which nothing may be offered.
  KOKKOS_FORCEINLINE_FUNCTION void sort() {
    lanes::sync();
    if (lanes::index() == 0) {
      for (int size = size_ - 1; size > 0; --size) {
        const Contender displaced = heap_[size];
        heap_[size] = heap_[0];
        sink(displaced, size);
      }
    }
    lanes::sync();
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size() const { return size_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t offered() const { return offered_; }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void rise(const Contender& added, int hole) {
    for (; hole > 0 && is_better(heap_[(hole - 1) / 2], added); hole = (hole - 1) / 2) {
      heap_[hole] = heap_[(hole - 1) / 2];
    }
    heap_[hole] = added;
  }

  /// Replaces the top of a heap of `size`.
  KOKKOS_FORCEINLINE_FUNCTION void sink(const Contender& added, int size) {
    int hole = 0;
    for (int child = 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size && is_better(heap_[child], heap_[child + 1])) ++child;
      if (!is_better(added, heap_[child])) break;
      heap_[hole] = heap_[child];
      hole = child;
    }
    heap_[hole] = added;
  }

  Contender* heap_;
  int limit_;
  int size_ = 0;
  std::int64_t offered_ = 0;
};

}  // namespace sagitta::detail::seeding
