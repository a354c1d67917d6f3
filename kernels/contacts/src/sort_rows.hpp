#pragma once

// Sorts each row of a list in place, without scratch.

#include <algorithm>
#include <cstdint>
#include <sagitta/detail/team.hpp>

namespace sagitta::detail {

/// On a GPU a thread takes a short row, a group of lanes a longer one and the team the longest.
template <class Space>
struct SortRows {
  using Team = detail::Team<Space, 256>;
  static constexpr int tile_size = 256;
  static constexpr int longest_for_thread = 16;
  static constexpr int longest_for_lanes = 2048;

  struct Shared {
    std::uint32_t long_rows[Team::groups];
  };

  const std::int64_t* offsets;
  int* values;
  int rows;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    const int first = team.index() * tile_size;
    if constexpr (runs_on_host<Space>) {
      for (int row = first; row < min(first + tile_size, rows); ++row) {
        if (length(row) <= longest_for_thread) {
          insert_each(row);
        } else {
          SAGITTA_DEVICE_OR_HOST(, std::sort(values + offsets[row], values + offsets[row + 1]));
        }
      }
    } else {
      const int own = first + team.rank();
      const int size = own < rows ? length(own) : 0;
      if (size > 1 && size <= longest_for_thread) insert_each(own);
      std::uint32_t left = lanes::ballot(size > longest_for_thread && size <= longest_for_lanes);
      for (; left != 0; left &= left - 1) {
        merge_together(own - team.lane() + trailing_zeros(left), team.lane(), Team::width,
                       [] { lanes::sync(); });
      }
      left = lanes::ballot(size > longest_for_lanes);
      if (team.lane() == 0) shared.long_rows[team.group()] = left;
      team.barrier();
      for (int group = 0; group < Team::groups; ++group) {
        for (left = shared.long_rows[group]; left != 0; left &= left - 1) {
          merge_together(first + group * Team::width + trailing_zeros(left), team.rank(),
                         Team::size, [&] { team.barrier(); });
        }
      }
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int length(int row) const {
    return static_cast<int>(offsets[row + 1] - offsets[row]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void insert_each(int row) const {
    int* items = values + offsets[row];
    for (int next = 1, size = length(row); next < size; ++next) {
      const int item = items[next];
      int place = next;
      for (; place > 0 && items[place - 1] > item; --place) items[place] = items[place - 1];
      items[place] = item;
    }
  }

  /// A bitonic network whose comparators all point one way, so that any length will do.
  template <class Sync>
  KOKKOS_FORCEINLINE_FUNCTION void merge_together(int row, int rank, int threads, Sync sync) const {
    int* items = values + offsets[row];
    const int size = length(row);
    for (int run = 1; run < size; run *= 2) {
      for (int gap = run; gap > 0; gap /= 2) {
        for (int k = rank;; k += threads) {
          const int low = k + (k & -gap);
          if (low >= size) break;
          const int high = low ^ (gap == run ? 2 * gap - 1 : gap);
          if (high >= size) continue;
          const int a = items[low];
          const int b = items[high];
          if (a < b) continue;
          items[low] = b;
          items[high] = a;
        }
        sync();
      }
    }
  }
};

template <class Space>
void sort_rows(const char* label, const Space& exec, const std::int64_t* offsets, int* values,
               int rows) {
  if (rows == 0) return;
  for_each_team(label, exec, divide_up(rows, SortRows<Space>::tile_size),
                SortRows<Space>{offsets, values, rows});
}

}  // namespace sagitta::detail
