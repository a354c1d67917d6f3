#include "resolve.hpp"

#include <sagitta/io/output_file.hpp>

namespace sagitta::command {

void run(const ResolveRequest& request, Session& session) {
  check(request.options);
  io::Outputs outputs({request.candidates});
  io::OutputFile file = outputs.open(request.output);

  const io::CandidateList list = io::read_candidates(
      request.candidates, request.options.ties == TieRule::acts ? "chi2/ndf" : "p-value");
  session.stopwatch.lap("read");

  for (const int index : kept_indices(list, request.options, session)) file.write_row(index);
  io::commit({&file});
  session.stopwatch.lap("write");
}

}  // namespace sagitta::command
