#include <sagitta/seeding.hpp>

#include "points.hpp"

namespace sagitta {
namespace detail::seeding {
namespace {

/// The length of the arc over a doublet.
KOKKOS_FORCEINLINE_FUNCTION Real arc(const Doublet& doublet, Real q) {
  const Real chord = 1 / sqrt(doublet.nearness());
  const Real sine = min(abs(q) * chord, Real(1));
  return sine > 1e-4F ? chord * asin(sine) / sine : chord;
}

KOKKOS_INLINE_FUNCTION SeedParameters helix_through(const Position& bottom, const Position& middle,
                                                    const Position& top, Real momentum_per_radius) {
  const Variance none{0, 0};
  const Middle frame(middle, none);
  const Doublet inner = frame.doublet(bottom, none, inward);
  const Doublet outer = frame.doublet(top, none, outward);
  const Circle circle(inner, outer);
  const Real q = circle.q();
  const Real curvature = 2 * q;
  const Vec2 heading = (1 / sqrt(circle.secant_squared())) * Vec2{1, circle.a};

  // The middle as seen from the beam, along its heading and to the left of it. These forms stay
  // exact as the curvature goes to zero.
  const Real ahead = middle.r * heading.x;
  const Real left = -middle.r * heading.y;
  const Vec2 turn{1 + curvature * left, curvature * ahead};
  const Real d0 = (curvature * square(middle.r) + 2 * left) / (1 + length(turn));
  const Real angle = atan2(turn.y, turn.x);
  const Real path = abs(angle) > 1e-4F ? angle / curvature : ahead / turn.x;
  const Vec2 start = rotated(rotated(heading, frame.radial), {turn.x, -turn.y});

  const Real cot = (top.z - bottom.z) / (arc(inner, q) + arc(outer, q));
  const Real q_over_pt = -curvature / momentum_per_radius;
  return {d0.value, (middle.z - cot * path).value, atan2(start.y, start.x).value,
          atan2(Real(1), cot).value, (q_over_pt / sqrt(1 + square(cot))).value};
}

template <class Space>
struct Estimate {
  PointReader<Space> reader;
  const TripletSeed* seeds;
  SeedParameters* parameters;
  int* first_bad;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    if (!estimate(seeds[i], parameters[i])) atomic_min<Space>(first_bad, static_cast<int>(i));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool estimate(const TripletSeed& seed, SeedParameters& found) const {
    if (min(min(seed.bottom, seed.middle), seed.top) < 0 ||
        max(max(seed.bottom, seed.middle), seed.top) >= reader.points.x.size()) {
      return false;
    }
    found = helix_through(reader.position(seed.bottom), reader.position(seed.middle),
                          reader.position(seed.top), reader.rules.momentum_per_radius);
    return is_finite(found.d0) && is_finite(found.z0) && is_finite(found.phi) &&
           is_finite(found.theta) && is_finite(found.q_over_p);
  }
};

struct CopyInt {
  const int* from;
  int* to;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t /*i*/) const { *to = *from; }
};

}  // namespace
}  // namespace detail::seeding

template <class Space>
void estimate_parameters(const Space& exec, Workspace<Space>& work,
                         const std::type_identity_t<SpacePoints<Space>>& points,
                         const TripletSeeds<Space>& seeds, const SeedOptions& options,
                         Buffer<SeedParameters, Space>& parameters) {
  namespace impl = detail::seeding;
  constexpr const char* label = "sagitta::seeding::parameters";
  parameters.resize(label, 0);
  const impl::PointReader<Space> reader{impl::Rules(options), points};
  impl::check_sizes("estimate_parameters", points);
  parameters.resize(label, seeds.size());

  Scratch scratch(exec, work);
  int* first_bad = scratch.template take<int>(1);
  detail::fill(label, exec, first_bad, 1, detail::highest<int>());
  detail::for_each_index(label, exec, seeds.size(),
                         impl::Estimate<Space>{reader, seeds.data(), parameters.data(), first_bad});
  const int bad = detail::await_result<int>(label, exec, work, [&](int* reply) {
    detail::for_each_index(label, exec, 1, impl::CopyInt{first_bad, reply});
  });
  if (bad == detail::highest<int>()) return;
  parameters.resize(label, 0);
  throw ElementError("seeds", bad, "is no seed of these points and this beam position");
}

#define SAGITTA_INSTANTIATE(Space)                                                                \
  template void estimate_parameters<Space>(const Space&, Workspace<Space>&,                       \
                                           const SpacePoints<Space>&, const TripletSeeds<Space>&, \
                                           const SeedOptions&, Buffer<SeedParameters, Space>&);
SAGITTA_FOR_EACH_SPACE(SAGITTA_INSTANTIATE)

}  // namespace sagitta
