#include <sagitta/reference/contacts.hpp>

namespace sagitta::reference {
namespace {

template <class T>
PairList all_pairs(SphereList<T> first, SphereList<T> second, bool one_set,
                   const ContactOptions& options) {
  const auto rule = detail::ContactRule<T>::of(options);
  for (SphereList<T>* set : {&first, &second}) {
    for (auto& sphere : *set) sphere.ball.centre = rule.wrap(sphere.ball.centre);
  }
  PairList pairs;
  for (int i = 0; i < std::ssize(first); ++i) {
    for (int j = one_set ? i + 1 : 0; j < std::ssize(second); ++j) {
      if (rule.touch(first[i], second[j])) pairs.emplace_back(i, j);
    }
  }
  return pairs;
}

}  // namespace

template <class T>
PairList contacts(SphereList<T> spheres, const ContactOptions& options) {
  return all_pairs(spheres, spheres, true, options);
}

template <class T>
PairList contacts(SphereList<T> first, SphereList<T> second, const ContactOptions& options) {
  return all_pairs(std::move(first), std::move(second), false, options);
}

template PairList contacts(SphereList<float>, const ContactOptions&);
template PairList contacts(SphereList<double>, const ContactOptions&);
template PairList contacts(SphereList<float>, SphereList<float>, const ContactOptions&);
template PairList contacts(SphereList<double>, SphereList<double>, const ContactOptions&);

}  // namespace sagitta::reference
