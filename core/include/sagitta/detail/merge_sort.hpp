#pragma once

// The sort for inputs so small that launches are the cost. Every record finds its own place by
// binary searches in the neighbouring sorted runs: first inside a team, then many runs at a time.

#include <cstdint>
#include <sagitta/detail/records.hpp>
#include <sagitta/detail/team.hpp>

namespace sagitta::detail {

inline constexpr int first_run_length = 1024;

/// A record searches this many other runs at once, to overlap their loads.
inline constexpr int search_batch = 8;
inline constexpr int narrow_merge = 1 + search_batch;
inline constexpr int wide_merge = 1 + 2 * search_batch;

/// Sorts each run of `first_run_length` records. It may work in place.
template <class Space, class Order>
struct SortRuns {
  using Team = detail::Team<Space, first_run_length, 2>;
  using Word = typename Order::Word;
  static constexpr int items = first_run_length / Team::size;

  struct Level {
    Word images[first_run_length];
    std::uint16_t sources[first_run_length];
  };

  struct Shared {
    Level levels[2];  // they alternate, which saves each a barrier
  };

  SortJob<Order> job;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    const int first = team.index() * first_run_length;
    const int filled = min(job.size - first, first_run_length);
    for (int k = 0; k < items; ++k) {
      const int i = k * Team::size + team.rank();
      const Word key = i < filled ? job.from.keys[first + i] : job.order.last();
      shared.levels[0].images[i] = job.order(key) & job.sorted_bits();
      shared.levels[0].sources[i] = i;
    }
    team.barrier();
    const Level* sorted = shared.levels;
    SAGITTA_UNROLL
    for (int level = 0; 1 << level < first_run_length; ++level) {
      if (1 << level >= filled) break;
      sorted = &shared.levels[1 - level % 2];
      for (int k = 0; k < items; ++k) {
        merge(shared.levels[level % 2], shared.levels[1 - level % 2], 1 << level,
              k * Team::size + team.rank());
      }
      team.barrier();
    }
    gather(team, *sorted, first, filled);
  }

  /// Moves record i as its run of `length` merges with its sibling. Ties stay on the left.
  /// Neighbouring lanes hold neighbouring images, so they mostly read the same words.
  static KOKKOS_FORCEINLINE_FUNCTION void merge(const Level& from, Level& to, int length, int i) {
    const Word image = from.images[i];
    const bool on_left = (i & length) == 0;
    const Word limit = on_left ? image - 1 : image;
    const Word* sibling = from.images + ((i ^ length) & -length);
    int passed = 0;
    SAGITTA_UNROLL
    for (int step = length / 2; step > 0; step /= 2) {
      passed += sibling[passed + step - 1] <= limit ? step : 0;
    }
    passed += sibling[passed] <= limit ? 1 : 0;
    const int place = (i & ~length) + (limit > image ? 0 : passed);  // nothing is below zero
    to.images[place] = image;
    to.sources[place] = from.sources[i];
  }

  KOKKOS_FORCEINLINE_FUNCTION void gather(const Team& team, const Level& sorted, int first,
                                          int filled) const {
    const auto each = [&](auto visit) {
      for (int k = 0; k < items; ++k) {
        const int i = k * Team::size + team.rank();
        if (i < filled) visit(k, first + sorted.sources[i], first + i);
      }
    };
    Word key[items] = {};
    each([&](int k, int from, int /*to*/) { key[k] = job.from.keys[from]; });
    for (int word = 0; word < job.value_words; ++word) {
      std::uint32_t value[items] = {};
      each([&](int k, int from, int /*to*/) { value[k] = job.from.value(from, word); });
      team.barrier();
      each([&](int k, int /*from*/, int to) { job.to.values.beside(word)[to] = value[k]; });
    }
    team.barrier();
    each([&](int k, int /*from*/, int to) { job.to.keys[to] = key[k]; });
  }
};

/// Merges each `ways` runs of `length`.
template <class Space, class Order>
struct MergeRuns {
  using Team = detail::Team<Space, 128, 4>;
  using Word = typename Order::Word;
  struct Shared {};

  SortJob<Order> job;
  int length;
  int first_step;  // the greatest power of two up to `length`
  int ways;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& /*shared*/) const {
    const int i = team.index() * Team::size + team.rank();
    if (i >= job.size) return;
    const Word image = image_of(job.from.keys[i]);
    const int first = i - i % (length * ways);
    const int own_way = (i - first) / length;
    int place = i - own_way * length;
    for (int way = 0; way + 1 < ways; way += search_batch) {
      place += count_preceding(image, first, own_way, way);
    }
    job.move(i, place);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word image_of(Word key) const {
    return job.order(key) & job.sorted_bits();
  }

  /// Searches a batch of the other runs.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int count_preceding(Word image, int first, int own_way,
                                                                int first_other) const {
    int passed[search_batch];  // the last record known to precede
    int last[search_batch];
    Word limit[search_batch];
    int count = 0;
    for (int k = 0; k < search_batch; ++k) {
      const bool later = first_other + k >= own_way;
      const int way = first_other + k + (later ? 1 : 0);
      const int candidates = way >= ways || (later && image == 0) ? 0 : length;
      passed[k] = min(first + way * length, job.size) - 1;
      last[k] = min(passed[k] + candidates, job.size - 1);
      limit[k] = later ? image - 1 : image;
      count -= passed[k];
    }
    Word key[search_batch];
    const auto read = [&](int step) {
      for (int k = 0; k < search_batch; ++k) key[k] = job.from.keys[min(passed[k] + step, last[k])];
    };
    const auto advance = [&](int step) {
      for (int k = 0; k < search_batch; ++k) {
        passed[k] = image_of(key[k]) <= limit[k] ? min(passed[k] + step, last[k]) : passed[k];
      }
    };
    // A turn of the loop ends with its loads, or the compiler would wait for each in turn.
    read(first_step);
    for (int step = first_step; step > 1; step /= 2) {
      advance(step);
      read(step / 2);
    }
    advance(1);
    for (const int index : passed) count += index;
    return count;
  }
};

/// The most records that a wide and a narrow merge sort.
inline constexpr int max_merge_size = first_run_length * wide_merge * narrow_merge;

/// Takes at most `max_merge_size` records.
template <class Space, class Order>
void merge_sort(const Space& exec, Workspace<Space>& work, const SortJob<Order>& job) {
  using Merge = MergeRuns<Space, Order>;
  const int runs = divide_up(job.size, first_run_length);
  const int merges = runs == 1 ? 0 : (runs <= wide_merge ? 1 : 2);
  const int first_ways = runs <= narrow_merge * narrow_merge ? narrow_merge : wide_merge;
  Scratch scratch(exec, work);
  SortSteps steps(scratch, job, 1 + merges);
  for_each_team("sagitta::sort::runs", exec, runs, SortRuns<Space, Order>{steps.next()});
  for (int left = merges, length = first_run_length; left > 0; --left) {
    const int ways = left == 1 ? divide_up(job.size, length) : first_ways;
    const int first_step = 1 << (31 - leading_zeros(length));
    for_each_team("sagitta::sort::merge", exec, divide_up(job.size, Merge::Team::size),
                  Merge{steps.next(), length, first_step, ways});
    length *= ways;
  }
}

}  // namespace sagitta::detail
