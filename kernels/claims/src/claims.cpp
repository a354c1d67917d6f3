// A claimant that is the best bidder for all of its free hits can lose none of them before its
// turn, so all such claimants are accepted at once. Nearly all are settled in a few rounds.

#include <bit>
#include <sagitta/atomic.hpp>
#include <sagitta/detail/claims.hpp>
#include <sagitta/detail/lane_group.hpp>
#include <sagitta/detail/team.hpp>

namespace sagitta::detail {
namespace {

constexpr int lanes_per_claimant = 16;
using Group = LaneGroup<lanes_per_claimant>;

/// A group of lanes handles each claimant.
template <class Space>
struct Auction {
  static constexpr int lost = -1;

  Claimants claimants;
  HitOwners owners;

  /// Gives up the hits that were taken, and bids for the rest. False if the claimant is out.
  [[nodiscard]] KOKKOS_FUNCTION bool bid(int i) const {
    const Claimant claimant = claimants.values[i];
    if (claimant.hit_count == 0) return false;
    int* hits = claimants.hits_of(i);
    int losses = 0;
    for (int k = Group::lane(); k < claimant.hit_count; k += Group::width()) {
      if (hits[k] != lost && owners.labels[hits[k]] != 0) hits[k] = lost;
      losses += hits[k] == lost ? 1 : 0;
    }
    if (Group::sum(losses) > claimant.may_lose) {
      retire(i);
      return false;
    }
    for (int k = Group::lane(); k < claimant.hit_count; k += Group::width()) {
      if (hits[k] != lost) atomic_max<Space>(owners.bids + hits[k], claimant.rank);
    }
    return true;
  }

  /// Labels the hits of a claimant that won them all. Each withdraws its winning bids, which
  /// misleads no rival: neither that rank nor 0 is the rival's own.
  KOKKOS_FUNCTION void collect(int i) const {
    const Claimant claimant = claimants.values[i];
    if (claimant.hit_count == 0) return;
    const int* hits = claimants.hits_of(i);
    int lowest_hit = highest<int>();  // or −1 once outbid
    for (int k = Group::lane(); k < claimant.hit_count; k += Group::width()) {
      if (hits[k] == lost) continue;
      const bool won = load_relaxed(owners.bids + hits[k]) == claimant.rank;
      if (won) store_relaxed(owners.bids + hits[k], 0);
      lowest_hit = min(lowest_hit, won ? hits[k] : -1);
    }
    lowest_hit = Group::least(lowest_hit);
    if (lowest_hit < 0) return;
    for (int k = Group::lane(); k < claimant.hit_count; k += Group::width()) {
      if (hits[k] != lost) owners.labels[hits[k]] = 1 + lowest_hit;
    }
    retire(i);
  }

  KOKKOS_FUNCTION void retire(int i) const {
    if (Group::lane() == 0) claimants.values[i].hit_count = 0;
  }
};

template <class Space>
struct Bid {
  Auction<Space> auction;
  int* bidders;  ///< Null, or where to list them.
  int* bidder_count;

  KOKKOS_FUNCTION void operator()(int i) const {
    if (auction.bid(i) && bidders && Group::lane() == 0)
      bidders[atomic_add<Space>(bidder_count, 1)] = i;
  }
};

template <class Space>
struct Collect {
  Auction<Space> auction;
  int* bidder_count;

  KOKKOS_FUNCTION void operator()(int i) const {
    if (i == 0) *bidder_count = 0;
    auction.collect(i);
  }
};

/// Runs the remaining rounds in one team.
template <class Space>
struct Finish {
  using Team = detail::Team<Space, 1024>;
  struct Shared {
    std::uint32_t bidders;
  };

  Auction<Space> auction;
  int* bidders;
  int* next_bidders;
  const int* bidder_count;

  KOKKOS_FUNCTION void operator()(const Team& team, Shared& shared) const {
    const int group = team.rank() / Group::width();
    const int groups = max(Team::size / Group::width(), 1);
    int* list = bidders;
    int* next = next_bidders;
    for (int count = *auction.claimants.count.value == 0 ? 0 : *bidder_count; count > 0;) {
      for (int k = group; k < count; k += groups) auction.collect(list[k]);
      if (team.rank() == 0) shared.bidders = 0;
      team.barrier();
      for (int k = group; k < count; k += groups) {
        if (auction.bid(list[k]) && Group::lane() == 0)
          next[atomic_add<Space>(&shared.bidders, 1)] = list[k];
      }
      team.barrier();
      count = static_cast<int>(shared.bidders);
      int* const spent = list;
      list = next;
      next = spent;
      team.barrier();
    }
  }
};

}  // namespace

template <class Space>
void settle_claims(const Space& exec, Workspace<Space>& work, const Claimants& claimants,
                   HitOwners owners) {
  Scratch scratch(exec, work);
  int* bidders = scratch.template take<int>(2 * claimants.count.bound);
  int* bidder_count = scratch.template take<int>(1);
  const Auction<Space> auction{claimants, owners};
  // Each round about halves the bidders, and one team must be enough for those that are left.
  const int wide_rounds =
      3 + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(owners.hit_count) >> 19));
  for (int round = 1; round <= wide_rounds; ++round) {
    const bool last = round == wide_rounds;
    for_each_index<256, lanes_per_claimant>(
        "sagitta::claims::bid", exec, claimants.count,
        Bid<Space>{auction, last ? bidders : nullptr, bidder_count});
    if (last) break;
    for_each_index<256, lanes_per_claimant>("sagitta::claims::collect", exec, claimants.count,
                                            Collect<Space>{auction, bidder_count});
  }
  for_each_team("sagitta::claims::finish", exec, 1,
                Finish<Space>{auction, bidders, bidders + claimants.count.bound, bidder_count});
}

#define SAGITTA_INSTANTIATE(Space) \
  template void settle_claims(const Space&, Workspace<Space>&, const Claimants&, HitOwners);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
