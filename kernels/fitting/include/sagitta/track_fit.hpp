#pragma once

#include <string_view>

namespace sagitta {

enum class FitStatus : int {
  ok,
  straight,      ///< All values hold, but q/p is within one σ of zero: the charge is unknown.
  too_few_hits,  ///< Fewer than three. All values are zero.
  singular       ///< The hits fix no track, as when they coincide. All values are zero.
};

constexpr std::string_view name_of(FitStatus status) {
  constexpr std::string_view names[] = {"ok", "straight", "too_few_hits", "singular"};
  return names[static_cast<int>(status)];
}

/// A track where it passes closest to the z axis. Units are mm, radians and GeV.
struct TrackFit {
  float d0;  ///< y cos φ − x sin φ of that point.
  float z0;
  float phi;
  float theta;
  float q_over_p;
  /// The lower triangle, row by row, in the order above.
  float covariance[15];
  float chi2;
  int ndf;
  FitStatus status;

  bool operator==(const TrackFit&) const = default;
};

}  // namespace sagitta
