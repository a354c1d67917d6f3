#pragma once

#include <sagitta/ambiguity_options.hpp>
#include <sagitta/io/candidates.hpp>
#include <string>
#include <vector>

#include "session.hpp"

namespace sagitta::command {

struct ResolveRequest {
  std::string candidates;
  std::string output;
  AmbiguityOptions options;
};

void run(const ResolveRequest& request, Session& session);

/// The indices that the session's back end keeps.
std::vector<int> kept_indices(const io::CandidateList& list, const AmbiguityOptions& options,
                              Session& session);

}  // namespace sagitta::command
