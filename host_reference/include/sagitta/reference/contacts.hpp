#pragma once

#include <sagitta/contact_options.hpp>
#include <sagitta/detail/contact_rule.hpp>
#include <utility>
#include <vector>

namespace sagitta::reference {

template <class T>
using SphereList = std::vector<detail::MovingBall<T>>;

using PairList = std::vector<std::pair<int, int>>;

/// The pairs i < j that touch, ascending, by trying all of them.
template <class T>
PairList contacts(SphereList<T> spheres, const ContactOptions& options);

/// The same for i of the first set and j of the second.
template <class T>
PairList contacts(SphereList<T> first, SphereList<T> second, const ContactOptions& options);

}  // namespace sagitta::reference
