#pragma once

#include <cstdint>
#include <string>

namespace sagitta::detail {

/// The fewest digits that read back the same.
std::string number_text(float number);
std::string number_text(double number);

/// A sphere's fields: three of the centre, the radius, three of the velocity.
inline constexpr int sphere_field_count = 7;
inline constexpr int radius_field = 3;
const char* sphere_field_name(int field);

/// What starts the names of a set's fields.
const char* set_prefix(int set, bool two_sets);

}  // namespace sagitta::detail
