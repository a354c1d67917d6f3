#include <bit>
#include <sagitta/binning.hpp>
#include <sagitta/detail/fused_scan.hpp>
#include <sagitta/detail/hit_grid.hpp>
#include <utility>

namespace sagitta::detail {
namespace {

/// About one bin for each hit.
int slice_bits_for(int hit_count, int layer_count) {
  const auto hits_per_band = static_cast<unsigned>(hit_count / (layer_count * bands_per_layer));
  return min(max(static_cast<int>(std::bit_width(hits_per_band)), 3), 12);
}

template <class Space>
struct ReadHits {
  Hits<Space> hits;
  Geometry geometry;
  HitGrid grid;
  Hit* by_index;
  int* bins;
  HitFault* fault;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Hit hit{};
    const bool good = read_hit(hits, static_cast<int>(i), geometry, hit, fault);
    by_index[i] = hit;
    bins[i] =
        good ? grid.first_bin(hit.layer, hit.phi) + geometry.layers[hit.layer].band_of(hit.v) : -1;
  }
};

struct GatherHits {
  HitGrid grid;
  const int* order;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    grid.sorted[i] = grid.by_index[order[i]];
  }
};

struct CountBands {
  HitGrid grid;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    const auto layer = static_cast<int>(slot / bands_per_layer);
    const int* start = grid.bin_start + grid.first_bin(layer, 0) + slot % bands_per_layer;
    int count = 0;
    for (int slice = 0; slice < 1 << grid.slice_bits; slice += 8) {
      for (int k = 0; k < 8; ++k, start += bands_per_layer) count += start[1] - start[0];
    }
    grid.band_counts[slot] = count;
  }
};

struct IsUnused {
  const Hit* sorted;
  const int* labels;
  KOKKOS_FUNCTION int operator()(std::int64_t i) const {
    return labels[sorted[i].index] == 0 ? 1 : 0;
  }
};

struct KeepUnused {
  const Hit* from;
  Hit* to;
  int* kept_through;

  KOKKOS_FUNCTION void operator()(std::int64_t i, int place, int unused) const {
    if (unused != 0) to[place] = from[i];
    kept_through[i] = place + unused;
  }
};

struct MoveBinStarts {
  int* bin_start;
  const int* kept_through;

  KOKKOS_FUNCTION void operator()(std::int64_t bin) const {
    if (bin_start[bin] > 0) bin_start[bin] = kept_through[bin_start[bin] - 1];
  }
};

}  // namespace

template <class Space>
UnusedHits<Space>::UnusedHits(const Space& exec, Workspace<Space>& work, Scratch<Space>& scratch,
                              const Hits<Space>& hits, const Geometry& geometry, HitFault* fault)
    : exec_(exec), work_(work) {
  const int count = checked_size(hits);
  Hit* by_index = scratch.template take<Hit>(count);
  grid_.by_index = by_index;
  grid_.hit_count = count;
  grid_.slice_bits = slice_bits_for(count, geometry.layer_count);
  grid_.bin_count = (geometry.layer_count << grid_.slice_bits) * bands_per_layer;
  grid_.sorted = scratch.template take<Hit>(count);
  grid_.bin_start = scratch.template take<int>(grid_.bin_count + 1);
  grid_.band_counts = scratch.template take<int>(geometry.layer_count * bands_per_layer);
  spare_hits_ = scratch.template take<Hit>(count);

  Scratch frame(exec, work);
  using Numbers = Span<int, Space>;
  const Numbers bins(frame.template take<int>(count), count);
  const Numbers order(frame.template take<int>(count), count);
  for_each_index("sagitta::hits::read", exec, count,
                 ReadHits<Space>{hits, geometry, grid_, by_index, bins.data(), fault});
  bin_by_key(exec, work, bins, order, Numbers(grid_.bin_start, grid_.bin_count + 1));
  for_each_index("sagitta::hits::gather", exec, count, GatherHits{grid_, order.data()});
  count_bands();
}

template <class Space>
void UnusedHits<Space>::remove_labelled(const int* labels) {
  Scratch frame(exec_, work_);
  int* kept_through = frame.template take<int>(grid_.hit_count);
  fused_scan<int, ScanShape<256, 2, 1>>("sagitta::hits::keep_unused", exec_, work_,
                                        grid_.unused_count(), IsUnused{grid_.sorted, labels},
                                        KeepUnused{grid_.sorted, spare_hits_, kept_through});
  std::swap(grid_.sorted, spare_hits_);
  for_each_index("sagitta::hits::move_bins", exec_, grid_.bin_count + 1,
                 MoveBinStarts{grid_.bin_start, kept_through});
  count_bands();
}

template <class Space>
void UnusedHits<Space>::count_bands() {
  for_each_index("sagitta::hits::count_bands", exec_, grid_.bin_count >> grid_.slice_bits,
                 CountBands{grid_});
}

#define SAGITTA_INSTANTIATE(Space) template class UnusedHits<Space>;
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
