#pragma once

#include <sagitta/binning.hpp>
#include <sagitta/detail/fused_scan.hpp>
#include <sagitta/tracking.hpp>

namespace sagitta::detail {

struct IsLowestHit {
  const int* labels;
  KOKKOS_FUNCTION int operator()(std::int64_t i) const { return labels[i] == i + 1 ? 1 : 0; }
};

struct StoreNumber {
  int* numbers;
  KOKKOS_FUNCTION void operator()(std::int64_t i, int number, int /*is_lowest*/) const {
    numbers[i] = number;
  }
};

struct Renumber {
  const int* numbers;
  int* labels;
  int* track_of;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    track_of[i] = labels[i] == 0 ? -1 : numbers[labels[i] - 1];
    labels[i] = track_of[i] + 1;
  }
};

/// Queues turning labels that name a track's lowest hit into labels from 1, and listing each
/// track's hits. `*count` gets the number of tracks.
template <class Space>
void list_tracks(const Space& exec, Workspace<Space>& work, Tracks<Space>& tracks, int* count) {
  Scratch scratch(exec, work);
  const std::int64_t hit_count = tracks.labels.size();
  int* labels = tracks.labels.data();
  int* numbers = scratch.template take<int>(hit_count);
  const Span<int, Space> track_of(scratch.template take<int>(hit_count), hit_count);
  fused_scan<int>("sagitta::tracking::number", exec, work, hit_count, IsLowestHit{labels},
                  StoreNumber{numbers}, count);
  for_each_index("sagitta::tracking::renumber", exec, hit_count,
                 Renumber{numbers, labels, track_of.data()});
  bin_by_key(exec, work, track_of, tracks.hits, tracks.offsets);
}

}  // namespace sagitta::detail
