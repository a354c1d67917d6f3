#pragma once

#include <cstdint>
#include <sagitta/contacts.hpp>

namespace sagitta {

/// Neighbour lists that are kept from step to step. They hold the pairs that were within the
/// options' skin at the last rebuild, and so all that touch now; the caller tests each.
template <class Space, class T>
class VerletList {
 public:
  explicit VerletList(Listing listing = Listing::half) : listing_(listing) {}

  /// Rebuilds if a sphere's move and its radius' growth since the last rebuild add up to half the
  /// skin, or if the options or the number of spheres have changed. Returns whether it did, and
  /// waits. It takes no time step.
  template <class Input>
  bool update(const Space& exec, Workspace<Space>& work, const Input& spheres,
              const ContactOptions& options) {
    static_assert(std::is_same_v<detail::RealOf<Input>, T>, "The list has another precision");
    return update_from(exec, work, detail::input_of<Space>(spheres), options);
  }

  [[nodiscard]] const NeighbourLists<Space>& lists() const { return lists_; }
  [[nodiscard]] std::int64_t rebuilds() const { return rebuilds_; }

 private:
  bool update_from(const Space& exec, Workspace<Space>& work, const detail::SphereInput<T>& input,
                   const ContactOptions& options);

  Listing listing_;
  NeighbourLists<Space> lists_;
  std::int64_t rebuilds_ = 0;

  // The input of the last rebuild.
  Buffer<detail::Ball<T>, Space> anchors_;
  ContactOptions options_;
  bool two_sets_ = false;
};

}  // namespace sagitta
