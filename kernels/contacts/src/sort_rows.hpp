#pragma once

// Sorts each row of a list in place. No value occurs twice in a row.

#include <algorithm>
#include <cstdint>
#include <sagitta/atomic.hpp>
#include <sagitta/detail/bitonic_sort.hpp>
#include <sagitta/detail/team.hpp>
#include <sagitta/sort.hpp>

namespace sagitta::detail {

/// Lists whose offsets were written before the host knew their total.
struct Rows {
  const std::int64_t* offsets;
  int* values;
  std::int64_t capacity;
  int count;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int* start(int row) const {
    return values + offsets[row];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int length(int row) const {
    return static_cast<int>(offsets[row + 1] - offsets[row]);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t total() const { return offsets[count]; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool fit() const { return total() <= capacity; }
};

/// The few rows that would hold up a team, and get a sort of their own. It starts as zeros.
struct HugeRows {
  static constexpr int most = 128;
  struct {
    std::int64_t start;
    int length;
  } rows[most];

  static KOKKOS_FORCEINLINE_FUNCTION std::int64_t longest_other(std::int64_t total) {
    return max<std::int64_t>(8192, total / most);
  }
};

/// On a GPU a thread takes a short row, a group of lanes a longer one and the team the longest.
template <class Space>
struct SortRows {
  using Team = detail::Team<Space, 256>;
  static constexpr int longest_to_insert = runs_on_host<Space> ? 4 : 16;
  static constexpr int longest_to_rank = runs_on_host<Space> ? 256 : 128;
  static constexpr int longest_for_lanes = 2048;

  struct alignas(16) Four {
    int values[4];
  };
  struct Shared {
    Four copies[Team::groups][longest_to_rank / 4];
    std::uint32_t long_rows[Team::groups];
  };

  Rows rows;
  int rows_per_group;
  int* huge_count;
  HugeRows* huge;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    if (!rows.fit()) return;
    const auto first_of = [&](int group) {
      return (team.index() * Team::groups + group) * rows_per_group;
    };
    const int first = first_of(team.group());
    const int end = min(first + rows_per_group, rows.count);
    if constexpr (runs_on_host<Space>) {
      for (int row = first; row < end; ++row) {
        const int size = take_on(row);
        if (size <= longest_to_insert) {
          insert_each(row, size);
        } else if (size <= longest_to_rank) {
          rank_each(row, shared.copies[0]);
        } else {
          SAGITTA_DEVICE_OR_HOST(, std::sort(rows.start(row), rows.start(row) + size));
        }
      }
    } else {
      const int own = first + team.lane();
      const int size = own < end ? take_on(own) : 0;
      if (size > 1 && size <= longest_to_insert) insert_each(own, size);
      std::uint32_t left = lanes::ballot(size > longest_to_insert && size <= longest_to_rank);
      for (; left != 0; left &= left - 1) {
        rank_each(first + trailing_zeros(left), shared.copies[team.group()]);
      }
      left = lanes::ballot(size > longest_to_rank && size <= longest_for_lanes);
      for (; left != 0; left &= left - 1) {
        merge_together(first + trailing_zeros(left), team.lane(), Team::width,
                       [] { lanes::sync(); });
      }
      left = lanes::ballot(size > longest_for_lanes);
      if (team.lane() == 0) shared.long_rows[team.group()] = left;
      team.barrier();
      for (int group = 0; group < Team::groups; ++group) {
        for (left = shared.long_rows[group]; left != 0; left &= left - 1) {
          merge_together(first_of(group) + trailing_zeros(left), team.rank(), Team::size,
                         [&] { team.barrier(); });
        }
      }
    }
  }

  /// The row's length, or 0 if it is passed on as huge.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int take_on(int row) const {
    const int size = rows.length(row);
    if (size <= longest_for_lanes || size <= HugeRows::longest_other(rows.total())) return size;
    huge->rows[atomic_add<Space>(huge_count, 1)] = {rows.offsets[row], size};
    return 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void insert_each(int row, int size) const {
    int* items = rows.start(row);
    for (int next = 1; next < size; ++next) {
      const int item = items[next];
      int place = next;
      for (; place > 0 && items[place - 1] > item; --place) items[place] = items[place - 1];
      items[place] = item;
    }
  }

  /// Puts each item after as many as are smaller. That takes size² steps, but none is a branch.
  KOKKOS_FORCEINLINE_FUNCTION void rank_each(int row, Four* copy) const {
    int* items = rows.start(row);
    const int size = rows.length(row);
    const int fours = (size + 3) / 4;
    for (unsigned i = lanes::index(); i < 4U * fours; i += lanes::width()) {
      copy[i / 4].values[i % 4] = static_cast<int>(i) < size ? items[i] : highest<int>();
    }
    lanes::sync();
    for (int i = lanes::index(); i < size; i += lanes::width()) {
      const int item = copy[unsigned(i) / 4].values[unsigned(i) % 4];
      Four smaller{};
      for (int k = 0; k < fours; ++k) {
        const Four others = copy[k];
        for (int j = 0; j < 4; ++j) smaller.values[j] += others.values[j] < item ? 1 : 0;
      }
      items[smaller.values[0] + smaller.values[1] + smaller.values[2] + smaller.values[3]] = item;
    }
    lanes::sync();
  }

  template <class Sync>
  KOKKOS_FORCEINLINE_FUNCTION void merge_together(int row, int rank, int threads, Sync sync) const {
    bitonic_sort(rows.start(row), rows.length(row), rank, threads, sync);
  }
};

/// Sorts nothing if the rows do not fit, and leaves the huge ones. `*huge_count` starts as 0.
template <class Space>
void sort_rows(const char* label, const Space& exec, const Rows& rows, int* huge_count,
               HugeRows* huge) {
  using Kernel = SortRows<Space>;
  if (rows.count == 0) return;
  // A few rows may all be long, so they are spread over the whole device.
  const int groups_wanted = exec.concurrency() / lane_count<Space> * (runs_on_host<Space> ? 4 : 1);
  const int each = min<int>(divide_up(rows.count, groups_wanted), runs_on_host<Space> ? 256 : 32);
  for_each_team(label, exec, divide_up(rows.count, each * Kernel::Team::groups),
                Kernel{rows, each, huge_count, huge});
}

/// Queues their sorts, and returns whether there are any.
template <class Space>
bool sort_huge_rows(const Space& exec, Workspace<Space>& work, const HugeRows& huge, int* values) {
  for (const auto& row : huge.rows) {
    if (row.length == 0) break;
    sort_keys(exec, work, Span<int, Space>(values + row.start, row.length));
  }
  return huge.rows[0].length > 0;
}

}  // namespace sagitta::detail
