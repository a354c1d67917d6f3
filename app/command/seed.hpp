#pragma once

#include <sagitta/io/points.hpp>
#include <sagitta/seeding_options.hpp>
#include <string>
#include <vector>

#include "session.hpp"

namespace sagitta::command {

struct SeedRequest {
  std::string hits;
  std::string output;
  std::string preset = "atlas";
  std::vector<std::string> settings;  ///< KEY=VALUE, applied to the preset in order.
};

void run(const SeedRequest& request, Session& session);

/// The keys that a setting may have, between commas.
std::string seed_keys();

/// The seeds that the session's back end finds.
std::vector<TripletSeed> seeds_among(const io::PointTable& points, const SeedOptions& options,
                                     Session& session);

}  // namespace sagitta::command
