#include <sagitta/contact_options.hpp>
#include <sagitta/error.hpp>

#include "messages.hpp"

namespace sagitta {
namespace {

/// A value that the precision would turn into 0 would switch its option off unseen.
template <class T>
void check_size(const std::string& name, double value, T most) {
  const T least = std::numeric_limits<T>::min() * 2;
  if (value == 0 || (value >= least && value <= most)) return;
  const std::string start = name + " is " + detail::number_text(value);
  if (value < 0) throw Error(start + "; it must not be negative");
  throw Error(start + "; it must be 0, or from " + detail::number_text(least) + " to " +
              detail::number_text(most));
}

}  // namespace

template <class T>
void check(const ContactOptions& options) {
  check_size("skin", options.skin, max_length<T>);
  check_size("time_step", options.time_step, max_length<T>);
  for (int axis = 0; axis < 3; ++axis) {
    check_size(std::string("the periodic side along ") + detail::sphere_field_name(axis),
               options.periodic.at(axis), std::numeric_limits<T>::max());
  }
  if (options.max_pairs < 0) {
    throw Error("max_pairs is " + std::to_string(options.max_pairs) + "; it must not be negative");
  }
}

template void check<float>(const ContactOptions&);
template void check<double>(const ContactOptions&);

}  // namespace sagitta
