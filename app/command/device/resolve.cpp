#include "resolve.hpp"

#include <sagitta/ambiguity.hpp>
#include <sagitta/transfer.hpp>

#include "device/on_backend.hpp"

namespace sagitta::command {

std::vector<int> kept_indices(const io::CandidateList& list, const AmbiguityOptions& options,
                              Session& session) {
  std::vector<int> kept;
  on_backend(session, [&](const auto& exec) {
    Workspace work(exec);
    const Candidates candidates{to_device(exec, list.offsets), to_device(exec, list.ids),
                                to_device(exec, list.quality)};
    session.stopwatch.lap("transfer");
    const auto survivors = resolve_ambiguities(exec, work, candidates, options);
    session.stopwatch.lap("resolve");
    kept = to_host(exec, survivors.indices);
  });
  session.stopwatch.lap("transfer");
  return kept;
}

}  // namespace sagitta::command
