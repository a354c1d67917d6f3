#include <algorithm>
#include <sagitta/detail/automaton.hpp>
#include <sagitta/detail/claims.hpp>
#include <sagitta/detail/empty_on_error.hpp>
#include <sagitta/detail/fit_lists.hpp>
#include <sagitta/detail/follower.hpp>
#include <sagitta/detail/following.hpp>
#include <sagitta/detail/merging.hpp>
#include <sagitta/detail/triplet_pass.hpp>
#include <sagitta/error.hpp>
#include <sagitta/tracking.hpp>
#include <utility>

#include "track_lists.hpp"

namespace sagitta {
namespace detail {
namespace {

constexpr int fewest_track_hits = 3;
constexpr int work_per_seed = 50;

/// All that the host learns from one try at an event. It starts as zeros.
struct Report {
  HitFault fault;
  CellDemand cells;
  FollowingDemand following;
  std::int64_t seeds;
  int missing_claimants;  ///< The seed count of a pass that did not fit, or 0.
  int tracks;
  int track_hits;
};

/// The room that a try on a GPU has at least. A warm workspace gives more.
struct Room {
  std::int64_t cells;
  std::int64_t claimants;
};

struct StartEvent {
  HitOwners owners;
  Report* report;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (i == owners.hit_count) {
      *report = {};
    } else {
      owners.labels[i] = 0;
      owners.bids[i] = 0;
    }
  }
};

struct ReviewSeeds {
  int* count;
  std::int64_t capacity;
  Report* report;

  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const {
    if (*count > capacity && report->missing_claimants == 0) report->missing_claimants = *count;
    if (report->missing_claimants != 0) *count = 0;
    report->seeds += *count;
  }
};

struct SendReport {
  const Report* report;
  const int* offsets;
  Report* mailbox;

  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const {
    Report whole = *report;
    whole.track_hits = offsets[whole.tracks];
    *mailbox = whole;
  }
};

template <class Space>
void resize(Tracks<Space>& tracks, std::int64_t hits, std::int64_t count, std::int64_t track_hits) {
  tracks.count = static_cast<int>(count);
  tracks.labels.resize("sagitta::tracks::labels", hits);
  tracks.offsets.resize("sagitta::tracks::offsets", count + 1);
  tracks.hits.resize("sagitta::tracks::hits", track_hits);
  tracks.fits.resize("sagitta::tracks::fits", count);
}

/// One try at an event. Sizes stay on the device, so it only learns at the end if all fitted.
template <class Space>
class Attempt {
 public:
  Attempt(const Space& exec, Workspace<Space>& work, const GeometryImage& image, Room room)
      : exec_(exec),
        work_(work),
        scratch_(exec, work),
        image_(image),
        room_(room),
        tables_(image.on_device(exec, scratch_)),
        geometry_(image.geometry(tables_)),
        report_(scratch_.template take<Report>(1)) {}

  Report run(const Hits<Space>& hits, const Detector& detector, Tracks<Space>& tracks) {
    const std::vector<Pass>& passes = detector.passes;
    const std::int64_t hit_count = hits.x.size();
    const HitOwners owners{tracks.labels.data(), scratch_.template take<Rank>(hit_count),
                           hit_count};
    for_each_index("sagitta::tracking::start", exec_, hit_count + 1, StartEvent{owners, report_});
    UnusedHits<Space> unused(exec_, work_, scratch_, hits, geometry_, &report_->fault);
    bool is_first = true;
    for (std::size_t pass = 0; pass < passes.size(); ++pass) {
      if (hit_count < passes[pass].min_event_hits) continue;
      Scratch frame(exec_, work_);
      const Seeds seeds{frame.template take<Seed>(hit_count * passes[pass].cuts.seeds_per_hit),
                        frame.template take<int>(1)};
      if (!std::exchange(is_first, false)) unused.remove_labelled(owners.labels);
      find_seeds({unused.grid(), geometry_, image_.pairs(tables_, pass), passes[pass].cuts,
                  room_.cells, &report_->cells},
                 passes[pass], seeds);
      grow_seeds(unused.grid(), passes[pass].cuts, seeds, owners);
    }

    const Hit* by_index = unused.grid().by_index;
    const HitLists lists{
        tracks.offsets.data(), tracks.hits.data(), hit_count, {&report_->tracks, tracks.count}};
    list_tracks(exec_, work_, tracks, &report_->tracks);
    if (detector.max_merge_chi2 > 0) {
      merge_pieces(exec_, work_, geometry_, by_index, lists, detector.max_merge_chi2,
                   owners.labels);
      list_tracks(exec_, work_, tracks, &report_->tracks);
    }
    fit_lists(exec_, work_, geometry_, by_index, lists, tracks.fits.data());
    auto* mailbox = scratch_.template mailbox<Report>();
    for_each_index("sagitta::tracking::report", exec_, 1,
                   SendReport{report_, tracks.offsets.data(), mailbox});
    scratch_.wait("sagitta::tracking::wait");
    return *mailbox;
  }

 private:
  void find_seeds(const SeedingJob& job, const Pass& pass, Seeds seeds) {
    switch (job.cuts.seeding) {
      case Seeding::cells:
        return find_cell_seeds(exec_, work_, job, seeds);
      case Seeding::neighbours:
        return find_neighbour_seeds(exec_, work_, job, seeds);
      case Seeding::triplets:
        return find_triplet_seeds(exec_, work_, job,
                                  triplet_options(image_.geometry(image_.on_host()), pass), seeds);
    }
  }

  void grow_seeds(const HitGrid& grid, const PassCuts& cuts, Seeds seeds, HitOwners owners) {
    Scratch frame(exec_, work_);
    const int stride = room_to_follow(geometry_);
    constexpr int other_words = 16;  // a claimant's record, its place in lists, and padding
    const std::int64_t spare = frame.template spare<int>() / (stride + other_words) - 64;
    std::int64_t capacity = min<std::int64_t>(max(room_.claimants, spare),
                                              std::int64_t{grid.hit_count} * cuts.seeds_per_hit);
    if constexpr (runs_on_host<Space>) capacity = *seeds.count;
    const Claimants claimants{frame.template take<Claimant>(capacity),
                              frame.template take<int>(capacity * stride),
                              stride,
                              {seeds.count, capacity}};
    for_each_index("sagitta::tracking::review", exec_, 1,
                   ReviewSeeds{seeds.count, capacity, report_});
    follow_seeds(exec_, grid, geometry_, cuts, seeds.values, &report_->following, claimants);
    settle_claims(exec_, work_, claimants, owners);
  }

  const Space& exec_;
  Workspace<Space>& work_;
  Scratch<Space> scratch_;
  const GeometryImage& image_;
  Room room_;
  const std::byte* tables_;
  Geometry geometry_;
  Report* report_;
};

template <class Space>
void find_and_fit(const Space& exec, Workspace<Space>& work, const Hits<Space>& hits,
                  const Detector& detector, Tracks<Space>& tracks) {
  const std::int64_t hit_count = checked_size(hits);
  const GeometryImage image(detector);
  if (hit_count > detector.max_hits) {
    throw Error("the event is too crowded: it has " + std::to_string(hit_count) +
                " hits, and the detector's max_hits is " + std::to_string(detector.max_hits));
  }
  const auto always_runs = [](const Pass& pass) { return pass.min_event_hits == 0; };
  if (std::none_of(detector.passes.begin(), detector.passes.end(), always_runs))
    throw Error("the detector has no passes for events of every size; `sagitta tune` derives them");
  resize(tracks, hit_count, hit_count / fewest_track_hits, hit_count);
  Room room{first_cell_capacity(hit_count), min<std::int64_t>(hit_count, 40'000)};
  for (;;) {
    const Report report = Attempt<Space>(exec, work, image, room).run(hits, detector, tracks);
    throw_if_faulty(report.fault);
    if (report.cells.missing_capacity == 0 && report.missing_claimants == 0) {
      throw_if_crowded(report.cells);
      throw_if_crowded(report.following);
      resize(tracks, hit_count, report.tracks, report.track_hits);
      tracks.work = report.cells.work + work_per_seed * report.seeds;
      return;
    }
    room.cells = max(room.cells, report.cells.missing_capacity * std::int64_t{5} / 4);
    room.claimants = max(room.claimants, report.missing_claimants * std::int64_t{5} / 4);
  }
}

}  // namespace
}  // namespace detail

template <class Space>
void reconstruct(const Space& exec, Workspace<Space>& work,
                 const std::type_identity_t<Hits<Space>>& hits, const Detector& detector,
                 Tracks<Space>& tracks) {
  detail::fill_or_leave_empty(exec, tracks,
                              [&] { detail::find_and_fit(exec, work, hits, detector, tracks); });
}

#define SAGITTA_INSTANTIATE(Space)                                                                \
  template void reconstruct(const Space&, Workspace<Space>&, const Hits<Space>&, const Detector&, \
                            Tracks<Space>&);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta
