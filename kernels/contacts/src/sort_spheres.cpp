#include <sagitta/binning.hpp>
#include <sagitta/detail/contact_search.hpp>
#include <sagitta/reduce.hpp>
#include <sagitta/scan.hpp>

#include "grid_plan.hpp"
#include "sphere_checks.hpp"
#include "survey.hpp"

namespace sagitta::detail {
namespace {

template <class Space, class T>
struct AssignCells {
  GridLayout<T> layout;
  SphereInput<T> input;
  Enclosure<T> enclose;
  Ball<T>* balls;  // packed, so that the gather reads one cache line a sphere
  std::uint32_t* keys;
  int* counts;    // of each key, if the sort is by counting
  int* arrivals;  // how many spheres were counted under the key before this one

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    const Ball<T> ball = enclose(input.wrapped(i, layout.rule));
    const std::uint32_t key = layout.key_of(ball, input.set_of(i));
    balls[i] = ball;
    keys[i] = key;
    if (counts) arrivals[i] = atomic_add<Space>(counts + key, 1);
  }
};

struct alignas(8) Entry {
  int index;
  std::uint32_t key;
};

struct GroupByKey {
  const std::uint32_t* keys;
  const int* arrivals;
  const int* offsets;
  Entry* entries;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    const std::uint32_t key = keys[i];
    entries[offsets[key] + arrivals[i]] = {static_cast<int>(i), key};
  }
};

/// Replaces the order of arrival within each key by that of the indices.
template <class T>
struct SettleAndGather {
  const Entry* entries;
  const int* offsets;
  const Ball<T>* unsorted;
  Ball<T>* balls;
  int* order;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    const Entry entry = entries[i];
    const Ball<T> ball = unsorted[entry.index];
    const int begin = offsets[entry.key];
    const int end = offsets[entry.key + 1];
    int place = begin;
    SAGITTA_KEEP_ROLLED
    for (int k = begin; k < end; ++k) place += entries[k].index < entry.index ? 1 : 0;
    balls[place] = ball;
    order[place] = entry.index;
  }
};

template <class T>
struct Gather {
  const int* order;
  const Ball<T>* unsorted;
  Ball<T>* balls;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t place) const {
    balls[place] = unsorted[order[place]];
  }
};

template <class Space, class T>
Enclosure<T> enclosure_for(const Space& exec, Workspace<Space>& work, Scratch<Space>& scratch,
                           const SphereInput<T>& input, const ContactRule<T>& rule) {
  const SphereFields<const T>& most = input.sets[input.sets[1].size() > input.sets[0].size()];
  if (!rule.moves() || most.velocities.dimensions() == 0 || most.size() == 0) return {rule};
  T* sums = scratch.template take<T>(3);
  for (int axis = 0; axis < 3; ++axis) {
    const Field<const T>& field = most.velocities.axes[axis];
    const Span<const T, Space> values(field.data, field.is_array() ? field.size : 0,
                                      field.stride_bytes / std::int64_t{sizeof(T)});
    sagitta::sum(exec, work, values, sums + axis);
  }
  return {rule, reinterpret_cast<const Vector<T>*>(sums), 1 / static_cast<T>(most.size())};
}

/// Counters for the keys, which are cleared 16 bytes at a time.
struct Counters {
  struct alignas(16) Four {
    int values[4];
  };
  Four* memory = nullptr;
  std::int64_t fours = 0;

  template <class Space>
  static Counters take(Scratch<Space>& scratch, std::int64_t count) {
    return {scratch.template take<Four>(divide_up(count, 4)), divide_up(count, 4)};
  }
  template <class Space>
  void clear(const Space& exec) const {
    if (fours > 0) fill("sagitta::contacts::clear_cells", exec, memory, fours, {});
  }
};

/// Clears `early` while the host would only wait.
template <class Space, class T>
GridLayout<T> plan_grid(const Space& exec, Workspace<Space>& work, const SphereInput<T>& input,
                        const Enclosure<T>& enclose, const Counters& early) {
  const Scratch scratch(exec, work);
  const int sets = input.has_two_sets() ? 2 : 1;
  Survey<T>* surveys = scratch.template mailbox<std::array<Survey<T>, 2>>()->data();
  for (int set = 0; set < sets; ++set) {
    survey_spheres(exec, work, input.sets[set], enclose, surveys + set);
  }
  early.clear(exec);
  scratch.wait("sagitta::contacts::survey");

  for (int set = 0; set < sets; ++set) check_values(surveys[set], set_prefix(set, sets == 2));
  const bool has_pairs =
      sets == 1 ? input.size() > 1 : min(input.sets[0].size(), input.sets[1].size()) > 0;
  if (has_pairs) check_box(enclose.rule, surveys[0], surveys[sets - 1]);
  return GridPlanner<T>(enclose.rule, {surveys, surveys + sets}).layout();
}

/// Both sorts give the same order. Counting is the faster while its arrays stay in cache. It takes
/// k² steps for a key of k spheres, so it serves only where the search compares those anyway.
template <class T>
bool sorts_by_counting(const GridLayout<T>& layout) {
  constexpr int most_spheres = 1'500'000;
  const int last = layout.level_count - 1;
  return layout.levels[last].end <= most_spheres && (layout.levels[last].targets >> last & 1U) != 0;
}

/// On a GPU, a small input's time goes into launches, so its counters are sized by a guess and
/// cleared before the plan is known.
template <class Space, class T>
Counters early_counters(Scratch<Space>& scratch, const SphereInput<T>& input) {
  constexpr int most_spheres = 1 << 16;
  if (runs_on_host<Space> || input.size() > most_spheres || input.has_two_sets()) return {};
  return Counters::take(scratch, static_cast<std::int64_t>(affordable_keys(input.size())) + 1);
}

}  // namespace

template <class Space, class T>
SortedSpheres<T> sort_spheres(const Space& exec, Workspace<Space>& work, Scratch<Space>& scratch,
                              const SphereInput<T>& input, const ContactOptions& options,
                              std::uint32_t* keys) {
  check_shape(input, options);
  const Enclosure<T> enclose =
      enclosure_for(exec, work, scratch, input, ContactRule<T>::of(options));
  const Counters early = early_counters(scratch, input);
  const GridLayout<T> layout = plan_grid(exec, work, input, enclose, early);
  const bool is_cleared = layout.key_count < 4 * early.fours;
  const Counters counters = is_cleared ? early : Counters::take(scratch, layout.key_count + 1);
  const int size = input.size();
  const SortedSpheres<T> grid{layout, scratch.template take<Ball<T>>(size + spare_balls),
                              scratch.template take<int>(size),
                              reinterpret_cast<int*>(counters.memory), input};
  const Span<int, Space> offsets(grid.offsets, layout.key_count + 1);

  Scratch temporary(exec, work);
  auto* unsorted = temporary.template take<Ball<T>>(size);
  if (!keys) keys = temporary.template take<std::uint32_t>(size);
  const bool counts = sorts_by_counting(layout);
  int* arrivals = grid.order;
  if (counts && !is_cleared) counters.clear(exec);
  for_each_index("sagitta::contacts::assign", exec, size,
                 AssignCells<Space, T>{layout, input, enclose, unsorted, keys,
                                       counts ? grid.offsets : nullptr, arrivals});
  if (counts) {
    auto* entries = temporary.template take<Entry>(size);
    sagitta::exclusive_scan(exec, work, offsets);
    for_each_index("sagitta::contacts::group", exec, size,
                   GroupByKey{keys, arrivals, grid.offsets, entries});
    for_each_index("sagitta::contacts::settle", exec, size,
                   SettleAndGather<T>{entries, grid.offsets, unsorted, grid.balls, grid.order});
  } else {
    bin_by_key(exec, work, Span<const std::uint32_t, Space>(keys, size),
               Span<int, Space>(grid.order, size), offsets);
    for_each_index("sagitta::contacts::gather", exec, size,
                   Gather<T>{grid.order, unsorted, grid.balls});
  }
  return grid;
}

#define SAGITTA_SORT(Space, T)                                                             \
  template SortedSpheres<T> sort_spheres(const Space&, Workspace<Space>&, Scratch<Space>&, \
                                         const SphereInput<T>&, const ContactOptions&,     \
                                         std::uint32_t*);
#define SAGITTA_INSTANTIATE(Space) SAGITTA_FOR_EACH_REAL(SAGITTA_SORT, Space)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta::detail
