#include <algorithm>
#include <bit>
#include <sagitta/ambiguity.hpp>
#include <sagitta/detail/fused_scan.hpp>
#include <sagitta/error.hpp>
#include <sagitta/launch.hpp>
#include <sagitta/sort.hpp>
#include <string>

#include "cut.hpp"
#include "graph.hpp"
#include "hand_over.hpp"
#include "link.hpp"
#include "rank.hpp"
#include "settle.hpp"
#include "survivors.hpp"
#include "sweep.hpp"
#include "walk.hpp"

namespace sagitta::detail::ambiguity {
namespace {

constexpr int ids_per_linking_thread = 2;

int bits_for(int value) { return static_cast<int>(std::bit_width(static_cast<unsigned>(value))); }

/// One try at a call, with direct or with ranked keys. It waits for the device once, or more often
/// if the sweep gives up.
template <class Space>
class Attempt {
 public:
  Attempt(const Space& exec, Workspace<Space>& work, const Input<Space>& input,
          const AmbiguityOptions& options, bool ranked)
      : exec_(exec), work_(work), scratch_(exec, work), input_(input), options_(options) {
    const auto count = static_cast<int>(input.quality.size());
    const auto id_count = static_cast<int>(input.ids.size());
    const int index_bits = bits_for(count);
    constexpr int widest_fraction = 20;  // keeps shared << fraction_bits inside an int
    by_rank_ = ranked ? scratch_.template take<int>(count + 1) : nullptr;
    graph_ = {count,
              id_count,
              {index_bits, std::min(widest_fraction, 32 - index_bits), by_rank_},
              scratch_.template take<Candidate>(count),
              scratch_.template take<Link>(id_count),
              scratch_.template take<Measurement>(id_count),
              scratch_.template take<Status>(1)};
  }

  Report run(const Output& output) {
    if constexpr (runs_on_host<Space>) {
      const bool alone = !runs_on_one_thread<Space> &&
                         (exec_.concurrency() == 1 || graph_.id_count < ids_per_host_team ||
                          are_contested(input_.ids));
      alone ? start(CallingThread{}) : start(exec_);
    } else {
      // A GPU nearly always finds that the sweep was enough, so it does not wait to see.
      start(exec_);
      if (const Report report = compact(output); report.given_up == by_none) return report;
      settle(exec_, graph_, rounds_worth_waiting(graph_));
      if (const Report report = compact(output); report.given_up != by_walk) return report;
      settle_on_host(exec_, graph_, scratch_);
    }
    return compact(output);
  }

 private:
  /// Links the graph and sweeps it, on the instance or on the calling thread.
  template <class Workers>
  void start(const Workers& workers) {
    const Sweep<Workers> sweep(workers, graph_);
    link(workers, sweep.longest_for_lanes());
    sweep.launch(workers);
    if constexpr (runs_on_host<Workers>) {
      if (graph_.status->given_up != by_none) settle(workers, graph_);
    }
  }

  template <class Workers>
  void link(const Workers& workers, int longest_for_lanes) {
    Scratch tables(exec_, work_);
    const std::int64_t ids = graph_.id_count;
    const IdTable table{tables.template take<std::uint64_t>(ids * shared_entries_per_id),
                        static_cast<std::uint32_t>(ids * shared_entries_per_id)};
    prepare(table);
    if (!clears_table<Space> && graph_.status->finding == large_ids) {
      fill("sagitta::ambiguity::clear_table", exec_, table.entries, table.size, IdTable::vacant);
    }
    if (by_rank_ != nullptr) rank();
    auto* const own_entries = tables.template take<std::uint32_t>(ids * own_entries_per_id);
    walk("sagitta::ambiguity::link", workers, graph_, ids_per_linking_thread,
         LinkIds<Workers, Integers<Space>>{input_.ids, graph_, table, own_entries,
                                           longest_for_lanes});
  }

  void prepare(const IdTable& table) {
    using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
    using Least = Kokkos::Min<Finding, typename Space::memory_space>;
    const std::int64_t items = std::max(graph_.id_count, graph_.candidate_count + 1);
    Kokkos::parallel_reduce("sagitta::ambiguity::prepare", lightweight(Policy(exec_, 0, items)),
                            Prepare<Space>{input_, graph_, table, options_.min_measurements},
                            Least(typename Least::result_view_type(&graph_.status->finding)));
  }

  void rank() {
    Scratch frame(exec_, work_);
    const int count = graph_.candidate_count;
    auto* const ties = frame.template take<std::uint64_t>(count);
    for_each_index("sagitta::ambiguity::list_ties", exec_, count,
                   ListTies<Space>{graph_, input_.quality, options_.ties, ties, by_rank_});
    const int bits = 32 + (options_.ties == TieRule::acts ? bits_for(graph_.id_count) : 0);
    sort_pairs(exec_, work_, Span<std::uint64_t, Space>(ties, count),
               Span<int, Space>(by_rank_, count), {0, bits});
    for_each_index("sagitta::ambiguity::rank", exec_, count, PutRanksInKeys{graph_});
  }

  /// The least key that is still removed, or null if the options stop nothing.
  const Key* find_cut(Scratch<Space>& frame) {
    Key* const by_shared = options_.max_shared > 1 ? cut_at_max_shared(frame) : nullptr;
    if (options_.max_iterations >= graph_.candidate_count) return by_shared;
    const Key* const by_iterations = cut_at_max_iterations(frame);
    if (by_shared == nullptr) return by_iterations;
    for_each_index("sagitta::ambiguity::join_cuts", exec_, 1, RaiseCut{by_iterations, by_shared});
    return by_shared;
  }

  Key* cut_at_max_shared(Scratch<Space>& frame) {
    const int ids = graph_.id_count;
    Key* const releases = frame.template take<Key>(ids + 1);
    Key* const cut = releases + ids;
    fill("sagitta::ambiguity::clear_releases", exec_, releases, ids + 1, worse_than_all);
    walk("sagitta::ambiguity::releases", exec_, graph_, 1, FindReleases<Space>{graph_, releases});
    walk("sagitta::ambiguity::max_shared", exec_, graph_, 1,
         CutAtMaxShared<Space>{graph_, releases, options_.max_shared, cut});
    return cut;
  }

  const Key* cut_at_max_iterations(Scratch<Space>& frame) {
    const int count = graph_.candidate_count;
    Key* const keys = frame.template take<Key>(count + 1);
    for_each_index("sagitta::ambiguity::copy_keys", exec_, count + 1, CopyKeys{graph_, keys});
    sort_keys(exec_, work_, Span<Key, Space>(keys, count));
    return keys + count - options_.max_iterations;
  }

  Report compact(const Output& output) {
    Scratch frame(exec_, work_);
    const Key* const cut = find_cut(frame);
    auto* const report = scratch_.template mailbox<Report>();
    fused_scan<std::uint64_t, ScanShape<256, 2, 1>>(
        "sagitta::ambiguity::place", exec_, work_, graph_.candidate_count + 1,
        WeighSurvivor{graph_, cut}, PlaceSurvivor<Space>{graph_, input_.quality, output, report});
    walk("sagitta::ambiguity::copy_ids", exec_, graph_, 4,
         CopyIds<Space>{graph_, input_.ids, output.ids});
    scratch_.wait("sagitta::ambiguity::result");
    return *report;
  }

  const Space& exec_;
  Workspace<Space>& work_;
  Scratch<Space> scratch_;
  const Input<Space>& input_;
  const AmbiguityOptions& options_;
  int* by_rank_ = nullptr;
  Graph graph_{};
};

[[noreturn]] void refuse(Finding finding, std::int64_t ids, TieRule ties) {
  const std::int64_t index = finding / fault_kinds;
  switch (finding % fault_kinds) {
    case offset_outside:
      throw ElementError("offsets", index, "lies outside the " + std::to_string(ids) + " ids");
    case offset_falls:
      throw ElementError("offsets", index, "is less than the one before");
    default:
      throw ElementError(
          "quality", index,
          ties == TieRule::acts ? "is not a finite chi2/ndf" : "is not a finite p-value");
  }
}

}  // namespace

void check_sizes(std::int64_t offsets, std::int64_t ids, std::int64_t quality) {
  if (std::max(ids, quality) > max_ambiguity_size) {
    throw Error(std::to_string(quality) + " candidates with " + std::to_string(ids) +
                " ids pass the limit of " + std::to_string(max_ambiguity_size) + " of each");
  }
  if (offsets != quality + 1 && (offsets != 0 || quality != 0)) {
    throw Error("offsets has " + std::to_string(offsets) + " elements but needs " +
                std::to_string(quality + 1) + ", one more than quality");
  }
}

template <class Space>
Sizes resolve(const Space& exec, Workspace<Space>& work, const Input<Space>& input,
              const AmbiguityOptions& options, const Output& output) {
  const auto attempt = [&](bool ranked) {
    return Attempt<Space>(exec, work, input, options, ranked).run(output);
  };
  Report report = attempt(options.ties == TieRule::acts);
  if (report.finding == needs_ranked_keys) report = attempt(true);
  if (stops_work(report.finding)) refuse(report.finding, input.ids.size(), options.ties);
  return report.kept;
}

#define SAGITTA_INSTANTIATE(Space)                                             \
  template Sizes resolve(const Space&, Workspace<Space>&, const Input<Space>&, \
                         const AmbiguityOptions&, const Output&);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail::ambiguity
