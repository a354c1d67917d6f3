// The survey of the calls on whole arrays.

#include <sagitta/binning.hpp>
#include <sagitta/jagged.hpp>
#include <sagitta/reduce.hpp>
#include <sagitta/select.hpp>
#include <sagitta/sort.hpp>
#include <sagitta/transfer.hpp>

#include "core/shapes.hpp"

namespace sagitta::bench {
namespace {

struct IsBelow {
  const int* values;
  int limit;
  KOKKOS_FUNCTION bool operator()(std::int64_t i) const { return values[i] < limit; }
};

struct IsEven {
  KOKKOS_FUNCTION bool operator()(int value) const { return value % 2 == 0; }
};

struct CountUp {
  const int* lengths;
  KOKKOS_FUNCTION void operator()(std::int64_t i, Emit<int>& emit) const {
    for (int k = 0, length = lengths[i]; k < length; ++k) emit(k);
  }
};

template <class Space, class T>
void survey_sums(const std::string& type) {
  survey<Space>("exclusive_scan", type, array_sizes, [](Trial<Space>& t) {
    const auto in = shaped<T>(t, Shape::random, 99), out = blank<T>(t);
    t.time([&] { exclusive_scan(t.exec, t.work, in, out); });
    return t.hash(out);
  });
  survey<Space>("inclusive_scan", type + "-strided", array_sizes, [](Trial<Space>& t) {
    const auto in = shaped<T>(t, Shape::random, 99), out = blank<T>(t);
    const Span<T, Space> from(in.data(), t.size / 3, 3), to(out.data(), t.size / 3, 3);
    t.time([&] { inclusive_scan(t.exec, t.work, from, to); });
    return t.hash(out);
  });
  survey<Space>("sum", type, array_sizes, [](Trial<Space>& t) {
    const auto in = shaped<T>(t, Shape::random, 99);
    SumOf<T> total = 0;
    t.time([&] { total = sum(t.exec, t.work, in); });
    return static_cast<std::uint64_t>(total);
  });
  survey<Space>("min_max", type, array_sizes, [](Trial<Space>& t) {
    const auto in = shaped<T>(t, Shape::random);
    MinMax<T> range{};
    t.time([&] { range = min_max(t.exec, t.work, in); });
    return static_cast<std::uint64_t>(range.max - range.min);
  });
}

template <class Space>
void survey_selections() {
  survey<Space>("select_if", "half", array_sizes, [](Trial<Space>& t) {
    const auto in = shaped<int>(t, Shape::random), out = blank<int>(t);
    t.time([&] { select_if(t.exec, t.work, in, out, IsEven{}, nullptr); });
    return t.hash(out);
  });
  survey<Space>("select_flagged", "nearly-all", array_sizes, [](Trial<Space>& t) {
    const auto in = shaped<double>(t, Shape::random), out = blank<double>(t);
    const auto flags = shaped<int>(t, Shape::random, 99);
    t.time([&] { select_flagged(t.exec, t.work, in, flags, out, nullptr); });
    return t.hash(out);
  });
  survey<Space>("select_indices", "few", array_sizes, [](Trial<Space>& t) {
    const auto in = shaped<int>(t, Shape::random, 99), out = blank<int>(t);
    t.time([&] { select_indices(t.exec, t.work, t.size, out, IsBelow{in.data(), 1}, nullptr); });
    return t.hash(out);
  });
  for (const int limit : {0, 1}) {
    survey<Space>("find_first", limit == 0 ? "none" : "early", array_sizes, [=](Trial<Space>& t) {
      const auto in = shaped<int>(t, Shape::random, 99);
      std::optional<std::int64_t> first;
      t.time([&] { first = find_first(t.exec, t.work, t.size, IsBelow{in.data(), limit}); });
      return first.value_or(-1);
    });
  }
}

template <class Space, class Key, class Value>
std::uint64_t time_sort_pairs(Trial<Space>& t, Shape shape) {
  const auto unsorted = shaped<Key>(t, shape), keys = blank<Key>(t);
  const auto indices = shaped<Value>(t, Shape::rising), values = blank<Value>(t);
  const auto restore = [&] {
    Kokkos::deep_copy(t.exec, keys, unsorted);
    Kokkos::deep_copy(t.exec, values, indices);
  };
  t.time(restore, [&] { sort_pairs(t.exec, t.work, keys, values); });
  return t.hash(values);
}

/// The calls whose time depends on how the keys are spread.
template <class Space>
void survey_keys(const std::string& name, Shape shape) {
  survey<Space>("sort_keys", name, array_sizes, [=](Trial<Space>& t) {
    const auto unsorted = shaped<float>(t, shape), keys = blank<float>(t);
    t.time([&] { Kokkos::deep_copy(t.exec, keys, unsorted); },
           [&] { sort_keys(t.exec, t.work, keys); });
    return t.hash(keys);
  });
  survey<Space>("sort_pairs", name, array_sizes,
                [=](Trial<Space>& t) { return time_sort_pairs<Space, int, int>(t, shape); });
  survey<Space>("bin_by_key", name, array_sizes, [=](Trial<Space>& t) {
    const auto keys = shaped<int>(t, shape, t.size / 7), order = blank<int>(t);
    const Array<int, Space> offsets("bench::offsets", t.size / 7 + 1);
    t.time([&] { bin_by_key(t.exec, t.work, keys, order, offsets); });
    return t.hash(order) + t.hash(offsets);
  });
}

template <class Space>
void survey_searches(const std::string& name, Shape shape) {
  for (const bool upper : {false, true}) {
    survey<Space>(upper ? "upper_bounds" : "lower_bounds", name, array_sizes, [=](Trial<Space>& t) {
      const auto keys = shaped<int>(t, shape), sorted = shaped<int>(t, shape), at = blank<int>(t);
      const Span<int, Space> tenth(sorted.data(), t.size / 10);
      sort_keys(t.exec, t.work, tenth);
      t.time([&] {
        upper ? upper_bounds(t.exec, t.work, tenth, keys, at)
              : lower_bounds(t.exec, t.work, tenth, keys, at);
      });
      return t.hash(at);
    });
  }
}

template <class Space>
void survey_lists() {
  for (const bool even : {true, false}) {
    const char* const name = even ? "even" : "one-long";
    survey<Space>("build_lists", name, array_sizes, [=](Trial<Space>& t) {
      const auto lengths = shaped<int>(t, Shape::random, 7);
      if (!even) detail::fill("bench::long", t.exec, lengths.data() + 5, 1, t.size / 10);
      Jagged<int, Space> lists;
      t.time([&] { build_lists(t.exec, t.work, t.size / 3, CountUp{lengths.data()}, lists); });
      return t.hash(lists.offsets) + t.hash(lists.items);
    });
    survey<Space>("group_by_key", name, array_sizes, [=](Trial<Space>& t) {
      const auto keys = shaped<int>(t, even ? Shape::random : Shape::one_common, t.size / 7);
      const auto values = shaped<double>(t, Shape::rising);
      Jagged<double, Space> lists;
      t.time([&] { group_by_key(t.exec, t.work, keys, values, t.size / 7, lists); });
      return t.hash(lists.offsets) + t.hash(lists.items);
    });
  }
  survey<Space>("check_offsets", "good", array_sizes, [](Trial<Space>& t) {
    const auto offsets = shaped<int>(t, Shape::rising, t.size);
    t.time([&] { check_offsets(t.exec, t.work, offsets, t.size - 1); });
    return 0;  // it throws if it finds fault
  });
}

/// The calls that allocate.
template <class Space>
void survey_memory() {
  survey<Space>("to_device", "int", array_sizes, [](Trial<Space>& t) {
    const std::vector<int> values = to_host(t.exec, shaped<int>(t, Shape::random));
    Array<int, Space> copy;
    t.time([&] { copy = to_device(t.exec, values); });
    return t.hash(copy);
  });
  survey<Space>("to_host", "int", array_sizes, [](Trial<Space>& t) {
    const auto values = shaped<int>(t, Shape::random);
    std::vector<int> copy;
    t.time([&] { copy = to_host(t.exec, values); });
    return t.hash(to_device(t.exec, copy));
  });
  survey<Space>("workspace", "first-sort", array_sizes, [](Trial<Space>& t) {
    const auto keys = shaped<int>(t, Shape::rising);
    t.time([&] {
      Workspace fresh(t.exec);
      sort_keys(t.exec, fresh, keys);
    });
    return t.hash(keys);
  });
}

template <class Space>
void add_backend(std::type_identity<Space> /*space*/) {
  survey_sums<Space, int>("int");
  survey_sums<Space, double>("double");
  survey_selections<Space>();
  survey_keys<Space>("random", Shape::random);
  survey_keys<Space>("rising", Shape::rising);
  survey_keys<Space>("equal", Shape::equal);
  survey<Space>("sort_pairs", "wide", array_sizes, [](Trial<Space>& t) {
    return time_sort_pairs<Space, std::int64_t, double>(t, Shape::random);
  });
  survey_searches<Space>("random", Shape::random);
  survey_searches<Space>("one-common", Shape::one_common);
  survey_lists<Space>();
  survey_memory<Space>();
}

[[maybe_unused]] const bool registered = [] {
  EnabledSpaces::for_each([](auto space) { add_backend(space); });
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
