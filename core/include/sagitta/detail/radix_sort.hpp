#pragma once

// Least-significant-digit radix sort: one launch counts every pass's digits, then one a pass.

#include <cstdint>
#include <sagitta/detail/merge_sort.hpp>
#include <sagitta/detail/radix_pass.hpp>

namespace sagitta::detail {

template <class Space, class Order>
struct CountDigits {
  using Team = detail::Team<Space, 512, 2>;
  using Word = typename Order::Word;
  static constexpr int most_passes = sizeof(Word);
  static constexpr int most_teams = 512;
  static constexpr int tile_size = 4096;
  static constexpr int items = tile_size / Team::size;

  struct Shared {
    std::uint32_t counts[most_passes * radix];
  };

  SortJob<Order> job;
  int passes;
  int digit_bits;
  int teams;
  std::uint32_t* histograms;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Shared& shared) const {
    for (int i = team.rank(); i < passes * radix; i += Team::size) shared.counts[i] = 0;
    team.barrier();
    for (int first = team.index() * tile_size; first < job.size; first += teams * tile_size) {
      count_tile(team, shared, first, min(job.size - first, tile_size));
    }
    team.barrier();
    for (int i = team.rank(); i < passes * radix; i += Team::size) {
      if (shared.counts[i] != 0) atomic_add<Space>(histograms + i, shared.counts[i]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void count_tile(const Team& team, Shared& shared, int first,
                                              int filled) const {
    const int rounds = Team::template rounds<items>(filled);
    const std::uint32_t mask = (1U << digit_bits) - 1;
    Word key[items];
    SAGITTA_UNROLL
    for (int k = 0; k < rounds; ++k) {
      key[k] = job.from.keys[first + min(k * Team::size + team.rank(), filled - 1)];
    }
    SAGITTA_UNROLL
    for (int k = 0; k < rounds; ++k) {
      if (k * Team::size + team.rank() >= filled) break;
      Word digits = (job.order(key[k]) & job.sorted_bits()) >> job.begin_bit;
      for (int pass = 0; pass < most_passes && pass < passes; ++pass, digits >>= digit_bits) {
        count_in_team(shared.counts + pass * radix + (digits & mask));
      }
    }
  }
};

template <class Order>
struct CopyRecords {
  SortJob<Order> job;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const { job.move(i, i); }
};

/// With `Alone`, one host thread makes each pass.
template <bool Alone, class Space, class Order>
void radix_sort(const Space& exec, Workspace<Space>& work, const SortJob<Order>& job) {
  using Count = CountDigits<Space, Order>;
  using Pass = RadixPass<Space, Order>;
  const int bits = job.end_bit - job.begin_bit;
  const int passes = divide_up(bits, radix_bits);
  const int digit_bits = divide_up(bits, passes);  // narrower digits write longer runs
  const std::int64_t tiles = Alone ? 0 : divide_up(job.size, Pass::tile_size);

  Scratch scratch(exec, work);
  const std::int64_t counters = (passes + tiles + 1) * radix;
  auto* histograms = scratch.template take<std::uint32_t>(counters);
  fill("sagitta::sort::clear", exec, histograms, counters, 0);

  const int most_teams = runs_on_host<Space> ? exec.concurrency() : Count::most_teams;
  const int teams =
      min<int>(divide_up(job.size, Count::tile_size), min(most_teams, Count::most_teams));
  for_each_team("sagitta::sort::count", exec, teams,
                Count{job, passes, digit_bits, teams, histograms});

  // A pass cannot work in place, so an odd number of them starts from a copy.
  const bool copies = passes % 2 == 1 && job.from.keys.bytes == job.to.keys.bytes;
  SortSteps steps(scratch, job, passes + (copies ? 1 : 0));
  if (copies) {
    for_each_index("sagitta::sort::copy", exec, job.size, CopyRecords<Order>{steps.next()});
  }
  for (int pass = 0; pass < passes; ++pass) {
    SortJob<Order> step = steps.next();
    step.begin_bit = job.begin_bit + pass * digit_bits;
    step.end_bit = min(step.begin_bit + digit_bits, job.end_bit);
    const std::uint32_t* histogram = histograms + pass * radix;
    if constexpr (Alone) {
      for_each_team("sagitta::sort::pass", exec, 1, LonePass<Space, Order>{step, histogram});
    } else {
      std::uint32_t* posts = histograms + passes * radix;
      int* tickets = reinterpret_cast<int*>(posts + tiles * radix) + pass;
      const DigitChain chain{posts, pass % 2 == 0 ? sign_bit<std::uint32_t> : 0};
      for_each_team("sagitta::sort::pass", exec, tiles, Pass{step, histogram, tickets, chain});
    }
  }
}

/// Host threads share the passes from this many records on.
inline constexpr int shared_sort_from = 20'000;

/// Runs a job with at least one record and one bit, by the faster method for its size.
template <class Space, class Order>
void sort_records(const Space& exec, Workspace<Space>& work, const SortJob<Order>& job) {
  if constexpr (!runs_on_host<Space>) {
    if (job.size <= max_merge_size) return merge_sort(exec, work, job);
  } else if (job.size < shared_sort_from || exec.concurrency() == 1) {
    return radix_sort<true>(exec, work, job);
  }
  if constexpr (!runs_on_one_thread<Space>) radix_sort<false>(exec, work, job);
}

}  // namespace sagitta::detail
