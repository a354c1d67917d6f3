#pragma once

// The kernel that takes a middle from the grid to its chosen seeds. Each group of lanes works on
// one middle at a time; a middle that does not fit the group's room is left for a later launch.
// Its code barely fits a GPU's instruction cache, so even short loops stay rolled.

#include <sagitta/atomic.hpp>
#include <sagitta/detail/last_arrival.hpp>
#include <sagitta/detail/seeding/best.hpp>
#include <sagitta/detail/seeding/doublets.hpp>
#include <sagitta/detail/seeding/effort.hpp>
#include <sagitta/detail/seeding/job.hpp>
#include <sagitta/detail/team.hpp>

namespace sagitta::detail::seeding {

template <class Space, class Cuts, bool InTeamScratch>
struct Search {
  using Team = detail::Team<Space, 128, 6>;

  struct Shared {
    alignas(16) std::byte rooms[Team::groups][InTeamScratch ? capacity_in_team().bytes() : 16];
  };

  static constexpr int worth_weighing = 16;

  Job job;
  Cuts cuts;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    const int group = team.index() * Team::groups + team.group();
    if (group >= job.groups) return;
    const Room room =
        InTeamScratch ? Room(shared.rooms[team.group()], capacity_in_team()) : room_of(group);
    const Axes axes(job.grid.shape, *job.grid.reach);
    const int count = *job.middle_count * parts();
    for (int first = group * job.middles_at_once; first < count;) {
      for (int i = first; i < min(first + job.middles_at_once, count); ++i) {
        seed_middle(axes, room, job.middles ? job.middles[i / parts()] : i, i);
      }
      // Asking sooner would hold a turn back behind a slow middle.
      int next = 0;
      if (team.lane() == 0) next = atomic_add<Space>(&job.round->handed_out, job.middles_at_once);
      first = lanes::shuffle(next, 0) + job.groups * job.middles_at_once;
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Room room_of(int group) const {
    return {job.rooms + group * job.capacity.bytes(), job.capacity};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int parts() const {
    return InTeamScratch ? 1 : job.parts.count;
  }

  KOKKOS_FORCEINLINE_FUNCTION void seed_middle(const Axes& axes, const Room& room, int slot,
                                               int turn) const {
    const int part = turn % parts();
    const Rules& rules = job.rules;
    const Grid& grid = job.grid;
    const Position at = grid.positions[slot];
    const Doublets found = find_doublets(rules, grid, axes, at, room);
    if (found.bottoms.count == 0 || found.tops.count == 0) return;
    const int words = Tops::words_needed(found);
    if (words > room.capacity.words) {
      if (part == 0) defer(slot, {words, 0, 0});
      return;
    }
    const Middle middle(at, grid.variance(slot));
    const Tops tops(rules, grid, middle, room, found);

    const int wanted = rules.options.seeds_per_middle;
    Best best(room.contenders, min(wanted, room.capacity.contenders));
    Effort effort(&job.progress->charged, found.bottoms.count, found.tops.count);
    const std::int64_t charge_for_pairs = effort.charge();
    int triplets = 0;
    const int stride = parts() * bottoms_at_once;
    const int bottoms_end = found.bottoms.first + found.bottoms.count;
    for (int first = found.bottoms.first + part * bottoms_at_once;
         first < bottoms_end && !effort.is_too_much(); first += stride) {
      const int end = min(first + bottoms_at_once, bottoms_end);
      list_triplets(middle, tops, room, list_bottoms(middle, tops, room, first, end), triplets);
      if (triplets > room.capacity.triplets) break;
      if (triplets >= worth_weighing || first + stride >= bottoms_end) {
        weigh(room, slot, triplets, best, effort);
        triplets = 0;
      }
    }
    if (parts() > 1 && !effort.is_too_much()) {
      const Outcome own{effort.charge() - charge_for_pairs, best.offered(), best.size(), triplets};
      if (!join_parts(turn, own, best, effort, triplets)) return;
    }
    if (effort.is_too_much()) return give_up();
    if (triplets > room.capacity.triplets) return defer(slot, {0, triplets, 0});
    const auto chosen = static_cast<int>(min<std::int64_t>(wanted, best.offered()));
    if (chosen > best.size()) return defer(slot, {0, 0, chosen});
    if (effort.charge() > 0 && lanes::index() == 0)
      atomic_add<Space>(&job.progress->charged, effort.charge());
    if (chosen == 0) return;
    best.sort();
    publish(room, slot, drop_further(room, slot, chosen));
  }

  /// The last of a middle's groups to get here takes in what the others found, and returns true.
  KOKKOS_FORCEINLINE_FUNCTION bool join_parts(int group, const Outcome& own, Best& best,
                                              Effort& effort, int& triplets_needed) const {
    const int middle = group / parts();
    int is_last = 0;
    lanes::sync();
    if (lanes::index() == 0) {
      job.parts.outcomes[group] = own;
      is_last = arrives_last<Space>(job.parts.arrivals + middle, parts());
    }
    lanes::sync();
    if (lanes::shuffle(is_last, 0) == 0) return false;
    for (int other = middle * parts(); other < (middle + 1) * parts(); ++other) {
      if (other == group) continue;
      const Outcome theirs = job.parts.outcomes[other];
      best.absorb(room_of(other).contenders, theirs.kept, theirs.offered);
      effort.add_steps(theirs.steps);
      triplets_needed = max(triplets_needed, theirs.triplets_needed);
    }
    return true;
  }

  /// Puts the bottoms of room.words[first, end) in `room.bottoms`, and lists those that have tops
  /// nearby. Two short loops overlap their steps better than a long one.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int list_bottoms(const Middle& middle, const Tops& tops,
                                                             const Room& room, int first,
                                                             int end) const {
    const Grid& grid = job.grid;
    const int size = end - first;
    lanes::sync();
    SAGITTA_KEEP_ROLLED
    for (int i = lanes::index(); i < size; i += lanes::width()) {
      const int slot = room.words[first + i];
      room.bottoms[i].doublet = middle.doublet(grid.positions[slot], grid.variance(slot), inward);
      room.bottoms[i].slot = slot;
    }
    int count = 0;
    SAGITTA_KEEP_ROLLED
    for (int base = 0; base < size; base += lanes::width()) {
      const int i = base + lanes::index();
      const Range near = i < size ? tops.near(room.bottoms[i].doublet) : Range{0, 0};
      room.bottoms[i].tops = near;
      const int place = grow(count, near.count > 0);
      if (stores(near.count > 0)) room.bottoms[place].listed = i;
    }
    lanes::sync();
    return count;
  }

  /// Adds their triplets to `room.triplets`, bottom by bottom. `count` goes on past the room.
  KOKKOS_FORCEINLINE_FUNCTION void list_triplets(const Middle& middle, const Tops& tops,
                                                 const Room& room, int bottoms, int& count) const {
    SAGITTA_KEEP_ROLLED
    for (int first = 0; first < bottoms; first += lanes::width()) {
      const int own = first + lanes::index();
      const int listed = room.bottoms[min(own, bottoms - 1)].listed;
      const Range near = room.bottoms[listed].tops;
      deal_out(near.first, own < bottoms ? near.count : 0, [&](int owner, int i, bool present) {
        const Bottom& bottom = room.bottoms[lanes::shuffle(listed, owner)];
        const Doublet top = tops.doublet(i);
        const Circle circle(bottom.doublet, top);
        const bool passes = job.rules.is_triplet(middle, bottom.doublet, top, circle) && present;
        const int place = grow(count, passes);
        if (stores(passes) && place < room.capacity.triplets) {
          Triplet& triplet = room.triplets[place];
          triplet.circle = circle;
          triplet.bottom_slot = bottom.slot;
          triplet.top_slot = tops.slot(i);
        }
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void weigh(const Room& room, int slot, int count, Best& best,
                                         Effort& effort) const {
    lanes::sync();
    SAGITTA_KEEP_ROLLED
    for (int i = lanes::index(); i < count; i += lanes::width()) {
      room.triplets[i].q = room.triplets[i].circle.q();
    }
    lanes::sync();
    SAGITTA_KEEP_ROLLED
    for (int first = 0; first < count && !effort.is_too_much(); first += lanes::width()) {
      const int own = first + lanes::index();
      const Range siblings = own < count ? siblings_of(room.triplets, count, own) : Range{0, 0};
      effort.add(siblings.count);
      Contender contender{};
      const bool survives = own < count && judge(room, slot, siblings, own, contender);
      best.offer(contender, survives);
    }
    lanes::sync();
  }

  /// Fills in `contender`; false if it is vetoed.
  KOKKOS_FORCEINLINE_FUNCTION bool judge(const Room& room, int slot, Range siblings, int own,
                                         Contender& contender) const {
    const Triplet triplet = room.triplets[own];
    const SpacePoint bottom = job.grid.point(triplet.bottom_slot);
    const SpacePoint top = job.grid.point(triplet.top_slot);
    const SpacePoint middle = job.grid.point(slot);
    float weight =
        job.rules.weight(triplet.circle.impact(middle.r),
                         confirmations(job.rules, job.grid, room.triplets, siblings, own));
    if constexpr (Cuts::hooks.add_weight) {
      weight += mul(cuts.add_weight(bottom, middle, top), job.one);
      if (is_nan(weight)) {
        atomic_max<Space>(&job.progress->nan_weight, highest<int>() - middle.index);
        return false;
      }
    }
    contender = {weight, bottom.index, top.index, triplet.bottom_slot, triplet.top_slot};
    if constexpr (Cuts::hooks.veto) {
      return !cuts.veto(float{weight}, bottom, middle, top);
    } else {
      return true;
    }
  }

  /// Applies the last hook to the sorted contenders, and returns how many are left.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int drop_further([[maybe_unused]] const Room& room,
                                                             [[maybe_unused]] int slot,
                                                             int count) const {
    if constexpr (Cuts::hooks.veto_further) {
      int kept = 1;
      SAGITTA_KEEP_ROLLED
      for (int first = 1; first < count; first += lanes::width()) {
        const int own = first + lanes::index();
        const Contender seed = room.contenders[min(own, count - 1)];
        const bool stays =
            own < count && !cuts.veto_further(seed.weight, job.grid.point(seed.bottom_slot),
                                              job.grid.point(slot), job.grid.point(seed.top_slot));
        lanes::sync();
        const int place = grow(kept, stays);
        if (stays) room.contenders[place] = seed;
      }
      lanes::sync();
      return kept;
    } else {
      return count;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void publish(const Room& room, int slot, int count) const {
    std::int64_t first = 0;
    if (lanes::index() == 0) first = atomic_add<Space>(&job.progress->pooled, count);
    first = lanes::shuffle(first, 0);
    if (first + count > job.pool_size) return;
    if (lanes::index() == 0)
      job.segments[job.grid.indices[slot]] = {static_cast<int>(first), count};
    SAGITTA_KEEP_ROLLED
    for (int i = lanes::index(); i < count; i += lanes::width()) {
      const Contender& seed = room.contenders[i];
      job.pool[first + i] = {seed.bottom_slot, slot, seed.top_slot, seed.weight};
    }
  }

  /// Stops the middles under way and hands out no more.
  KOKKOS_FORCEINLINE_FUNCTION void give_up() const {
    atomic_max<Space>(&job.progress->charged, max_charged_steps + 1);
    atomic_max<Space>(&job.round->handed_out, *job.middle_count);
  }

  KOKKOS_FORCEINLINE_FUNCTION void defer(int slot, const Capacity& needed) const {
    if (lanes::index() != 0) return;
    Round& round = *job.round;
    job.crowded[atomic_add<Space>(&round.crowded, 1)] = slot;
    if (needed.words > 0) atomic_max<Space>(&round.needed.words, needed.words);
    if (needed.triplets > 0) atomic_max<Space>(&round.needed.triplets, needed.triplets);
    if (needed.contenders > 0) atomic_max<Space>(&round.needed.contenders, needed.contenders);
  }
};

template <bool InTeamScratch, class Space, class Cuts>
void launch_search(const char* label, const Space& exec, const Job& job, const Cuts& cuts) {
  using Kernel = Search<Space, Cuts, InTeamScratch>;
  for_each_team(label, exec, divide_up(job.groups, Kernel::Team::groups), Kernel{job, cuts});
}

template <class Space, class Cuts>
void search(const Space& exec, const Job& job, const Cuts& cuts) {
  if constexpr (!runs_on_host<Space>) {
    if (!job.rooms) return launch_search<true>("sagitta::seeding::search", exec, job, cuts);
  }
  launch_search<false>("sagitta::seeding::search_in_workspace", exec, job, cuts);
}

}  // namespace sagitta::detail::seeding
