#include <limits>
#include <sagitta/detail/checks.hpp>
#include <sagitta/detail/empty_on_error.hpp>
#include <sagitta/detail/fit_lists.hpp>
#include <sagitta/detail/hit_check.hpp>
#include <sagitta/error.hpp>
#include <sagitta/fitting.hpp>

namespace sagitta {
namespace detail {
namespace {

/// Each is 0, or the complement of the first bad index, so that the greatest value is reported.
struct Faults {
  HitFault hit;
  std::uint64_t offset;
  std::uint64_t length;
  std::uint64_t index;
};

template <class Space>
struct ReadInput {
  Hits<Space> hits;
  TrackHits<Space> tracks;
  Geometry geometry;
  Hit* by_index;
  int* offsets;
  int* listed;
  Faults* faults;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const std::uint64_t here = ~static_cast<std::uint64_t>(i);
    if (i < hits.x.size()) read_hit(hits, static_cast<int>(i), geometry, by_index[i], &faults->hit);
    if (i < tracks.hits.size()) {
      listed[i] = tracks.hits[i];
      if (listed[i] < 0 || listed[i] >= hits.x.size()) atomic_max(&faults->index, here);
    }
    if (i < tracks.offsets.size()) {
      offsets[i] = tracks.offsets[i];
      const std::int64_t length = std::int64_t{offsets[i]} - (i == 0 ? 0 : tracks.offsets[i - 1]);
      if (length < 0 || offsets[i] > tracks.hits.size()) atomic_max(&faults->offset, here);
      if (i > 0 && length > max_hits_per_fit) atomic_max(&faults->length, here);
    }
  }
};

/// Lets the fit run only on good input.
struct ReviewInput {
  const Faults* faults;
  int tracks;
  int* tracks_to_fit;
  Faults* report;

  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const {
    *report = *faults;
    *tracks_to_fit =
        (faults->hit | faults->offset | faults->length | faults->index) == 0 ? tracks : 0;
  }
};

void throw_if_faulty(const Faults& faults) {
  const auto refuse = [](std::uint64_t fault, const char* field, const std::string& problem) {
    if (fault != 0) throw ElementError(field, static_cast<std::int64_t>(~fault), problem);
  };
  detail::throw_if_faulty(faults.hit);
  refuse(faults.offset, "offsets",
         "is negative, below the one before it, or past the list of hits");
  refuse(faults.length, "offsets",
         "ends a track of more than " + std::to_string(max_hits_per_fit) + " hits");
  refuse(faults.index, "hits", "is not the index of a hit");
}

template <class Space>
void check_and_fit(const Space& exec, Workspace<Space>& work, const Hits<Space>& hits,
                   const TrackHits<Space>& tracks, const Detector& detector,
                   Buffer<TrackFit, Space>& fits) {
  const std::int64_t hit_count = checked_size(hits);
  require_at_most("fit_tracks", "offsets", tracks.offsets.size(), std::numeric_limits<int>::max());
  const int track_count = max(static_cast<int>(tracks.offsets.size()) - 1, 0);
  const GeometryImage image(detector);
  fits.resize("sagitta::fitting::fits", track_count);

  Scratch scratch(exec, work);
  const Geometry geometry = image.geometry(image.on_device(exec, scratch));
  const ReadInput<Space> input{hits,
                               tracks,
                               geometry,
                               scratch.template take<Hit>(hit_count),
                               scratch.template take<int>(tracks.offsets.size()),
                               scratch.template take<int>(tracks.hits.size()),
                               scratch.template take<Faults>(1)};
  int* tracks_to_fit = scratch.template take<int>(1);
  auto* report = scratch.template mailbox<Faults>();
  fill("sagitta::fitting::clear", exec, input.faults, 1, Faults{});
  for_each_index("sagitta::fitting::read", exec,
                 max(hit_count, max(tracks.offsets.size(), tracks.hits.size())), input);
  for_each_index("sagitta::fitting::review", exec, 1,
                 ReviewInput{input.faults, track_count, tracks_to_fit, report});
  fit_lists(exec, work, geometry, input.by_index,
            {input.offsets, input.listed, tracks.hits.size(), {tracks_to_fit, track_count}},
            fits.data());
  scratch.wait("sagitta::fitting::wait");
  throw_if_faulty(*report);
}

}  // namespace
}  // namespace detail

template <class Space>
void fit_tracks(const Space& exec, Workspace<Space>& work,
                const std::type_identity_t<Hits<Space>>& hits,
                const std::type_identity_t<TrackHits<Space>>& tracks, const Detector& detector,
                Buffer<TrackFit, Space>& fits) {
  detail::fill_or_leave_empty(
      exec, fits, [&] { detail::check_and_fit(exec, work, hits, tracks, detector, fits); });
}

#define SAGITTA_INSTANTIATE(Space)                                              \
  template void fit_tracks(const Space&, Workspace<Space>&, const Hits<Space>&, \
                           const TrackHits<Space>&, const Detector&, Buffer<TrackFit, Space>&);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta
