#pragma once

// The neighbour automaton, for detectors of many close rows.

#include <sagitta/buffer.hpp>
#include <sagitta/chain_options.hpp>
#include <sagitta/detector.hpp>
#include <sagitta/hits.hpp>
#include <sagitta/workspace.hpp>
#include <type_traits>

namespace sagitta {

/// Chain c has hits[offsets[c]] up to hits[offsets[c + 1]], from the inside out. Chains are in the
/// order of their first hit's index, and no two share a hit.
template <class Space>
struct Chains {
  int count = 0;
  Buffer<int, Space> offsets;
  Buffer<int, Space> hits;
};

/// Each hit picks its straightest pair of neighbours, one in a row below and one above. Two hits
/// that pick each other are linked, and each run of three or more linked hits is a chain.
/// This reuses the capacity of `chains`, and throws as `reconstruct` does.
template <class Space>
void find_chains(const Space& exec, Workspace<Space>& work,
                 const std::type_identity_t<Hits<Space>>& hits, const Detector& detector,
                 const ChainOptions& options, Chains<Space>& chains);

template <class Space>
[[nodiscard]] Chains<Space> find_chains(const Space& exec, Workspace<Space>& work,
                                        const std::type_identity_t<Hits<Space>>& hits,
                                        const Detector& detector,
                                        const ChainOptions& options = {}) {
  Chains<Space> chains;
  find_chains(exec, work, hits, detector, options, chains);
  return chains;
}

}  // namespace sagitta
