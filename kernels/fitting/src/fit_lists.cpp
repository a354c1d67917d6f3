#include <sagitta/detail/fit_lists.hpp>
#include <sagitta/detail/fitter.hpp>
#include <sagitta/detail/flight_order.hpp>
#include <sagitta/detail/lockstep.hpp>

namespace sagitta::detail {
namespace {

struct OrderList {
  const Hit* by_index;
  HitLists lists;
  Rank* ranks;

  [[nodiscard]] KOKKOS_FUNCTION int length(int track) const {
    return lists.offsets[track + 1] - lists.offsets[track];
  }

  /// `room` is null, or a faster place for the track's ranks.
  KOKKOS_FUNCTION void operator()(int track, Rank* room = nullptr) const {
    const int first = lists.offsets[track];
    order_along_track(by_index, lists.hits + first, length(track), room ? room : ranks + first);
  }
};

/// A sort in a GPU's main memory spends its time on stores, so usual lists use the team's scratch.
template <class Space>
struct OrderInTeams {
  using Team = detail::Team<Space, 128>;
  static constexpr int lists_at_once = Team::size / lanes_per_list;
  static constexpr int usual_length = 192;
  struct Shared {
    Rank ranks[lists_at_once][usual_length];
  };

  OrderList order;
  int teams;

  KOKKOS_FUNCTION void operator()(const Team& team, Shared& shared) const {
    const int own = team.rank() / lanes_per_list;
    for (std::int64_t i = team.index() * lists_at_once + own; i < *order.lists.count.value;
         i += teams * lists_at_once) {
      const auto track = static_cast<int>(i);
      order(track, order.length(track) <= usual_length ? shared.ranks[own] : nullptr);
    }
  }
};

template <class Space>
void launch(const Space& exec, const OrderList& order) {
  constexpr const char* label = "sagitta::fitting::order";
  const DeviceCount count = order.lists.count;
  if constexpr (runs_on_host<Space>) {
    for_each_index(label, exec, count, order);
  } else {
    using Kernel = OrderInTeams<Space>;
    constexpr std::int64_t most_teams = 2048;  // the bound may be far too high
    const auto teams = static_cast<int>(min(count.bound / Kernel::lists_at_once + 1, most_teams));
    for_each_team(label, exec, teams, Kernel{order, teams});
  }
}

/// A CPU orders each list just before its fit, so that it loads the hits only once.
template <class Space>
struct FitList : OrderList {
  Geometry geometry;
  TrackFit* fits;

  KOKKOS_FUNCTION void operator()(int track, Lockstep /*pace*/ = Lockstep()) const {
    if constexpr (runs_on_host<Space>) OrderList::operator()(track);
    const bool is_idle = track == no_task;
    const int* const hits = lists.hits + (is_idle ? 0 : lists.offsets[track]);
    const TrackFit fit = Fitter(geometry, by_index, hits, is_idle ? 0 : length(track)).fit();
    if (!is_idle) fits[track] = fit;
  }
};

}  // namespace

template <class Space>
void order_lists(const Space& exec, Workspace<Space>& work, const Hit* by_index,
                 const HitLists& lists) {
  Scratch scratch(exec, work);
  launch(exec, {by_index, lists, scratch.template take<Rank>(lists.hit_bound)});
}

template <class Space>
void fit_lists(const Space& exec, Workspace<Space>& work, const Geometry& geometry,
               const Hit* by_index, const HitLists& lists, TrackFit* fits) {
  Scratch scratch(exec, work);
  const OrderList order{by_index, lists, scratch.template take<Rank>(lists.hit_bound)};
  if constexpr (!runs_on_host<Space>) launch(exec, order);
  for_each_in_lockstep<128, 1, 1>("sagitta::fitting::fit", exec, lists.count,
                                  FitList<Space>{order, geometry, fits});
}

#define SAGITTA_INSTANTIATE(Space)                                                         \
  template void order_lists(const Space&, Workspace<Space>&, const Hit*, const HitLists&); \
  template void fit_lists(const Space&, Workspace<Space>&, const Geometry&, const Hit*,    \
                          const HitLists&, TrackFit*);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
