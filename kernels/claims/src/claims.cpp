// A claimant that is the best bidder for all of its free hits can lose none of them before its
// turn, so all such claimants are accepted at once. Nearly all are settled in two rounds.

#include <sagitta/atomic.hpp>
#include <sagitta/detail/claims.hpp>
#include <sagitta/detail/team.hpp>

namespace sagitta::detail {
namespace {

template <class Space>
struct Auction {
  Claimants claimants;
  HitOwners owners;

  /// Gives up the hits that were taken, and bids for the rest. False if the claimant is out.
  [[nodiscard]] KOKKOS_FUNCTION bool bid(int i) const {
    Claimant claimant = claimants.values[i];
    if (claimant.hit_count == 0) return false;
    int* hits = claimants.hits_of(i);
    int kept = 0;
    for (int k = 0; k < claimant.hit_count && claimant.may_lose >= 0; ++k) {
      const int hit = hits[k];
      if (owners.labels[hit] == 0) {
        hits[kept++] = hit;
      } else {
        --claimant.may_lose;
      }
    }
    claimant.hit_count = claimant.may_lose < 0 ? 0 : kept;
    claimants.values[i] = claimant;
    for (int k = 0; k < claimant.hit_count; ++k)
      atomic_max<Space>(owners.bids + hits[k], claimant.rank);
    return claimant.hit_count > 0;
  }

  /// Labels the hits of a claimant that won them all. Any other withdraws its winning bids, which
  /// misleads no rival: neither that rank nor 0 is the rival's own.
  KOKKOS_FUNCTION void collect(int i) const {
    const Claimant claimant = claimants.values[i];
    const int* hits = claimants.hits_of(i);
    int won = 0;
    int lowest_hit = highest<int>();
    for (int k = 0; k < claimant.hit_count; ++k) {
      lowest_hit = min(lowest_hit, hits[k]);
      if (load_relaxed(owners.bids + hits[k]) != claimant.rank) continue;
      ++won;
      store_relaxed(owners.bids + hits[k], 0);
    }
    if (won < claimant.hit_count) return;
    for (int k = 0; k < claimant.hit_count; ++k) owners.labels[hits[k]] = 1 + lowest_hit;
    claimants.values[i].hit_count = 0;
  }
};

template <class Space>
struct Bid {
  Auction<Space> auction;
  int* bidders;  ///< Null, or where to list them.
  int* bidder_count;

  KOKKOS_FUNCTION void operator()(int i) const {
    if (auction.bid(i) && bidders) bidders[atomic_add<Space>(bidder_count, 1)] = i;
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
  using Team = detail::Team<Space, 512>;
  struct Shared {
    std::uint32_t bidders;
  };

  Auction<Space> auction;
  int* bidders;
  int* next_bidders;
  const int* bidder_count;

  KOKKOS_FUNCTION void operator()(const Team& team, Shared& shared) const {
    int* list = bidders;
    int* next = next_bidders;
    for (int count = *auction.claimants.count.value == 0 ? 0 : *bidder_count; count > 0;) {
      for (int k = team.rank(); k < count; k += Team::size) auction.collect(list[k]);
      if (team.rank() == 0) shared.bidders = 0;
      team.barrier();
      for (int k = team.rank(); k < count; k += Team::size) {
        if (auction.bid(list[k])) next[atomic_add<Space>(&shared.bidders, 1)] = list[k];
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
  for_each_index<64>("sagitta::claims::bid", exec, claimants.count,
                     Bid<Space>{auction, nullptr, nullptr});
  for_each_index<64>("sagitta::claims::collect", exec, claimants.count,
                     Collect<Space>{auction, bidder_count});
  for_each_index<64>("sagitta::claims::bid_again", exec, claimants.count,
                     Bid<Space>{auction, bidders, bidder_count});
  for_each_team("sagitta::claims::finish", exec, 1,
                Finish<Space>{auction, bidders, bidders + claimants.count.bound, bidder_count});
}

#define SAGITTA_INSTANTIATE(Space) \
  template void settle_claims(const Space&, Workspace<Space>&, const Claimants&, HitOwners);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
