#include <cfloat>
#include <climits>
#include <cmath>
#include <sagitta/math.hpp>

#include "core/arrays.hpp"
#include "support/backends.hpp"

namespace sagitta {
namespace {

using test::same_bits;
using Floats = std::vector<float>;

SAGITTA_BACKEND_SUITE(MathTest);

enum class Function { sqrt, sin, cos, tan, asin, log, atan2, copysign, toward_zero, dot };

KOKKOS_FUNCTION float ours(Function function, float x, float y) {
  switch (function) {
    case Function::sqrt:
      return sagitta::sqrt(x);
    case Function::sin:
      return sagitta::sin(x);
    case Function::cos:
      return sagitta::cos(x);
    case Function::tan:
      return sagitta::tan(x);
    case Function::asin:
      return sagitta::asin(x);
    case Function::log:
      return sagitta::log(x);
    case Function::atan2:
      return sagitta::atan2(x, y);
    case Function::copysign:
      return sagitta::copysign(x, y);
    case Function::toward_zero:
      return mul_toward_zero(x, y);
    default:
      return dot(Float2{x, y}, y * Float2{y, x} - Float2{1, 2} + Float2{x, x});
  }
}

double wider(Function function, double x, double y) {
  const std::array results{std::sqrt(x),     std::sin(x),         std::cos(x),
                           std::tan(x),      std::asin(x),        std::log(x),
                           std::atan2(x, y), std::copysign(x, y), x * y};
  return results.at(static_cast<int>(function));
}

struct Evaluate {
  Function function;
  float* x;
  const float* y;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const float result = ours(function, x[i], y[i]);
    x[i] = is_nan(result) ? detail::not_a_number() : result;
  }
};

template <class Space>
Floats evaluate(const Space& exec, Function function, const Floats& x, const Floats& y) {
  const auto values = to_device(exec, x);
  const auto others = to_device(exec, y);
  detail::for_each_index("test", exec, std::ssize(x),
                         Evaluate{function, values.data(), others.data()});
  return to_host(exec, values);
}

/// Every pair of special values; then any bits at all, three ranges, and the floats nearest to the
/// multiples of π/2, where reducing an angle loses the most.
Floats arguments(int which) {
  const Floats special{0,        -0.0F,   1,        -1,        0.5F, FLT_TRUE_MIN,
                       -FLT_MIN, FLT_MAX, INFINITY, -INFINITY, NAN};
  Floats values;
  for (const float a : special) {
    for (const float b : special) values.push_back(which == 0 ? a : b);
  }
  for (int i = 0; i < 40'000; ++i) {
    values.push_back(bit_cast<float>(static_cast<std::uint32_t>(draw(which, i))));
    const float unit = mul(draw_unit(2 + which, i), 2.0F) - 1;
    values.insert(values.end(), {unit, 7 * unit, 10'000 * unit});
  }
  for (int k = 1; k < 6400; ++k) values.push_back(static_cast<float>(k * pi<double> / 2));
  return values;
}

/// Zeros and infinities must be met exactly, sign included.
double error_in_ulp(float got, double exact) {
  if (std::isnan(exact) || std::isnan(got)) return std::isnan(exact) == std::isnan(got) ? 0 : 1e9;
  if (std::signbit(got) != std::signbit(exact)) return 1e9;
  if (exact == 0 || std::isinf(exact)) return got == exact ? 0 : 1e9;
  return std::abs(got - exact) / std::ldexp(1.0, std::max(std::ilogb(exact), -126) - 23);
}

TYPED_TEST(MathTest, StaysWithinFourUlpAndMeetsTheSpecialValues) {
  const Floats x = arguments(0);
  const Floats y = arguments(1);
  for (int number = 0; number <= static_cast<int>(Function::copysign); ++number) {
    const auto function = static_cast<Function>(number);
    const double allowed = function == Function::sqrt || function == Function::copysign ? 0.5 : 4;
    const Floats got = evaluate(this->exec, function, x, y);
    for (std::size_t i = 0; i < x.size(); ++i) {
      ASSERT_LE(error_in_ulp(got[i], wider(function, x[i], y[i])), allowed)
          << "function " << number << " of " << x[i] << ", " << y[i];
    }
  }
}

// The digest ties together builds that never meet in one program: other compilers, flags and CPUs.
TYPED_TEST(MathTest, GivesTheSameBitsEverywhere) {
  const Floats x = arguments(0);
  const Floats y = arguments(1);
  std::uint64_t digest = 0;
  for (int number = 0; number <= static_cast<int>(Function::dot); ++number) {
    const auto function = static_cast<Function>(number);
    Floats on_host = x;
    for (int i = 0; i < std::ssize(x); ++i) Evaluate{function, on_host.data(), y.data()}(i);
    const Floats got = evaluate(this->exec, function, x, y);
    EXPECT_TRUE(same_bits(got, on_host)) << "function " << number;
    for (const float value : got) digest = draw(digest, bit_cast<std::uint32_t>(value));
  }
  EXPECT_EQ(digest, 12456140162979272516U);
}

TYPED_TEST(MathTest, MultipliesTowardZero) {
  const Floats x = arguments(0);
  const Floats y = arguments(1);
  const Floats got = evaluate(this->exec, Function::toward_zero, x, y);
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double exact = wider(Function::toward_zero, x[i], y[i]);
    if (exact == 0 || !std::isfinite(exact)) {
      ASSERT_EQ(error_in_ulp(got[i], exact), 0) << x[i] << " * " << y[i];
    } else {
      ASSERT_EQ(std::signbit(got[i]), std::signbit(exact));
      ASSERT_LE(std::abs(got[i]), std::abs(exact));
      ASSERT_GT(std::nextafter(std::abs(got[i]), INFINITY), std::abs(exact));
    }
  }
}

template <class T>
struct Exact {
  T x;
  T y;
  T least;
  T greatest;
  T magnitude;
  int rounded;
  int finite;
};

template <class T>
struct EvaluateExact {
  Exact<T>* cases;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Exact<T>& c = cases[i];
    c.least = sagitta::min(c.x, c.y);
    c.greatest = sagitta::max(c.x, c.y);
    c.magnitude = sagitta::abs(c.x);
    if constexpr (std::is_integral_v<T>) {
      c.rounded = static_cast<int>(mul24(c.x, c.y));
    } else {
      c.rounded = round_to_int(c.x);
      c.finite = is_finite(c.x) ? 1 : 0;
    }
  }
};

template <class T, class Space>
std::vector<Exact<T>> evaluate_exact(const Space& exec, const std::vector<T>& values) {
  std::vector<Exact<T>> cases;
  for (const T x : values) {
    for (const T y : values) cases.push_back({x, y, 0, 0, 0, 0, 0});
  }
  const auto array = to_device(exec, cases);
  detail::for_each_index("test", exec, std::ssize(cases), EvaluateExact<T>{array.data()});
  return to_host(exec, array);
}

template <class T, class Space>
void expect_exact_floats(const Space& exec) {
  std::vector<T> values{0,
                        0.5,
                        0.49999997,
                        1.5,
                        2.5,
                        8388607.5,
                        2147483520,
                        2147483647.5,
                        1e30,
                        FLT_TRUE_MIN,
                        std::numeric_limits<T>::max(),
                        INFINITY,
                        NAN};
  for (const T value : std::vector(values)) values.push_back(-value);
  for (const Exact<T>& c : evaluate_exact(exec, values)) {
    SCOPED_TRACE(testing::Message() << c.x << ", " << c.y);
    const auto plain = [](T value) { return std::isnan(value) ? T{NAN} : value; };
    EXPECT_TRUE(
        same_bits<T>({plain(c.least), plain(c.greatest), plain(c.magnitude)},
                     {plain(std::min(c.x, c.y)), plain(std::max(c.x, c.y)), plain(std::abs(c.x))}));
    const double nearest = std::clamp<double>(std::nearbyint(c.x), INT_MIN, INT_MAX);
    EXPECT_EQ(c.rounded, std::isnan(c.x) ? 0 : nearest);
    EXPECT_EQ(c.finite != 0, std::isfinite(c.x));
  }
}

TYPED_TEST(MathTest, ComparesRoundsAndClassifiesAsTheStandardLibraryDoes) {
  expect_exact_floats<float>(this->exec);
  expect_exact_floats<double>(this->exec);
}

TYPED_TEST(MathTest, IntegerFunctionsHoldAtTheLimits) {
  const std::vector values{0, 1, -1, 12345, 0xFFFFFF, 0x1000003, INT_MAX, INT_MIN};
  for (const Exact<int>& c : evaluate_exact(this->exec, values)) {
    EXPECT_EQ(c.least, std::min(c.x, c.y));
    EXPECT_EQ(c.greatest, std::max(c.x, c.y));
    EXPECT_EQ(c.magnitude, static_cast<int>(std::abs(std::int64_t{c.x})));
    EXPECT_EQ(c.rounded, static_cast<int>(std::int64_t{c.x & 0xFFFFFF} * (c.y & 0xFFFFFF)));
  }
}

TYPED_TEST(MathTest, Float2DoesVectorArithmetic) {
  EXPECT_EQ(evaluate(this->exec, Function::dot, {2}, {3}), Floats{2 * 10 + 3 * 6});
}

static_assert(pi<float> == static_cast<float>(M_PI) && two_pi<double> == 2 * M_PI);
static_assert(draw(0, 0) == 0xE220A8397B1DCDAF, "SplitMix64's first output from seed 0");

}  // namespace
}  // namespace sagitta
