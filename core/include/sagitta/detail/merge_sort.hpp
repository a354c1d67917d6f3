#pragma once

// The sort for inputs so small that launches are the cost. Every record finds its own place by
// binary searches in the neighbouring sorted runs: first inside a team, then eight runs at a time.

#include <cstdint>
#include <sagitta/detail/records.hpp>
#include <sagitta/detail/team.hpp>

namespace sagitta::detail {

inline constexpr int first_run_length = 2048;
inline constexpr int merge_ways = 8;

/// Sorts each run of `first_run_length` records. It may work in place.
template <class Space, class Order>
struct SortRuns {
  using Team = detail::Team<Space, 1024>;
  using Word = typename Order::Word;
  static constexpr int items = first_run_length / Team::size;

  struct Shared {
    Word images[2][first_run_length];  // levels alternate, which saves each a barrier
  };

  SortJob<Order> job;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    const int first = team.index() * first_run_length;
    const int filled = min(job.size - first, first_run_length);
    const auto own = [&](int k) { return k * Team::size + team.rank(); };
    Word key[items];
    Word image[items];
    int place[items];
    for (int k = 0; k < items; ++k) {
      key[k] = own(k) < filled ? job.from.keys[first + own(k)] : job.order.last();
      image[k] = job.order(key[k]) & job.sorted_bits();
      place[k] = own(k);
    }
    SAGITTA_UNROLL
    for (int level = 0; 1 << level < first_run_length; ++level) {
      if (1 << level >= filled) break;
      Word* images = shared.images[level % 2];
      for (int k = 0; k < items; ++k) images[place[k]] = image[k];
      team.barrier();
      for (int k = 0; k < items; ++k) place[k] = merge(images, 1 << level, place[k], image[k]);
    }
    for (int k = 0; k < items; ++k) {
      if (own(k) < filled) job.to.keys[first + place[k]] = key[k];
    }
    for (int word = 0; word < job.value_words; ++word) {
      std::uint32_t value[items];
      for (int k = 0; k < items; ++k) {
        value[k] = own(k) < filled ? job.from.value(first + own(k), word) : 0;
      }
      team.barrier();
      for (int k = 0; k < items; ++k) {
        if (own(k) < filled) job.to.values.beside(word)[first + place[k]] = value[k];
      }
    }
  }

  /// Where an image goes when its run of `length` merges with its sibling. Ties stay on the left.
  static KOKKOS_FORCEINLINE_FUNCTION int merge(const Word* images, int length, int place,
                                               Word image) {
    const bool on_right = (place & length) != 0;
    if (!on_right && image == 0) return place;
    const Word limit = on_right ? image : image - 1;
    const Word* sibling = images + ((place ^ length) & -length);
    int passed = 0;
    SAGITTA_UNROLL
    for (int step = length / 2; step > 0; step /= 2) {
      if (sibling[passed + step - 1] <= limit) passed += step;
    }
    return (place & ~length) + passed + (sibling[passed] <= limit ? 1 : 0);
  }
};

/// Merges each `merge_ways` runs of `length`. The searches advance together to overlap their loads.
template <class Order>
struct MergeRuns {
  using Word = typename Order::Word;
  SortJob<Order> job;
  int length;  // a power of two

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t index) const {
    const int i = static_cast<int>(index);
    const int first = i & -(length * merge_ways);
    const Word bits = job.sorted_bits();
    const Word image = job.order(job.from.keys[i]) & bits;
    int next[merge_ways];
    for (int way = 0; way < merge_ways; ++way) next[way] = first + way * length;
    const auto advance = [&](int step) {
      SAGITTA_UNROLL
      for (int way = 0; way < merge_ways; ++way) {
        const int probe = next[way] + step - 1;
        const Word other = job.order(job.from.keys[min(probe, job.size - 1)]) & bits;
        const bool precedes = other < image || (other == image && probe < i);
        if (precedes && probe < job.size) next[way] += step;
      }
    };
    for (int step = length / 2; step > 0; step /= 2) advance(step);
    advance(1);
    int place = first;
    for (int way = 0; way < merge_ways; ++way) place += next[way] - (first + way * length);
    job.move(i, place);
  }
};

template <class Space, class Order>
void merge_sort(const Space& exec, Workspace<Space>& work, const SortJob<Order>& job) {
  int merges = 0;
  for (int length = first_run_length; length < job.size; length *= merge_ways) ++merges;
  Scratch scratch(exec, work);
  SortSteps steps(scratch, job, 1 + merges);
  for_each_team("sagitta::sort::runs", exec, divide_up(job.size, first_run_length),
                SortRuns<Space, Order>{steps.next()});
  for (int length = first_run_length; length < job.size; length *= merge_ways) {
    for_each_index("sagitta::sort::merge", exec, job.size, MergeRuns<Order>{steps.next(), length});
  }
}

}  // namespace sagitta::detail
