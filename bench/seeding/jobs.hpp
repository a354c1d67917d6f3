#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "../../tests/seeding/support.hpp"

namespace sagitta::bench {

struct SeedJob {
  std::string name;
  std::function<io::PointTable()> make;
  SeedOptions options;

  /// A benchmark's body runs many times, so its input is kept.
  [[nodiscard]] const io::PointTable& points() const {
    static std::map<std::string, io::PointTable> made;
    if (!made.contains(name)) made[name] = make();
    return made[name];
  }
};

/// Both presets on TrackML event 21000, or without SAGITTA_DATA_DIR on a simulated event like it.
inline std::vector<SeedJob> preset_jobs() {
  const auto path = test::real_file(test::real_event);
  const auto make = [path] {
    return path ? io::read_points(*path) : test::simulated_points(66'000);
  };
  const std::string suffix = path ? "" : "-simulated";
  return {{"atlas" + suffix, make, atlas_seeding}, {"generic" + suffix, make, generic_seeding}};
}

}  // namespace sagitta::bench
