#include <sagitta/jagged.hpp>
#include <sagitta/transfer.hpp>

#include "core/peers.hpp"

namespace sagitta::bench {
namespace {

using Word = std::uint32_t;

/// Keys ascend, and each value is the index that its key came from.
template <class Key>
struct IsSorted {
  const Key* input;
  const Key* keys;
  const int* values;  // or none
  KOKKOS_FUNCTION bool operator()(int i) const {
    return (i == 0 || keys[i - 1] <= keys[i]) && (!values || input[values[i]] == keys[i]);
  }
};

struct WriteIndex {
  int* values;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { values[i] = static_cast<int>(i); }
};

template <class Peer, class Key, bool Pairs>
void time_sort(benchmark::State& state, Input input) {
  using Space = typename Peer::Space;
  Peer peer;
  const auto unsorted = input.numbers<Key>(peer.exec);
  Array<Key, Space> keys("bench::keys", input.size);
  Array<int, Space> values("bench::values", Pairs ? input.size : 0);
  const auto restore = [&] {
    Kokkos::deep_copy(peer.exec, keys, unsorted);
    detail::for_each_index("bench::index", peer.exec, values.extent_int(0),
                           WriteIndex{values.data()});
  };
  time_calls(state, peer.exec, restore, [&] {
    if constexpr (Pairs) {
      peer.sort_pairs(keys, values);
    } else {
      peer.sort_keys(keys);
    }
  });
  check_each(peer.exec, input.size,
             IsSorted<Key>{unsorted.data(), keys.data(), Pairs ? values.data() : nullptr});
}

/// Float sums are checked loosely, since each peer has its own order.
template <class T>
struct IsScanned {
  const T* in;
  const T* out;
  KOKKOS_FUNCTION bool operator()(int i) const {
    const T expected = i == 0 ? 0 : out[i - 1] + in[i - 1];
    if constexpr (std::is_integral_v<T>) {
      return out[i] == expected;
    } else {
      return abs(out[i] - expected) <= expected / 100;
    }
  }
};

template <class Peer, class T>
void time_scan(benchmark::State& state, Input input) {
  Peer peer;
  const auto in = input.numbers<T>(peer.exec);
  const Array<T, typename Peer::Space> out("bench::out", input.size);
  time_calls(state, peer.exec, [&] { peer.template exclusive_scan<T>(in, out); });
  check_each(peer.exec, input.size, IsScanned<T>{in.data(), out.data()});
}

template <class Peer, class T>
void time_sum(benchmark::State& state, Input input) {
  Peer peer;
  const auto in = input.numbers<T>(peer.exec);
  const Array<SumOf<T>, typename Peer::Space> result("bench::sum", 1);
  time_calls(state, peer.exec, [&] { peer.template sum<T>(in, result); });
  const auto got = to_host(peer.exec, result)[0];
  KokkosBuiltIn<typename Peer::Space>{peer.exec}.template sum<T>(in, result);
  const auto expected = to_host(peer.exec, result)[0];
  const auto slack = std::is_integral_v<T> ? 0 : expected / 100;
  if (got < expected - slack || got > expected + slack) throw Error("the sum is wrong");
}

template <class Peer>
void time_min_max(benchmark::State& state, Input input) {
  Peer peer;
  const auto in = input.numbers<Word>(peer.exec);
  MinMax<Word> got{};
  time_calls(state, peer.exec, [&] { got = peer.min_max(in); });
  const MinMax<Word> expected = KokkosBuiltIn<typename Peer::Space>{peer.exec}.min_max(in);
  if (got.min != expected.min || got.max != expected.max) throw Error("the range is wrong");
}

template <class Peer>
void time_select(benchmark::State& state, Input input) {
  Peer peer;
  const auto in = input.numbers<Word>(peer.exec);
  const Array<Word, typename Peer::Space> out("bench::out", input.size);
  const Array<int, typename Peer::Space> count("bench::count", 1);
  time_calls(state, peer.exec, [&] { peer.select_odd(in, out, count); });
  std::vector<Word> expected = to_host(peer.exec, in);
  std::erase_if(expected, [](Word value) { return !IsOdd{}(value); });
  if (to_host(peer.exec, out.data(), to_host(peer.exec, count)[0]) != expected) {
    throw Error("the selection is wrong");
  }
}

template <class T>
struct IsLowerBound {
  const T* sorted;
  const T* keys;
  const int* positions;
  int size;
  KOKKOS_FUNCTION bool operator()(int i) const {
    const int at = positions[i];
    return (at == 0 || sorted[at - 1] < keys[i]) && (at == size || sorted[at] >= keys[i]);
  }
};

template <class Peer, class T>
void time_search(benchmark::State& state, Input input) {
  Peer peer;
  auto sorted = input.numbers<T>(peer.exec);
  Ours<typename Peer::Space>{peer.exec}.sort_keys(sorted);
  const auto keys = input.numbers<T>(peer.exec, 43);
  const Array<int, typename Peer::Space> positions("bench::positions", input.size);
  time_calls(state, peer.exec, [&] { peer.template lower_bounds<T>(sorted, keys, positions); });
  check_each(peer.exec, input.size,
             IsLowerBound<T>{sorted.data(), keys.data(), positions.data(), input.size});
}

struct FoldIntoBins {
  Word* keys;
  Word bins;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { keys[i] %= bins; }
};

struct IsInItsBin {
  const Word* keys;
  const int* order;
  const int* offsets;
  KOKKOS_FUNCTION bool operator()(int i) const {
    const Word bin = keys[order[i]];
    return i < offsets[bin + 1] &&
           (i == offsets[bin] || (i > offsets[bin] && order[i - 1] < order[i]));
  }
};

/// As many bins as keys.
template <class Space>
void time_binning(benchmark::State& state, Input input) {
  Ours<Space> ours;
  const auto keys = input.numbers<Word>(ours.exec);
  detail::for_each_index("bench::fold", ours.exec, input.size,
                         FoldIntoBins{keys.data(), static_cast<Word>(input.size)});
  const Array<int, Space> order("bench::order", input.size);
  const Array<int, Space> offsets("bench::offsets", input.size + 1);
  time_calls(state, ours.exec, [&] { bin_by_key(ours.exec, ours.work, keys, order, offsets); });
  check_each(ours.exec, input.size, IsInItsBin{keys.data(), order.data(), offsets.data()});
}

struct EmitIndex {
  static KOKKOS_FUNCTION int times(std::int64_t i) { return static_cast<int>(i % 4); }
  KOKKOS_FUNCTION void operator()(std::int64_t i, Emit<int>& emit) const {
    for (int k = 0; k < times(i); ++k) emit(static_cast<int>(i));
  }
};

struct HoldsItsIndex {
  JaggedSpan<int> lists;
  KOKKOS_FUNCTION bool operator()(int i) const {
    bool holds = lists[i].size() == EmitIndex::times(i);
    for (const int item : lists[i]) holds = holds && item == i;
    return holds;
  }
};

template <class Space>
void time_lists(benchmark::State& state, Input input) {
  Ours<Space> ours;
  Jagged<int, Space> lists;
  time_calls(state, ours.exec,
             [&] { build_lists(ours.exec, ours.work, input.size, EmitIndex{}, lists); });
  check_each(ours.exec, input.size, HoldsItsIndex{lists.span()});
}

/// Every size for random 32-bit integers, and two for the other inputs. CPUs skip the largest.
template <class Peer, class T>
void add_sizes(const char* job, void (*time)(benchmark::State&, Input), int draws = 1) {
  const bool every = std::is_same_v<T, Word> && draws == 1;
  for (const int size :
       {1000, 1 << 14, 50'000, 1 << 17, 300'000, 1 << 20, 5'000'000, 1 << 24, 1 << 27}) {
    if (!every && size != 1 << 17 && size != 1 << 24) continue;
    if (runs_on_host<typename Peer::Space> && size > 1 << 24) continue;
    const Input input{size, draws};
    add(job, input.name<T>(), Peer::name(), [=](benchmark::State& state) { time(state, input); });
  }
}

constexpr int skewed = 3;

template <class Peer>
void add_pair_sorts() {
  add_sizes<Peer, Word>("sort_pairs", time_sort<Peer, Word, true>);
  add_sizes<Peer, Word>("sort_pairs", time_sort<Peer, Word, true>, skewed);
}

/// The jobs that Kokkos and CUB both have.
template <class Peer>
void add_common_jobs() {
  add_sizes<Peer, Word>("sort_keys", time_sort<Peer, Word, false>);
  add_sizes<Peer, std::uint64_t>("sort_keys", time_sort<Peer, std::uint64_t, false>);
  add_sizes<Peer, float>("sort_keys", time_sort<Peer, float, false>);
  add_sizes<Peer, Word>("exclusive_scan", time_scan<Peer, Word>);
  add_sizes<Peer, std::uint64_t>("exclusive_scan", time_scan<Peer, std::uint64_t>);
  add_sizes<Peer, float>("exclusive_scan", time_scan<Peer, float>);
  add_sizes<Peer, Word>("sum", time_sum<Peer, Word>);
  add_sizes<Peer, float>("sum", time_sum<Peer, float>);
}

template <class Peer>
void add_searches() {
  add_sizes<Peer, Word>("lower_bounds", time_search<Peer, Word>);
  add_sizes<Peer, Word>("lower_bounds", time_search<Peer, Word>, skewed);
  add_sizes<Peer, float>("lower_bounds", time_search<Peer, float>);
}

template <class Space>
void add_backend(std::type_identity<Space> /*space*/) {
  add_pair_sorts<Ours<Space>>();
  add_common_jobs<Ours<Space>>();
  add_searches<Ours<Space>>();
  add_sizes<Ours<Space>, Word>("select", time_select<Ours<Space>>);
  add_sizes<Ours<Space>, Word>("bin_by_key", time_binning<Space>);
  add_sizes<Ours<Space>, Word>("build_lists", time_lists<Space>);
  add_sizes<Ours<Space>, Word>("min_max", time_min_max<Ours<Space>>);
  add_sizes<KokkosBuiltIn<Space>, Word>("min_max", time_min_max<KokkosBuiltIn<Space>>);
  add_common_jobs<KokkosBuiltIn<Space>>();
#if SAGITTA_KOKKOS_SORTS_BY_KEY
  add_pair_sorts<KokkosBuiltIn<Space>>();
#endif
}

[[maybe_unused]] const bool registered = [] {
  EnabledSpaces::for_each([](auto space) { add_backend(space); });
#ifdef KOKKOS_ENABLE_CUDA
  add_pair_sorts<Cub>();
  add_common_jobs<Cub>();
  add_sizes<Cub, Word>("select", time_select<Cub>);
  add_searches<Thrust>();
#endif
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
