#pragma once

// An experiment's own seed weights and vetoes: a functor with any of three hooks, which it lists.
//
//     struct MyCuts {
//       static constexpr sagitta::SeedHooks hooks{.veto = true};
//       float least_weight;
//       KOKKOS_FUNCTION bool veto(float weight, const SpacePoint& bottom, const SpacePoint& middle,
//                                 const SpacePoint& top) const { return weight < least_weight; }
//     };
//
// The list is what lets the compiler refuse a misspelt hook. A hook may be called more than once
// for a seed, from any thread and in any order, so its answer must depend on nothing but its
// arguments and state that the call does not change.

#include <Kokkos_Macros.hpp>
#include <concepts>
#include <type_traits>

namespace sagitta {

/// A point as a hook sees it. x, y and r are measured from the beam line.
struct SpacePoint {
  float x;
  float y;
  float z;
  float r;
  float variance_r;
  float variance_z;
  int index;  ///< In the caller's Views.
};

struct SeedHooks {
  /// `float add_weight(bottom, middle, top) const` is added to a seed's weight.
  bool add_weight = false;
  /// `bool veto(weight, bottom, middle, top) const` drops a seed before the best are chosen.
  bool veto = false;
  /// `bool veto_further(weight, bottom, middle, top) const` drops a chosen seed, unless it is its
  /// middle's best. No other takes its place.
  bool veto_further = false;
};

struct NoCuts {
  static constexpr SeedHooks hooks{};
};

struct AtlasCuts {
  static constexpr SeedHooks hooks{.add_weight = true, .veto = true, .veto_further = true};
  static constexpr float outer_radius = 150;

  static KOKKOS_FORCEINLINE_FUNCTION float add_weight(const SpacePoint& bottom,
                                                      const SpacePoint& /*middle*/,
                                                      const SpacePoint& top) {
    if (top.r < outer_radius) return 200;
    return bottom.r > outer_radius ? 400 : 0;
  }

  static KOKKOS_FORCEINLINE_FUNCTION bool veto(float weight, const SpacePoint& bottom,
                                               const SpacePoint& /*middle*/,
                                               const SpacePoint& /*top*/) {
    return bottom.r > outer_radius && weight < 380;
  }

  static KOKKOS_FORCEINLINE_FUNCTION bool veto_further(float weight, const SpacePoint& bottom,
                                                       const SpacePoint& /*middle*/,
                                                       const SpacePoint& /*top*/) {
    return !(weight > 200 || bottom.r > 43);
  }
};

namespace detail::seeding {

/// Refuses a hook that would take the weight as an int or a bool.
struct UnroundedWeight {
  template <std::floating_point T>
  KOKKOS_FUNCTION operator T() const {
    return 0;
  }
};

template <class Cuts>
concept ListsHooks = std::same_as<decltype(Cuts::hooks), const SeedHooks>;

/// A listed hook has its proper type, and one that is not listed does not exist.
#define SAGITTA_HOOK_AS_LISTED(Concept, hook, Result, ...)                 \
  template <class Cuts>                                                    \
  concept Concept = (Cuts::hooks.hook &&                                   \
                     requires(const Cuts& cuts, const SpacePoint& p) {     \
                       { cuts.hook(__VA_ARGS__) } -> std::same_as<Result>; \
                     }) ||                                                 \
                    (                                                      \
                        !Cuts::hooks.hook && !requires { &Cuts::hook; } && \
                        !requires(Cuts & cuts, SpacePoint & p) { cuts.hook(__VA_ARGS__); });
SAGITTA_HOOK_AS_LISTED(AddWeightAsListed, add_weight, float, p, p, p)
SAGITTA_HOOK_AS_LISTED(VetoAsListed, veto, bool, UnroundedWeight{}, p, p, p)
SAGITTA_HOOK_AS_LISTED(VetoFurtherAsListed, veto_further, bool, UnroundedWeight{}, p, p, p)
#undef SAGITTA_HOOK_AS_LISTED

/// Explains at compile time what is wrong with cuts, if anything.
template <class Cuts>
constexpr void require_cuts() {
  static_assert(ListsHooks<Cuts>,
                "Seed cuts list their hooks in a public member, as in: "
                "static constexpr sagitta::SeedHooks hooks{.add_weight = true, .veto = true};");
  if constexpr (ListsHooks<Cuts>) {
    static_assert(AddWeightAsListed<Cuts>,
                  "`hooks` must list add_weight exactly when the cuts have a public "
                  "`float add_weight(const SpacePoint&, const SpacePoint&, const SpacePoint&) "
                  "const`: check its spelling and its types");
    static_assert(VetoAsListed<Cuts>,
                  "`hooks` must list veto exactly when the cuts have a public "
                  "`bool veto(float, const SpacePoint&, const SpacePoint&, const SpacePoint&) "
                  "const`: check its spelling and its types");
    static_assert(VetoFurtherAsListed<Cuts>,
                  "`hooks` must list veto_further exactly when the cuts have a public "
                  "`bool veto_further(float, const SpacePoint&, const SpacePoint&, "
                  "const SpacePoint&) const`: check its spelling and its types");
  }
}

}  // namespace detail::seeding

/// What `find_seeds` takes as cuts.
template <class Cuts>
concept SeedCuts = detail::seeding::ListsHooks<Cuts> && detail::seeding::AddWeightAsListed<Cuts> &&
    detail::seeding::VetoAsListed<Cuts> && detail::seeding::VetoFurtherAsListed<Cuts>;

}  // namespace sagitta
