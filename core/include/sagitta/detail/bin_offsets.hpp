#pragma once

#include <cstdint>
#include <sagitta/launch.hpp>
#include <sagitta/scalar.hpp>
#include <sagitta/search.hpp>
#include <sagitta/span.hpp>

namespace sagitta::detail {

/// Each task searches for the start of a stretch of bins and walks through the rest.
template <class Space, class BinAt>
struct FindBinOffsets {
  static constexpr int stretch = runs_on_host<Space> ? 4096 : 1;

  BinAt bin_at;
  int size;
  Span<int, Space> offsets;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t task) const {
    const std::int64_t first = task * stretch;
    int i = start_of(first);
    offsets[first] = i;
    if constexpr (stretch > 1) {
      // Marking ends and then filling gaps has no branch that depends on the data.
      const std::int64_t last = min(first + stretch, offsets.size()) - 1;
      for (std::int64_t bin = first; bin < last; ++bin) offsets[bin + 1] = 0;
      for (const int end = start_of(last); i < end; ++i) {
        offsets[min(max<std::int64_t>(bin_at(i), first), last - 1) + 1] = i + 1;
      }
      for (std::int64_t bin = first; bin < last; ++bin) {
        offsets[bin + 1] = max(offsets[bin], offsets[bin + 1]);
      }
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int start_of(std::int64_t bin) const {
    return partition_index(size,
                           [&](int i) { return bin_at(i) < static_cast<std::uint32_t>(bin); });
  }
};

/// offsets[b] = the first i in [0, size) with bin_at(i) ≥ b, where the unsigned bin_at ascends.
/// If it does not, the offsets still lie in [0, size].
template <class Space, class BinAt>
void find_bin_offsets(const char* label, const Space& exec, int size, const BinAt& bin_at,
                      Span<int, Space> offsets) {
  using Kernel = FindBinOffsets<Space, BinAt>;
  for_each_index(label, exec, divide_up(offsets.size(), Kernel::stretch),
                 Kernel{bin_at, size, offsets});
}

}  // namespace sagitta::detail
