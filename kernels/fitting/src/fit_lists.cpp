#include <sagitta/detail/fit_lists.hpp>
#include <sagitta/detail/fitter.hpp>
#include <sagitta/detail/flight_order.hpp>

namespace sagitta::detail {
namespace {

struct OrderList {
  const Hit* by_index;
  HitLists lists;
  Rank* ranks;

  KOKKOS_FUNCTION void operator()(int track) const {
    const int first = lists.offsets[track];
    order_along_track(by_index, lists.hits + first, lists.offsets[track + 1] - first,
                      ranks + first);
  }
};

/// A CPU orders each list just before its fit, so that it loads the hits only once.
template <class Space>
struct FitList : OrderList {
  Geometry geometry;
  TrackFit* fits;

  KOKKOS_FUNCTION void operator()(int track) const {
    if constexpr (runs_on_host<Space>) OrderList::operator()(track);
    const int first = lists.offsets[track];
    const int count = lists.offsets[track + 1] - first;
    fits[track] = Fitter(geometry, by_index, lists.hits + first, count).fit();
  }
};

}  // namespace

template <class Space>
void fit_lists(const Space& exec, Workspace<Space>& work, const Geometry& geometry,
               const Hit* by_index, const HitLists& lists, TrackFit* fits) {
  Scratch scratch(exec, work);
  const OrderList order{by_index, lists, scratch.template take<Rank>(lists.hit_bound)};
  if constexpr (!runs_on_host<Space>)
    for_each_index<128, lanes_per_list>("sagitta::fitting::order", exec, lists.count, order);
  for_each_index<32>("sagitta::fitting::fit", exec, lists.count,
                     FitList<Space>{order, geometry, fits});
}

#define SAGITTA_INSTANTIATE(Space)                                                      \
  template void fit_lists(const Space&, Workspace<Space>&, const Geometry&, const Hit*, \
                          const HitLists&, TrackFit*);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
