#pragma once

// Every refusal of a set of spheres.

#include <sagitta/detail/sphere_input.hpp>
#include <sagitta/error.hpp>
#include <string>

#include "host/messages.hpp"
#include "survey.hpp"

namespace sagitta::detail {

template <class T>
void check_shape(const SphereFields<T>& fields, const char* prefix) {
  const auto name = [=](int field) { return std::string(prefix) + sphere_field_name(field); };
  const std::int64_t size = fields.centres.axes[0].size;
  if (size > max_spheres) require_at_most("spheres", name(0).c_str(), size, max_spheres);
  for (int field = 1; field < sphere_field_count; ++field) {
    const std::int64_t found = fields.field(field).size;
    if (found < 0 || found == size) continue;
    throw Error("spheres: " + name(0) + " has " + std::to_string(size) + " elements but " +
                name(field) + " has " + std::to_string(found));
  }
  const int moving = fields.velocities.dimensions();
  if (moving != 0 && moving != fields.centres.dimensions()) {
    throw Error("spheres: " + std::string(prefix) + "centres and velocities differ in dimensions");
  }
}

template <class T>
void check_shape(const SphereInput<T>& input, const ContactOptions& options) {
  check<T>(options);
  const bool two_sets = input.has_two_sets();
  const int dimensions = input.sets[0].centres.dimensions();
  check_shape(input.sets[0], set_prefix(0, two_sets));
  if (two_sets) {
    check_shape(input.sets[1], set_prefix(1, two_sets));
    require_at_most("spheres", "the union of the two sets", input.size(), max_spheres);
    if (input.sets[1].centres.dimensions() != dimensions) {
      throw Error("spheres: the two sets differ in dimensions");
    }
  }
  if (dimensions == 2 && options.periodic[2] != 0) {
    throw Error("the periodic side along z must be 0 in two dimensions");
  }
  if (options.time_step != 0 && input.sets[0].velocities.dimensions() == 0 &&
      input.sets[1].velocities.dimensions() == 0) {
    throw Error("time_step is " + number_text(options.time_step) +
                ", but the spheres have no velocities");
  }
}

template <class T>
void check_values(const Survey<T>& survey, const char* prefix) {
  if (survey.first_fault == Survey<T>::no_fault) return;
  const auto fault = static_cast<Fault>(survey.first_fault & 0xFFU);
  const auto field = static_cast<int>(survey.first_fault >> 8 & 0xFFU);
  std::string problem = fault == Fault::negative ? "is negative" : "is not finite";
  if (fault == Fault::too_large) {
    problem = (field == radius_field ? "is above " : "or its travel in the step is beyond ±") +
              number_text(max_length<T>);
  }
  throw ElementError(std::string(prefix) + sphere_field_name(field),
                     static_cast<std::int64_t>(survey.first_fault >> 16), problem);
}

/// Two spheres must never be able to touch through more than one image. `other` is the second
/// set's survey, or the same one.
template <class T>
void check_box(const ContactRule<T>& rule, const Survey<T>& one, const Survey<T>& other) {
  const T reach = rule.reach(one.largest[0], other.largest[&one == &other ? 1 : 0]);
  for (int axis = 0; axis < 3; ++axis) {
    const auto closing = [axis](const Survey<T>& a, const Survey<T>& b) {
      return a.extremes[Survey<T>::fastest + axis] + b.extremes[Survey<T>::slowest + axis];
    };
    const T travel =
        rule.moves() ? mul(max(closing(one, other), closing(other, one)), rule.time_step) : 0;
    if (reach + travel <= rule.half_box[axis]) continue;
    throw Error(std::string("the periodic side along ") + sphere_field_name(axis) + " is " +
                number_text(2 * rule.half_box[axis]) +
                ", too short for one nearest image: it must be at least " +
                number_text(2 * (reach + travel)) + ", twice the sum of the two largest radii" +
                (rule.moves() ? ", the skin and the relative travel in a step" : " and the skin"));
  }
}

}  // namespace sagitta::detail
