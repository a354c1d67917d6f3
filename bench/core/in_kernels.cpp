// The survey of the functions that kernels call, once for each element. Those of one instruction,
// such as `min` and `mul`, are left out.

#include <sagitta/atomic.hpp>
#include <sagitta/math.hpp>
#include <sagitta/search.hpp>

#include "core/shapes.hpp"

namespace sagitta::bench {
namespace {

constexpr SurveySizes call_counts{1237, 100'003, 1'000'003};

enum class Math { sin, cos, sincos, tan, asin, atan2, log, sqrt, draw_unit };

template <Math Function>
struct Evaluate {
  const int* in;
  float scale;
  float* out;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const float x = mul(static_cast<float>(in[i]), scale);
    if constexpr (Function == Math::sin) out[i] = sin(x);
    if constexpr (Function == Math::cos) out[i] = cos(x);
    if constexpr (Function == Math::sincos) out[i] = max(sincos(x).sin, sincos(x).cos);
    if constexpr (Function == Math::tan) out[i] = tan(x);
    if constexpr (Function == Math::asin) out[i] = asin(x);
    if constexpr (Function == Math::atan2) out[i] = atan2(x - 1, 2 - x);
    if constexpr (Function == Math::log) out[i] = log(x);
    if constexpr (Function == Math::sqrt) out[i] = sqrt(x);
    if constexpr (Function == Math::draw_unit) out[i] = draw_unit(in[i], i);
  }
};

/// On arguments from 0 to `largest`.
template <class Space, Math Function>
void survey_math(const char* job, float largest, const char* shape = "usual") {
  survey<Space>(job, shape, call_counts, [=](Trial<Space>& t) {
    constexpr int steps = 1'000'003;
    const auto in = shaped<int>(t, Shape::random, steps);
    const auto out = blank<float>(t);
    const Evaluate<Function> body{in.data(), largest / steps, out.data()};
    t.time([&] { detail::for_each_index("bench::math", t.exec, t.size, body); });
    return t.hash(out);
  });
}

enum class Atomic { exchange, compare_exchange, add, min, max, bit_or };

/// Each leaves the same values in any order of arrival.
template <class Space>
struct Update {
  Atomic kind;
  const int* places;
  int* targets;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    int* const target = targets + places[i];
    const auto value = static_cast<int>(i);
    if (kind == Atomic::exchange) atomic_exchange<Space>(target, 1);
    if (kind == Atomic::compare_exchange) atomic_compare_exchange<Space>(target, 0, 1);
    if (kind == Atomic::add) atomic_add<Space>(target, 1);
    if (kind == Atomic::min) atomic_min<Space>(target, -value);
    if (kind == Atomic::max) atomic_max<Space>(target, value);
    if (kind == Atomic::bit_or) atomic_or<Space>(target, value);
  }
};

template <class Space>
void survey_atomic(const char* job, Atomic kind, Shape shape = Shape::random) {
  survey<Space>(job, shape == Shape::equal ? "equal" : "random", call_counts, [=](Trial<Space>& t) {
    const auto places = shaped<int>(t, shape, t.size / 7), targets = blank<int>(t);
    const Update<Space> body{kind, places.data(), targets.data()};
    t.time([&] { Kokkos::deep_copy(t.exec, targets, 0); },
           [&] { detail::for_each_index("bench::atomic", t.exec, t.size, body); });
    return t.hash(targets);
  });
}

enum class Search { lower_bound, upper_bound, binary_find };

struct Look {
  Search kind;
  const int* first;
  const int* last;
  const int* keys;
  int* positions;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const int* const found = kind == Search::lower_bound   ? lower_bound(first, last, keys[i])
                             : kind == Search::upper_bound ? upper_bound(first, last, keys[i])
                                                           : binary_find(first, last, keys[i]);
    positions[i] = static_cast<int>(found - first);
  }
};

/// In a table of a hundredth of the size.
template <class Space>
void survey_search(const char* job, Search kind) {
  survey<Space>(job, "random", call_counts, [=](Trial<Space>& t) {
    const auto table = shaped<int>(t, Shape::rising, t.size), positions = blank<int>(t);
    const auto keys = shaped<int>(t, Shape::random, t.size / 90);
    const Look body{kind, table.data(), table.data() + t.size / 100, keys.data(), positions.data()};
    t.time([&] { detail::for_each_index("bench::search", t.exec, t.size, body); });
    return t.hash(positions);
  });
}

template <class Space>
void add_backend(std::type_identity<Space> /*space*/) {
  survey_math<Space, Math::sin>("sin", 7);
  survey_math<Space, Math::sin>("sin", 1e20F, "huge");
  survey_math<Space, Math::cos>("cos", 7);
  survey_math<Space, Math::sincos>("sincos", 7);
  survey_math<Space, Math::tan>("tan", 7);
  survey_math<Space, Math::asin>("asin", 1);
  survey_math<Space, Math::atan2>("atan2", 3);
  survey_math<Space, Math::log>("log", 1000);
  survey_math<Space, Math::sqrt>("sqrt", 1000);
  survey_math<Space, Math::draw_unit>("draw_unit", 1);
  survey_atomic<Space>("atomic_exchange", Atomic::exchange);
  survey_atomic<Space>("atomic_compare_exchange", Atomic::compare_exchange);
  survey_atomic<Space>("atomic_add", Atomic::add);
  survey_atomic<Space>("atomic_add", Atomic::add, Shape::equal);
  survey_atomic<Space>("atomic_min", Atomic::min);
  survey_atomic<Space>("atomic_max", Atomic::max);
  survey_atomic<Space>("atomic_or", Atomic::bit_or);
  survey_search<Space>("lower_bound", Search::lower_bound);
  survey_search<Space>("upper_bound", Search::upper_bound);
  survey_search<Space>("binary_find", Search::binary_find);
}

[[maybe_unused]] const bool registered = [] {
  EnabledSpaces::for_each([](auto space) { add_backend(space); });
  return true;
}();

}  // namespace
}  // namespace sagitta::bench
