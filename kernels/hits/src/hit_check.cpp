#include <sagitta/detail/hit_check.hpp>
#include <sagitta/error.hpp>
#include <string>

namespace sagitta::detail {

void throw_if_faulty(HitFault fault) {
  if (fault == 0) return;
  const auto index = static_cast<std::int64_t>(~fault >> 8);
  switch (static_cast<HitProblem>(~fault & 0xFF)) {
    case HitProblem::x:
      throw ElementError("x", index, "is not finite");
    case HitProblem::y:
      throw ElementError("y", index, "is not finite");
    case HitProblem::z:
      throw ElementError("z", index, "is not finite");
    case HitProblem::layer:
      throw ElementError("layer", index, "is not one of the detector's measuring layers");
    default:
      throw ElementError("layer", index,
                         "does not pass through the hit: it lies more than half_thickness from the "
                         "layer's position (units are mm)");
  }
}

void check_hit_columns(std::int64_t x, std::int64_t y, std::int64_t z, std::int64_t layer) {
  using std::to_string;
  if (y != x || z != x || layer != x) {
    throw Error("the hits' x, y, z and layer must have one size, but have " + to_string(x) + ", " +
                to_string(y) + ", " + to_string(z) + " and " + to_string(layer));
  }
  if (x > max_hits) {
    throw Error("the event has " + to_string(x) + " hits; the limit is " + to_string(max_hits));
  }
}

}  // namespace sagitta::detail
