#include <sagitta/atomic.hpp>
#include <sagitta/detail/fit_lists.hpp>
#include <sagitta/detail/lane_group.hpp>
#include <sagitta/detail/merging.hpp>
#include <sagitta/detail/piece.hpp>
#include <sagitta/detail/ranking.hpp>
#include <sagitta/search.hpp>
#include <sagitta/sort.hpp>

namespace sagitta::detail {
namespace {

struct Pieces {
  const Hit* by_index;
  HitLists lists;
  float* dips;  ///< Of the last hits, ascending.
  int* by_dip;

  // For each track.
  int* inner;  ///< The piece that it picked, or −1.
  Rank* best_outer;
  int* lowest_hit;
  Hit* last_hit;

  [[nodiscard]] KOKKOS_FUNCTION Piece piece(int track) const {
    return {lists.hits + lists.offsets[track], lists.offsets[track + 1] - lists.offsets[track]};
  }

  /// Last hits fall in radius from piece to piece, so this ends.
  [[nodiscard]] KOKKOS_FUNCTION int innermost_piece(int track) const {
    while (inner[track] >= 0 && index_of(best_outer[inner[track]]) == track) track = inner[track];
    return track;
  }
};

/// Runs while each list is still in the order of its indices.
struct StartPieces : Pieces {
  KOKKOS_FUNCTION void operator()(std::int64_t track) const {
    dips[track] = highest<float>();
    if (track < *lists.count.value) lowest_hit[track] = lists.hits[lists.offsets[track]];
  }
};

struct FindEnds : Pieces {
  KOKKOS_FUNCTION void operator()(int track) const {
    last_hit[track] = by_index[lists.hits[lists.offsets[track + 1] - 1]];
    dips[track] = dip_of(last_hit[track]).value;
    by_dip[track] = track;
    best_outer[track] = 0;
  }
};

template <class Space>
struct PickInnerPieces : Pieces {
  using Group = LaneGroup<32>;
  Geometry geometry;
  Real max_chi2;

  KOKKOS_FUNCTION void operator()(int track) const {
    const Hit& first = by_index[piece(track).hits[0]];
    Rank nearest = 0;
    if (OuterPiece::may_be_one(geometry, first)) {
      const OuterPiece outer(geometry, by_index, piece(track));
      const int count = *lists.count.value;
      const auto end = sagitta::upper_bound(dips, dips + count, outer.most_dip().value) - dips;
      for (auto k = sagitta::lower_bound(dips, dips + count, outer.least_dip().value) - dips +
                    Group::lane();
           ; k += Group::width()) {
        while (k < end && !(last_hit[by_dip[k]].r < last_hit[track].r &&
                            outer.may_come_from(last_hit[by_dip[k]])))
          k += Group::width();
        if (k >= end) break;
        const Rank rank = rank_of(last_hit[by_dip[k]].r, by_dip[k]);
        const Piece other = piece(by_dip[k]);
        if (rank > nearest && outer.may_join(other, max_chi2) && outer.joins(other, max_chi2))
          nearest = rank;
      }
      nearest = Group::greatest(nearest);
    }
    if (Group::lane() != 0) return;
    inner[track] = nearest == 0 ? -1 : index_of(nearest);
    if (nearest != 0) atomic_max<Space>(best_outer + inner[track], rank_of(-first.r, track));
  }
};

template <class Space>
struct FindLowestHits : Pieces {
  KOKKOS_FUNCTION void operator()(int track) const {
    const int root = innermost_piece(track);
    if (root != track) atomic_min<Space>(lowest_hit + root, lowest_hit[track]);
  }
};

struct Relabel : Pieces {
  int* labels;

  KOKKOS_FUNCTION void operator()(std::int64_t hit) const {
    if (labels[hit] != 0) labels[hit] = 1 + lowest_hit[innermost_piece(labels[hit] - 1)];
  }
};

}  // namespace

template <class Space>
void merge_pieces(const Space& exec, Workspace<Space>& work, const Geometry& geometry,
                  const Hit* by_index, const HitLists& lists, float max_chi2, int* labels) {
  Scratch scratch(exec, work);
  const std::int64_t bound = lists.count.bound;
  const Pieces pieces{by_index,
                      lists,
                      scratch.template take<float>(bound),
                      scratch.template take<int>(bound),
                      scratch.template take<int>(bound),
                      scratch.template take<Rank>(bound),
                      scratch.template take<int>(bound),
                      scratch.template take<Hit>(bound)};
  for_each_index("sagitta::merging::start", exec, bound, StartPieces{pieces});
  order_lists(exec, work, by_index, lists);
  for_each_index("sagitta::merging::ends", exec, lists.count, FindEnds{pieces});
  sort_pairs(exec, work, Span<float, Space>(pieces.dips, bound),
             Span<int, Space>(pieces.by_dip, bound));
  for_each_index<32, 32>("sagitta::merging::pick", exec, lists.count,
                         PickInnerPieces<Space>{pieces, geometry, max_chi2});
  for_each_index("sagitta::merging::lowest_hits", exec, lists.count, FindLowestHits<Space>{pieces});
  for_each_index("sagitta::merging::relabel", exec, lists.hit_bound, Relabel{pieces, labels});
}

#define SAGITTA_INSTANTIATE(Space)                                                         \
  template void merge_pieces(const Space&, Workspace<Space>&, const Geometry&, const Hit*, \
                             const HitLists&, float, int*);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
