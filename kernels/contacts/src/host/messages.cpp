#include "messages.hpp"

#include <array>
#include <charconv>

namespace sagitta::detail {
namespace {

template <class T>
std::string shortest(T number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace

std::string number_text(float number) { return shortest(number); }
std::string number_text(double number) { return shortest(number); }

const char* sphere_field_name(int field) {
  constexpr std::array<const char*, sphere_field_count> names{"x",  "y",  "z", "radius",
                                                              "vx", "vy", "vz"};
  return names.at(field);
}

const char* set_prefix(int set, bool two_sets) {
  if (!two_sets) return "";
  return set == 0 ? "first." : "second.";
}

}  // namespace sagitta::detail
