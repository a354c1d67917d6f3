#include <sagitta/detail/fit_lists.hpp>
#include <sagitta/detail/fitter.hpp>
#include <sagitta/detail/flight_order.hpp>

namespace sagitta::detail {
namespace {

struct FitList {
  Geometry geometry;
  const Hit* by_index;
  HitLists lists;
  Rank* keys;
  TrackFit* fits;

  KOKKOS_FUNCTION void operator()(int track) const {
    const int first = lists.offsets[track];
    const int count = lists.offsets[track + 1] - first;
    order_along_track(by_index, lists.hits + first, count, keys + first);
    fits[track] = Fitter(geometry, by_index, lists.hits + first, count).fit();
  }
};

}  // namespace

template <class Space>
void fit_lists(const Space& exec, Workspace<Space>& work, const Geometry& geometry,
               const Hit* by_index, const HitLists& lists, TrackFit* fits) {
  Scratch scratch(exec, work);
  Rank* keys = scratch.template take<Rank>(lists.hit_bound);
  for_each_index<32>("sagitta::fitting::fit", exec, lists.count,
                     FitList{geometry, by_index, lists, keys, fits});
}

#define SAGITTA_INSTANTIATE(Space)                                                      \
  template void fit_lists(const Space&, Workspace<Space>&, const Geometry&, const Hit*, \
                          const HitLists&, TrackFit*);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
