#pragma once

// Spheres i < j are in contact when dx² + dy² + dz² < (r_i + r_j + skin)², in their own precision.
// `spheres` is a Spheres or a Between (spheres.hpp). Every call first waits for a check of the
// input, and throws an Error, or an ElementError with the field and index, before it does anything
// else. Scratch is at most 100 bytes a sphere, plus 2 MB.

#include <cstdint>
#include <sagitta/buffer.hpp>
#include <sagitta/contact_options.hpp>
#include <sagitta/detail/contact_search.hpp>
#include <sagitta/jagged.hpp>
#include <sagitta/spheres.hpp>
#include <sagitta/workspace.hpp>

namespace sagitta {

struct ContactCount {
  std::int64_t pairs = 0;
  std::int64_t distance_tests = 0;
};

/// Each pair once. The order depends on the input alone.
template <class Space>
using ContactPairs = Buffer<ContactPair, Space>;

/// List i holds sphere i's neighbours, ascending. Between two sets, either listing has a list for
/// each sphere of the first, with its neighbours in the second.
template <class Space>
using NeighbourLists = Jagged<int, Space>;

namespace detail {

template <class Space, class T>
ContactCount count_pairs(const Space& exec, Workspace<Space>& work, const SphereInput<T>& input,
                         const ContactOptions& options);

template <class Space, class T>
void store_pairs(const Space& exec, Workspace<Space>& work, const SphereInput<T>& input,
                 const ContactOptions& options, ContactPairs<Space>& pairs);

template <class Space, class T>
void store_lists(const Space& exec, Workspace<Space>& work, const SphereInput<T>& input,
                 const ContactOptions& options, Listing listing, NeighbourLists<Space>& lists);

}  // namespace detail

template <class Space, class Input>
[[nodiscard]] ContactCount count_contacts(const Space& exec, Workspace<Space>& work,
                                          const Input& spheres,
                                          const ContactOptions& options = {}) {
  return detail::count_pairs(exec, work, detail::input_of<Space>(spheres), options);
}

/// Refills `pairs`, reusing its capacity, and waits. If it throws, `pairs` is left empty.
template <class Space, class Input>
void find_contacts(const Space& exec, Workspace<Space>& work, const Input& spheres,
                   const ContactOptions& options, ContactPairs<Space>& pairs) {
  detail::store_pairs(exec, work, detail::input_of<Space>(spheres), options, pairs);
}

template <class Space, class Input>
[[nodiscard]] ContactPairs<Space> find_contacts(const Space& exec, Workspace<Space>& work,
                                                const Input& spheres,
                                                const ContactOptions& options = {}) {
  ContactPairs<Space> pairs;
  find_contacts(exec, work, spheres, options, pairs);
  return pairs;
}

/// Refills `lists`, reusing their capacity, and waits. If it throws, they are left without rows.
template <class Space, class Input>
void find_contacts(const Space& exec, Workspace<Space>& work, const Input& spheres,
                   const ContactOptions& options, Listing listing, NeighbourLists<Space>& lists) {
  detail::store_lists(exec, work, detail::input_of<Space>(spheres), options, listing, lists);
}

template <class Space, class Input>
[[nodiscard]] NeighbourLists<Space> find_contacts(const Space& exec, Workspace<Space>& work,
                                                  const Input& spheres,
                                                  const ContactOptions& options, Listing listing) {
  NeighbourLists<Space> lists;
  find_contacts(exec, work, spheres, options, listing, lists);
  return lists;
}

/// Queues `callback(int i, int j)` on `exec` for each pair, storing nothing. Calls run at once, in
/// any order, also for one sphere. With a time step, the callback must not change the spheres.
template <class Space, class Input, class Callback>
void for_each_contact(const Space& exec, Workspace<Space>& work, const Input& spheres,
                      const ContactOptions& options, const Callback& callback) {
  Scratch scratch(exec, work);
  const auto grid =
      detail::sort_spheres(exec, work, scratch, detail::input_of<Space>(spheres), options);
  detail::call_on_contacts("sagitta::contacts::callback", exec, grid, callback);
}

}  // namespace sagitta
