#pragma once

#include <cstdint>
#include <sagitta/ambiguity_options.hpp>
#include <vector>

namespace sagitta::reference {

/// The greedy rule, one removal at a time, on valid input. Returns the kept indices, ascending.
std::vector<int> resolve_ambiguities(const std::vector<int>& offsets,
                                     const std::vector<std::uint64_t>& ids,
                                     const std::vector<float>& quality,
                                     const AmbiguityOptions& options = {});

}  // namespace sagitta::reference
