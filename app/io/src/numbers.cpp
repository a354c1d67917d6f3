#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <sagitta/io/text_file.hpp>
#include <type_traits>

namespace sagitta::io {
namespace {

std::string_view without_plus(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  return text;
}

template <class Real>
bool parse_real(std::string_view text, Real& value) {
  const char* const end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  return result.ec != std::errc::invalid_argument && result.ptr == end;
}

template <class Integer>
bool parse_integer(std::string_view text, Integer& value) {
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  const std::string_view rest = text.substr(result.ptr - text.data());
  return result.ec == std::errc() &&
         (rest.empty() ||
          (rest[0] == '.' && rest.find_first_not_of('0', 1) == std::string_view::npos));
}

}  // namespace

template <class T>
bool detail::parse_into(std::string_view text, T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return parse_real(without_plus(text), value) && std::isfinite(value);
  } else {
    return parse_integer(without_plus(text), value);
  }
}

template <class T>
std::string number_problem(std::string_view text) {
  if (text.empty()) return "is empty";
  const std::string start = fmt::format("is {}, which ", quote(text));
  double value = 0;
  if (!parse_real(without_plus(text), value)) {
    const bool has_comma = text.find(',') != std::string_view::npos &&
                           text.find_first_not_of("+-0123456789.,eE") == std::string_view::npos;
    return start + (has_comma ? "has a comma; save numbers with a decimal point and no grouping"
                              : "is not a number");
  }
  if (!std::isfinite(value)) return start + "is not finite";
  if constexpr (std::is_floating_point_v<T>) {
    return start + "is too large for single precision";
  } else {
    return start + fmt::format("is not a whole number from {} to {}, written out in digits",
                               std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
  }
}

#define SAGITTA_INSTANTIATE(T)                               \
  template bool detail::parse_into<T>(std::string_view, T&); \
  template std::string number_problem<T>(std::string_view);
SAGITTA_INSTANTIATE(float)
SAGITTA_INSTANTIATE(double)
SAGITTA_INSTANTIATE(int)
SAGITTA_INSTANTIATE(std::int64_t)
SAGITTA_INSTANTIATE(std::uint64_t)
#undef SAGITTA_INSTANTIATE

}  // namespace sagitta::io
