#include <sagitta/verlet_list.hpp>

#include "sphere_checks.hpp"

namespace sagitta {
namespace detail {
namespace {

template <class T>
struct Anchor {
  SphereInput<T> input;
  ContactRule<T> rule;
  Ball<T>* anchors;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    anchors[i] = input.wrapped(i, rule).ball;
  }
};

template <class T>
struct FindStrays {
  Anchor<T> at;
  int* strayed;  // on the device, so that few threads write to the host's `mailbox`
  int* mailbox;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    if (is_covered(at.input.wrapped(i, at.rule).ball, at.anchors[i])) return;
    if (load_relaxed(strayed) == 0 && atomic_exchange(strayed, 1) == 0) *mailbox = 1;
  }

  /// False for bad values too, which the rebuild then reports.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_covered(Ball<T> now, Ball<T> then) const {
    if (!is_finite(now.radius) || now.radius < 0) return false;
    const Vector<T> move = at.rule.separation(now.centre, then.centre);
    const T growth = now.radius - then.radius;
    const T squared = move.squared();
    if (!is_finite(squared)) return false;
    if (move == Vector<T>{} && growth == 0) return true;
    const T margin = mul(then.radius + at.rule.skin, rounding_margin<T>);
    const T allowed = mul(at.rule.skin, T{0.5}) - growth - margin;
    return allowed > 0 && squared < mul(allowed, allowed);
  }
};

template <class Space, class T>
bool any_has_strayed(const Space& exec, Workspace<Space>& work, const Anchor<T>& at) {
  constexpr const char* label = "sagitta::contacts::find_strays";
  Scratch scratch(exec, work);
  int* strayed = scratch.template take<int>(1);
  fill("sagitta::contacts::clear_strays", exec, strayed, 1, 0);
  return 0 != await_result<int>(label, exec, work, [&](int* mailbox) {
           *mailbox = 0;
           for_each_index(label, exec, at.input.size(), FindStrays<T>{at, strayed, mailbox});
         });
}

}  // namespace
}  // namespace detail

template <class Space, class T>
bool VerletList<Space, T>::update_from(const Space& exec, Workspace<Space>& work,
                                       const detail::SphereInput<T>& input,
                                       const ContactOptions& options) {
  constexpr const char* label = "sagitta::contacts::anchors";
  if (options.time_step != 0) throw Error("VerletList: time_step must be 0; use a skin instead");
  detail::check_shape(input, options);
  const auto rule = detail::ContactRule<T>::of(options);
  const bool alike = lists_.offsets.size() == input.sets[0].size() + 1 &&
                     anchors_.size() == input.size() && two_sets_ == input.has_two_sets() &&
                     options_ == options;
  if (alike && !any_has_strayed(exec, work, detail::Anchor<T>{input, rule, anchors_.data()})) {
    return false;
  }

  const Scratch scratch(exec, work);
  anchors_.resize(label, input.size());
  detail::store_lists(exec, work, input, options, listing_, lists_);
  detail::for_each_index(label, exec, input.size(),
                         detail::Anchor<T>{input, rule, anchors_.data()});
  scratch.wait(label);
  options_ = options;
  two_sets_ = input.has_two_sets();
  ++rebuilds_;
  return true;
}

#define SAGITTA_VERLET_LIST(Space, T) template class VerletList<Space, T>;
#define SAGITTA_INSTANTIATE(Space) SAGITTA_FOR_EACH_REAL(SAGITTA_VERLET_LIST, Space)
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta
